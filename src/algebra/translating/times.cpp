#include "algebra/translating/times.hpp"

#include <cstdlib>

#include <fmt/format.h>

namespace starql::algebra::translating {

std::string shifted(const std::string& time, Duration offset) {
    return offset == 0 ? time
                       : fmt::format("({} {} {})", time, offset < 0 ? '-' : '+', std::abs(offset));
}

std::string floorOn(Grid grid, const std::string& time, Duration offset) {
    // A remainder has the sign of its dividend, so that is counted from before all times.
    const Instant origin = grid.floor(2 * beginningOfTime);
    return fmt::format("({} - {} % {})", shifted(time, offset), shifted(time, offset - origin),
                       grid.step);
}

std::string ceilOn(Grid grid, const std::string& time, Duration offset) {
    return floorOn(grid, time, offset + grid.step - 1);
}

std::string earlier(const std::string& one, const std::string& other) {
    return fmt::format("least({}, {})", one, other);
}

std::string later(const std::string& one, const std::string& other) {
    return fmt::format("greatest({}, {})", one, other);
}

}  // namespace starql::algebra::translating
