// Builds the steps of one query. Equal steps are built once, so repeated patterns share their work.
#pragma once

#include <functional>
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
    Relation lifetime(const Lifetime& lifetime);
    Relation filter(Relation input, const Expression& condition);
    Relation extend(Relation input, Variable variable, const Expression& value);
    Relation series(Relation input, const Series& series);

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
    /// The input holds changes, and is a set if the slice is distinct.
    Relation slice(const Relation& input, const Slice& slice);
    Relation threshold(ThresholdStep step, const Relation& rows, const Relation& bounds);

    /// The rows of the fixpoint that is being planned.
    Relation loop(const Recursion& recursion);
    /// Whether the relation depends on them.
    [[nodiscard]] bool loops(const Relation& relation) const;
    /// The set of the input's rows, for a node whose solutions will be joined with that input.
    Relation seed(const Relation& input);
    /// The least set that holds `rows`, which are changes that may depend on it through `loop`.
    Relation fixpoint(const Relation& rows, const Fixpoint& fixpoint);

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
    /// Whether `test` holds for the relation's step, or for one that it depends on.
    [[nodiscard]] bool dependsOn(const Relation& relation,
                                 const std::function<bool(const StepKind&)>& test) const;
    [[nodiscard]] bool isPointOf(const Expression& value, const Relation& facts) const;
    [[nodiscard]] std::optional<TallyStep> tallyOf(const GroupStep& group, const Step& input) const;
    std::size_t intern(Step step);
    std::optional<Relation> narrowLookup(Relation facts, const Relation& allowed);
    [[nodiscard]] bool pairsWindows(const Relation& left, const Relation& right,
                                    const std::vector<Expression>& conditions) const;
    Relation addJoin(const Relation& left, const Relation& right, JoinType type,
                     std::vector<Expression> conditions, const VariableSet& wanted);
    /// A step that adds a column to those of `input`.
    Relation widen(StepKind kind, Relation input, Variable variable);
    /// A step that passes on the given columns of `input`.
    Relation select(StepKind kind, const Relation& input, const Columns& columns,
                    std::optional<std::size_t> secondInput = std::nullopt);
    [[nodiscard]] std::string nameOf(Variable variable) const;

    const Query* query_;
    rdf::VariableNames variables_;
    VariableSet states_;
    VariableSet equalityKeys_;
    std::vector<Step> steps_;
    boost::container::flat_set<std::size_t> loopingSeeds_;  ///< Steps that nothing else shares.
};

}  // namespace starql::algebra
