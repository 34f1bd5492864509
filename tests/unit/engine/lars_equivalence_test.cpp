// Both evaluators against the definitions of LARS, on generated programs and data.
#include <set>
#include <sstream>

#include <fmt/format.h>
#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "engine/lars_generator.hpp"
#include "engine/lars_oracle.hpp"
#include "engine/lars_scenario.hpp"
#include "engine/live.hpp"
#include "engine/query_generator.hpp"

namespace starql::test::lars {
namespace {

template <typename Property>
void check(Property property) {
    EXPECT_TRUE(checkCases([&](const Case& example) {
        const std::optional<Expectation> expected = expectationOf(example);
        RC_PRE(expected.has_value());
        property(example, *expected);
    }));
}

/// Generated predicates are named by one letter.
bool derivesSomethingOnlyAtTimes(const Expectation& expected) {
    std::map<char, std::set<Instant>> times;
    for (const auto& [time, answers] : expected.outcome) {
        std::istringstream atoms(fmt::format("{}", fmt::join(answers, " ")));
        for (std::string atom; atoms >> atom;) {
            times[atom.front()].insert(time);
        }
    }
    const auto points = (expected.timeline.last - expected.timeline.first) / expected.tick + 1;
    return std::ranges::any_of(times,
                               [&](const auto& each) { return std::ssize(each.second) < points; });
}

TEST(LarsEquivalence, MostProgramsDeriveSomethingAtSomeTimesAndNotAtOthers) {
    int cases = 0;
    int varying = 0;
    int several = 0;
    int none = 0;
    check([&](const Case&, const Expectation& expected) {
        const auto hasTimeWith = [&](auto count) {
            return std::ranges::any_of(expected.outcome,
                                       [&](const auto& time) { return count(time.second.size()); });
        };
        ++cases;
        varying += derivesSomethingOnlyAtTimes(expected) ? 1 : 0;
        several += hasTimeWith([](std::size_t answers) { return answers > 1; }) ? 1 : 0;
        none += hasTimeWith([](std::size_t answers) { return answers == 0; }) ? 1 : 0;
    });
    EXPECT_GT(varying, cases / 2);
    EXPECT_GT(several, cases / 50);
    EXPECT_GT(none, cases / 50);
}

TEST(LarsEquivalence, StoredRunsFollowTheDefinitions) {
    check([](const Case& example, const Expectation& expected) {
        const auto objectionTo = [&](const RunOptions& options) {
            return expected.objectionTo(outcomeOf(run(ProgramScenario(example), options)));
        };
        RC_ASSERT(objectionTo({.engine = Engine::Reference}) == noObjection);
        RC_ASSERT(objectionTo({}) == noObjection);
        RC_ASSERT(objectionTo({.batchRows = 1}) == noObjection);
        RC_ASSERT(objectionTo({.batchRows = 3, .sliceLength = between(1, 7) * expected.tick / 2}) ==
                  noObjection);
    });
}

TEST(LarsEquivalence, APeriodSelectsEvaluationTimes) {
    check([](const Case& example, const Expectation& expected) {
        const Instant since = expected.timeline.first + between(-4, 16) * expected.tick / 2;
        const Instant until = since + between(1, 24) * expected.tick / 2;
        const RunOptions options{.engine = chance(25) ? Engine::Reference : Engine::Incremental,
                                 .period = {since, until}};
        RC_LOG() << "since " << since << " until " << until << '\n';
        RC_ASSERT(expected.objectionTo(outcomeOf(run(ProgramScenario(example), options)),
                                       {since, until - 1}) == noObjection);
    });
}

TEST(LarsEquivalence, LiveRunsFollowTheDefinitions) {
    check([](const Case& example, const Expectation& stored) {
        const ProgramScenario scenario(example, Mode::Live);
        const Duration tick = stored.tick;
        const Instant since = stored.timeline.first + between(-2, 5) * tick;
        const Instant until = since + 12 * tick;
        const std::vector<Cycle> cycles = generateCycles(
            since - 18 * tick / 2, engine::watermarkFor(planOf(scenario), until), tick / 2);
        RC_LOG() << "since " << since << '\n';
        const LiveResult live = runLive(scenario, since, cycles, chance(50) ? 1 : 1024);
        const TimeRange times{since, live.checkpoint - 1};
        const std::optional<Expectation> expected = expectationOf(example, times);
        RC_PRE(expected.has_value());
        RC_ASSERT(live.checkpoint >= until);
        RC_ASSERT(expected->objectionTo(outcomeOf(live.lines), times) == noObjection);
    });
}

}  // namespace
}  // namespace starql::test::lars
