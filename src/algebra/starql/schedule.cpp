#include "algebra/starql/schedule.hpp"

#include <algorithm>

#include "base/characters.hpp"
#include "syntax/tokens.hpp"

namespace starql::algebra::lowering {
namespace {

template <typename T>
void setOnce(std::optional<T>& slot, T value, std::string_view what, Span span) {
    if (slot) {
        throw Error(ErrorCode::Syntax, "{} is given twice", what).at(span);
    }
    slot = std::move(value);
}

Instant checked(Instant instant, Span span) {
    if (instant < beginningOfTime || instant > endOfTime) {
        throw Error(ErrorCode::LimitExceeded, "instant is out of range")
            .detail("Times lie between about 4400 BC and AD 75000.")
            .at(span);
    }
    return instant;
}

}  // namespace

Instant Clock::resolve(const WrittenInstant& instant) const {
    Instant value = instant.value;
    if (instant.basis == WrittenInstant::Basis::TimeUnits &&
        __builtin_mul_overflow(instant.value, stream->timeUnit, &value)) {
        value = endOfTime + 1;
    }
    if (instant.basis == WrittenInstant::Basis::LocalTime && stream->timeZone != "UTC") {
        value = model->fromLocalTime(checked(value, instant.span), stream->timeZone);
    }
    return checked(value, instant.span);
}

Scheduler::Scheduler(const Tree& script, std::function<Instant()> now, Constants& constants,
                     Warnings& warnings)
    : now_(std::move(now)), constants_(&constants), warnings_(&warnings) {
    for (const Tree& child : script.children) {
        if (child.kind == Kind::PulseDefinition &&
            !pulses_.emplace(foldCase(child[0].text), readPulse(child[1])).second) {
            throw Error(ErrorCode::DuplicateObject, "pulse \"{}\" is defined twice", child[0].text)
                .at(child[0].span);
        }
    }
}

Scheduler::Pulse Scheduler::readPulse(const Tree& tree) {
    const auto instant = [this](const Tree& value) {
        return value.kind == Kind::Now ? WrittenInstant{.value = now_(), .span = value.span}
                                       : constants_->instant(value);
    };
    Pulse pulse;
    for (const Tree& item : tree.children) {
        if (item.kind == Kind::Start) {
            setOnce(pulse.start, instant(item[0]), "START", item.span);
        } else if (item.kind == Kind::End) {
            setOnce(pulse.end, instant(item[0]), "END", item.span);
        } else {
            setOnce(pulse.frequency, positive(item[0], "FREQUENCY"), "FREQUENCY", item.span);
        }
    }
    return pulse;
}

Scheduler::Pulse Scheduler::pulseOf(const Tree& query) {
    std::optional<Pulse> pulse;
    for (const Tree& clause : query.children) {
        if (clause.kind == Kind::Pulse) {
            setOnce(pulse, readPulse(clause), "the pulse", clause.span);
        } else if (clause.kind == Kind::PulseUse) {
            const auto named = pulses_.find(foldCase(clause[0].text));
            if (named == pulses_.end()) {
                throw Error(ErrorCode::UndefinedObject, "pulse \"{}\" does not exist",
                            clause[0].text)
                    .hint("Define it in the same script with CREATE PULSE.")
                    .at(clause.span);
            }
            setOnce(pulse, named->second, "the pulse", clause.span);
        }
    }
    return pulse.value_or(Pulse{});
}

Duration Scheduler::positive(const Tree& duration, std::string_view what) {
    const Duration length = constants_->duration(duration);
    if (length == 0) {
        throw Error(ErrorCode::Syntax, "{} must be positive", what).at(duration.span);
    }
    return length;
}

Duration Scheduler::offsetOf(const Tree& now) {
    if (now.children.empty()) {
        return 0;
    }
    const Duration length = constants_->duration(now[1]);
    return now[0].text == "-" ? -length : length;
}

/// A missing slide is left as a step of 0.
Window Scheduler::readWindow(const Tree& source) {
    const Tree& bounds = *source.find(Kind::Window);
    const Tree* lag = source.find(Kind::Lag);
    const Tree* slide = source.find(Kind::Slide);
    const Window window{.from = -offsetOf(bounds[0]),
                        .to = -offsetOf(bounds[1]),
                        .slide = {.step = slide != nullptr ? positive((*slide)[0], "a slide") : 0},
                        .lag = lag != nullptr ? constants_->duration((*lag)[0]) : 0};
    if (window.to < 0) {
        throw Error(ErrorCode::Syntax, "window ends after NOW").at(bounds[1].span);
    }
    if (window.from < window.to) {
        throw Error(ErrorCode::Syntax, "window ends before it begins")
            .hint("Write the earlier bound first, as in [NOW - 5m, NOW].")
            .at(bounds.span);
    }
    return window;
}

Duration Scheduler::stampOffsetOf(const Tree& head) {
    if (const Tree* floored = head.find(Kind::FlooredNow)) {
        throw Error(ErrorCode::Unsupported, "the floor notation for output times is not supported")
            .at(floored->span);
    }
    const Tree* now = head.find(Kind::Now);
    return now != nullptr ? offsetOf(*now) : 0;
}

std::optional<Duration> Scheduler::bucketLengthOf(const Tree& query) {
    const Tree* clause = query.find(Kind::SequenceBy);
    if (clause == nullptr) {
        return std::nullopt;
    }
    const Tree& method = (*clause)[0];
    const std::string& name = method[0].text;
    const bool floors = equalsIgnoringCase(name, "Floor");
    if (!floors && !equalsIgnoringCase(name, "StdSeq") &&
        !equalsIgnoringCase(name, "StandardSequencing")) {
        throw Error(ErrorCode::UndefinedObject, "sequencing method \"{}\" does not exist", name)
            .hint("The methods are StdSeq and Floor(duration).")
            .at(method.span);
    }
    if (floors != (method.children.size() == 2)) {
        throw Error(ErrorCode::Syntax, "sequencing method \"{}\" takes {}", name,
                    floors ? "a duration" : "no argument")
            .at(method.span);
    }
    return floors ? std::optional(positive(method[1], "the argument of Floor")) : std::nullopt;
}

void Scheduler::setBounds(const Pulse& pulse, const Clock& clock, Timing& timing) {
    if (pulse.start) {
        timing.start = clock.resolve(*pulse.start);
    }
    if (pulse.end) {
        timing.end = clock.resolve(*pulse.end);
    }
    if (timing.start && timing.end && *timing.end < *timing.start) {
        warnings_->push_back({.code = ErrorCode::InvalidValue,
                              .message = "END lies before START, so the query has no pulses",
                              .span = pulse.end->span});
    }
}

void Scheduler::schedule(const Tree& tree, const Clock& clock, Query& query) {
    const Pulse pulse = pulseOf(tree);
    Timing& timing = query.timing;
    setBounds(pulse, clock, timing);
    const Instant origin = timing.start.value_or(0);

    std::optional<Duration> smallestSlide;
    auto source = query.sources.begin();
    for (const Tree& clause : tree.children) {
        if (clause.kind == Kind::Source) {
            source->window = readWindow(clause);
            if (const Duration step = source->window.slide.step; step != 0) {
                smallestSlide = std::min(step, smallestSlide.value_or(step));
            }
            ++source;
        }
    }
    if (!pulse.frequency && !smallestSlide) {
        throw Error(ErrorCode::Syntax, "query has neither a slide nor a FREQUENCY")
            .hint("Add a slide to the window, as in [NOW - 5m, NOW] -> 1m.")
            .at(tree.find(Kind::Source)->span);
    }
    timing.pulses = {origin, pulse.frequency ? *pulse.frequency : *smallestSlide};
    for (Source& each : query.sources) {
        const Duration step = each.window.slide.step;
        each.window.slide = step != 0 ? Grid{origin, step} : timing.pulses;
    }
    if (const std::optional<Duration> length = bucketLengthOf(tree)) {
        timing.buckets = Grid{origin, *length};
    }
    timing.stampOffset = stampOffsetOf(tree[0]);
}

}  // namespace starql::algebra::lowering
