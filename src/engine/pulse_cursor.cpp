#include "engine/pulse_cursor.hpp"

#include "algebra/pulses.hpp"

namespace starql::engine {
namespace {

using algebra::Window;
using Occasion = algebra::Report::Occasion;

constexpr Instant never = endOfTime + 1;

algebra::Report reportOf(const Window& window) {
    return window.report.value_or(algebra::Report());
}

/// The numbers of the elements at which a count window closes, from its size on.
Grid closesOf(algebra::Count count) {
    return {count.size, count.step};
}

/// The numbers of the elements that a window holds at `time`, when `arrived` have come.
TimeRange contentOf(const Window& window, const Elements& elements, Instant time,
                    std::int64_t arrived) {
    if (!window.count) {
        return elements.numbersAt(window.at(time)).within({0, arrived});
    }
    const std::int64_t close =
        arrived < window.count->size ? 0 : closesOf(*window.count).floor(arrived);
    return {std::max<std::int64_t>(close - window.count->size, 0) + 1, close};
}

TimeRange contentOf(const Window& window, const Elements& elements, Instant time) {
    return contentOf(window, elements, time, elements.countBefore(time + 1));
}

}  // namespace

PulseCursor::PulseCursor(const algebra::Timing& timing, std::span<const algebra::Source> sources,
                         TimeRange range, std::vector<std::optional<Elements>> elements)
    : timing_(&timing),
      sources_(sources),
      range_(range),
      elements_(std::move(elements)),
      time_(range.first) {}

bool PulseCursor::find() {
    if (!algebra::windowsReport(sources_)) {
        time_ = timing_->pulses.ceil(time_);
        return !exhausted();
    }
    while (!found_ && !exhausted() && readElements()) {
        checkInterrupt();
        for (std::size_t source = 0; source < sources_.size(); ++source) {
            found_ = found_ || reports(source);
        }
        if (found_) {
            rank_ = rankAfter(0);
        } else {
            leaveTime();
        }
    }
    return found_;
}

void PulseCursor::next(Instant needed) {
    if (!algebra::windowsReport(sources_)) {
        time_ = std::max(time_ + timing_->pulses.step, needed);
        return;
    }
    rank_ = rank_ == lastRank ? lastRank : rankAfter(rank_);
    found_ = midway_ = rank_ != lastRank;
    if (midway_) {
        return;
    }
    for (std::size_t source = 0; source < sources_.size(); ++source) {
        needed = sources_[source].window.numbered() ? std::min(needed, nextChange(source)) : needed;
    }
    leaveTime();
    time_ = std::max(time_, needed);
}

TimeRange PulseCursor::window(std::size_t source) const {
    const Window& window = sources_[source].window;
    if (!window.numbered()) {
        return timing_->clip(window.at(time_));
    }
    const Elements& elements = elementsOf(source);
    const TimeRange batch = elements.numbersAt({time_, time_});
    const bool partly = reportOf(window).eachElement && rank_ <= batch.last - batch.first;
    return contentOf(window, elements, time_, partly ? batch.first - 1 + rank_ : batch.last);
}

const Elements& PulseCursor::elementsOf(std::size_t source) const {
    const std::optional<Elements>& elements = elements_[source];
    if (!elements) {
        throw Error(ErrorCode::Internal, "a window has no elements");
    }
    return *elements;
}

/// Through `time_`. Keeps only those that the windows held just before it, and later ones.
bool PulseCursor::readElements() {
    for (std::size_t source = 0; source < sources_.size(); ++source) {
        for (std::optional<Elements>& elements = elements_[source]; elements;) {
            elements->forgetThrough(contentOf(sources_[source].window, *elements, time_ - 1).first -
                                    1);
            if (elements->complete() >= time_) {
                break;
            }
            if (!elements->fetch()) {
                return false;
            }
        }
    }
    return true;
}

bool PulseCursor::reports(std::size_t source) const {
    const Window& window = sources_[source].window;
    if (!window.watchesElements()) {
        return window.nextClose(time_) == time_;
    }
    const TimeRange before = contentOf(window, elementsOf(source), time_ - 1);
    const TimeRange now = contentOf(window, elementsOf(source), time_);
    const algebra::Report report = reportOf(window);
    if (window.count || report.occasion == Occasion::Arrival) {
        return !now.empty() && now.last > before.last;
    }
    if (now.empty()) {
        return !report.onlyNonEmpty && !before.empty();
    }
    return report.occasion == Occasion::Change ? now != before : window.nextClose(time_) == time_;
}

/// The next rank among the elements of `time_` at which a window reports, or else `lastRank`.
std::int64_t PulseCursor::rankAfter(std::int64_t rank) const {
    std::int64_t least = lastRank;
    for (std::size_t source = 0; source < sources_.size(); ++source) {
        const Window& window = sources_[source].window;
        if (!reportOf(window).eachElement || window.at(time_).first > time_) {
            continue;
        }
        const TimeRange batch = elementsOf(source).numbersAt({time_, time_});
        std::int64_t number = batch.first + rank;
        if (window.count) {
            number = closesOf(*window.count).ceil(std::max(number, window.count->size));
        }
        least = number <= batch.last ? std::min(least, number - batch.first + 1) : least;
    }
    return least;
}

void PulseCursor::leaveTime() {
    Instant next = never;
    for (std::size_t source = 0; source < sources_.size(); ++source) {
        next = std::min(next, nextReport(source));
    }
    time_ = next;
}

/// Like the two below, a bound after `time_`, which is exact as far as the elements have been read.
Instant PulseCursor::nextReport(std::size_t source) const {
    const Window& window = sources_[source].window;
    const Occasion occasion = reportOf(window).occasion;
    if (occasion == Occasion::Change) {
        return nextChange(source);
    }
    const bool waits =
        window.count || occasion == Occasion::Arrival ||
        (window.watchesElements() && contentOf(window, elementsOf(source), time_).empty());
    return waits ? nextEntry(source) : window.nextClose(time_ + 1);
}

Instant PulseCursor::nextEntry(std::size_t source) const {
    const Window& window = sources_[source].window;
    return window.reaches(elementsOf(source).nextTime(window.at(time_).last + 1));
}

Instant PulseCursor::nextChange(std::size_t source) const {
    const Window& window = sources_[source].window;
    const TimeRange times = window.at(time_);
    const Instant oldest = elementsOf(source).nextTime(times.first);
    return std::min(nextEntry(source), oldest <= times.last ? window.passes(oldest) : never);
}

}  // namespace starql::engine
