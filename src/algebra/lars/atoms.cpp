#include "algebra/lars/atoms.hpp"

#include "algebra/lars/declared.hpp"
#include "algebra/lars/terms.hpp"
#include "algebra/lars/timelines.hpp"
#include "algebra/lars/tuple_windows.hpp"

namespace starql::algebra::lowering::lars {
namespace {

using Arguments = std::vector<Variable>;

void addBackground(const Predicate& predicate, const Arguments& arguments, Body& body) {
    Node sources{.operation = Union{}};
    const auto alternative = [&](const auto& fill) {
        Body source = body.isolated();
        fill(source);
        sources.inputs.push_back(over(Distinct{arguments}, std::move(source).finish()));
    };
    if (predicate.origin) {
        alternative([&](Body& source) {
            addDeclared(predicate, *predicate.origin, arguments, {}, source);
        });
    }
    if (!predicate.rules.empty()) {
        alternative([&](Body& source) { addDefined(predicate, arguments, source); });
    }
    if (sources.inputs.empty()) {
        body.fail(arguments);
    } else {
        body.add(std::move(sources));
    }
}

/// Binds the variable of `time` to a point, or tests that `time` is that point.
void equate(Point time, Variable point, Body& body) {
    if (time.base) {
        body.add(Bind{*time.base, valueOf(point)});
        body.record(*time.base);
    } else {
        body.add(Bind{point, body.expressionOf(time)});
    }
}

void addCounted(const Predicate& predicate, const Arguments& arguments, const View& view,
                Point time, Body& body) {
    const StreamAtom atom(body.lowering());
    addStreamAtoms(view, body.reachOf(time), atom, body);
    body.test(binary(Function::Equal, valueOf(atom.predicate), number(predicate.number)));
    for (std::size_t i = 0; i < arguments.size(); ++i) {
        body.add(Bind{arguments[i], valueOf(atom.arguments[i])});
    }
    equate(time, atom.point, body);
    noteWithin(view, time, body);
}

void addScanned(const Predicate& predicate, const Arguments& arguments, const View& view,
                Point time, Body& body) {
    Reading reading{
        body.reachOf(time).within(view.cover).within(body.lowering().ticks().visible())};
    Arguments all = arguments;
    if (time.base) {
        all.push_back(reading.state.emplace(body.timeOf(*time.base).state));
    }
    if (reading.reach.empty() || !predicate.origin) {
        body.fail(all);
    } else {
        addDeclared(predicate, *predicate.origin, arguments, reading, body);
    }
    if (time.base && !body.binds(all.back())) {
        body.record(all.back());
        if (body.binds(*time.base)) {
            body.add(Bind{*time.base, body.pointOf(all.back())});
        }
    }
    noteWithin(view, time, body);
    if (!view.firsts.empty() || !view.lasts.empty()) {
        require(time, body);
        body.testEdges(view, time, view.cover);
    }
}

void addDerived(const Predicate& predicate, Arguments& columns, const View& view, Point time,
                Body& body) {
    if (!predicate.dated && !time.base) {
        time.offset == 0 ? addDefined(predicate, columns, body) : body.fail(columns);
        confine(view, time, body);
        return;
    }
    const Variable point = time.base ? *time.base : body.newVariable("point");
    if (predicate.dated) {
        columns.insert(columns.begin(), point);
    }
    if (!time.base || !predicate.dated) {
        Body clock = body.isolated();
        clock.add(Bind{point, clock.expressionOf({.offset = time.offset})});
        body.add(over(Distinct{{point}}, std::move(clock).finish()));
    }
    addDefined(predicate, columns, body);
    if (time.base) {
        body.record(point);
        noteWithin(predicate.dated ? wholeStream(body.lowering().ticks()) : View{.cover = {0, 0}},
                   time, body);
    }
    confine(view, time, body);
}

}  // namespace

void addDefined(const Predicate& predicate, std::vector<Variable> columns, Body& body) {
    const auto [definition, sharedWidth] = body.lowering().places().at(&predicate);
    if (sharedWidth) {
        columns.insert(columns.begin(), body.newVariable("predicate"));
        while (columns.size() < *sharedWidth) {
            columns.push_back(body.newVariable("filler"));
        }
    }
    body.add(definition ? Operation(Use{*definition, columns}) : Recursion{columns});
    if (sharedWidth) {
        body.test(binary(Function::Equal, valueOf(columns.front()), number(predicate.number)));
    }
}

std::vector<Variable> addAtom(const Formula& atom, const View& view, Point time, Body& body) {
    // A variable that stands alone is a column the first time. Other terms are compared afterwards.
    Arguments columns;
    std::vector<std::size_t> compared;
    for (const Term& term : atom.terms) {
        const bool alone = term.kind == Term::Kind::Variable;
        const Variable variable = alone ? body.named(term.text) : body.newVariable("_");
        if (alone && !isFree(term, body)) {
            require(variable, body);
        }
        const bool repeats = variable == time.base || std::ranges::count(columns, variable) > 0;
        if (repeats || (!alone && term.kind != Term::Kind::Anonymous)) {
            compared.push_back(columns.size());
        }
        columns.push_back(repeats ? body.newVariable(term.text) : variable);
    }
    const Arguments arguments = columns;
    const Predicate& predicate = body.lowering().predicates().of(atom);
    // The point, if its state is all that is bound, would otherwise be taken for unbound.
    if (time.base && !isPending(*time.base, body) &&
        (view.cut || predicate.kind == Predicate::Class::Derived)) {
        require(time, body);
    }
    switch (predicate.kind) {
    case Predicate::Class::Background: addBackground(predicate, arguments, body); break;
    case Predicate::Class::Derived: addDerived(predicate, columns, view, time, body); break;
    case Predicate::Class::Stream:
        (view.cut ? addCounted : addScanned)(predicate, arguments, view, time, body);
    }
    for (const Term& term : atom.terms) {
        if (term.kind == Term::Kind::Variable) {
            body.record(body.named(term.text));
        }
    }
    for (const std::size_t i : compared) {
        Expression value = evaluate(atom.terms[i], body);
        body.test(binary(Function::Equal, valueOf(arguments[i]), std::move(value)));
    }
    return columns;
}

}  // namespace starql::algebra::lowering::lars
