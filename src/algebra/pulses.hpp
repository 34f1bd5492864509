// What can be said about a query's pulses without looking at its data.
#pragma once

#include <optional>
#include <span>

#include "algebra/script.hpp"

namespace starql::algebra {

/// Whether the windows call for the pulses, as in RSP-QL, and not a grid, as in STARQL.
inline bool windowsReport(std::span<const Source> sources) {
    return !sources.empty() && sources.front().window.report;
}

/// The first instant from `time` on at which there can be a pulse.
Instant earliestPulse(const Timing& timing, std::span<const Source> sources, Instant time);

/// The one grid that has all the pulses and nothing else, unless they follow the data or windows of
/// different slides.
std::optional<Grid> pulseGrid(const Timing& timing, std::span<const Source> sources);

/// The usual time between two pulses; a guess where they follow the data.
Duration pulseSpacing(const Timing& timing, std::span<const Source> sources);

/// From the first pulse to the last that a window needs for data of that extent, lag included.
TimeRange pulsesOver(const Window& window, TimeRange data);

}  // namespace starql::algebra
