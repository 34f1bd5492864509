// The windows, report policies and ticks of the stream dialects, against rows worked out by hand.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "engine/live.hpp"
#include "engine/memory_database.hpp"
#include "rdf/vocabulary.hpp"

namespace starql::test {
namespace {

/// The values of :a number the elements of `s`. The fourth is a :b, which no query here matches.
std::vector<Reading> readings() {
    const auto reading = [](int second, const char* property, int value) {
        return Reading{second, property, 0, rdf::literal(std::to_string(value), rdf::xsd::integer)};
    };
    return {reading(1, "a", 1), reading(2, "a", 2),  reading(2, "a", 3), reading(2, "c", 7),
            reading(5, "b", 4), reading(13, "a", 5), reading(13, "c", 8)};
}

/// It has a row at each pulse, with the digits of the values in its windows.
std::string digitsIn(std::string_view window, std::string_view second = "",
                     std::string_view emission = "RSTREAM") {
    return fmt::format(
        R"(REGISTER {} <q> AS SELECT (GROUP_CONCAT(?v; SEPARATOR = "") AS ?digits)
           FROM NAMED WINDOW <w> ON s [{}] FROM NAMED WINDOW <x> ON {} [{}]
           WHERE {{ {{ WINDOW <w> {{ ?k :a ?v }} }} UNION {{ WINDOW <x> {{ ?k :c ?v }} }} }})",
        emission, window, second.empty() ? "s" : "t", second.empty() ? window : second);
}

/// Such as `4:123 8:`.
std::string joined(std::vector<std::string> lines) {
    for (std::string& line : lines) {
        line[line.find(' ')] = ':';
    }
    return fmt::to_string(fmt::join(lines, " "));
}

void expectRows(const std::string& query, std::string_view expected,
                const engine::Period& period = {}) {
    for (const RunOptions& options :
         {RunOptions{.engine = Engine::Reference, .period = period}, RunOptions{.period = period},
          RunOptions{.period = period, .batchRows = 1, .sliceLength = oneSecond}}) {
        EXPECT_EQ(joined(run(query, readings(), options)), expected) << query;
    }
}

using Case = std::pair<std::string_view, std::string_view>;

TEST(Windows, ThoseThatOverlapTheDataAreReported) {
    for (const auto& [window, expected] : std::initializer_list<Case>{
             {"RANGE 4s", "4:123 8: 12: 16:5"},
             {"RANGE 4000 TUMBLING", "4:123 8: 12: 16:5"},
             {"RANGE 2 seconds STEP PT2S", "2:1 4:23 6: 8: 10: 12: 14:5"},
             {"RANGE 5s STEP 2s", "5:123 7:23 9: 11: 13: 15:5 17:5"},
             {"RANGE 1s STEP 4s", "5: 9: 13:"},
             {R"(RANGE 5s STEP 5s START "1970-01-01T00:00:02Z")", "7:23 12: 17:5"},
             {R"(RANGE 5s STEP 5s START "1970-01-01T01:00:14+01:00")", ""},
             {"ALL SLIDE 5s", "5:123 10:123 15:1235"},
         }) {
        expectRows(digitsIn(window), expected);
    }
}

TEST(Windows, PoliciesGoByAllElements) {
    for (const auto& [window, expected] : std::initializer_list<Case>{
             {"RANGE 4s REPORT ON_WINDOW_CLOSE TICK TUPLE_DRIVEN", "4:123 8: 12: 16:5"},
             {"RANGE 4s REPORT NON_EMPTY_CONTENT", "4:123 8: 16:5"},
             {"RANGE 2s REPORT ON_WINDOW_CLOSE ON_CONTENT_CHANGE", "2:1 4:23 6: 8: 14:5"},
             {"RANGE 6s STEP 1s REPORT ON_WINDOW_CLOSE, ON_CONTENT_CHANGE, NON_EMPTY_CONTENT",
              "6:123 8:23 9: 14:5"},
             {"RANGE 5s STEP 2s REPORT PERIODIC", "2:1 4:123 6:123 8: 10: 12: 14:5 16:5 18:5"},
             {"RANGE 4s REPORT ON_CONTENT_CHANGE", "1:1 2:123 4: 5: 8: 13:5"},
             {"RANGE 4s STEP 2s REPORT ON_CONTENT_CHANGE NON_EMPTY_CONTENT",
              "1:1 2:123 4:23 5:23 6: 13:5"},
             {"RANGE 4s REPORT ON_CONTENT_CHANGE TICK BATCH_DRIVEN", "1:1 2:123 5: 13:5"},
             {"RANGE 4s REPORT ON_CONTENT_CHANGE TICK TUPLE_DRIVEN", "1:1 2:12 2:123 5: 13:5"},
             {"NOW", "1:1 2:23 5: 13:5"},
             {"ALL", "1:1 2:123 5:123 13:1235"},
         }) {
        expectRows(digitsIn(window), expected);
    }
}

TEST(Windows, CountWindowsExistOnceTheyAreFull) {
    for (const auto& [window, expected] : std::initializer_list<Case>{
             {"TRIPLES 2", "2:12 5:3"},
             {"ELEMENTS 1", "1:1 2:2 2:3 5: 13:5"},
             {"ELEMENTS 1 TICK BATCH_DRIVEN", "1:1 2:3 5: 13:5"},
             {"ELEMENTS 3 STEP 1", "2:123 5:23 13:35"},
             {"ELEMENTS 1 STEP 2", "1:1 2:3 13:5"},
             {"ELEMENTS 2 REPORT ON_CONTENT_CHANGE", "2:12 2:23 5:3 13:5"},
             {R"(ELEMENTS 2 START "1970-01-01T00:00:02Z")", "2:23 13:5"},
             {"ELEMENTS 6", ""},
         }) {
        expectRows(digitsIn(window), expected);
    }
    expectRows(digitsIn("ELEMENTS 2 STEP 3"), "13:5", {.since = 3 * oneSecond});
}

TEST(Windows, EachKeepsItsContentUntilItClosesAgain) {
    expectRows(digitsIn("RANGE 4s", "RANGE 6s"), "4:123 6:1237 8:7 12: 16:5 18:58");
    expectRows(digitsIn("TRIPLES 2", "RANGE 5s"), "2:12 5:37 10:3 15:38");
    expectRows(digitsIn("RANGE 7s", "ELEMENTS 1"), "2:7 7:1237 13:1238 14:58");
}

TEST(Windows, CoprimeStepsGiveOnlyTheirCloses) {
    const std::string query = digitsIn("RANGE 1001ms", "RANGE 1s");
    EXPECT_EQ(joined(run(query, readings(), {.period = {2 * oneSecond, 4 * oneSecond}})),
              "2:1 2:23 3:237 3:7");
}

TEST(Windows, DifferencesAreTakenFromTheLastReport) {
    const std::string nonEmpty = "RANGE 2s REPORT NON_EMPTY_CONTENT";
    expectRows(digitsIn(nonEmpty, "", "DSTREAM"), "4:1 6:23 14:");
    expectRows(digitsIn(nonEmpty, "", "DSTREAM"), "14:", {.since = 12 * oneSecond});
    expectRows(digitsIn("RANGE 4s", "RANGE 6s", "DSTREAM"), "8:1237",
               {7 * oneSecond, 9 * oneSecond});
    expectRows(digitsIn("ELEMENTS 1", "", "ISTREAM"), "1:1 2:2 2:3 5: 13:5");
}

TEST(Windows, CqelsWindowsMoveWithEachArrival) {
    const auto count = [](std::string_view window) {
        return fmt::format("SELECT (COUNT(*) AS ?n) WHERE {{ STREAM s [{}] {{ ?k :a ?v }} }}",
                           window);
    };
    expectRows(count("RANGE 4s"), "1:1 2:3 5:2 13:1");
    expectRows(count("RANGE 4s TICK TIME_DRIVEN"), "1:1 2:3 5:2 6:0 13:1");
    expectRows(count("RANGE 4s SLIDE 4s"), "4:3 8:0 16:1");
    expectRows(count("TRIPLES 2"), "2:2 5:1");
}

TEST(Windows, ConstructedTriplesOfOneTimeAreCountedInTheOrderOfTheirTerms) {
    expectRows(
        "CONSTRUCT { ?k :c ?minus } FROM STREAM s [RANGE 4s TUMBLING] WHERE { ?k :a ?v BIND (9 - "
        "?v AS ?minus) }\n\n"
        R"(SELECT (GROUP_CONCAT(?v; SEPARATOR = "") AS ?digits) FROM STREAM derived [TRIPLES 2] WHERE { ?k :c ?v })",
        "4:67 16:48");
}

TEST(Windows, NoPulseIsSkippedThatAQueryCanTell) {
    expectRows(
        "SELECT (SECONDS(NOW()) AS ?s) FROM STREAM s [RANGE 1s STEP 1s] WHERE { FILTER "
        "(SECONDS(NOW()) = 10) }",
        "10:10");
}

TEST(Windows, ALiveRunMayBeginAheadOfItsStream) {
    const std::vector<Cycle> cycles{
        {.watermark = 2 * oneSecond}, {.watermark = 9 * oneSecond}, {.watermark = 20 * oneSecond}};
    const std::string query = digitsIn("RANGE 2s REPORT NON_EMPTY_CONTENT", "", "DSTREAM");
    EXPECT_EQ(joined(runLive(query, readings(), 10 * oneSecond, cycles).lines), "14:");
}

TEST(Windows, WrongClausesAreRefusedWhereTheyStand) {
    struct Wrong {
        std::string_view window;
        std::string_view state;
        std::string_view message;
        std::string_view place;
    };
    for (const Wrong& wrong : std::initializer_list<Wrong>{
             {"RANGE 0s", "42601", "range of a window must be positive", "0s"},
             {"RANGE 1s STEP PT0S", "42601", "step of a window must be positive", "PT0S"},
             {"RANGE P1M", "0A000", "months or years", "P1M"},
             {"RANGE 2 years", "0A000", "months or years", "2 years"},
             {"RANGE 3 parsecs", "42601", "invalid duration", "3 parsecs"},
             {"RANGE 400000d", "54000", "longer than", "400000d"},
             {"ELEMENTS 0", "42601", "size of a window must be positive", "0"},
             {"ELEMENTS 99999999999999999999", "54000", "more than", "99999999999999999999"},
             {"ELEMENTS 2 STEP 1s", "42601", "counts elements", "1s"},
             {"ELEMENTS 2 STEP 1.5", "42601", "whole number", "1.5"},
             {"NOW SLIDE 1s", "42601", "neither slides", "[NOW SLIDE 1s]"},
             {"ALL REPORT PERIODIC", "42601", "only with a SLIDE", "[ALL REPORT PERIODIC]"},
             {R"(RANGE 1s START "noon")", "42601", "invalid instant", R"("noon")"},
             {"RANGE 1s TICK TIME_DRIVEN TICK BATCH_DRIVEN", "42601", "twice", "TICK BATCH_DRIVEN"},
             {"RANGE 3s STEP 2s REPORT PERIODIC ON_WINDOW_CLOSE", "22023", "no window closes",
              "REPORT PERIODIC ON_WINDOW_CLOSE"},
         }) {
        const std::string query = digitsIn(wrong.window);
        try {
            planOf(query);
            ADD_FAILURE() << wrong.window;
        } catch (const Error& error) {
            const Span span = error.diagnostic().span.value_or(Span());
            EXPECT_EQ(error.diagnostic().state(), wrong.state) << wrong.window;
            EXPECT_THAT(error.what(), testing::HasSubstr(wrong.message));
            EXPECT_EQ(query.substr(span.begin, span.end - span.begin), wrong.place);
        }
    }
}

}  // namespace
}  // namespace starql::test
