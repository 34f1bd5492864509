#include "algebra/pulses.hpp"

#include <algorithm>
#include <limits>

namespace starql::algebra {
namespace {

bool followsData(const Window& window) {
    return window.growing || window.slide.step == 1;
}

}  // namespace

Instant earliestPulse(const Timing& timing, std::span<const Source> sources, Instant time) {
    if (!windowsReport(sources)) {
        return timing.pulses.ceil(time);
    }
    Instant earliest = std::numeric_limits<Instant>::max();
    for (const Source& source : sources) {
        earliest = std::min(earliest, source.window.growing ? time : source.window.nextClose(time));
    }
    return earliest;
}

std::optional<Grid> pulseGrid(const Timing& timing, std::span<const Source> sources) {
    if (!windowsReport(sources)) {
        return timing.pulses;
    }
    const Grid slide = sources.front().window.slide;
    const bool regular = std::ranges::all_of(sources, [&](const Source& source) {
        const Window& window = source.window;
        return !window.watchesElements() && window.slide.step == slide.step &&
               slide.floor(window.slide.origin) == window.slide.origin;
    });
    return regular ? std::optional(slide) : std::nullopt;
}

Duration pulseSpacing(const Timing& timing, std::span<const Source> sources) {
    if (!windowsReport(sources)) {
        return timing.pulses.step;
    }
    Duration spacing = maxDuration;
    for (const Source& source : sources) {
        spacing =
            std::min(spacing, followsData(source.window) ? oneSecond : source.window.slide.step);
    }
    return spacing;
}

TimeRange pulsesOver(const Window& window, TimeRange data) {
    if (!window.report) {
        return data;
    }
    if (window.start && data.last < *window.start) {
        return {window.reaches(data.first), beginningOfTime};
    }
    if (window.from == forever) {
        return {window.reaches(data.first), window.reaches(data.last)};
    }
    const Instant lastHeld = window.passes(data.last) - 1;
    return {window.reaches(data.first), window.growing ? lastHeld : window.slide.floor(lastHeld)};
}

}  // namespace starql::algebra
