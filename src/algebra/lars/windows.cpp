#include "algebra/lars/windows.hpp"

#include "algebra/lars/terms.hpp"
#include "algebra/lars/timelines.hpp"
#include "base/overloaded.hpp"

namespace starql::algebra::lowering::lars {
namespace {

/// Keeps the points that lie at `offsets` from `anchor`.
void narrow(View& view, Point anchor, Reach offsets, const Body& body) {
    const Reach reach = body.reachOf(anchor) + offsets;
    view.cover = view.cover.within(reach);
    if (!anchor.base) {
        view.exact = view.exact.within(reach);
        return;
    }
    if (offsets.first != -Reach::unbounded) {
        view.firsts.push_back({anchor.base, offsets.first});
    }
    if (offsets.last != Reach::unbounded) {
        view.lasts.push_back({anchor.base, offsets.last});
    }
}

/// The last multiple of `step` that is not after `time`.
Point floorOf(Point time, std::int64_t step, Body& body) {
    const auto floor = [&](Body& within) {
        const auto modulo = [&](Expression value) {
            return call(LibraryFunction::RuleModulo, {std::move(value), number(step)});
        };
        const Expression value = within.expressionOf(time);
        return binary(Function::Subtract, value,
                      modulo(binary(Function::Add, modulo(value), number(step))));
    };
    const Variable anchor = body.newVariable("anchor");
    if (time.base) {
        body.add(Bind{anchor, floor(body)});
    } else {
        bindSteady(anchor, floor, body);
    }
    body.record(anchor);
    body.timeOf(anchor).reach = body.reachOf(time) + Reach{1 - step, 0};
    return {anchor};
}

View enter(const TimeWindow& window, View view, Point time, Body& body) {
    const Ticks& ticks = body.lowering().ticks();
    if (window.step) {
        const std::int64_t step = ticks.pointsOf(*window.step);

        time = step == 1 ? time : floorOf(time, step, body);
    }
    narrow(view, time, {-ticks.pointsOf(window.back), ticks.pointsOf(window.forward)}, body);
    return view;
}

View enter(const TupleWindow& window, const View& outer, Point time, const Body& body) {
    const Reach reach = body.reachOf(time);
    return {.cover = outer.cover.within(window.forward == 0 ? reach + Reach{.last = 0} : Reach()),
            .cut = std::make_shared<const Cut>(Cut{outer, time, reach, window})};
}

Point endOfInterval(const Term& term, Body& body) {
    const Point point = locate(term, body);
    require(point, body);
    if (point.base && !body.timeOf(*point.base).inTimeline) {
        body.test(call(LibraryFunction::IsInteger, {valueOf(*point.base)}));
    }
    return point;
}

}  // namespace

View between(View view, Point first, Point last, const Body& body) {
    narrow(view, first, {.first = 0}, body);
    narrow(view, last, {.last = 0}, body);
    return view;
}

View enterWindow(const Formula& window, const View& outer, Point time, Body& body) {
    require(time, body);
    return match(
        window.window,
        [&](const syntax::lars::IntervalWindow&) {
            const Point first = endOfInterval(window.terms.front(), body);
            return between(outer, first, endOfInterval(window.terms.back(), body), body);
        },
        [&](const auto& sliding) { return enter(sliding, outer, time, body); });
}

}  // namespace starql::algebra::lowering::lars
