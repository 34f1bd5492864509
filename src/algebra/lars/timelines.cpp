#include "algebra/lars/timelines.hpp"

#include "algebra/lars/tuple_windows.hpp"

namespace starql::algebra::lowering::lars {
namespace {

/// No point of a timeline lies before any of `firsts` or after any of `lasts`.
struct Edges {
    std::vector<Expression> firsts;
    std::vector<Expression> lasts;
};

void addWholeEdges(Body& body, Edges& edges) {
    const Ticks& ticks = body.lowering().ticks();
    if (const std::optional<TimeRange> stated = ticks.stated()) {
        edges.firsts.push_back(number(stated->first));
        edges.lasts.push_back(number(stated->last));
        return;
    }
    const Lifetime lifetime{body.newVariable("start"), body.newVariable("end")};
    body.add(lifetime);
    edges.firsts.push_back(valueOf(body.compute("first", body.pointOf(lifetime.first))));
    if (!ticks.endless()) {
        edges.lasts.push_back(valueOf(body.compute("last", body.pointOf(lifetime.last))));
    }
}

void addCutEdges(const Cut& cut, Body& body, Edges& edges) {
    const auto farthest = [&](Side side, std::int64_t otherwise) {
        return call(Function::Coalesce,
                    {valueOf(farthestPointOf(cut, side, body)), number(otherwise)});
    };
    const bool countsAll = cut.window.partitions.empty();
    if (countsAll) {
        edges.firsts.push_back(farthest(Side::Back, beginningOfTime));
    }
    if (cut.window.forward == 0) {
        edges.lasts.push_back(body.expressionOf(cut.time));
    } else if (countsAll) {
        edges.lasts.push_back(farthest(Side::Forward, endOfTime));
    }
}

/// Leaves out those that a point within `known` cannot pass.
void addWindowEdges(const View& innermost, Reach known, Body& body, Edges& edges) {
    for (const View* view = &innermost;; view = &view->cut->outer) {
        for (const Point first : view->firstsBeyond(known)) {
            edges.firsts.push_back(body.expressionOf(first));
        }
        for (const Point last : view->lastsBeyond(known)) {
            edges.lasts.push_back(body.expressionOf(last));
        }
        if (!view->cut) {
            return;
        }
        addCutEdges(*view->cut, body, edges);
    }
}

/// The one that `beats` all the others.
Expression tightest(std::vector<Expression> edges, Function beats, Body& body) {
    Expression best = std::move(edges.back());
    edges.pop_back();
    for (const Expression& edge : edges) {
        best = valueOf(
            body.compute("edge", call(Function::If, {call(beats, {edge, best}), edge, best})));
    }
    return best;
}

}  // namespace

View wholeStream(const Ticks& ticks) {
    return {.cover = ticks.horizon(), .exact = ticks.horizon()};
}

Ends endsOf(const View& view, Body& body) {
    Edges edges;
    addWholeEdges(body, edges);
    addWindowEdges(view, {}, body, edges);
    Expression first = tightest(std::move(edges.firsts), Function::Greater, body);
    return {std::move(first), tightest(std::move(edges.lasts), Function::Less, body)};
}

void bindSteady(Variable variable, const std::function<Expression(Body&)>& value, Body& body) {
    Body clock = body.isolated();
    const Group latest{.outputs = {{variable, {AggregateFunction::Max, {value(clock)}}}}};
    body.add(over(latest, std::move(clock).finish()));
}

Point rangeOver(const View& view, Variable variable, Body& body) {
    body.timeOf(variable).pending = view;
    return {variable};
}

Point somePoint(const View& view, Body& body) {
    return rangeOver(view, body.newVariable("point"), body);
}

void noteWithin(const View& view, Point point, Body& body) {
    if (point.base) {
        Time& time = body.timeOf(*point.base);
        time.reach = time.reach.within(view.cover);
        time.inTimeline = true;
        time.pending.reset();
    }
}

bool isPending(Variable variable, const Body& body) {
    const auto known = body.scope().times.find(variable);
    return known != body.scope().times.end() && known->second.pending.has_value();
}

void place(Variable variable, Body& body) {
    if (isPending(variable, body)) {
        require(variable, body);
    }
}

void require(Variable variable, Body& body) {
    if (body.binds(variable)) {
        return;
    }
    const Time& time = body.timeOf(variable);
    if (const std::optional<View> view = time.pending) {
        auto [first, last] = endsOf(*view, body);
        body.add(Series{variable, std::move(first), std::move(last)});
        noteWithin(*view, {variable}, body);
    } else {
        body.add(Bind{variable, body.pointOf(time.state)});
    }
    body.record(variable);
}

void require(Point point, Body& body) {
    if (point.base) {
        require(*point.base, body);
    }
}

Point shifted(Point point, std::int64_t offset, Body& body) {
    point.offset += offset;
    if (!point.base) {
        return point;
    }
    const Variable variable = body.compute("point", body.expressionOf(point));
    body.record(variable);
    body.timeOf(variable).reach = body.reachOf(point);
    return {variable};
}

void confine(const View& view, Point point, Body& body) {
    const Reach known = body.reachOf(point);
    const bool inTimeline = point.base ? body.timeOf(*point.base).inTimeline : point.offset == 0;
    if (known.within(view.cover).empty()) {
        body.fail({});
    } else if (!inTimeline || view.cut || !view.firstsBeyond(known).empty() ||
               !view.lastsBeyond(known).empty()) {
        require(point, body);
        // Apart, so that the clock does not become a column of the rule's rows.
        Body tests = body.nested();
        const Expression value = tests.expressionOf(point);
        Edges edges;
        if (!inTimeline) {
            tests.test(call(LibraryFunction::IsInteger, {value}));
            addWholeEdges(tests, edges);
        }
        addWindowEdges(view, known, tests, edges);
        for (const Expression& first : edges.firsts) {
            tests.test(binary(Function::LessOrEqual, first, value));
        }
        for (const Expression& last : edges.lasts) {
            tests.test(binary(Function::LessOrEqual, value, last));
        }
        body.add(std::move(tests));
    }
    noteWithin(view, point, body);
}

}  // namespace starql::algebra::lowering::lars
