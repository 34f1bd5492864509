// The variables of one query: what each name refers to, and what is known about each variable.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "algebra/lowering/allowance.hpp"
#include "algebra/model.hpp"
#include "algebra/variables.hpp"
#include "syntax/tree.hpp"

namespace starql::algebra::lowering {

using syntax::Kind;
using syntax::Tree;

enum class Origin : std::uint8_t {
    Undeclared,  ///< Written by the user, outside the list of any quantifier.
    Exists,
    Forall,
    Derived,  ///< Made by lowering.
};

/// The parameters of a script, and which of them it has not mentioned yet.
struct ScriptParameters {
    const Parameters* values = nullptr;
    std::set<std::string> unused;
};

class Scope {
public:
    static constexpr std::size_t maxVariables = 10'000;

    struct Entry {
        std::string name;  ///< With the suffix that a macro gives it.
        Span span;         ///< Of its first mention.
        Origin origin = Origin::Derived;
        bool index = false;
        bool inTriple = false;
        std::optional<Variable> position;  ///< Of an index that is used as a number.
    };

    Scope(rdf::VariableNames& names, ScriptParameters& parameters, Allowance& allowance)
        : names_(&names), parameters_(&parameters), allowance_(&allowance) {}

    const Entry& operator[](Variable variable) const {
        return entries_[static_cast<std::size_t>(variable)];
    }
    /// Such as `?x`.
    [[nodiscard]] std::string spell(Variable variable) const { return '?' + (*names_)[variable]; }
    Allowance& allowance() { return *allowance_; }

    Variable add(Entry entry);

    /// The innermost quantified variable of that name, else the parameter, else the undeclared one.
    rdf::Argument lookUp(const Tree& name);

    /// A quantifier's variables are visible from `declare` to `retire`.
    Variable declare(const Tree& name, Origin quantifier);
    void retire(const std::vector<Variable>& variables);

    /// Both throw 22023 if the variable is used in the other way too.
    void useAsIndex(Variable variable, Span use);
    void useInTriple(Variable variable, Span use);

    /// The one index of that name among `candidates`, unless a parameter or an undeclared variable
    /// has the name.
    [[nodiscard]] std::optional<Variable> findIndex(const Tree& name,
                                                    const VariableSet& candidates) const;
    [[nodiscard]] bool hasQuantified(const std::string& name) const;

    /// Makes each index in `expression` that is used as a number refer to its position instead. To
    /// be called once all the uses of its variables are known.
    void usePositions(Expression& expression);

    /// The variable for `max`, which is made on first use.
    Variable lastPosition(Span use);
    [[nodiscard]] std::optional<Variable> lastPosition() const { return lastPosition_; }

    /// The variable for `NOW()`, likewise.
    Variable pulse(Span use);
    [[nodiscard]] std::optional<Variable> pulse() const { return pulse_; }

    /// Those of the two that are used. Each has one value at each pulse.
    [[nodiscard]] VariableSet given() const;

private:
    Entry& entry(Variable variable) { return entries_[static_cast<std::size_t>(variable)]; }
    [[nodiscard]] bool isIndex(const Expression& expression) const;
    void checkSort(Variable variable, Span use) const;
    Variable positionOf(Variable index);

    rdf::VariableNames* names_;
    ScriptParameters* parameters_;
    Allowance* allowance_;
    std::vector<Entry> entries_;
    std::map<std::string, std::vector<Variable>> quantified_;  ///< Innermost last.
    std::map<std::string, Variable> undeclared_;
    std::optional<Variable> lastPosition_;
    std::optional<Variable> pulse_;
};

}  // namespace starql::algebra::lowering
