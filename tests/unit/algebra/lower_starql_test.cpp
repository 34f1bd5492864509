#include "algebra/cascade.hpp"

#include <csignal>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "algebra/print.hpp"
#include "base/interrupt.hpp"

namespace starql::algebra {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

constexpr Duration oneMinute = 60 * oneSecond;
constexpr Duration oneHour = 60 * oneMinute;

std::string query(std::string_view head, std::string_view rest) {
    return fmt::format("{} FROM s [NOW - 5m, NOW] -> 1m {}", head, rest);
}

std::string having(std::string_view formula) {
    return query("SELECT x", fmt::format("WHERE C(x) HAVING {}", formula));
}

std::string from(std::string_view inputs) {
    return fmt::format("SELECT x FROM {} WHERE C(x)", inputs);
}

std::string facts(std::string_view name, std::string_view source) {
    return fmt::format(
        "CREATE STREAM {} AS CONSTRUCT GRAPH NOW {{ x a :D }} FROM {} [NOW, NOW] -> 1m WHERE C(x) ",
        name, source);
}

class LowerStarql : public testing::Test {
public:
    LowerStarql() {
        model.prefixes = {{"", ""}};
        model.streams = {{.name = "s", .iri = "urn:s"},
                         {.name = "Kiln", .timeZone = "Etc/GMT-1", .timeUnit = oneMinute}};
        model.ontologies["schema"];
        model.graphs["spares"];
        model.mappings.push_back({.document = "inventory"});
        model.fromLocalTime = [](Instant local, const std::string&) { return local - oneHour; };
    }

    Script lower(std::string_view text) { return lowerScript(text, context, warnings); }
    Query last(std::string_view text) { return lower(text).queries.back(); }

    std::string plan(std::string_view text) {
        const Query lowered = last(text);
        return '\n' + toString(lowered.root, lowered.variables);
    }

    Diagnostic faultOf(std::string_view text) {
        try {
            lower(text);
        } catch (const Error& error) {
            return error.diagnostic();
        }
        return {.message = "accepted"};
    }

    Model model;
    LoweringContext context{.model = model, .now = [] { return 7 * oneDay; }};
    Warnings warnings;
};

TEST_F(LowerStarql, TurnsForallIntoTheAbsenceOfACounterexample) {
    EXPECT_EQ(plan(having("FORALL i, j IN seq a, b (IF GRAPH i { x :v a } AND GRAPH j { x :v b } "
                          "AND i < j THEN a <= b)")),
              R"(
Distinct (?x)
  Join
    Pattern { ?x <http://www.w3.org/1999/02/22-rdf-syntax-ns#type> <C> } gives (?x)
    Absent
      Join
        Pattern in ?i { ?x <v> ?a } gives (?x, ?a)
        Pattern in ?j { ?x <v> ?b } gives (?x, ?b)
        Filter ?i < ?j
        Filter NOT(?a <= ?b)
)");
}

TEST_F(LowerStarql, GivesOnePlanToEquivalentSpellings) {
    const std::string expected =
        plan(having("NOT EXISTS i, j IN seq a, b (GRAPH i { x :v a } AND GRAPH j { x :v b } "
                    "AND i < j AND NOT a <= b)"));
    for (const std::string_view formula : {
             "FORALL i, j, a, b IF v(x, a)<i> AND v(x, b)<j> AND i < j THEN a <= b",
             "FORALL i < j IN seq, a, b: IF { x :v a }<i> AND { x :v b }<j> THEN a <= b",
             "NOT NOT FORALL i, j IN seq a, b (NOT v(x, a)<i> OR NOT v(x, b)<j> OR NOT i < j "
             "OR a <= b)",
             "up(seq, x :v *) CREATE AGGREGATE OPERATOR up(s, f(*)) AS on(s, f(*)) "
             "CREATE AGGREGATE on($s, g(*)) AS FORALL i < j IN $s a, b "
             "(IF GRAPH i { g(a) } AND g(b)<j> THEN a <= b)",
         }) {
        EXPECT_EQ(plan(having(formula)), expected) << formula;
    }
}

TEST_F(LowerStarql, ShapesConditions) {
    const std::pair<std::string_view, std::string_view> cases[] = {
        {"EXISTS i, o, y (by(o, x)<i> AND v(o, y)<i> AND y > 1)",
         "Pattern in ?i { ?o <by> ?x . ?o <v> ?y } gives (?x, ?y)"},
        {"x < 1 OR x > 2 AND x != 5", "Filter (?x < 1) OR ((?x > 2) AND (?x != 5))"},
        {"EXISTS y (y = x + 1 AND y > 2)", "Bind ?y = ?x + 1\n    Filter BOUND(?y)"},
        {"EXISTS i, y (y = 5 AND v(x, y)<i>)", "Filter ?y = 5"},
        {"EXISTS i, y (y = 5 AND (v(x, y)<i> OR w(x, y)<i>))", "Filter ?y = 5"},
        {"EXISTS y (y = 1 OR y = 2)", "Union\n      Join\n        Bind ?y = 1"},
        {"EXISTS i (D(x)<i>) OR x = 1", "Union\n      Join\n        Distinct (?x)"},
        {"EXISTS i (D(x)<i + 1>)", "Filter ?state_position = (?i_position + 1)"},
        {"D(x)<max>", "Group () ?max = COUNT(*)\n      States ?state"},
        {"EXISTS i, j IN seq (TIME(j) - TIME(i) > -x)", "(TIME(?j) - TIME(?i)) > (0 - ?x)"},
    };
    for (const auto& [formula, expected] : cases) {
        EXPECT_THAT(plan(having(formula)), HasSubstr(expected)) << formula;
    }
}

TEST_F(LowerStarql, DistributesOnlyWhenNoOrderWorks) {
    EXPECT_EQ(plan(query("SELECT a",
                         "HAVING EXISTS i, b ((v(a, 1)<i> AND b > 0 OR v(a, 2)<i>) "
                         "AND b = a + 1)")),
              R"(
Distinct (?a)
  Join
    States ?i
    Union
      Join
        Pattern in ?i { ?a <v> 1 } gives (?a)
        Bind ?b = ?a + 1
        Filter BOUND(?b)
        Filter ?b > 0
      Join
        Pattern in ?i { ?a <v> 2 } gives (?a)
        Bind ?b = ?a + 1
        Filter BOUND(?b)
)");
}

TEST_F(LowerStarql, GuardsAVariableThatOnlyForallMentions) {
    const std::string rule = "HAVING FORALL i IN seq (IF GRAPH i { x :v y } AND y > 0 THEN y < 9)";
    EXPECT_THAT(plan(query("SELECT x", rule)),
                HasSubstr("Distinct (?x)\n      Pattern in ?i { ?x <v> ?y } gives (?x)\n"
                          "    Absent"));
    EXPECT_THAT(plan(query("SELECT COUNT(x)", rule)), HasSubstr("Distinct (?x)"));
    EXPECT_THAT(plan(query("SELECT x", "WHERE v(x, 1) " + rule)), HasSubstr("(?x)\n    Absent"));
}

TEST_F(LowerStarql, LetsOnlyLocalVariablesBeUnnamed) {
    const Query lowered = last(query("SELECT x",
                                     "WHERE { x :p local, tested, shared FILTER(tested > 1) } "
                                     "HAVING EXISTS i, own (GRAPH i { shared :p own, inner })"));
    std::vector<std::string> unnamed;
    for (const Node& node : lowered.root.inputs[0].inputs) {
        if (const auto* pattern = (node.inputs.empty() ? node : node.inputs[0]).as<Pattern>()) {
            for (const Variable variable : pattern->unnamed) {
                unnamed.push_back(lowered.variables[variable]);
            }
        }
    }
    EXPECT_THAT(unnamed, ElementsAre("local", "inner"));
}

TEST_F(LowerStarql, AggregatesOneRowForEachState) {
    const std::string text =
        query("SELECT x, REGR_SLOPE(y, TIME(i)) AS rate, (MAX(y) + 1)",
              "HAVING EXISTS i IN seq (GRAPH i { o :by x; :v y }) GROUP BY x HAVING rate > 0");
    EXPECT_EQ(plan(text), R"(
Distinct (?x, ?regr_slope, ?column3)
  Join
    Group (?x) ?regr_slope = SLOPE(?y, TIME(?i)), ?max = MAX(?y)
      Distinct (?i, ?x, ?y)
        Join
          Pattern in ?i { ?o <by> ?x . ?o <v> ?y } gives (?x, ?y)
    Filter ?regr_slope > 0
    Bind ?column3 = ?max + 1
)");
    EXPECT_EQ(last(text).columns[1].name, "rate");
}

TEST_F(LowerStarql, ConstructsOnlyWellFormedTriples) {
    const std::string text =
        query("CONSTRUCT GRAPH NOW - 1m { x :mean AVG(y); ^:has :all }", "WHERE v(x, y)");
    const std::string printed = plan(text);
    EXPECT_THAT(printed, HasSubstr("Group (?x)"));
    EXPECT_THAT(printed, HasSubstr("Filter NOT(isLiteral(?x))\n        Filter BOUND(?avg)"));
    EXPECT_EQ(last(text).constructed.at(1).subject, rdf::Argument(rdf::iri("all")));
    EXPECT_EQ(last(text).timing.stampOffset, -oneMinute);
}

TEST_F(LowerStarql, BindsParameters) {
    context.parameters = {{"x", rdf::iri("p1")}, {"limit", rdf::literal("9", rdf::xsd::integer)}};
    const std::string printed = plan(having("EXISTS i, y (v(x, y)<i> AND y > $limit)"));
    EXPECT_THAT(printed, HasSubstr("{ <p1> <v> ?y }"));
    EXPECT_THAT(printed, HasSubstr("Filter ?y > 9\n    Bind ?x = <p1>"));
    EXPECT_EQ(faultOf(having("EXISTS i, limit (v(x, limit)<i>)")).code, ErrorCode::InvalidValue);
}

TEST_F(LowerStarql, KeepsTheVariablesOfAMacroApart) {
    const std::string text = having("has(x) CREATE AGGREGATE has(who) AS EXISTS i (v(who, x)<i>)");
    const Query lowered = last(text);
    const Node& body = lowered.root.inputs.at(0).inputs.at(1).inputs.at(0);
    const rdf::TriplePattern& triple = std::get<Pattern>(body.operation).triples.at(0);
    EXPECT_NE(triple.subject, triple.object);
}

TEST_F(LowerStarql, CallsLibraryMacrosUnlessTheScriptHidesThem) {
    context.macroLibrary = "CREATE AGGREGATE big(y) AS y > 9 CREATE AGGREGATE odd(y) AS y > z";
    EXPECT_THAT(plan(having("big(x)")), HasSubstr("Filter ?x > 9"));
    EXPECT_THAT(plan(having("big(x) CREATE AGGREGATE big(y) AS y > 1")), Not(HasSubstr("> 9")));
    EXPECT_EQ(faultOf(having("\n  odd(x)")).position->column, 3);
}

TEST_F(LowerStarql, ReadsDurations) {
    const std::pair<std::string_view, Duration> cases[] = {
        {"250ms", oneSecond / 4},    {"1.5H", 90 * oneMinute},
        {"'5M'", 5 * oneMinute},     {"'PT0.5S'^^XSD:DURATION", oneSecond / 2},
        {"'P2W'", 14 * oneDay},      {"'P12M'", 360 * oneDay},
        {"'P1Y1M1D'", 396 * oneDay}, {"2years", 730 * oneDay},
    };
    for (const auto& [text, length] : cases) {
        EXPECT_EQ(last(from(fmt::format("s [NOW, NOW] -> {}", text))).timing.pulses.step, length);
    }
    EXPECT_EQ(warnings.size(), 3);
}

TEST_F(LowerStarql, ReadsInstantsByTheClockOfTheFirstSource) {
    const std::pair<std::string_view, Instant> cases[] = {
        {"NOW", 7 * oneDay},
        {"90s", 90 * oneSecond},
        {"'3'^^xsd:integer", 3 * oneMinute},
        {"'1970-01-01T05:00:00'", 4 * oneHour},
        {"'1970-01-01T05:00:00Z'", 5 * oneHour},
        {"'1970-01-01T05:00:00CEST'^^xsd:dateTime", 3 * oneHour},
    };
    for (const auto& [text, instant] : cases) {
        const std::string inputs = fmt::format("kiln [NOW, NOW] -> 1m PULSE START = {}", text);
        EXPECT_EQ(last(from(inputs)).timing.start, instant) << text;
    }
    EXPECT_THAT(plan(from("kiln [NOW, NOW] -> 1m") +
                     "HAVING EXISTS i (TIME(i) > '2024-01-01T05:00:00'^^xsd:dateTime)"),
                HasSubstr("2024-01-01T04:00:00Z"));
}

TEST_F(LowerStarql, FillsInThePulse) {
    const Query lowered =
        last("CREATE DSTREAM d AS " +
             from("<urn:s> 1d <- [NOW - 3m, NOW - 1m] -> 5m, KILN [NOW, NOW], s [NOW, NOW] -> 2m, "
                  "TBOX <schema> DATA <spares>, <inventory> USING PULSE WITH START = 7s") +
             "SEQUENCE BY Floor(10s)");
    const Instant start = 7 * oneSecond;
    EXPECT_EQ(lowered.timing.pulses, (Grid{start, 2 * oneMinute}));
    EXPECT_EQ(lowered.timing.buckets, (Grid{start, 10 * oneSecond}));
    EXPECT_EQ(lowered.timing.emission, Emission::Vanished);
    EXPECT_EQ(lowered.sources[0].window, (Window{.from = 3 * oneMinute,
                                                 .to = oneMinute,
                                                 .slide = {start, 5 * oneMinute},
                                                 .lag = oneDay}));
    EXPECT_EQ(lowered.sources[1].name, "Kiln");
    EXPECT_EQ(lowered.sources[1].window.slide, lowered.timing.pulses);
    EXPECT_THAT(lowered.ontologies, ElementsAre("schema"));
    EXPECT_THAT(lowered.staticData, ElementsAre("spares", "inventory"));
}

TEST_F(LowerStarql, KeepsOnlyTheQueriesThatFeedTheChosenOne) {
    model.queries = {{.name = "kept", .text = facts("inner", "s") + facts("Kept", "inner")}};
    context.statement = "TOP";
    const Script script =
        lower(facts("top", "later") + facts("idle", "s") + facts("later", "kept"));
    std::vector<std::string> names;
    names.reserve(script.queries.size());
    for (const Query& each : script.queries) {
        names.push_back(each.name);
    }
    EXPECT_THAT(names, ElementsAre("inner", "kept", "later", "top"));
    EXPECT_EQ(script.queries[3].sources[0].query, 2);
    EXPECT_EQ(faultOf(facts("top", "s") + facts("idle", "lost")).code, ErrorCode::UndefinedObject);
}

TEST_F(LowerStarql, BlamesARegisteredQueryForItsOwnFaults) {
    model.queries = {{.name = "a", .text = "\n\n" + facts("a", "b")},
                     {.name = "b", .text = facts("b", "a")}};
    const Diagnostic fault = faultOf(facts("top", "a"));
    EXPECT_EQ(fault.message, "stream \"a\" depends on itself");
    EXPECT_EQ(fault.context, "registered query \"a\"");
    EXPECT_EQ(fault.position->line, 3);
}

TEST_F(LowerStarql, TellsCallsFromWhatLooksLikeThem) {
    const std::pair<std::string, std::string_view> cases[] = {
        {having("IF(x<1, ')', x) = 1"), "IF(?x < 1, \")\", ?x) = 1"},
        {having("IF (x = ',') THEN x = 1"), "NOT(?x = \",\")"},
        {having("IF (EXISTS i, j IN seq (i < j)) THEN x = 1"), "Absent"},
        {having("IF ({ x :v 1, 2 }<1>) THEN x = 1"), "Absent"},
        {having("IF IF(x < 1, true, false) THEN x = 1"), "NOT(IF(?x < 1, true, false) = true)"},
        {having("xsd:int(x) < 1"), "cast(?x, <http://www.w3.org/2001/XMLSchema#int>) < 1"},
        {having("contains(x, 'a')"), "CONTAINS(?x, \"a\") = true"},
        {having("contains(x, 'a') CREATE AGGREGATE contains(y, z) AS y > z"), "?x > \"a\""},
        {having("contains(x, 'a')<1>"), "?x <contains> \"a\""},
        {query("SELECT day (x + 1)", "WHERE v(x, day)"), "?column2 = ?x + 1"},
        {query("SELECT day(?x)", "WHERE v(?x, ?day)"), "?column1 = DAY(?x)"},
        {query("SELECT :a (x + 1)", "WHERE C(x)"), "?column2 = ?x + 1"},
    };
    for (const auto& [text, part] : cases) {
        EXPECT_THAT(plan(text), HasSubstr(std::string(part))) << text;
    }
}

TEST_F(LowerStarql, RejectsWithACodeAndAPosition) {
    const struct {
        std::string text;
        std::string_view state;
        std::string_view message;
    } cases[] = {
        {having("x > limit"), "22023", "variable ?limit"},
        {having("EXISTS i, y (NOT v(x, y)<i>)"), "22023", "variable ?y"},
        {having("EXISTS i, y (v(x, y)<i> OR x = 1)"), "22023", "variable ?y"},
        {having("FORALL i, y (v(x, y)<i>)"), "22023", "variable ?y"},
        {having("EXISTS y, z (y = z)"), "22023", "variable ?y"},
        {query("SELECT y", "HAVING EXISTS i, y (D(y)<i>)"), "22023", "variable ?y"},
        {query("SELECT i", "HAVING EXISTS i (D(y)<i>)"), "22023", "variable ?i"},
        {query("SELECT TIME(i)", "HAVING EXISTS i (D(y)<i>) AND EXISTS i (D(y)<i>)"), "22023",
         "ambiguous"},
        {having("D(x)<i>"), "22023", "index ?i is not quantified"},
        {having("EXISTS i (D(i)<i>)"), "22023", "both as an index and as a value"},
        {having("D(x)<0>"), "42601", "invalid state index"},
        {having("EXISTS i IN seq (i = 0)"), "42601", "never 0"},
        {having("EXISTS i, i IN seq (D(x)<i>)"), "42601", "listed twice"},
        {having("x + 1"), "42601", "expected a condition"},
        {having("(x > 1) + 1 > 2"), "42601", "expected a value"},
        {having("MAX(x) > 1"), "42601", "not allowed here"},
        {having("x = no:thing"), "42704", "prefix \"no:\""},
        {having("x = 1 HAVING D(x)<1>"), "42601", "only comparisons"},
        {having("f(x) CREATE AGGREGATE f(y) AS g(y) CREATE AGGREGATE g(y) AS f(y)"), "42601",
         "recursive"},
        {having("f(x, x) CREATE AGGREGATE f(y) AS y = 1"), "42601", "takes 1"},
        {having("f(x) CREATE AGGREGATE f(g(*)) AS GRAPH 1 { g(1) }"), "42601", "takes a pattern"},
        {having("D(x)"), "42704", "macro \"D\""},
        {having(":D(x)"), "42704", "macro \":D\""},
        {having("STRLEN(x)"), "42601", "expected a condition"},
        {having("SUBSTR(x) = 1"), "42601", "two or three arguments"},
        {having("NOW(x) = 1"), "42601", "no arguments"},
        {having("REGEX(x, '(')"), "22023", "invalid regular expression"},
        {having("RAND() < 0.5"), "0A000", "RAND is not supported here"},
        {having("IF(x, 1, 2) = 1"), "42601", "condition of IF()"},
        {having("xsd:gYear(x) = 1"), "42704", "function \"xsd:gYear\""},
        {query("SELECT COUNT()", "WHERE C(x)"), "42601", "one argument"},
        {having("SQRT(x) > 1"), "42704", "function \"SQRT\""},
        {query("SELECT x, SUM(y)", "WHERE v(x, y)"), "42601", "GROUP BY"},
        {query("SELECT SUM(MAX(y))", "WHERE v(x, y)"), "42601", "nested"},
        {query("SELECT CORR(y)", "WHERE v(x, y)"), "42601", "two arguments"},
        {query("SELECT x, y AS x", "WHERE v(x, y)"), "42601", "selected twice"},
        {query("SELECT x", "SEQUENCE BY Other"), "42704", "sequencing method"},
        {query("SELECT x", "SEQUENCE BY StdSeq AS a HAVING EXISTS i IN b (D(x)<i>)"), "42704",
         "sequence \"b\""},
        {query("CONSTRUCT GRAPH |_ NOW * 1 _| * 2 { x a :D }", ""), "0A000", "floor"},
        {from("s [NOW, NOW]"), "42601", "neither a slide nor a FREQUENCY"},
        {from("s [NOW, NOW] -> 0s"), "42601", "positive"},
        {from("s [NOW, NOW] -> 5parsecs"), "42601", "invalid duration"},
        {from("s [NOW, NOW] -> 1001years"), "54000", "longer than"},
        {from("s [NOW, NOW + 1s] -> 1s"), "42601", "after NOW"},
        {from("s [NOW, NOW - 1s] -> 1s"), "42601", "before it begins"},
        {from("s [NOW, NOW] -> 1s PULSE START = '10:10:00CET'"), "42601", "invalid instant"},
        {from("s [NOW, NOW] -> 1s PULSE END = '9000000000000000000'^^xsd:long"), "54000", "range"},
        {from("s [NOW, NOW] USING PULSE p"), "42704", "pulse \"p\""},
        {from("lost [NOW, NOW] -> 1s"), "42704", "stream \"lost\""},
        {from("s [NOW, NOW] -> 1s TBOX <spares>"), "42704", "ontology \"spares\""},
        {from("s [NOW, NOW] -> 1s TEMPORAL ABOX <a>"), "0A000", "TEMPORAL ABOX"},
        {from("TBOX <schema>"), "42601", "reads no stream"},
        {facts("a", "b") + facts("b", "a"), "42601", "depends on itself"},
        {facts("a", "s") + facts("A", "s"), "42710", "defined twice"},
        {"CREATE STREAM a AS " + having("x = 1 ") + facts("b", "a"), "42601", "cannot be a source"},
        {"CREATE PULSE p WITH FREQUENCY = 1s", "42601", "expected a query"},
    };
    for (const auto& [text, state, message] : cases) {
        const Diagnostic fault = faultOf(text);
        EXPECT_EQ(sqlstate(fault.code), state) << text;
        EXPECT_THAT(fault.message, HasSubstr(message)) << text;
        EXPECT_TRUE(fault.position) << text;
    }
}

TEST_F(LowerStarql, LimitsWhateverGrows) {
    const auto series = [](std::string_view format, int count) {
        std::string text;
        for (int i = 0; i < count; ++i) {
            text += fmt::format(fmt::runtime(format), i, i + 1);
        }
        return text;
    };
    const std::string texts[] = {
        having(series("x + ", 300) + "1 > 2"),
        having(series("x > 1 AND ", 1100) + "x > 1"),
        having("m0(x) " + series("CREATE AGGREGATE m{0}(y) AS m{1}(y) OR m{1}(y) ", 40)),
        having("m0(x) " + series("CREATE AGGREGATE m{0}(y) AS m{1}(y) ", 500)),
        having(series("(D(a{0})<1> AND b{0} > 0 OR D(a{0})<2>) AND b{0} = a{0} AND ", 30) +
               "x > 1"),
        series("CREATE STREAM q{1} AS SELECT x FROM q{0} [NOW, NOW] ", 150),
    };
    for (const std::string& text : texts) {
        EXPECT_EQ(faultOf(text).code, ErrorCode::LimitExceeded) << text.substr(0, 120);
    }
}

TEST_F(LowerStarql, CanBeCancelled) {
    struct Cancelled : std::exception {};
    static const volatile std::sig_atomic_t pending = 1;
    const InterruptSource before = setInterruptSource({&pending, [] { throw Cancelled(); }});
    EXPECT_THROW(lower(having("x = 1")), Cancelled);
    setInterruptSource(before);
}

}  // namespace
}  // namespace starql::algebra
