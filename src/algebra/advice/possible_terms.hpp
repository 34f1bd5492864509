// What can be told about the solutions of an unfolded pattern without reading a row.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "algebra/script.hpp"
#include "mapping/term_shape.hpp"

namespace starql::algebra::advice {

/// Whether the form of a node shows that it has no solutions.
bool isEmpty(const Node& node);

/// Whether each solution of an unfolded pattern rests on a fact of a stream.
bool needsStream(const Node& node);

/// A superset of the terms that a variable can take.
class PossibleTerms {
public:
    /// In an unfolded pattern that is not empty. Nothing if it can take any term.
    static std::optional<PossibleTerms> of(Variable variable, const Node& node,
                                           std::span<const Read> reads);

    [[nodiscard]] bool meets(const PossibleTerms& other) const;

    /// One of the templates or terms, for messages.
    [[nodiscard]] std::string example() const;

private:
    [[nodiscard]] bool admitsConstantOf(const PossibleTerms& other) const;

    std::vector<mapping::TermShape> shapes_;
    std::set<rdf::Term> constants_;
};

/// The terms that the patterns of one conjunction leave for their variables.
class Agreement {
public:
    /// Adds an unfolded pattern. If it cannot agree with an earlier one, gives a hint that says
    /// why.
    std::optional<std::string> add(const Node& node, std::span<const Variable> outputs,
                                   std::span<const Read> reads, const rdf::VariableNames& names);

private:
    std::multimap<Variable, std::shared_ptr<const PossibleTerms>> known_;
};

}  // namespace starql::algebra::advice
