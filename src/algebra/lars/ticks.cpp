#include "algebra/lars/ticks.hpp"

#include "rdf/xsd.hpp"

namespace starql::algebra::lowering::lars {
namespace {

Duration durationOf(const Length& length, Duration unit) {
    if (length.count > maxDuration / unit) {
        throw Error(ErrorCode::LimitExceeded, "duration is too long")
            .detail(fmt::format("The limit is {} years.", maxDuration / (365 * oneDay)))
            .at(length.span);
    }
    return length.count * unit;
}

Duration tickOf(const Program& program) {
    return program.tick ? durationOf(*program.tick, program.tick->unit.value_or(oneSecond))
                        : oneSecond;
}

}  // namespace

Reach Reach::operator+(Reach offsets) const {
    const bool noFirst = std::min(first, offsets.first) == -unbounded;
    const bool noLast = std::max(last, offsets.last) == unbounded;
    return {noFirst ? -unbounded : std::clamp(first + offsets.first, -unbounded, unbounded),
            noLast ? unbounded : std::clamp(last + offsets.last, -unbounded, unbounded)};
}

Ticks::Ticks(const Program& program, bool live, const Clock& clock, Constants& constants) {
    const Duration tick = tickOf(program);
    timing_.pulses = {tick - 1, tick};
    if (live || program.hidesFuture) {
        visible_.last = 0;
    }
    const std::int64_t lookahead = pointsOf(program.lookahead);
    if (program.timeline.empty()) {
        timing_.timeline = {.lookahead = lookahead * tick, .endless = live};
        horizon_.last = live ? lookahead : Reach::unbounded;
        return;
    }
    const TimeRange points{pointOf(program.timeline.front(), clock, constants),
                           pointOf(program.timeline.back(), clock, constants)};
    if (points.empty()) {
        throw Error(ErrorCode::InvalidValue, "timeline ends before it starts")
            .at(program.timeline.back().span);
    }
    stated_ = points;
    timing_.timeline = Timeline();
    timing_.start = points.first * tick;
    timing_.end = (points.last + 1) * tick - 1;
}

std::int64_t Ticks::pointOf(const Tree& end, const Clock& clock, Constants& constants) const {
    if (end.kind != Kind::Number) {
        return Grid{0, tick()}.floor(clock.resolve(constants.instant(end))) / tick();
    }
    const std::optional<std::int64_t> point = rdf::parseInteger(end.text);
    if (!point || *point < beginningOfTime / tick() || *point >= endOfTime / tick()) {
        throw Error(ErrorCode::LimitExceeded, "point {} is out of range", end.text)
            .detail("Times lie between about 4400 BC and AD 75000.")
            .at(end.span);
    }
    return *point;
}

std::int64_t Ticks::pointsOf(const Length& length) const {
    if (length.unbounded) {
        return Reach::unbounded;
    }
    const Duration duration = durationOf(length, length.unit.value_or(tick()));
    if (duration % tick() != 0) {
        throw Error(ErrorCode::InvalidValue, "duration is not a whole number of ticks")
            .hint("Set a shorter tick with #tick.")
            .at(length.span);
    }
    return duration / tick();
}

/// Nested windows can add up to more than a source can span. No timeline is that long.
Window Ticks::windowOver(Reach reach) const {
    const std::int64_t most = forever / tick() - 2;
    const auto clamped = [&](std::int64_t offset) { return std::clamp(offset, -most, most); };
    return {.from = reach.first <= -most ? forever : (1 - clamped(reach.first)) * tick() - 1,
            .to = reach.last >= most ? -forever : -clamped(reach.last) * tick(),
            .slide = timing_.pulses};
}

}  // namespace starql::algebra::lowering::lars
