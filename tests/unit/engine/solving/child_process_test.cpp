#include "engine/solving/child_process.hpp"

#include <csignal>

#include <fcntl.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/budget.hpp"
#include "base/error.hpp"
#include "base/interrupt.hpp"

namespace starql::engine {
namespace {

using testing::HasSubstr;

constexpr std::size_t megabyte = 1 << 20;

class ChildProcess : public testing::Test {
public:
    Termination shell(const std::string& script, std::string_view input = "") {
        return runCommand({{"/bin/sh", "-c", script}, 256 * megabyte}, input, output);
    }

    /// No child is left, running or not.
    void TearDown() override { EXPECT_EQ(waitpid(-1, nullptr, WNOHANG), -1); }

    Budget budget{32 * megabyte};
    Account memory{budget, "test"};
    std::pmr::string output{&memory};
};

TEST_F(ChildProcess, IsFoundOnlyIfItIsAnExecutableFile) {
    EXPECT_THAT(findExecutable("sh").value_or(""), testing::EndsWith("/sh"));
    EXPECT_EQ(findExecutable("/bin/sh"), "/bin/sh");
    for (const char* name : {"", ".", "/bin", "/dev/null", "sh -c true", "no-such-program"}) {
        EXPECT_EQ(findExecutable(name), std::nullopt) << name;
    }
}

TEST_F(ChildProcess, MayWriteMuchBeforeItHasReadAll) {
    const std::string input(4 * megabyte, 'x');
    EXPECT_EQ(shell("head -c 1000000 /dev/zero >&2; cat", input).status, 0);
    EXPECT_TRUE(std::string_view(output) == input);
}

TEST_F(ChildProcess, NeedNotReadItsInput) {
    const Termination end =
        shell(R"(printf '\nno\377\nmore' >&2; exit 7)", std::string(4 * megabyte, 'x'));
    EXPECT_EQ(end.status, 7);
    EXPECT_EQ(end.complaint, "no?");
}

TEST_F(ChildProcess, InheritsNoDescriptor) {
    const int file = open("/dev/null", O_RDONLY);
    shell("ls /proc/$$/fd; true");
    close(file);
    EXPECT_EQ(output, "0\n1\n2\n");
}

TEST_F(ChildProcess, HandlesSignalsByDefault) {
    const auto before = std::signal(SIGUSR1, SIG_IGN);
    EXPECT_EQ(shell("kill -USR1 $$").signal, SIGUSR1);
    std::signal(SIGUSR1, before);
}

TEST_F(ChildProcess, HasLimits) {
    shell("ulimit -v; ulimit -c");
    EXPECT_EQ(output, "262144\n0\n");
}

TEST_F(ChildProcess, EndsWhenItsOutputPassesTheBudget) {
    EXPECT_THAT([&] { shell("exec yes"); },
                testing::ThrowsMessage<Error>(HasSubstr("max_state_memory")));
}

TEST_F(ChildProcess, EndsWhenCancelled) {
    struct Cancelled : std::exception {};
    static const volatile std::sig_atomic_t pending = 1;
    static int checks = 0;
    const InterruptSource before = setInterruptSource({&pending, [] {
                                                           if (++checks % 10 == 0) {
                                                               throw Cancelled();
                                                           }
                                                       }});
    EXPECT_THROW(shell("exec sleep 1000"), Cancelled);
    EXPECT_THROW(shell("exec sleep 1000 >&- 2>&-"), Cancelled);
    setInterruptSource(before);
}

TEST_F(ChildProcess, SaysWhyItCannotStart) {
    const Command command{{"/no/such/program"}, megabyte};
    EXPECT_THAT([&] { runCommand(command, "", output); },
                testing::ThrowsMessage<Error>(HasSubstr("could not run \"/no/such/program\"")));
}

}  // namespace
}  // namespace starql::engine
