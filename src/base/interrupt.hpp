// Cancellation and recursion limits. The host process is single-threaded, so both are global.
#pragma once

#include <csignal>
#include <string_view>

namespace starql {

/// How the host stops a computation: it raises `pending`, and `service` then throws.
struct InterruptSource {
    const volatile std::sig_atomic_t* pending;
    void (*service)();
};

namespace detail {
extern InterruptSource interruptSource;
}

/// Returns the source that was in force before.
InterruptSource setInterruptSource(InterruptSource source);

/// Belongs in every loop whose length the input decides. Costs one load when nothing is pending.
inline void checkInterrupt() {
    if (*detail::interruptSource.pending != 0) [[unlikely]] {
        detail::interruptSource.service();
    }
}

/// The deepest nesting that any parser accepts. Passes over a parsed tree recurse no deeper than a
/// small multiple of it, so they need no limit of their own.
constexpr int maxNesting = 100;

/// Counts one level of recursion for as long as it lives.
class NestingGuard {
public:
    /// Throws 54000, naming `what`, when `depth` would pass `limit`.
    NestingGuard(int& depth, std::string_view what, int limit = maxNesting);
    ~NestingGuard() { --*depth_; }
    NestingGuard(const NestingGuard&) = delete;
    NestingGuard& operator=(const NestingGuard&) = delete;

private:
    int* depth_;
};

}  // namespace starql
