// The graphs and windows that a query's patterns are matched against.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "algebra/cascade.hpp"
#include "algebra/lowering/constants.hpp"

namespace starql::algebra::lowering::sparql {

using NamedGraphs = std::map<std::string, Graph>;

class Dataset {
public:
    /// Gives `query` its sources and its timing. Throws 42704 for a name that is unknown.
    Dataset(const Tree& script, const Model& model, Constants& constants, Cascade& cascade,
            Query& query);

    /// As in `Pattern`.
    [[nodiscard]] const std::optional<Graph>& defaultGraph() const { return default_; }
    /// Those that a `Graph` or an `InWindow` ranges over: all, or the one named `wanted`.
    [[nodiscard]] NamedGraphs graphsOf(const Tree& block,
                                       const std::optional<rdf::Term>& wanted) const;
    /// Of an `InStream`.
    [[nodiscard]] Graph windowOf(const Tree& block) const {
        return graphOfWindows({sources_.at(&block)});
    }

    [[nodiscard]] Clock clock() const { return clock_; }

private:
    void addGraphs(const Tree& query, Constants& constants);

    const Model* model_;
    bool once_ = false;
    std::optional<Graph> default_;
    std::optional<NamedGraphs> graphs_;  ///< None unless the query states them.
    NamedGraphs windows_;
    std::map<const Tree*, std::size_t> sources_;  ///< By the clause or block that gives it.
    Clock clock_;
};

}  // namespace starql::algebra::lowering::sparql
