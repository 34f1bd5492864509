// Each part of a body that has undecided predicates gets a proposition for each of its instances.
// Windows depend on the data alone, so they are cut here, and the solver sees none.
#include "algebra/lars/grounding.hpp"

#include "algebra/atom_rows.hpp"
#include "algebra/lars/atoms.hpp"
#include "algebra/lars/formulas.hpp"
#include "algebra/lars/results.hpp"
#include "algebra/lars/rules.hpp"
#include "algebra/lars/terms.hpp"
#include "algebra/lars/timelines.hpp"
#include "algebra/lars/windows.hpp"

namespace starql::algebra::lowering::lars {
namespace {

using Is = Formula::Kind;
using Proposition = std::vector<Expression>;

/// A definition with the values that a body has given to its variables.
struct Instances {
    Scope scope;
    Use rows;
};

class Grounder {
public:
    explicit Grounder(Lowering& lowering) : lowering_(&lowering) {}

    void add(const Rule& rule) {
        const bool decided = !predicates().isUndecided(rule.body);
        const Instances instances = keep(instancesOf(rule, *lowering_));
        const Proposition body =
            decided ? Proposition()
                    : ground(rule.body, wholeStream(lowering_->ticks()), {}, instances);
        Body rows = resume(instances);
        Proposition head = {number(++propositions_)};
        if (rule.head) {
            head = shownAs(predicates().of(atomOf(*rule.head)), addHead(*rule.head, rows));
        } else {
            emit(Clause::Never, head, {}, resume(instances));
        }
        emit(decided ? Clause::Fact : Clause::If, std::move(head), body, std::move(rows));
    }

    void show(const Predicate& predicate) {
        Body rows(*lowering_);
        Proposition atom = addAllAtoms(predicate, rows);
        emit(predicate.undecided ? Clause::Shown : Clause::Certain, std::move(atom), {},
             std::move(rows));
    }

    GroundProgram finish() && {
        const std::vector<Variable> columns = lowering_->newVariables(1 + 2 * width_, "column");
        Node all{.operation = Union{}};
        for (auto& [clause, head, premise, rows] : emitted_) {
            head.resize(width_, call(Function::Unbound, {}));
            head.insert(head.begin(), number(static_cast<std::int64_t>(clause)));
            head.insert(head.end(), premise.begin(), premise.end());
            all.inputs.push_back(std::move(rows).finish(columns, std::move(head)));
        }
        return {std::move(*lowering_).finish(std::move(all), columns), width_};
    }

private:
    struct Emitted {
        Clause clause;
        Proposition head;
        Proposition premise;
        Body rows;
    };

    [[nodiscard]] const Predicates& predicates() const { return lowering_->predicates(); }

    void emit(Clause clause, Proposition head, Proposition premise, Body rows) {
        width_ = std::max({width_, head.size(), premise.size()});
        emitted_.push_back({clause, std::move(head), std::move(premise), std::move(rows)});
    }

    /// Of a time it keeps the point, and not the state.
    Instances keep(Body body) {
        Scope scope = body.scope();
        for (const auto& [variable, time] : scope.times) {
            if (scope.bound.erase(time.state) > 0) {
                require(variable, body);
                scope.bound.insert(variable);
            }
        }
        const std::vector<Variable> key = listOf(scope.bound);
        return {std::move(scope), {lowering_->define(key, std::move(body).finish()), key}};
    }

    Body resume(const Instances& instances) {
        Body body(*lowering_, instances.scope);
        body.add(instances.rows);
        return body;
    }

    /// One for each of the instances.
    Proposition newProposition(const Instances& instances) {
        Proposition proposition = valuesOf(instances.rows.variables);
        proposition.insert(proposition.begin(), number(++propositions_));
        return proposition;
    }

    /// `possible` has added to some instances that the formula may hold. Lets `head` follow from
    /// it.
    void conclude(const Proposition& head, const Formula& formula, const View& view, Point time,
                  Body possible) {
        if (!predicates().isUndecided(formula)) {
            emit(Clause::Fact, head, {}, std::move(possible));
            return;
        }
        const Instances instances = keep(std::move(possible));
        emit(Clause::If, head, ground(formula, view, time, instances), resume(instances));
    }

    /// The formula has undecided predicates, and may hold in all the instances. So its decided
    /// conjuncts are true.
    Proposition ground(const Formula& formula, const View& view, Point time,
                       const Instances& instances) {
        if (formula.kind == Is::Reset) {
            return ground(formula.operands.front(), wholeStream(lowering_->ticks()), time,
                          instances);
        }
        Proposition head = newProposition(instances);
        if (formula.kind == Is::Atom) {
            Body rows = resume(instances);
            Proposition atom =
                shownAs(predicates().of(formula), valuesOf(addAtom(formula, view, time, rows)));
            emit(Clause::If, head, std::move(atom), std::move(rows));
        } else if (formula.kind == Is::And || formula.kind == Is::Or || formula.kind == Is::Not) {
            groundConnective(head, formula, view, time, instances);
        } else {
            groundTemporal(head, formula, view, time, instances);
        }
        return head;
    }

    void groundConnective(const Proposition& head, const Formula& formula, const View& view,
                          Point time, const Instances& instances) {
        const Proposition any = formula.kind == Is::Not ? newProposition(instances) : head;
        for (const Formula& operand : formula.operands) {
            Body rows = resume(instances);
            if (formula.kind != Is::And) {
                addWhole(operand, view, time, rows);
                conclude(any, operand, view, time, std::move(rows));
            } else if (predicates().isUndecided(operand)) {
                emit(Clause::IfAll, head, ground(operand, view, time, instances), std::move(rows));
            }
        }
        if (formula.kind == Is::Not) {
            emit(Clause::Unless, head, any, resume(instances));
        }
    }

    void groundTemporal(const Proposition& head, const Formula& formula, const View& view,
                        Point time, const Instances& instances) {
        const Formula& operand = formula.operands.front();
        Body rows = resume(instances);
        if (formula.kind == Is::Box) {
            requireThroughout(head, operand, view, view, std::move(rows));
        } else if (formula.kind == Is::Maximal) {
            groundMaximal(head, formula, view, std::move(rows));
        } else if (formula.kind == Is::Window) {
            const View inner = enterWindow(formula, view, time, rows);
            conclude(head, operand, inner, time, std::move(rows));
        } else if (formula.kind == Is::At) {
            const Point at = locate(formula.terms.front(), rows);
            conclude(head, operand, view, at, std::move(rows));
        } else {
            const Point point = somePoint(view, rows);
            addAt(operand, view, point, rows);
            conclude(head, operand, view, point, std::move(rows));
        }
    }

    /// Each point is a positive premise. "At no point it fails" would hide a loop through it.
    void requireThroughout(const Proposition& head, const Formula& operand, const View& view,
                           const View& points, Body rows) {
        const Point point = somePoint(points, rows);
        require(point, rows);
        const Instances instances = keep(std::move(rows));
        emit(Clause::IfAll, head, ground(operand, view, point, instances), resume(instances));
    }

    void groundMaximal(const Proposition& head, const Formula& maximal, const View& view,
                       Body rows) {
        const Formula& operand = maximal.operands.front();
        const Point first = locate(maximal.terms.front(), rows);
        const Point last = locate(maximal.terms.back(), rows);
        const View run = between(view, first, last, rows);
        const Instances instances = keep(std::move(rows));
        requireThroughout(head, operand, view, run, resume(instances));

        const Proposition goesOn = newProposition(instances);
        for (const auto& [end, offset] : {std::pair(first, -1), std::pair(last, 1)}) {
            Body beyond = resume(instances);
            const Point point = shifted(end, offset, beyond);
            addAt(operand, view, point, beyond);
            conclude(goesOn, operand, view, point, std::move(beyond));
        }
        const Proposition stops = newProposition(instances);
        emit(Clause::Unless, stops, goesOn, resume(instances));
        emit(Clause::IfAll, head, stops, resume(instances));
    }

    Lowering* lowering_;
    std::vector<Emitted> emitted_;
    std::int64_t propositions_ = 0;
    std::size_t width_ = atom_column::firstArgument - 1;
};

}  // namespace

GroundProgram ground(const Program& program, Lowering lowering) {
    const Predicates& predicates = lowering.predicates();
    Grounder grounder(lowering);
    for (const Rule& rule : program.rules) {
        if (!rule.head || predicates.of(atomOf(*rule.head)).undecided) {
            grounder.add(rule);
        }
    }
    for (const Predicate* predicate : predicates.all()) {
        if (predicate->shown) {
            grounder.show(*predicate);
        }
    }
    return std::move(grounder).finish();
}

}  // namespace starql::algebra::lowering::lars
