#include "algebra/print_timing.hpp"

#include <array>
#include <cstdlib>

#include <fmt/format.h>

#include "algebra/pulses.hpp"
#include "rdf/xsd_time.hpp"

namespace starql::algebra {
namespace {

std::string boundsOf(const Window& window) {
    const auto bound = [](Duration age) {
        return age == 0 ? "NOW" : "NOW - " + describeDuration(age);
    };
    return fmt::format("{}{}{}, {}{} -> {}",
                       window.lag == 0 ? "" : describeDuration(window.lag) + " <- ",
                       window.fromOpen ? '(' : '[', bound(window.from), bound(window.to),
                       window.toOpen ? ')' : ']', describeDuration(window.slide.step));
}

std::string scopeOf(const Window& window) {
    if (window.count) {
        return fmt::format("ELEMENTS {} STEP {}", window.count->size, window.count->step);
    }
    if (window.from == 0) {
        return "NOW";
    }
    const std::string range =
        window.from == forever ? "ALL" : "RANGE " + describeDuration(window.from);
    return range + (window.toOpen ? " STEP " + describeDuration(window.slide.step) : "");
}

std::string startOf(const Window& window) {
    std::string text;
    if (window.start && *window.start != 0) {
        rdf::appendDateTime(text += " START ", {*window.start, 0});
    }
    return text;
}

std::string_view occasionOf(const Window& window, Report report) {
    switch (report.occasion) {
    case Report::Occasion::Arrival:
        return report.eachElement ? "at each element" : "whenever elements arrive";
    case Report::Occasion::Change:
        return window.toOpen && !window.growing ? "at each close that changes it"
                                                : "whenever it changes";
    case Report::Occasion::Close: break;
    }
    if (window.count) {
        return report.eachElement ? "at each close" : "at the last close of an instant";
    }
    return window.start == window.slide.origin - window.from ? "at each close" : "after each step";
}

}  // namespace

std::string describeDuration(Duration duration) {
    constexpr std::array<std::pair<Duration, std::string_view>, 6> units{{{oneDay, "d"},
                                                                          {3600 * oneSecond, "h"},
                                                                          {60 * oneSecond, "m"},
                                                                          {oneSecond, "s"},
                                                                          {1000, "ms"},
                                                                          {1, "us"}}};
    std::vector<std::string> parts;
    for (const auto& [length, symbol] : units) {
        if (duration / length != 0) {
            parts.push_back(fmt::format("{}{}", duration / length, symbol));
            duration %= length;
        }
    }
    return parts.empty() ? "0s" : fmt::format("{}", fmt::join(parts, " "));
}

std::string describePulses(const Query& query) {
    if (query.timing.once) {
        return "once";
    }
    if (query.timing.timeline) {
        return "at each point, with a tick of " + describeDuration(query.timing.pulses.step);
    }
    return windowsReport(query.sources) ? "whenever a window reports"
                                        : "every " + describeDuration(query.timing.pulses.step);
}

std::string describeInPoints(const Source& source) {
    const Window& window = source.window;
    const auto bound = [&](Duration age) {
        const std::int64_t points = age / window.slide.step;
        return points == 0 ? "now"
                           : fmt::format("now {} {}", points > 0 ? '-' : '+', std::abs(points));
    };
    return fmt::format("{}{}, points [{}, {}]", source.solved ? "the answer streams of " : "",
                       source.name, window.from == forever ? "first" : bound(window.from),
                       window.to == -forever ? "last" : bound(window.to));
}

std::string describe(const Source& source) {
    const Window& window = source.window;
    if (!window.report) {
        return fmt::format("{} {}", source.name, boundsOf(window));
    }
    return fmt::format("{} [{}{}], reported {}{}", source.name, scopeOf(window), startOf(window),
                       occasionOf(window, *window.report),
                       window.report->onlyNonEmpty ? " unless it is empty" : "");
}

}  // namespace starql::algebra
