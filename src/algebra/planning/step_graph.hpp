// Builds the steps of one query. Equal steps are built once, so repeated patterns share their work.
#pragma once

#include <optional>
#include <vector>

#include "algebra/planning/relation.hpp"

namespace starql::algebra {

/// Whether a join of the two keeps no state beyond one batch, and so leaves facts as facts.
bool joinsInPassing(const Relation& left, const Relation& right);

class StepGraph {
public:
    explicit StepGraph(const Query& query);

    Relation scan(const Scan& scan);
    Relation values(const Values& values);
    Relation pulse(const Pulse& pulse);
    Relation filter(Relation input, const Expression& condition);
    Relation extend(Relation input, Variable variable, const Expression& value);

    /// The inputs are all changes, or all facts of one window.
    Relation unite(const std::vector<Relation>& inputs, const VariableSet& wanted);

    /// On the variables that both have. Unless `joinsInPassing`, both must be changes.
    Relation join(const Relation& left, const Relation& right, std::vector<Expression> conditions,
                  const VariableSet& wanted);
    Relation antiJoin(const Relation& left, const Relation& right,
                      std::vector<Expression> conditions, const VariableSet& wanted);

    Relation outerJoin(const Relation& left, const Relation& right,
                       std::vector<Expression> conditions, const VariableSet& wanted);

    /// Changes that keep every row's multiplicity. Facts must be ordered.
    Relation bag(Relation input);
    /// Changes that sum to the set of the input's rows.
    Relation set(Relation input);

    Relation rank(const Relation& input, Variable state, Variable position);
    /// The input holds ordered facts.
    Relation ordinal(const Relation& input, Variable state, Variable number);
    Relation group(const Relation& input, const Group& group);
    /// The input holds changes.
    Relation slice(const Relation& input, const Slice& slice);
    /// The least set that holds `rows`, which are changes that may depend on it through
    /// `LoopStep`s.
    Relation fixpoint(const Relation& rows, const std::vector<Variable>& variables);
    Relation threshold(ThresholdStep step, const Relation& rows, const Relation& bounds);

    /// A step whose output has a column for each of `variables`.
    Relation add(StepKind kind, std::vector<std::size_t> inputs,
                 const std::vector<Variable>& variables);

    /// Whether each row of `part` is one of `whole`, filtered or extended.
    [[nodiscard]] bool narrows(const Relation& part, const Relation& whole) const;
    [[nodiscard]] const VariableSet& states() const { return states_; }

    /// One that the query does not have.
    Variable newVariable(std::string name) { return variables_.add(std::move(name)); }
    /// A new one for the `EqualityKey` of a comparison's sides.
    Variable newEqualityKey() { return *equalityKeys_.insert(newVariable("key")).first; }

    /// The steps that `result` depends on.
    std::vector<Step> finish(const Relation& result) &&;

private:
    void shareScans(const Node& node);
    std::size_t scanStepOf(const Scan& scan);
    [[nodiscard]] std::vector<bool> stepsBehind(std::size_t last) const;
    std::size_t intern(Step step);
    std::optional<Relation> narrowLookup(Relation facts, const Relation& allowed);
    [[nodiscard]] bool pairsWindows(const Relation& left, const Relation& right,
                                    const std::vector<Expression>& conditions) const;
    Relation addJoin(const Relation& left, const Relation& right, JoinType type,
                     std::vector<Expression> conditions, const VariableSet& wanted);
    /// A step that passes on the given columns of `input`.
    Relation select(StepKind kind, const Relation& input, const Columns& columns,
                    std::optional<std::size_t> secondInput = std::nullopt);
    [[nodiscard]] std::string nameOf(Variable variable) const;

    const Query* query_;
    rdf::VariableNames variables_;
    VariableSet states_;
    VariableSet equalityKeys_;
    std::vector<Step> steps_;
};

}  // namespace starql::algebra
