// What the planner chooses for typical conditions, and what the engine then does and holds.
#include <gmock/gmock.h>

#include "algebra/print_plan.hpp"
#include "engine/memory_database.hpp"
#include "rdf/vocabulary.hpp"

namespace starql::test {
namespace {

using testing::Contains;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

std::string having(std::string_view condition, std::string_view range = "2s") {
    return fmt::format("SELECT ?x FROM s [NOW - {}, NOW] -> 1s WHERE {{ ?x a :Probe }} HAVING {}",
                       range, condition);
}

std::string forAllPairs(std::string_view conclusion) {
    return fmt::format(
        "FORALL i < j IN seq ?p, ?q (IF GRAPH i {{ ?x :a ?p }} AND GRAPH j {{ ?x :a ?q }} THEN {})",
        conclusion);
}

std::vector<std::string> costsOf(const std::string& query) {
    const algebra::Plan plan = planOf(query);
    std::vector<std::string> costs;
    for (const algebra::Step& step : plan.queries.back().steps) {
        costs.push_back(fmt::format("{}: {}", algebra::nameOf(step), algebra::costOf(step)));
    }
    return costs;
}

Reading reading(int second, int subject, int value) {
    return {second, "a", subject, rdf::literal(std::to_string(value), rdf::xsd::integer)};
}

TEST(Planner, FindsTheCheapSearchHoweverAConditionIsSpelled) {
    const std::string stack = "Chain: logarithmic (monotone stack)";
    const std::string previous = "Chain: constant (previous fact)";
    const std::string near = "Chain: the key's facts within the stated distance";
    const std::string threshold = "Threshold: logarithmic";
    const std::vector<std::pair<std::string, std::string>> cases{
        {forAllPairs("?p <= ?q"), stack},
        {forAllPairs("?q >= ?p"), stack},
        {forAllPairs("?p <= ?q + 0.5"), stack},
        {forAllPairs("(?q - ?p) / 2 > -3"), stack},
        {forAllPairs("ABS(?q - ?p) < 3"), stack},
        {"NOT EXISTS i, j IN seq ?p, ?q (?p > ?q AND j > i AND a(x, q)<j> AND a(x, p)<i>)", stack},
        {forAllPairs("?p = ?q"), "Chain: constant (last different value)"},
        {forAllPairs("?p != ?q"), previous},
        {"EXISTS i, j IN seq (j = i + 1 AND GRAPH i { ?x :a 1 } AND GRAPH j { ?x :a 2 })", near},
        {"EXISTS i IN seq ?p, ?q, ?r (a(x, p)<i - 1> AND a(x, q)<i> AND a(x, r)<i + 1> AND p < q "
         "AND q > r)",
         near},
        {"EXISTS i, j IN seq ?p, ?q (a(x, p)<i> AND a(x, q)<j> AND i + 1 <= j AND p > q)", stack},
        {"EXISTS i, j IN seq ?p, ?q (a(x, p)<i> AND a(x, q)<j> AND TIME(i) < TIME(j) AND q - p > 5 "
         "AND TIME(j) - TIME(i) <= 300)",
         stack},
        {"EXISTS ?p (a(x, p)<max> AND p > 1)", "Group: constant"},
        {"EXISTS ?p, ?q (a(x, p)<max - 1> AND a(x, q)<max> AND p < q)", "Ordinal: constant"},
        {"EXISTS ?p (a(x, p)<max> AND FORALL i IN seq ?q (IF a(x, q)<i> THEN q <= p))",
         "Group: constant"},
        {"EXISTS i IN seq (a(x, 1)<i> AND 2 < i AND i < max - 1)", threshold},
        {"EXISTS i IN seq ?p (a(x, p)<i> AND p > 1 AND NOT EXISTS k IN seq (k > i AND a(x, q)<k>))",
         threshold},
        {"EXISTS i IN seq (a(x, 1)<i> AND FORALL k IN seq ?q (IF a(x, q)<k> THEN i <= k))",
         threshold},
        {"EXISTS i < j IN seq ?p, ?q (GRAPH i { ?x :a ?p } AND GRAPH j { ?x :a ?q } AND ?p * ?q > "
         "4 AND "
         "NOT EXISTS m IN seq (i < m < j AND GRAPH m { ?x :a ?any }))",
         previous},
    };
    for (const auto& [condition, cost] : cases) {
        const std::vector<std::string> costs = costsOf(having(condition));
        EXPECT_THAT(costs, Contains(cost)) << condition;
        EXPECT_THAT(costs, Each(Not(HasSubstr("quadratic")))) << condition;
        EXPECT_THAT(costs, Each(Not(HasSubstr("Rank")))) << condition;
    }
}

TEST(Planner, CountsStatesOnceForARegressionOverTheirPositions) {
    EXPECT_THAT(costsOf("SELECT ?x SLOPE(?p, i) AS ?trend FROM s [NOW - 1m, NOW] -> 1s "
                        "HAVING EXISTS i IN seq (GRAPH i { ?x :a ?p }) GROUP BY ?x"),
                Each(HasSubstr(": constant")));
}

TEST(Planner, ComparesOnlyTheExtremesOfTwoWindows) {
    EXPECT_THAT(
        costsOf("SELECT ?x FROM s [NOW - 1h, NOW] -> 1s, t 7d <- [NOW - 2h, NOW] -> 1s "
                "HAVING EXISTS i, j IN seq ?p, ?q (a(x, p)<i> AND c(x, q)<j> AND p > q + 5)"),
        Each(HasSubstr(": constant")));
}

TEST(Planner, AdmitsWhatIsQuadratic) {
    const std::string pairs = "SELECT ?p ?q FROM s [NOW - 1m, NOW] -> 1s HAVING EXISTS ";
    for (const std::string& query : {
             pairs + "i < j IN seq (a(x, p)<i> AND a(x, q)<j>)",
             pairs + "i, j IN seq (a(x, p)<i> AND a(x, q)<j>)",
             having(forAllPairs("?p * ?q != 7")),
             having("EXISTS i < j IN seq ?p, ?q (a(x, p)<i> AND a(x, q)<j> AND p * q = 7)"),
             having("EXISTS i, j IN seq ?p, ?q (a(x, p)<i> AND a(x, q)<j> AND p * q = 7 AND NOT "
                    "EXISTS k (k > i AND b(x, 1)<k>) AND NOT EXISTS m (m > j AND b(x, 1)<m>))"),
         }) {
        EXPECT_THAT(costsOf(query), Contains(HasSubstr("quadratic"))) << query;
    }
}

TEST(Incremental, FindsAWitnessBesideOneThatOverflows) {
    const auto real = [](int second, const char* property, const char* text) {
        return Reading{second, property, 0, rdf::literal(text, rdf::xsd::doubleFloat)};
    };
    std::vector readings{real(0, "a", "1.0E0")};
    for (int second = 1; second < 9; ++second) {
        readings.push_back(real(second, "a", "1.0E308"));
    }
    readings.push_back(real(9, "c", "-INF"));
    for (const std::string_view range : {"9s", "10s"}) {
        EXPECT_THAT(
            run(fmt::format(
                    "SELECT ?x FROM s [NOW - 9s, NOW] -> 1s, t [NOW - {}, NOW] -> 1s HAVING "
                    "EXISTS i, j IN seq ?p, ?q (a(x, p)<i> AND c(x, q)<j> AND p * 10 + q >= q)",
                    range),
                readings),
            ElementsAre("9 :k0"));
    }
}

TEST(Incremental, FindsTheLatestOfManyInstants) {
    const auto day = [](int second, const char* property, int number) {
        return Reading{
            second, property, 0,
            rdf::literal(fmt::format("2024-03-{}T00:00:00Z", number), rdf::xsd::dateTime)};
    };
    std::vector readings{day(0, "a", 25)};
    for (int second = 1; second < 9; ++second) {
        readings.push_back(day(second, "a", 10 + second));
    }
    readings.push_back(day(9, "c", 20));
    readings.push_back(day(10, "c", 26));
    // One window makes a chain, and two a join.
    for (const std::string_view range : {"9s", "10s"}) {
        EXPECT_THAT(
            run(fmt::format(
                    "SELECT ?x FROM s [NOW - 9s, NOW] -> 1s, t [NOW - {}, NOW] -> 1s HAVING "
                    "EXISTS i, j IN seq ?p, ?q (a(x, p)<i> AND c(x, q)<j> AND p > q)",
                    range),
                readings),
            ElementsAre("9 :k0"));
    }
}

TEST(Incremental, ReportsValuesThatNeverFallAndSilentSubjectsToo) {
    const std::vector readings{reading(0, 0, 1), reading(0, 1, 9), reading(1, 0, 2),
                               reading(1, 1, 8), reading(2, 0, 1), reading(4, 0, 5)};
    EXPECT_THAT(run(having(forAllPairs("?p <= ?q")), readings),
                ElementsAre("0 :k0", "0 :k1", "1 :k0", "3 :k1", "4 :k0", "4 :k1"));
}

TEST(Incremental, FindsEachSubjectsNewestAndOldestFact) {
    const auto outermost = [](std::string_view side) {
        return run(fmt::format("SELECT ?x ?p FROM s [NOW - 2s, NOW] -> 1s HAVING EXISTS i IN seq "
                               "(a(x, p)<i> AND NOT EXISTS k IN seq (k {} i AND a(x, q)<k>))",
                               side),
                   {reading(0, 0, 1), reading(1, 0, 2), reading(1, 1, 8), reading(3, 0, 3)});
    };
    EXPECT_THAT(outermost(">"), ElementsAre("0 :k0 1", "1 :k0 2", "1 :k1 8", "2 :k0 2", "2 :k1 8",
                                            "3 :k0 3", "3 :k1 8"));
    EXPECT_THAT(outermost("<"), ElementsAre("0 :k0 1", "1 :k0 1", "1 :k1 8", "2 :k0 1", "2 :k1 8",
                                            "3 :k0 2", "3 :k1 8"));
}

TEST(Incremental, SkipsSilence) {
    const std::string query =
        "SELECT ?x FROM s [NOW - 1ms, NOW] -> 1ms HAVING EXISTS i IN seq (GRAPH i { ?x :a 1 })";
    // Two million million pulses lie in between.
    EXPECT_THAT(run(query, {reading(0, 0, 1), reading(2'000'000'000, 1, 1)}),
                ElementsAre("0 :k0", "0 :k0", "2000000000 :k1"));
}

std::vector<Reading> sawtooth(int seconds) {
    std::vector<Reading> readings;
    readings.reserve(seconds);
    for (int second = 0; second < seconds; ++second) {
        readings.push_back(reading(second, second % 2, second % 7));
    }
    return readings;
}

TEST(Incremental, StateGrowsNeitherWithTheRunNorWithTheWindow) {
    const auto peakOf = [](int seconds, std::string_view range) {
        std::size_t peak = 0;
        run(having(forAllPairs("?p <= ?q"), range), sawtooth(seconds), {.peakBytes = &peak});
        return peak;
    };
    EXPECT_EQ(peakOf(5'000, "20s"), peakOf(50'000, "20s"));
    EXPECT_EQ(peakOf(50'000, "20s"), peakOf(50'000, "2h"));
}

TEST(Live, ReadsEachRowOnceAndHoldsNoMoreAsItGoesOn) {
    const auto follow = [](int seconds, int rebuildAt) {
        std::vector<Cycle> cycles;
        for (int second = 50; second <= seconds; second += 50) {
            cycles.push_back({.watermark = second * oneSecond, .rebuilds = second == rebuildAt});
        }
        return runLive(having(forAllPairs("?p <= ?q"), "20s"), sawtooth(seconds), 0, cycles);
    };
    EXPECT_EQ(follow(1'000, 0).rowsIn, sawtooth(1'000).size());
    EXPECT_EQ(follow(1'000, 500).rowsIn, sawtooth(1'000).size());
    EXPECT_EQ(follow(1'000, 0).peakBytes, follow(10'000, 0).peakBytes);
}

TEST(Incremental, NamesTheOperatorThatExceedsTheBudget) {
    const std::string query =
        "SELECT COUNT(?p) AS ?n FROM s [NOW - 2h, NOW] -> 1m "
        "HAVING EXISTS i IN seq (GRAPH i { ?x :a ?p })";
    try {
        run(query, sawtooth(10'000), {.memoryLimit = std::size_t{64} << 10});
        FAIL() << "two hours of facts fitted in 64 kB";
    } catch (const Error& error) {
        EXPECT_EQ(error.diagnostic().code, ErrorCode::OutOfMemory);
        EXPECT_THAT(error.what(), HasSubstr("(Window)"));
    }
}

}  // namespace
}  // namespace starql::test
