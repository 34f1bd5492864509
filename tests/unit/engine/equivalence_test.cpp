// The incremental engine against the reference evaluator, on generated queries and data.
#include <algorithm>
#include <cstdlib>

#include <fmt/format.h>
#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "engine/memory_database.hpp"

namespace starql::test {
namespace {

/// The same cases in every run, unless RC_PARAMS asks for others.
template <typename Property>
void check(Property property) {
    setenv("RC_PARAMS", "seed=1 max_success=1500", 0);
    EXPECT_TRUE(rc::check([&] {
        const std::string query = generateQuery();
        const std::vector<Reading> readings = generateReadings();
        RC_LOG() << query << '\n';
        for (const Reading& each : readings) {
            RC_LOG() << fmt::format("{}: :k{} :{} {}\n", each.second, each.subject, each.property,
                                    each.value.text);
        }
        property(query, readings);
    }));
}

TEST(Equivalence, IncrementalAndSlicedRunsEqualTheReference) {
    check([](const std::string& query, const std::vector<Reading>& readings) {
        const auto expected = run(query, readings, {.engine = Engine::Reference});
        RC_CLASSIFY(!expected.empty(), "with rows");
        RC_ASSERT(run(query, readings) == expected);
        RC_ASSERT(run(query, readings, {.batchRows = 1}) == expected);
        RC_ASSERT(run(query, readings, {.batchRows = 3, .sliceLength = 7'500'000}) == expected);
    });
}

TEST(Equivalence, AdjacentPeriodsConcatenate) {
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

}  // namespace
}  // namespace starql::test
