// What the planner chooses for LARS programs, and what the engine then does and holds.
#include <gmock/gmock.h>

#include "engine/lars_scenario.hpp"

namespace starql::test::lars {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr std::string_view declarations = R"(
    #stream a/1 = s(n). #stream b/1 = t(n). #stream edge/2 = u(n, m). #background known/1 = g(n).
)";

ProgramScenario scenarioOf(std::string_view rules, std::vector<Row> rows = {}) {
    return ProgramScenario({std::string(declarations).append(rules), std::move(rows)});
}

Row rowOf(std::string table, int second, int n, int m = 0) {
    return {std::move(table), second * oneSecond, {std::nullopt, 1.0 * n, 1.0 * m}};
}

template <typename Kind>
std::vector<Kind> stepsOf(std::string_view rules) {
    const algebra::Plan plan = planOf(scenarioOf(rules));
    std::vector<Kind> found;
    for (const algebra::Step& step : plan.queries.back().steps) {
        if (const auto* kind = std::get_if<Kind>(&step.kind)) {
            found.push_back(*kind);
        }
    }
    return found;
}

TEST(LarsPlans, OnlyABodyThatCanHideALostDerivationRestarts) {
    const std::vector<std::pair<std::string, bool>> cases{
        {"r(Y) :- r(X), [5] diamond edge(X,Y).", false},
        {"r(Y) :- r(X), r(Z), edge(X,Y), Z < Y.", false},
        {"r(Y) :- r(X), edge(X,Y), not b(Y).", false},
        {"r(Y) :- r(X), edge(X,Y), not [3] diamond b(X+Y).", false},
        {"r(Y) :- (r(X) | b(X)), edge(X,Y), r(_).", false},
        {"r(X+1) :- r(X), (b(X) | X < 3).", false},
        {"@(T+1) r(X) :- [9] @T r(X), [#2] diamond b(X).", false},
        {"@(now-1) r(X) :- [1] box r(X).", true},
    };
    for (const auto& [rule, restarts] : cases) {
        EXPECT_THAT(stepsOf<algebra::FixpointStep>("r(X) :- a(X). " + rule),
                    ElementsAre(testing::Field(&algebra::FixpointStep::restarts, restarts)))
            << rule;
    }
}

TEST(LarsPlans, TheStateOfABoxDoesNotGrowWithItsWindow) {
    const auto peakWith = [](int window) {
        std::vector<Row> rows;
        rows.reserve(4000);
        for (int second = 0; second < 4000; ++second) {
            rows.push_back(rowOf("s", second, 1));
        }
        std::size_t peak = 0;
        run(scenarioOf(fmt::format("p(X) :- [{}] box a(X).", window), std::move(rows)),
            {.batchRows = 16, .peakBytes = &peak});
        return peak;
    };
    EXPECT_LE(peakWith(2000), peakWith(20) * 11 / 10);
}

TEST(LarsPlans, ADefinitionIsPlannedOnceOrNotAtAll) {
    const std::string closure = "r(X) :- a(X). r(Y) :- r(X), edge(X,Y). ";
    EXPECT_EQ(stepsOf<algebra::FixpointStep>(closure + "p(X) :- r(X), not r(X+1).").size(), 1U);
    EXPECT_EQ(stepsOf<algebra::FixpointStep>("#show p/1. " + closure + "p(X) :- a(X).").size(), 0U);
}

TEST(LarsPlans, AtomsOfOnePointAreJoinedWithoutAnIndexOfTheWindow) {
    EXPECT_THAT(
        stepsOf<algebra::JoinStep>("p(X) :- [50] diamond (a(X) & a(X+1))."),
        ElementsAre(testing::Field(&algebra::JoinStep::mode, algebra::JoinMode::SameState)));
}

TEST(LarsPlans, ACycleDoesNotKeepItselfAliveThroughAHiddenVariable) {
    const ProgramScenario scenario =
        scenarioOf("r(X) :- a(X). r(Y) :- (r(_) | known(0)), [9] diamond b(Y).",
                   {rowOf("s", 1, 1), rowOf("t", 1, 2), rowOf("t", 2, 3), rowOf("s", 3, 2)});
    for (const Engine engine : {Engine::Reference, Engine::Incremental}) {
        EXPECT_THAT(run(scenario, {.engine = engine}),
                    ElementsAre("1 1 r 1 1", "1 1 r 1 2", "3 1 r 3 2", "3 1 r 3 3"));
    }
}

TEST(LarsPlans, EndlessRecursionMeetsALimit) {
    for (const Engine engine : {Engine::Reference, Engine::Incremental}) {
        try {
            run(scenarioOf("#timeline 0..0. n(0). n(X+1) :- n(X)."), {.engine = engine});
            ADD_FAILURE();
        } catch (const Error& error) {
            EXPECT_EQ(error.diagnostic().state(), "54000");
            EXPECT_THAT(error.what(), HasSubstr("n/1"));
            EXPECT_THAT(error.diagnostic().detail, HasSubstr("2000000"));
        }
    }
}

TEST(LarsPlans, RecursionWaitsUntilTheWindowsAreFull) {
    const ProgramScenario scenario =
        scenarioOf("n(X) :- [9] diamond a(X). n(X+1) :- n(X), not [9] diamond b(X).",
                   {rowOf("s", 1, 0), rowOf("t", 2, -1), rowOf("t", 3, -2), rowOf("t", 4, -3),
                    rowOf("t", 5, 1)});
    EXPECT_THAT(run(scenario, {.period = {.since = 5 * oneSecond}, .batchRows = 1}),
                ElementsAre("5 1 n 5 0", "5 1 n 5 1"));
}

TEST(LarsPlans, StateDoesNotGrowWithTheStream) {
    for (const std::string_view body :
         {"[#3] diamond edge(X,_)", "[#3] box edge(X,_)", "[#2 by edge(1)] diamond edge(X,_)",
          "[*] diamond edge(X,_)", "[*] box edge(X,_)"}) {
        const auto peakOver = [&](int seconds) {
            std::vector<Row> rows;
            rows.reserve(seconds);
            for (int second = 0; second < seconds; ++second) {
                rows.push_back(rowOf("u", second, second % 3, second));
            }
            std::size_t peak = 0;
            run(scenarioOf(fmt::format("p(X) :- {}.", body), std::move(rows)),
                {.batchRows = 16, .peakBytes = &peak});
            return peak;
        };
        EXPECT_LE(peakOver(8000), peakOver(4000) * 11 / 10) << body;
    }
}

}  // namespace
}  // namespace starql::test::lars
