// The two crossings between C++ and the server. No longjmp passes a C++ frame and no exception a C
// one; a server error keeps its whole `ErrorData` on the way.
#pragma once

#include <exception>
#include <type_traits>
#include <utility>

#include "base/error.hpp"

struct ErrorData;

namespace starql::pg {

/// A server error on its way through C++. The transaction is doomed: it must reach `entry`, or a
/// handler that rolls back a subtransaction. Destructors must not call the server meanwhile.
class ServerError : public std::exception {
public:
    explicit ServerError(ErrorData* data) : data_(data) { ++living; }
    ServerError(const ServerError& other) noexcept : ServerError(other.data_) {}
    ServerError& operator=(const ServerError&) = delete;
    ~ServerError() override { --living; }

    /// Whether one is under way, so that cleaning up must be left to the server's abort.
    static bool pending() { return living > 0; }

    [[nodiscard]] const char* what() const noexcept override;
    [[nodiscard]] ErrorData* data() const { return data_; }
    [[nodiscard]] Diagnostic diagnostic() const;

private:
    static inline int living = 0;
    ErrorData* data_;
};

namespace detail {

using Thunk = void (*)(void*);
void callServer(Thunk thunk, void* closure);
void callFromServer(Thunk thunk, void* closure);

template <typename Body>
auto through(void (*crossing)(Thunk, void*), Body& body) {
    using Result = std::invoke_result_t<Body&>;
    if constexpr (std::is_void_v<Result>) {
        crossing([](void* closure) { (*static_cast<Body*>(closure))(); }, &body);
    } else {
        static_assert(std::is_trivially_destructible_v<Result>, "a longjmp may skip the result");
        Result result{};
        auto store = [&] { result = body(); };
        through(crossing, store);
        return result;
    }
}

}  // namespace detail

/// Calls the server, turning its errors into `ServerError`. `body` may be left by longjmp, so it
/// holds no object with a destructor.
template <typename Body>
auto server(Body body) {
    return detail::through(detail::callServer, body);
}

/// Wraps whatever the server calls: raises any exception of `body` as a server error, after its
/// frames have unwound. The caller holds no object with a destructor.
template <typename Body>
auto entry(Body body) {
    return detail::through(detail::callFromServer, body);
}

/// Sends a diagnostic to the client as a WARNING or NOTICE.
void warn(const Diagnostic& diagnostic);
void warn(const Warnings& warnings);
void notify(const Diagnostic& diagnostic);

/// Lets Ctrl-C and timeouts reach `checkInterrupt`.
void connectInterrupts();

}  // namespace starql::pg
