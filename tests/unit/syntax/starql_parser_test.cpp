#include "syntax/starql_parser.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "syntax/faults.hpp"
#include "syntax/tokens.hpp"

namespace starql::syntax {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string having(std::string_view formula) {
    return fmt::format("SELECT x FROM s [NOW, NOW] HAVING {}", formula);
}

/// The leaves, with brackets round each node.
std::string outline(const Tree& tree) {
    if (tree.children.empty()) {
        return tree.text;
    }
    std::string text;
    for (const Tree& child : tree.children) {
        text += (text.empty() ? "(" : " ") + outline(child);
    }
    return text + ')';
}

Diagnostic faultOf(std::string_view text) {
    return faultIn([text] { parseStarql(text); });
}

TEST(Tokens, AreThoseOfSparql) {
    const struct {
        Scanner scan;
        std::string_view text;
        std::optional<std::string> value;
    } cases[] = {
        {scanPrefixedName, ":Probe.", ":Probe"},
        {scanPrefixedName, "a.b:c.d\\.e%20. ", "a.b:c.d.e%20"},
        {scanPrefixedName, "ex:-1", "ex:"},
        {scanPrefixedName, "ex.:a", std::nullopt},
        {scanName, "größe∧x", "größe"},
        {scanWord, "not:x", std::nullopt},
        {scanVariable, "$1st+", "1st"},
        {scanIri, "<a#\\u00e9>", "a#é"},
        {scanIri, "<a b>", std::nullopt},
        {scanString, R"("a\"\n#")", "a\"\n#"},
        {scanString, "'''a'\nb'''", "a'\nb"},
        {scanString, "''", ""},
        {scanString, "'a\nb'", std::nullopt},
        {scanString, R"("\u0000")", std::nullopt},
        {scanString, R"("\uD800")", std::nullopt},
        {scanString, R"("\u12")", std::nullopt},
        {scanString, "\"\xC3\"", std::nullopt},
        {scanLanguage, "@de-CH-", "de-CH"},
        {scanNumber, "5.", "5"},
        {scanNumber, "-.5e+3x", "-.5e+3"},
        {scanNumber, "5.E1", "5.E1"},
        {scanNumber, "5e", "5"},
        {scanNumber, "-.", std::nullopt},
    };
    for (const auto& [scan, text, value] : cases) {
        const std::optional<Token> token = scan(text);
        EXPECT_EQ(token ? std::optional(token->value) : std::nullopt, value) << text;
    }
}

TEST(StarqlParser, GroupsByPrecedence) {
    const std::pair<std::string_view, std::string_view> cases[] = {
        {"a + b * c - d < 1", "((a + (b * c) - d) < 1)"},
        {"((a + 1)) * -b = (2)", "(((a + 1) * (b)) = 2)"},
        {"?x<-5", "(x < -5)"},
        {"i<j<k+1", "(i < j < (k + 1))"},
        {"a=1 OR NOT b=2 ∧ c=3", "((a = 1) (((b = 2)) (c = 3)))"},
        {"IF a=1 OR b=2 THEN IF c=3 THEN d=4", "(((a = 1) (b = 2)) ((c = 3) (d = 4)))"},
        {"EXISTS i IN seq: a=1 OR b=2", "((i seq) ((a = 1) (b = 2)))"},
        {"EXISTS i<j IN seq, x (a=1) OR b=2", "(((i < j seq) x (a = 1)) (b = 2))"},
        {"p(x, y)<t> AND p(x)⟨max-1⟩", "((((p x y)) t) (((p x)) (max - 1)))"},
        {"MAX(x) < max", "((MAX x) < max)"},
        {"a.b(seq, ?p :v *, 1)", "(a.b seq (p :v *) 1)"},
        {"GRAPH i {x a:b a; ; a c,d.}", "(i ((x (a:b a) (a c d))))"},
    };
    for (const auto& [formula, expected] : cases) {
        const Tree script = parseStarql(having(formula));
        EXPECT_EQ(outline(script[0].children.back()[0]), expected) << formula;
    }
}

TEST(StarqlParser, TakesKeywordsAsNamesWhereItCan) {
    for (const std::string_view text : {
             "SELECT pulse, group, start FROM stream [NOW, NOW] PULSE START = NOW",
             "SELECT MAX(x) AS max FROM STREAM stream 1d <- [NOW, NOW], data [NOW, NOW],",
             "select x from tbox <a>, <b>, <c> [now, now] having aggregate count(*) > 1",
             "\xEF\xBB\xBFSELECT\xC2\xA0x # <\r\nFROM s [NOW,NOW]->1s;",
         }) {
        EXPECT_EQ(faultOf(text).message, "accepted") << text;
    }
}

TEST(StarqlParser, SaysWhereItStoppedAndWhatItExpected) {
    const struct {
        std::string text;
        std::size_t line;
        std::size_t column;
        std::string_view message;
    } cases[] = {
        {"", 1, 1, "at end of input: expected PREFIX, CREATE, CONSTRUCT or SELECT"},
        {"SELECT é\nFROM s [NOW - 5, NOW]", 2, 15, "near \"5\": expected a duration"},
        {having("\n(a = 1 AND )"), 2, 12, "near \")\": expected a condition"},
        {having("\nGRAPH i { x :p }"), 2, 16, "expected a term"},
        {having("\né = 1 EXISTS"), 2, 7, "an operator, AND, OR, GROUP"},
        {having("\nx = \"open"), 2, 5, "expected a value"},
    };
    for (const auto& [text, line, column, message] : cases) {
        const Diagnostic fault = faultOf(text);
        ASSERT_EQ(fault.code, ErrorCode::Syntax) << text;
        EXPECT_THAT(fault.message, HasSubstr(message));
        EXPECT_EQ(fault.position->line, line) << text;
        EXPECT_EQ(fault.position->column, column) << text;
    }
}

TEST(StarqlParser, LimitsNestingAndLength) {
    for (const std::string_view opening :
         {"(", "NOT ", "- ", "ABS(", "EXISTS x: ", "IF a = 1 THEN ", "1 + 1 + "}) {
        const Diagnostic fault = faultOf(having(repeat(opening, 30'000)));
        ASSERT_EQ(fault.code, ErrorCode::LimitExceeded) << opening;
        EXPECT_TRUE(fault.position);
    }
}

TEST(StarqlParser, FailsInLinearTime) {
    for (const std::string_view opening : {"(", "NOT (", "f(", "EXISTS x: a = 1 AND (", "1 + ("}) {
        EXPECT_EQ(faultOf(having(repeat(opening, 45) + "!")).code, ErrorCode::Syntax) << opening;
    }
}

TEST(StarqlParser, NamesTheQueriesOfAScript) {
    EXPECT_THAT(streamNames("CREATE PULSE p WITH FREQUENCY = 1s CREATE ISTREAM Hot AS " +
                            having("x = 1; ") + having("x = 2")),
                ElementsAre("Hot", ""));
}

}  // namespace
}  // namespace starql::syntax
