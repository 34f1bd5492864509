#include "engine/solving/child_process.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <sstream>
#include <thread>
#include <utility>

#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/error.hpp"
#include "base/interrupt.hpp"

namespace starql::engine {
namespace {

using namespace std::chrono_literals;

constexpr std::string_view usualDirectories = "/usr/local/bin:/usr/bin:/bin";

/// The longest that an interrupt goes unnoticed if its signal comes just before a wait.
constexpr std::chrono::milliseconds longestWait = 50ms;

constexpr std::size_t maxComplaintBytes = 300;

[[noreturn]] void fail(std::string_view action, int error = errno) {
    throw Error(ErrorCode::SolverFailed, "could not {}: {}", action, std::strerror(error));
}

bool isExecutable(const std::string& path) {
    struct stat file {};
    return stat(path.c_str(), &file) == 0 && S_ISREG(file.st_mode) &&
           access(path.c_str(), X_OK) == 0;
}

/// One of the child's standard streams. Unlike a pipe, a socket can be written without SIGPIPE.
class Channel {
public:
    Channel() {
        if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends_.data()) != 0) {
            fail("connect to a child process");
        }
    }
    Channel(const Channel&) = delete;
    Channel& operator=(const Channel&) = delete;
    ~Channel() { std::ranges::for_each(ends_, shut); }

    /// Negative once it is closed, so that `poll` ignores it.
    [[nodiscard]] int ours() const { return ends_[0]; }
    [[nodiscard]] int theirs() const { return ends_[1]; }
    [[nodiscard]] bool open() const { return ours() >= 0; }
    void handOver() { shut(ends_[1]); }

    /// Sends as much as fits and removes it from `text`. Closes when nothing is left or wanted.
    void send(std::string_view& text) {
        const ssize_t sent = ::send(ours(), text.data(), text.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
        text.remove_prefix(static_cast<std::size_t>(std::max<ssize_t>(sent, 0)));
        if (text.empty() || broke(sent)) {
            shut(ends_[0]);
        }
    }

    /// What has arrived, until the next call. Closes at the end.
    std::string_view receive() {
        const ssize_t received = recv(ours(), buffer_.data(), buffer_.size(), MSG_DONTWAIT);
        if (received == 0 || broke(received)) {
            shut(ends_[0]);
        }
        return {buffer_.data(), static_cast<std::size_t>(std::max<ssize_t>(received, 0))};
    }

private:
    static bool broke(ssize_t result) { return result < 0 && errno != EAGAIN && errno != EINTR; }

    static void shut(int& end) {
        if (end >= 0) {
            close(std::exchange(end, -1));
        }
    }

    std::array<int, 2> ends_{};
    std::array<char, 8192> buffer_{};
};

/// By the numbers that they have in the child.
using Channels = std::array<Channel, 3>;

bool lowerLimit(int resource, rlim_t most) {
    rlimit limit{};
    if (getrlimit(resource, &limit) != 0) {
        return false;
    }
    limit.rlim_cur = std::min(limit.rlim_cur, most);
    return setrlimit(resource, &limit) == 0;
}

/// What the child does first. It still shares the parent's memory, so it only makes system calls.
/// In a group of its own, it misses the signals that cancel a statement, and can be ended together
/// with whatever it starts.
bool detach(const Channels& channels, std::size_t memoryLimit, pid_t parent) {
    for (int number = 1; number < NSIG; ++number) {
        std::signal(number, SIG_DFL);
    }
    int target = 0;
    for (const Channel& channel : channels) {
        if (dup2(channel.theirs(), target++) < 0) {
            return false;
        }
    }
    closefrom(target);
    sigset_t none;
    sigemptyset(&none);
    return setpgid(0, 0) == 0 && prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && getppid() == parent &&
           lowerLimit(RLIMIT_AS, memoryLimit) && lowerLimit(RLIMIT_CORE, 0) &&
           sigprocmask(SIG_SETMASK, &none, nullptr) == 0;
}

/// `posix_spawn` can neither limit a child nor tie it to its parent, and `fork` would copy the page
/// tables of all the operators' state at each call.
[[gnu::noinline]] pid_t spawn(char* const* arguments, const Channels& channels,
                              std::size_t memoryLimit, volatile int& error) {
    const pid_t parent = getpid();
    const pid_t child = vfork();  // NOLINT(bugprone-unsafe-functions)
    if (child == 0) {
        if (detach(channels, memoryLimit, parent)) {
            execv(arguments[0], arguments);
        }
        error = errno;
        _exit(EXIT_FAILURE);
    }
    if (child < 0) {
        error = errno;
    }
    return child;
}

/// There is one at a time.
class Child {
public:
    Child() {
        // A backend that is terminated exits without unwinding. Its orphan could pass to a
        // postmaster that is process 1, which takes any child that was killed for a crash.
        [[maybe_unused]] static const int registered = std::atexit(end);
    }
    Child(const Child&) = delete;
    Child& operator=(const Child&) = delete;
    ~Child() { end(); }

    void start(Command command, Channels& channels) {
        std::vector<char*> arguments(command.arguments.size() + 1);
        std::ranges::transform(command.arguments, arguments.begin(),
                               [](std::string& argument) { return argument.data(); });
        // No handler of ours may run in the child.
        sigset_t all;
        sigset_t before;
        sigfillset(&all);
        sigprocmask(SIG_SETMASK, &all, &before);
        volatile int error = 0;
        running = spawn(arguments.data(), channels, command.memoryLimit, error);
        sigprocmask(SIG_SETMASK, &before, nullptr);
        if (error != 0) {
            fail(fmt::format("run \"{}\"", command.arguments.front()), error);
        }
        std::ranges::for_each(channels, &Channel::handOver);
    }

    /// Having closed its streams, it is usually about to exit.
    Termination wait() {
        int status = 0;
        pid_t ended = 0;
        for (std::chrono::microseconds pause = 20us;
             (ended = waitpid(running, &status, WNOHANG)) == 0;
             pause = std::min<std::chrono::microseconds>(2 * pause, longestWait)) {
            checkInterrupt();
            std::this_thread::sleep_for(pause);
        }
        running = 0;
        if (ended < 0) {
            fail("wait for a child process");
        }
        return WIFEXITED(status) ? Termination{.status = WEXITSTATUS(status)}
                                 : Termination{.signal = WTERMSIG(status)};
    }

private:
    static void end() {
        if (const pid_t child = std::exchange(running, 0); child > 0) {
            kill(-child, SIGKILL);
            while (waitpid(child, nullptr, 0) < 0 && errno == EINTR) {
            }
        }
    }

    static inline pid_t running = 0;
};

/// Writes and reads in turns, so that neither side waits for the other with a full buffer. Returns
/// the beginning of the standard error.
std::string converse(Channels& channels, std::string_view input, std::pmr::string& output) {
    auto& [in, out, err] = channels;
    std::string errors;
    while (std::ranges::any_of(channels, &Channel::open)) {
        checkInterrupt();
        std::array<pollfd, 3> events{
            {{in.ours(), POLLOUT, 0}, {out.ours(), POLLIN, 0}, {err.ours(), POLLIN, 0}}};
        if (poll(events.data(), events.size(), longestWait.count()) < 0 && errno != EINTR) {
            fail("wait for a child process");
        }
        if (events[STDIN_FILENO].revents != 0) {
            in.send(input);
        }
        if (events[STDOUT_FILENO].revents != 0) {
            output += out.receive();
        }
        if (events[STDERR_FILENO].revents != 0) {
            errors += err.receive().substr(0, maxComplaintBytes - errors.size());
        }
    }
    return errors;
}

std::string firstLineOf(std::string text) {
    text.erase(0, text.find_first_not_of('\n'));
    text.resize(std::min(text.size(), text.find('\n')));
    std::ranges::replace_if(
        text, [](char character) { return character < ' ' || character > '~'; }, '?');
    return text;
}

}  // namespace

std::optional<std::string> findExecutable(const std::string& name) {
    if (name.find('/') != std::string::npos) {
        return isExecutable(name) ? std::optional(name) : std::nullopt;
    }
    const char* path = std::getenv("PATH");
    std::istringstream directories(
        fmt::format("{}:{}", path != nullptr ? path : "", usualDirectories));
    for (std::string directory; std::getline(directories, directory, ':');) {
        std::string file = fmt::format("{}/{}", directory, name);
        if (directory.starts_with('/') && isExecutable(file)) {
            return file;
        }
    }
    return std::nullopt;
}

Termination runCommand(const Command& command, std::string_view input, std::pmr::string& output) {
    Channels channels;
    Child child;
    child.start(command, channels);
    std::string errors = converse(channels, input, output);
    Termination termination = child.wait();
    termination.complaint = firstLineOf(std::move(errors));
    return termination;
}

}  // namespace starql::engine
