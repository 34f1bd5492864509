// Variables and triple patterns.
#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "rdf/term.hpp"

namespace starql::rdf {

/// Numbered within one query. Two quantifiers never share a variable, whatever its name.
enum class Variable : std::uint32_t {};

class VariableNames {
public:
    /// A new variable. `name` has no `?`, is only for display, and need not be unique.
    Variable add(std::string name) {
        names_.push_back(std::move(name));
        return static_cast<Variable>(names_.size() - 1);
    }
    [[nodiscard]] const std::string& operator[](Variable variable) const {
        return names_[static_cast<std::size_t>(variable)];
    }
    [[nodiscard]] std::size_t size() const { return names_.size(); }

private:
    std::vector<std::string> names_;
};

using Argument = std::variant<Variable, Term>;

struct TriplePattern {
    Argument subject;
    Argument predicate;
    Argument object;

    auto operator<=>(const TriplePattern&) const = default;
};

}  // namespace starql::rdf
