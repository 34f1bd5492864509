#include "base/interrupt.hpp"

#include <utility>

#include "base/error.hpp"

namespace starql {
namespace {
const volatile std::sig_atomic_t neverPending = 0;
}

InterruptSource detail::interruptSource{&neverPending, nullptr};

InterruptSource setInterruptSource(InterruptSource source) {
    return std::exchange(detail::interruptSource, source);
}

NestingGuard::NestingGuard(int& depth, std::string_view what, int limit) : depth_(&depth) {
    if (depth >= limit) {
        throw Error(ErrorCode::LimitExceeded, "{} is nested too deeply", what)
            .detail(fmt::format("The limit is {} levels.", limit));
    }
    checkInterrupt();
    ++depth;
}

}  // namespace starql
