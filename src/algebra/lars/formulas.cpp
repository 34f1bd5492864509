#include "algebra/lars/formulas.hpp"

#include "algebra/lars/atoms.hpp"
#include "algebra/lars/safety.hpp"
#include "algebra/lars/terms.hpp"
#include "algebra/lars/timelines.hpp"
#include "algebra/lars/windows.hpp"

namespace starql::algebra::lowering::lars {
namespace {

using Is = Formula::Kind;

/// Whether it can hold only at a time at which its view has an atom.
bool needsAtom(const Formula& formula, const Predicates& predicates) {
    const auto inner = [&](const Formula& operand) { return needsAtom(operand, predicates); };
    switch (formula.kind) {
    case Is::Atom: return predicates.of(formula).kind != Predicate::Class::Background;
    case Is::And: return std::ranges::any_of(formula.operands, inner);
    case Is::Or: return !formula.operands.empty() && std::ranges::all_of(formula.operands, inner);
    default: return false;
    }
}

bool hasFreeVariable(const Formula& formula, Body& body) {
    return !allVariables(formula, [&](const Term& variable) { return !isFree(variable, body); });
}

/// The sides must leave a pending time in one condition: all with its state, or all with its point.
void addDisjunction(const Formula& disjunction, const View& view, Point time, Body& body) {
    std::vector<Body> sides;
    for (const Formula& side : disjunction.operands) {
        addWhole(side, view, time, sides.emplace_back(body.nested()));
    }
    const bool pending = time.base && isPending(*time.base, body) && !sides.empty();
    if (pending) {
        const Variable state = body.timeOf(*time.base).state;
        if (!std::ranges::all_of(sides, [&](const Body& side) { return side.binds(state); })) {
            std::ranges::for_each(sides, [&](Body& side) { require(time, side); });
        }
    }
    body.addAny(std::move(sides));
    if (pending) {
        noteWithin(view, time, body);
    }
}

void addNegation(const Formula& operand, const View& view, Point time, Body& body) {
    if (body.lowering().predicates().isUndecided(operand)) {
        return;
    }
    if (time.base) {
        place(*time.base, body);
    }
    Body holds = body.nested();
    addFormula(operand, view, time, holds);
    body.exclude(std::move(holds));
}

void addDiamond(const Formula& operand, const View& view, Body& body) {
    Body somewhere = body.nested();
    addAt(operand, view, somePoint(view, somewhere), somewhere);
    body.add(std::move(somewhere));
}

/// The operand's variables are bound. It is evaluated in `view`, at each point of `points`.
void addThroughout(const Formula& operand, const View& view, const View& points, Body& body) {
    Body fails = body.nested();
    const Point point = somePoint(points, fails);
    require(point, fails);
    Body holds = fails.nested();
    addFormula(operand, view, point, holds);
    fails.exclude(std::move(holds));
    body.exclude(std::move(fails));
}

/// It holds at as many points as there are. While it goes on holding, neither number changes.
void addCountedBox(const Formula& operand, const View& view, Body& body) {
    Body instances = body.isolated();
    const Variable point = instances.newVariable("point");
    addAt(operand, view, rangeOver(view, point, instances), instances);
    VariableSet keys;
    forEachVariable(operand, [&](const Term& variable) { keys.insert(body.named(variable.text)); });
    const Variable state = instances.timeOf(point).state;
    const VariableSet counted = keys | VariableSet{instances.binds(state) ? state : point};

    Body box = body.nested();
    const Variable length = box.newVariable("points");
    box.add(over(Group{listOf(keys), {{length, {}}}},
                 over(Distinct{listOf(counted)}, std::move(instances).finish())));
    const auto lengthOfView = [&](Body& clock) {
        auto [first, last] = endsOf(view, clock);
        return binary(Function::Add, binary(Function::Subtract, std::move(last), std::move(first)),
                      number(1));
    };
    bindSteady(length, lengthOfView, box);
    std::ranges::for_each(keys, [&](Variable key) { box.record(key); });
    body.add(std::move(box));
}

void addBox(const Formula& operand, const View& view, Body& body) {
    Lowering& lowering = body.lowering();
    if (!view.cut && view.firsts.empty() && view.lasts.empty() &&
        needsAtom(operand, lowering.predicates())) {
        if (const auto alone = orderedAlone(operand, lowering.setting().cascade.allowance())) {
            addCountedBox(*alone, view, body);
            return;
        }
    }
    if (hasFreeVariable(operand, body)) {
        addDiamond(operand, view, body);
    } else {
        Body hasPoints = body.nested();
        auto [first, last] = endsOf(view, hasPoints);
        hasPoints.test(binary(Function::LessOrEqual, std::move(first), std::move(last)));
        body.add(std::move(hasPoints));
    }
    if (operand.kind == Is::Not && !lowering.predicates().isUndecided(operand)) {
        Body exception = body.nested();
        addDiamond(operand.operands.front(), view, exception);
        body.exclude(std::move(exception));
    } else {
        addThroughout(operand, view, view, body);
    }
}

Point timeOf(const Term& term, const View& view, Body& body) {
    return isFree(term, body) ? rangeOver(view, body.named(term.text), body) : locate(term, body);
}

/// The operand holds at `time` and not at `offset` from there.
void addBorder(const Formula& operand, const View& view, Point time, std::int64_t offset,
               Body& body) {
    addAt(operand, view, time, body);
    require(time, body);
    Body beyond = body.nested();
    addAt(operand, view, shifted(time, offset, beyond), beyond);
    body.exclude(std::move(beyond));
}

/// The first point from `start` on after which the operand stops holding.
Variable endOfRun(const Formula& operand, const View& view, Point start, Body& body) {
    const Variable end = body.newVariable("end");
    Body ends = body.nested();
    rangeOver(view, end, ends);
    Body border = ends.nested();
    addBorder(operand, view, {end}, 1, border);
    ends.add(std::move(border));
    ends.test(binary(Function::LessOrEqual, ends.expressionOf(start), valueOf(end)));
    body.add(over(
        Slice{.variables = {end}, .order = {{end}}, .limit = 1, .given = std::vector<Variable>()},
        std::move(ends).finish()));
    return end;
}

void addMaximal(const Formula& maximal, const View& view, Body& body) {
    const Formula& operand = maximal.operands.front();
    // One end may be written in terms of the other, and the operand may read both.
    for (const Term& term : maximal.terms) {
        if (isFree(term, body)) {
            rangeOver(view, body.named(term.text), body);
        }
    }
    const Point start = locate(maximal.terms.front(), body);
    const Term& end = maximal.terms.back();
    if (end.kind == Term::Kind::Variable &&
        !allVariables(operand, [&](const Term& variable) { return variable.text != end.text; })) {
        place(body.named(end.text), body);
    }
    if (body.lowering().predicates().isUndecided(operand)) {
        addAt(operand, view, start, body);
        const Point last = locate(end, body);
        addAt(operand, view, last, body);
        require(start, body);
        require(last, body);
        body.test(call(Function::LessOrEqual, {body.expressionOf(start), body.expressionOf(last)}));
        addThroughout(operand, view, between(view, start, last, body), body);
        return;
    }
    addBorder(operand, view, start, -1, body);
    const Variable found = endOfRun(operand, view, start, body);
    const Point last = locate(end, body);
    body.add(last.base ? Bind{*last.base, valueOf(found)} : Bind{found, body.expressionOf(last)});
    if (last.base) {
        body.record(*last.base);
    }
    noteWithin(view, last, body);
}

}  // namespace

void addFormula(const Formula& formula, const View& view, Point time, Body& body) {
    if (formula.kind != Is::And && formula.kind != Is::Atom) {
        // What a nested body binds of a pending variable might not reach this one.
        forEachVariable(formula, [&](const Term& variable) {
            if (!isFree(variable, body)) {
                require(body.named(variable.text), body);
            }
        });
    }
    const auto operand = [&]() -> const Formula& { return formula.operands.front(); };
    switch (formula.kind) {
    case Is::Atom: addAtom(formula, view, time, body); break;
    case Is::Equal:
    case Is::NotEqual:
    case Is::Less:
    case Is::LessOrEqual: addComparison(formula, body); break;
    case Is::And:
        for (const Formula& conjunct : formula.operands) {
            addFormula(conjunct, view, time, body);
        }
        break;
    case Is::Or: addDisjunction(formula, view, time, body); break;
    case Is::Not: addNegation(operand(), view, time, body); break;
    case Is::Diamond: addDiamond(operand(), view, body); break;
    case Is::Box: addBox(operand(), view, body); break;
    case Is::Maximal: addMaximal(formula, view, body); break;
    case Is::At: {
        const Point at = timeOf(formula.terms.front(), view, body);
        addAt(operand(), view, at, body);
        require(at, body);
        break;
    }
    case Is::Reset:
        require(time, body);
        addFormula(operand(), wholeStream(body.lowering().ticks()), time, body);
        break;
    case Is::Window: addFormula(operand(), enterWindow(formula, view, time, body), time, body);
    }
}

void addWhole(const Formula& formula, const View& view, Point time, Body& body) {
    addFormula(formula, view, time, body);
    requireDefined(formula, body);
}

void addAt(const Formula& formula, const View& view, Point time, Body& body) {
    const bool pending = time.base && isPending(*time.base, body);
    if (!pending && !needsAtom(formula, body.lowering().predicates())) {
        confine(view, time, body);
    }
    addFormula(formula, view, time, body);
    if (time.base) {
        place(*time.base, body);
    }
}

}  // namespace starql::algebra::lowering::lars
