// What lowering refuses, and how much of its streams a program reads. The meaning of programs is
// tested in tests/unit/engine.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "algebra/cascade.hpp"
#include "mapping/notation.hpp"
#include "syntax/faults.hpp"

namespace starql::algebra {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

constexpr std::string_view declarations =
    "#stream p/1 = s(a). #stream q/2 = s(a, b). #background r/1 = s(a). ";

class LowerLars : public testing::Test {
public:
    LowerLars() {
        model.streams = {{.name = "s", .relation = table->relation}};
        context.findTable = [this](const sql::RelationName& name) {
            return name.name == "s" ? table : nullptr;
        };
    }

    Script lower(std::string_view rest) {
        return lowerScript(fmt::format("{}{}", declarations, rest), context, warnings);
    }

    /// Its code, the text that it points at, and its message.
    std::string faultOf(std::string_view rest) {
        const Diagnostic fault = syntax::faultIn([&] { lower(rest); });
        if (!fault.span) {
            return fault.message;
        }
        const auto [begin, end] = *fault.span;
        return fmt::format("{} at {}: {}", fault.state(),
                           rest.substr(begin - declarations.size(), end - begin), fault.message);
    }

    /// For each source of the last query: its first and last point, from `now`.
    std::vector<std::string> reachOf(std::string_view rest) {
        std::vector<std::string> reaches;
        const Script script = lower(rest);
        for (const Source& source : script.queries.back().sources) {
            const Window& window = source.window;
            const Duration tick = window.slide.step;
            reaches.push_back(fmt::format(
                "{}..{}",
                window.from == forever ? "*" : std::to_string(1 - (window.from + 1) / tick),
                window.to == -forever ? "*" : std::to_string(-window.to / tick)));
        }
        return reaches;
    }

    notation::TablePointer table =
        notation::table("s", {notation::integer("a"), notation::text("b")}, {});
    Model model;
    LoweringContext context{.model = model, .dialect = syntax::Dialect::Lars};
    Warnings warnings;
};

TEST_F(LowerLars, NamesTheUnsafeVariableAndItsRule) {
    for (const std::string_view rule : {
             "h(X) :- p(Y).",
             "h(1) :- not p(X).",
             "h(1) :- p(Y), X < Y.",
             "h(1) :- X = Y + 1, Y = X - 1, p(X + 0).",
             "h(1) :- p(X + 1).",
             "h(X) :- p(X) | r(1).",
             "h(1) :- (p(X) | p(1)), (r(X) | r(1)).",
             "h(1) :- box (p(X) | p(1)).",
             "h(1) :- p(X) -> r(X).",
             "h(1) :- not @X p(1).",
             "h(1) :- [X..3] diamond p(X).",
             "h(1) :- @(X + 1) p(X).",
             "@X h(1) :- p(1).",
             "[1..X] box h(1).",
         }) {
        EXPECT_THAT(faultOf(rule),
                    testing::MatchesRegex(
                        R"(22023 at [XY]: variable "[XY]" is unsafe in the rule for h/1)"))
            << rule;
    }
    EXPECT_EQ(faultOf(":- p(Y), not r(X)."),
              R"(22023 at X: variable "X" is unsafe in a constraint)");
}

TEST_F(LowerLars, FindsASafeOrder) {
    for (const std::string_view rule : {
             "h(Z) :- not r(Z), Z = Y + 1, X * 2 = Y, diamond p(X).",
             "h(X) :- p(X) | q(X, Y).",
             "h(X) :- (p(X) | r(1)), diamond r(X).",
             "h(X) :- q(X, X + 1).",
             "h(T) :- [T..U] box p(1), @T true, U = T + 2.",
             "h(A) :- <<A, A + 2>> box p(_).",
             "h(1) :- not p(_).",
         }) {
        EXPECT_EQ(faultOf(rule), "accepted") << rule;
    }
}

TEST_F(LowerLars, RefusesWrongDeclarationsAndWindows) {
    const std::pair<std::string_view, std::string_view> cases[] = {
        {"#stream p/1 = s(b).", "42710 at p/1: predicate p/1 is declared twice"},
        {"#stream u/1 = s(c).", R"(42703 at c: column "c" of "s" does not exist)"},
        {"#background u/0 = t().", R"(42704 at t: table "t" does not exist)"},
        {"#show h/2. h(1) :- p(1).", "42704 at h/2: predicate h/2 does not exist"},
        {"#show p/1.", "22023 at p/1: predicate p/1 is not derived, so it cannot be shown"},
        {"#timeline 5..4.", "22023 at 4: timeline ends before it starts"},
        {"#timeline 0..9999999999999.",
         "54000 at 9999999999999: point 9999999999999 is out of range"},

        {"#tick 1 min. h :- p(1) [90 s].",
         "22023 at 90 s: duration is not a whole number of ticks"},
        {"p(1).", "22023 at p(1): stream predicate p/1 cannot be derived"},
        {"r(X) :- p(X).", "22023 at r(X): background predicate r/1 cannot be derived"},
        {"h :- [99999999999] box p(1).", "54000 at 99999999999: duration is too long"},
        {"h :- [#1 by r] box p(1).", R"(42704 at r: stream predicate "r" does not exist)"},
        {"h :- [#1 by p(2)] box p(1).", "22023 at p(2): predicate p/1 has no argument 2"},
        {"h(9223372036854775808).", "22003 at 9223372036854775808: integer out of range"},
    };
    for (const auto& [program, fault] : cases) {
        EXPECT_EQ(faultOf(program), fault);
    }
}

TEST_F(LowerLars, RefusesNegationThatTheSolverWouldReadOtherwise) {
    for (const std::string_view rule :
         {"a :- not not a.", "a :- a | not a.", "a :- <<1, 2>> box a."}) {
        EXPECT_EQ(faultOf(rule),
                  "0A000 at a: nested negation of a/0 is not supported in the rule for a/0");
    }
    EXPECT_EQ(faultOf("a :- a, not not not a. b :- not not a. :- b | not b."), "accepted");
}

TEST_F(LowerLars, NeedsTheSolverOnlyForACycleThroughNegation) {
    const auto solved = [&](std::string_view rules) {
        return lower(rules).queries.back().sources.front().solved.has_value();
    };
    EXPECT_FALSE(solved("a :- [1] box b. b :- p(1) -> a. c :- not a. :- c."));
    EXPECT_TRUE(solved("a :- b -> p(1). b :- a."));
}

TEST_F(LowerLars, WarnsOfAPredicateThatNothingDefines) {
    lower("alive(X) :- p(X). h(X) :- p(X), not alife(X), not alife(1).");
    ASSERT_EQ(warnings.size(), 1U);
    EXPECT_EQ(warnings.front().message, "predicate alife/1 is not defined, so it never holds");
    EXPECT_EQ(warnings.front().hint, "Did you mean alive/1?");
    warnings.clear();
    lower("r(2). f(1). h(X) :- r(X), f(X).");
    EXPECT_THAT(warnings, IsEmpty());
}

TEST_F(LowerLars, ReadsNoMoreThanItsWindowsReach) {
    const std::pair<std::string_view, std::string_view> cases[] = {
        {"h :- p(1).", "0..0"},
        {"h :- @(now - 2) p(1).", "-2..-2"},
        {"h :- [5 +2] diamond p(1).", "-5..2"},
        {"#visible past. h :- [5 +2] diamond p(1).", "-5..0"},
        {"#tick 1 min. h :- [1 h] box p(1).", "-60..0"},
        {"h :- [5] box [3] diamond p(1).", "-5..0"},
        {"h :- [5] box reset [3] diamond p(1).", "-8..0"},
        {"h :- [3 step 4] diamond p(1).", "-6..0"},
        {"h :- [2] @T true, not @(T + 1) p(1).", "-1..1"},
        {"h :- [*] diamond p(1).", "*..0"},
        {"h :- diamond p(1).", "*..*"},
    };
    for (const auto& [program, reach] : cases) {
        EXPECT_THAT(reachOf(program), ElementsAre(reach)) << program;
    }
}

TEST_F(LowerLars, LimitsHowFarAProgramGrows) {
    const std::string rule = "h :- " + syntax::repeat("<<1, 2>> ", 40) + "p(1).";
    EXPECT_EQ(syntax::faultIn([&] { lower(rule); }).message, "query is too large when expanded");
}

}  // namespace
}  // namespace starql::algebra
