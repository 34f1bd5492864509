// The incremental engine against the reference evaluator, on generated queries and data.
#include <algorithm>
#include <cstdlib>

#include <fmt/format.h>
#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "engine/live.hpp"
#include "engine/memory_database.hpp"
#include "engine/rsp_generator.hpp"

namespace starql::test {
namespace {

enum class Language : bool { Starql, Rsp };

class Equivalence : public testing::TestWithParam<Language> {};

INSTANTIATE_TEST_SUITE_P(Starql, Equivalence, testing::Values(Language::Starql));
INSTANTIATE_TEST_SUITE_P(Rsp, Equivalence, testing::Values(Language::Rsp));

/// The same cases in every run, unless RC_PARAMS asks for others.
template <typename Property>
void check(Property property) {
    setenv("RC_PARAMS", "seed=1 max_success=1500", 0);
    EXPECT_TRUE(rc::check([&] {
        const std::string query =
            Equivalence::GetParam() == Language::Rsp ? generateRspQuery() : generateQuery();
        const std::vector<Reading> readings = generateReadings();
        RC_LOG() << query << '\n';
        for (const Reading& each : readings) {
            RC_LOG() << fmt::format("{}: :k{} :{} {}\n", each.second, each.subject, each.property,
                                    each.value.text);
        }
        property(query, readings);
    }));
}

TEST_P(Equivalence, IncrementalAndSlicedRunsEqualTheReference) {
    check([](const std::string& query, const std::vector<Reading>& readings) {
        const auto expected = run(query, readings, {.engine = Engine::Reference});
        RC_CLASSIFY(!expected.empty(), "with rows");
        RC_ASSERT(run(query, readings) == expected);
        RC_ASSERT(run(query, readings, {.batchRows = 1}) == expected);
        RC_ASSERT(run(query, readings, {.batchRows = 3, .sliceLength = 7'500'000}) == expected);
        // A run that begins at each second cannot skip a pulse by mistake.
        if (GetParam() == Language::Rsp && chance(20)) {
            RC_ASSERT(run(query, readings, {.sliceLength = oneSecond}) == expected);
        }
    });
}

TEST_P(Equivalence, AdjacentPeriodsConcatenate) {
    check([](const std::string& query, const std::vector<Reading>& readings) {
        const Instant since = -3 * oneSecond;
        const Instant until = 70 * oneSecond;
        const Instant middle = *rc::gen::inRange(since, until);
        std::vector<std::string> parts = run(query, readings, {.period = {since, middle}});
        std::ranges::move(run(query, readings, {.period = {middle, until}}),
                          std::back_inserter(parts));
        RC_ASSERT(parts ==
                  run(query, readings, {.engine = Engine::Reference, .period = {since, until}}));
    });
}

TEST_P(Equivalence, LiveRunsEqualTheReference) {
    check([](const std::string& query, const std::vector<Reading>& readings) {
        const Instant since = between(-6, 40) * oneSecond / 2;
        const Instant until = 70 * oneSecond;
        const LiveResult live =
            runLive(query, readings, since,
                    generateCycles(-10 * oneSecond, engine::watermarkFor(planOf(query), until)),
                    chance(50) ? 1 : 1024);
        RC_CLASSIFY(!live.lines.empty(), "with rows");
        RC_ASSERT(live.checkpoint >= until);
        RC_ASSERT(live.lines ==
                  run(query, readings,
                      {.engine = Engine::Reference, .period = {since, live.checkpoint}}));
    });
}

TEST_P(Equivalence, AReadingChangesOnlyTheResultsThatItIsSaidToAffect) {
    check([](const std::string& query, std::vector<Reading> readings) {
        RC_PRE(!readings.empty());
        const RunOptions options{.period = {-20 * oneSecond, 90 * oneSecond}};
        std::vector<std::string> before = run(query, readings, options);
        const auto gone = readings.begin() + between(0, static_cast<int>(readings.size()) - 1);
        const TimeRange affected =
            engine::resultsAffected(planOf(query), gone->property == "c" ? "t" : "s",
                                    {gone->second * oneSecond, gone->second * oneSecond});
        readings.erase(gone);
        std::vector<std::string> after = run(query, readings, options);
        RC_CLASSIFY(before != after, "with a difference");
        for (std::vector<std::string>* lines : {&before, &after}) {
            std::erase_if(*lines, [&](const std::string& line) {
                const Instant time = std::stoi(line) * oneSecond;
                return affected.first <= time && time <= affected.last;
            });
        }
        RC_ASSERT(before == after);
    });
}

}  // namespace
}  // namespace starql::test
