// Pulses, windows and sequencing, with the defaults for whatever a query leaves out.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>

#include "algebra/lowering/constants.hpp"
#include "algebra/model.hpp"
#include "algebra/script.hpp"

namespace starql::algebra::lowering {

/// How a query reads instants that do not say where they lie: as its first stream does.
struct Clock {
    const Model* model = nullptr;
    const mapping::Stream* stream = nullptr;

    /// Throws 54000 for an instant beyond the range of stream time.
    [[nodiscard]] Instant resolve(const WrittenInstant& instant) const;
};

class Scheduler {
public:
    /// Reads the named pulses of the script. `now` is what `START = NOW` means.
    Scheduler(const Tree& script, std::function<Instant()> now, Constants& constants,
              Warnings& warnings);

    /// Sets the timing of `query`, except for its emission, and the windows of its sources, which
    /// are those of `tree` in order.
    void schedule(const Tree& tree, const Clock& clock, Query& query);

private:
    struct Pulse {
        std::optional<WrittenInstant> start;
        std::optional<WrittenInstant> end;
        std::optional<Duration> frequency;
    };

    Pulse readPulse(const Tree& tree);
    Pulse pulseOf(const Tree& query);
    Window readWindow(const Tree& source);
    Duration positive(const Tree& duration, std::string_view what);
    Duration offsetOf(const Tree& now);
    Duration stampOffsetOf(const Tree& head);
    std::optional<Duration> bucketLengthOf(const Tree& query);
    void setBounds(const Pulse& pulse, const Clock& clock, Timing& timing);

    std::function<Instant()> now_;
    Constants* constants_;
    Warnings* warnings_;
    std::map<std::string, Pulse> pulses_;  ///< By name in lower case.
};

}  // namespace starql::algebra::lowering
