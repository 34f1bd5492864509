#include "pg/live/clock.hpp"

#include <chrono>

#include "pg/settings.hpp"

namespace starql::pg {
namespace {

template <typename Clock>
std::int64_t microsecondsOf() {
    return std::chrono::duration_cast<std::chrono::microseconds>(Clock::now().time_since_epoch())
        .count();
}

}  // namespace

Instant streamClock() {
    return settings().fixedClock.value_or(microsecondsOf<std::chrono::system_clock>());
}

Duration steadyClock() {
    return microsecondsOf<std::chrono::steady_clock>();
}

}  // namespace starql::pg
