#include "syntax/lars_parser.hpp"

#include <array>

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "syntax/dialect.hpp"
#include "syntax/faults.hpp"

namespace starql::syntax::lars {
namespace {

using testing::HasSubstr;
using Outlines = std::initializer_list<std::pair<std::string_view, std::string_view>>;

std::string outline(const Term& term) {
    static constexpr std::string_view operators = "+-*/%^";
    if (term.operands.empty()) {
        return term.kind == Term::Kind::Text ? fmt::format("'{}'", term.text) : term.text;
    }
    const auto place =
        static_cast<std::size_t>(term.kind) - static_cast<std::size_t>(Term::Kind::Add);
    return fmt::format("({}{}{})", outline(term.operands[0]), operators.at(place),
                       outline(term.operands[1]));
}

std::string outline(const Length& length) {
    if (length.unbounded) {
        return "*";
    }
    return length.unit ? fmt::format("{}ms", length.count * *length.unit / 1000)
                       : std::to_string(length.count);
}

std::string outline(const Window& window) {
    if (const auto* time = std::get_if<TimeWindow>(&window)) {
        return fmt::format("[{}+{}{}]", outline(time->back), outline(time->forward),
                           time->step ? "/" + outline(*time->step) : "");
    }
    if (const auto* tuples = std::get_if<TupleWindow>(&window)) {
        std::string parts;
        for (const Partition& part : tuples->partitions) {
            parts += fmt::format(" {}:{}", part.predicate, fmt::join(part.positions, ","));
        }
        return fmt::format("[#{}+{}{}]", tuples->back, tuples->forward, parts);
    }
    return "[..]";
}

/// Its name or operator, and then its terms and operands in brackets.
std::string outline(const Formula& formula) {
    static constexpr std::array operators{"",    "=",       "!=",  "<",     "<=", "and", "or",
                                          "not", "diamond", "box", "reset", "@",  "",    "maximal"};
    std::vector<std::string> parts;
    parts.reserve(formula.terms.size() + formula.operands.size());
    for (const Term& term : formula.terms) {
        parts.push_back(outline(term));
    }
    for (const Formula& operand : formula.operands) {
        parts.push_back(outline(operand));
    }
    const std::string label =
        formula.kind == Formula::Kind::Window
            ? outline(formula.window)
            : formula.name + operators.at(static_cast<std::size_t>(formula.kind));
    return parts.empty() ? label : fmt::format("{}({})", label, fmt::join(parts, " "));
}

/// The rules, with a semicolon after each.
std::string outline(std::string_view program) {
    std::string text;
    for (const Rule& rule : parseLars(program).rules) {
        text += fmt::format("{}:{};", rule.head ? outline(*rule.head) : "", outline(rule.body));
    }
    return text;
}

void expectBodies(Outlines cases) {
    for (const auto& [body, expected] : cases) {
        EXPECT_EQ(outline(fmt::format(":- {}.", body)), fmt::format(":and({});", expected)) << body;
    }
}

Diagnostic faultOf(std::string_view text) {
    return faultIn([&] { parseLars(text); });
}

TEST(LarsParser, ReadsTerms) {
    expectBodies({
        {R"(p(a, "a", "x\"\n", 1, 2.50, X_1, _, now))", "p('a' 'a' 'x\"\n' 1 2.50 X_1 _ now)"},
        {"p(), größe(Ärger, é)", "p größe(Ärger 'é')"},
        {"notice, boxes, index(nowhere)", "notice boxes index('nowhere')"},
        {"X = 1 - 2 - 3 * 4 / 5", "=(X ((1-2)-((3*4)/5)))"},
        {"X = 2 ^ 3 ^ -Y mod 4", "=(X ((2^(3^(0-Y)))%4))"},
        {"X = -2 ^ 2, X-1 = -1.5, X = - -3", "=(X (0-(2^2))) =((X-1) -1.5) =(X (0--3))"},
        {"((X + 1)) * 2 > a, X<-1, X >= 3", "<('a' ((X+1)*2)) <(X -1) <=(3 X)"},
    });
}

TEST(LarsParser, ReadsFormulas) {
    expectBodies({
        {"a | b & not c -> d -> e", "or(not(or(a and(b not(c)))) not(d) e)"},
        {"a & (b & true), (c | (d | false))", "a b or(c d)"},
        {"((X = 1) -> (a))", "or(not(=(X 1)) a)"},
        {"not X != 1 & false", "not(!=(X 1)) or"},
        {"box reset diamond a & b", "box(reset(diamond(a))) b"},
        {"@T (a), @(T+1) a, @3 true, @now a", "@(T a) @((T+1) a) @(3 and) @(now a)"},
        {"<<A,B+1>> box a, <<A,B>> box box a, <<1,2>> a",
         "maximal(A (B+1) a) maximal(A B box(a)) maximal(1 2 a)"},
    });
}

TEST(LarsParser, ReadsWindows) {
    expectBodies({
        {"[5] [+2] [*+*] a", "[5+0]([0+2]([*+*](a)))"},
        {"[1 h +2min step 5 sec] a", "[3600000ms+120000ms/5000ms](a)"},
        {"[3 ms +4 msec] [3 step 4] [1s] a", "[3ms+4ms]([3+0/4]([1000ms+0](a)))"},
        {"[1..5] a, [5+3..now-1] a, [1.5..A] a", "[..](1 5 a) [..]((5+3) (now-1) a) [..](1.5 A a)"},
        {"[#3] [3 # +1] a", "[#3+0]([#3+1](a))"},
        {"[#1 +2 by p(1,2); q] a", "[#1+2 p:1,2 q:](a)"},
    });
}

TEST(LarsParser, GivesAllNotationsOneMeaning) {
    for (const auto& [written, plain] : Outlines{
             {"a ← ¬b ∧ ⊤ ∨ ⊥ → c.", "a :- not b & true | false -> c."},
             {"a ← ◇◊⋄□☐◻▷b.", "a :- diamond diamond diamond box box box reset b."},
             {"a :- NOT b, [2 MIN] Box b, b ALWAYS IN [5], TRUE.",
              "a :- not b, [2 min] box b, b always in [5], true."},
             {"a :- b(NOT), NOT NOT - 1 < 7 MOD 2.", "a :- b(NOT), not (NOT - 1 < 7 mod 2)."},
             {"a ← X≠1, X≤2, X≥3.", "a :- X != 1, X <= 2, X >= 3."},
             {"a ← ⟨⟨A,B⟩⟩ □ b, ⟪A,B⟫ b.", "a :- <<A,B>> box b, <<A,B>> box b."},
             {"⟦A,B⟧ □ a ← ⊞^{[A,B]} b.", "[A..B] box a :- [A..B] b."},
             {"@_T a ← @_{T+1} b.", "@T a :- @(T+1) b."},
             {"a ← ⊞_τ^5 ⊞_τ^{+5} ⊞^{1+2} ⊞[4] b.", "a :- [5] [+5] [1 +2] [4] b."},
             {"a ← ⊞_#^3 ⊞^{3+1}_{#,2} b.", "a :- [#3] [#3 +1] b."},
             {"a ← ⊞_{τ,1}^5 ⊞^2_{#,1} b.", "a :- reset [5] reset [#2] b."},
             {"a :- b [5 sec], b in [5].", "a :- [5 sec] diamond b, [5] diamond b."},
             {"a :- b always [5], b always in [5].", "a :- [5] box b, [5] box b."},
             {"a at T :- b at T, b at T in [3 #].", "@T a :- @T b, [#3] @T b."},
             {"a :- not b [5], b not in [5].", "a :- not [5] diamond b, not [5] diamond b."},
             {"a :- b always not in [5], b at 3 not [5].", "a :- [5] box not b, not [5] @3 b."},
             {"a always [+2].", "[+2] box a :- ."},
             {"⊥ ← a.", ":- a."},
             {":- eq(A,1), neq(A,2), lt(A,3), leq(A,4), gt(A,5), not geq(A,6).",
              ":- A = 1, A != 2, A < 3, A <= 4, A > 5, not A >= 6."},
             {":- plus(A,1,B), minus(A,2,B), times(A,3,B), incr(A,B).",
              ":- B = A + 1, B = A - 2, B = A * 3, B = A + 1."},
             {":- divide(A,1,B), modulo(A,2,B), power(A,3,B).",
              ":- B = A / 1, B = A mod 2, B = A ^ 3."},
             {"\uFEFFa\u00A0:-\r\n\tb. // c.\r% d.\n/* e.\n*/ %* f.\n*% g. %", "a :- b. g."},
             {":- A = B % 2, A = 7%B, p(A) % c\n, a % c\n, A = B %* c *% % 2.",
              ":- A = B mod 2, A = 7 mod B, p(A), a, A = B mod 2."},
             {"% nothing", ""},
         }) {
        EXPECT_EQ(outline(written), outline(plain)) << written;
    }
}

TEST(LarsParser, LeavesTheNamesOfBuiltInsToWhoeverDefinesThem) {
    EXPECT_EQ(outline("#stream power/3 = s(a, b, c). #show lt/2.\n"
                      ":- power(A,B,C), eq(A,B), lt(A,B), lt(A). eq(1,2)."),
              ":and(power(A B C) eq(A B) <(A B) lt(A));eq(1 2):and;");
}

std::string outline(const Declaration& declaration) {
    std::string text =
        fmt::format("{} {}/{} <{}> {}.{}", declaration.isStream ? "stream" : "background",
                    declaration.predicate.name, declaration.predicate.arity,
                    declaration.iri.value_or(Tree{}).text, declaration.schema.value_or(Name{}).text,
                    declaration.relation.text);
    for (const Name& column : declaration.columns) {
        text += " " + column.text;
    }
    return text;
}

TEST(LarsParser, ReadsDeclarations) {
    for (const auto& [text, expected] : Outlines{
             {"#stream tram/2 = Seen(ID, at).", "stream tram/2 <> .seen id at"},
             {"#stream p/0 = <urn:S>().", "stream p/0 <> .urn:S"},
             {"#stream p/1 = <urn:a#P> in s.", "stream p/1 <urn:a#P> .s"},
             {"#stream p/2 = ex:p in <urn:S>.", "stream p/2 <ex:p> .urn:S"},
             {"#background p/1 = :P.", "background p/1 <:P> ."},
             {R"(#background p/1 = Net."A ""b"""("C").)", R"(background p/1 <> net.A "b" C)"},
         }) {
        EXPECT_EQ(outline(parseLars(text).declarations.at(0)), expected);
    }
}

TEST(LarsParser, ReadsSettings) {
    const Program program = parseLars(R"(#tick 2 min. #timeline -5.."2024-03-01T08:00:00Z".
        #visible past. #lookahead 10. #answers brave. #show a/1, b/2. #show c/0.)");
    EXPECT_EQ(outline(program.tick.value_or(Length{})), "120000ms");
    EXPECT_EQ(program.timeline.at(0).text, "-5");
    EXPECT_EQ(program.timeline.at(1)[0].text, "2024-03-01T08:00:00Z");
    EXPECT_TRUE(program.hidesFuture);
    EXPECT_EQ(outline(program.lookahead), "10");
    EXPECT_EQ(program.answers, Program::Answers::Brave);
    ASSERT_EQ(program.shown.size(), 3U);
    EXPECT_EQ(program.shown[1].name, "b");
    EXPECT_EQ(program.shown[1].arity, 2U);

    EXPECT_FALSE(parseLars("#visible all.").hidesFuture);
    EXPECT_EQ(parseLars("#answers all.").answers, Program::Answers::All);
    EXPECT_EQ(parseLars("#answers first.").answers, Program::Answers::First);
    EXPECT_EQ(parseLars("#answers cautious.").answers, Program::Answers::Cautious);
}

TEST(LarsParser, SaysWhatIsWrongAndWhere) {
    const struct {
        std::string_view text;
        std::size_t column;
        std::string_view message;
    } cases[] = {
        {"a :- b", 7, R"(at end of input: expected an operator, "(", a connective, "," or ".")"},
        {"a :- b, .", 9, "expected a formula"},
        {":- .", 4, "expected a formula"},
        {"a :- b -> .", 11, "expected a formula"},
        {"a :- [5] .", 10, "expected a formula"},
        {"a. )", 4, "expected a directive, a rule or end of input"},
        {"a :- Hot(X).", 9, "expected an operator"},
        {"a :- p(X,).", 10, "expected a term"},
        {"a :- p(_X).", 8, "expected a term"},
        {"a :- p(box).", 8, "expected a term"},
        {"a :- p('b').", 8, "expected a term"},
        {"a :- _ = 1.", 6, "expected a formula"},
        {"a :- 1 < X < 3.", 12, "expected"},
        {"a :- X % 2 = 1, b c.\nd.", 19, R"(near "c")"},
        {"a :- [] b.", 7, "expected a window size"},
        {"a :- [5 days] b.", 9, "expected a unit"},
        {"a :- @ [5] b.", 8, "expected a time"},
        {"a :- b always.", 14, R"(expected "not", "in" or "[")"},
        {"a ← ⊞_{τ,3}^5 b.", 10, R"(expected "1" or "2")"},
        {"a. /* b", 4, "expected"},
        {"a :- [3 step 0] b.", 14, "must be a positive number"},
        {"a :- [3 step *] b.", 14, "must be a positive number"},
        {"a :- [#0] b.", 7, "at least one atom"},
        {"a ← ⊞_#^{+1} b.", 10, "at least one atom"},
        {"a ← ⊞_#^[1,2] b.", 9, "must be a number"},
        {"a :- [#1 by p(0)] b.", 15, "start at 1"},
        {"a <- b.", 1, "cannot be a comparison"},
        {"a(_) :- b.", 3, R"(cannot have "_")"},
        {"a :- lt(_, 1).", 9, R"(built-in "lt" cannot have "_")"},
        {"#streem p/0 = s(). a :- p.", 1, "expected a directive"},
        {"#stream p = s(a).", 11, R"(expected "/")"},
        {"#stream p/2 = s(a).", 16, "p/2 needs one column for each argument, but has 1"},
        {"#stream p/1 = <urn:P>.", 22, R"(expected "in" or "(")"},
        {"#background p/3 = <urn:P>.", 13, "a class has one argument"},
        {"#tick 5.", 8, "expected a unit"},
        {"#tick 0 s.", 7, "longer than zero"},
        {"#lookahead *.", 12, "expected an integer"},
        {"#answers some.", 10, R"(expected "all", "first", "cautious" or "brave")"},
        {"#visible all. #visible past.", 15, "#visible is given more than once"},
        {"a. #show a/0.", 4, "#show must come before the rules"},
    };
    for (const auto& [text, column, message] : cases) {
        const Diagnostic fault = faultOf(text);
        EXPECT_EQ(fault.code, ErrorCode::Syntax) << text;
        EXPECT_THAT(fault.message, HasSubstr(message)) << text;
        EXPECT_EQ(fault.position.value_or(Position{}).column, column) << text;
    }
    EXPECT_EQ(faultOf("a. %* b *").hint, "The comment is not closed.");
}

TEST(LarsParser, RefusesHeadsByName) {
    for (const auto& [head, construct] : Outlines{
             {"[5] diamond a", R"("diamond")"},
             {"a [5]", R"("diamond")"},
             {"a | b", "a disjunction"},
             {"a & b", "a conjunction"},
             {"@1 not a", R"("not")"},
             {"[#5] box a", "a tuple window"},
             {"[5] a", R"(a window without "box")"},
             {"box a", R"("box" without a window of its own)"},
             {"[5] @T a", R"("@" inside another operator)"},
             {"<<A,B>> box a", "a maximal interval"},
         }) {
        const Diagnostic fault = faultOf(fmt::format("{} :- c.", head));
        EXPECT_EQ(fault.code, ErrorCode::Unsupported) << head;
        EXPECT_EQ(fault.message,
                  fmt::format("{} is not supported in the head of a rule", construct));
    }
}

TEST(LarsParser, RefusesSizesOfMoreThan64Bits) {
    for (const auto& [before, after] : Outlines{{":- [", "] a."},
                                                {":- [#", "] a."},
                                                {":- [#1 by p(", ")] a."},
                                                {"#show a/", "."},
                                                {"#tick ", " s."}}) {
        const auto text = fmt::format("{}9223372036854775808{}", before, after);
        EXPECT_EQ(faultOf(text).code, ErrorCode::Overflow) << text;
    }
}

TEST(LarsParser, LimitsNestingAndSizeAndDoesNotBacktrackExponentially) {
    for (const auto& [start, opening] : Outlines{{"", "("},
                                                 {"", "not "},
                                                 {"", "[1] "},
                                                 {"", "a -> "},
                                                 {"", "(a & "},
                                                 {"", "((1) < 2 | "},
                                                 {"p(", "("},
                                                 {"[", "(1 + "},
                                                 {"X = ", "-"},
                                                 {"X = ", "2 ^ "}}) {
        const std::string rule = fmt::format(":- {}", start);
        EXPECT_EQ(faultOf(rule + repeat(opening, 30'000)).code, ErrorCode::LimitExceeded)
            << opening;
        EXPECT_EQ(faultOf(rule + repeat(opening, 90) + "?").code, ErrorCode::Syntax) << opening;
    }
    EXPECT_EQ(outline(":- " + repeat("(", 90) + "a(1)" + repeat(")", 90) + "."), ":and(a(1));");
    EXPECT_EQ(faultOf(":- X = 1" + repeat(" + 1", 100) + ".").message, "accepted");
    EXPECT_EQ(faultOf(":- X = 1" + repeat(" + 1", 101) + ".").code, ErrorCode::LimitExceeded);
    EXPECT_EQ(faultOf(":- X = " + repeat("(", 60) + "1" + repeat(" * 1 * 1)", 60) + ".").code,
              ErrorCode::LimitExceeded);
    EXPECT_EQ(faultOf(":- a" + repeat(" & a", 1000) + ".").message, "accepted");
    EXPECT_EQ(faultOf(repeat("a.", 50'001)).code, ErrorCode::LimitExceeded);
}

TEST(Dialects, TellProgramsFromQueries) {
    for (const std::string_view text : {
             "a.",
             "#stream p/0 = s(). q :- p.",
             "\uFEFF% The pumps' program.\n#stream p/1 = s(a b).",
             "#stream p/1 = s(a).\nq(X) : p(X).",
             "#streem p/1 = s(a).\nq(X):-p(X)",
             "#stream p/1 = s(a).\nask(X) :- p(X).",
             "#stream p/1 = s(a b).\nselect(X) ← p(X).",
             "load(X) :- [now] p(X), X = 1 2.",
             "a | b :- c.",
         }) {
        EXPECT_EQ(dialectOf(text, Dialect::Auto), Dialect::Lars) << text;
    }
    for (const std::string_view text : {
             "#show pumps/1.\nSELECT ?x { ?x a :Pump }",
             "#stream of readings\nselect ?x { ?x :p ':-)', <a:-b> # :-)\n",
             "#show it\nINSERT DATA { :a :b :c }",
             "ask { ?x :p (:-1) }",
         }) {
        EXPECT_EQ(dialectOf(text, Dialect::Auto), Dialect::Sparql) << text;
    }
    for (const std::string_view text : {
             "#stream p/1 = s(a).\nselect x where Pump(x)",
             "#pumps\nSELCT x",
             "// Pumps.\nSELECT x",
             "# nothing",
             "pumps",
         }) {
        EXPECT_EQ(dialectOf(text, Dialect::Auto), Dialect::Starql) << text;
    }
}

}  // namespace
}  // namespace starql::syntax::lars
