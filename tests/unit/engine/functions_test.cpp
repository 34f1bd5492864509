#include "algebra/lowering/functions.hpp"

#include <set>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "engine/evaluator.hpp"
#include "engine/value_fixture.hpp"

namespace starql::engine {
namespace {

constexpr const char* yes = "boolean:true";
constexpr const char* no = "boolean:false";

using algebra::Expression;
using Arguments = std::vector<std::string>;

struct Case {
    std::string name;
    Arguments arguments;
    std::string result;
};

class Functions : public ValueFixture {
protected:
    /// A call over the first columns of a row, whose solution is the next column.
    static Expression lowered(const std::string& name, std::size_t arity, std::size_t offset = 0) {
        const auto column = [](std::size_t place) {
            return algebra::valueOf(static_cast<algebra::Variable>(place));
        };
        std::vector<Expression> operands;
        while (operands.size() < arity) {
            operands.push_back(column(operands.size()));
        }
        const bool cast = name.starts_with("xsd:");
        const syntax::Tree call{
            .span = {offset, offset},
            .children = {{.kind = cast ? syntax::Kind::Iri : syntax::Kind::Name, .text = name}}};
        return algebra::lowering::functionCall(
            call, cast ? std::string(rdf::xsdNamespace) + name.substr(4) : name,
            std::move(operands),
            {.logic = algebra::Logic::ThreeValued, .base = "http://x/a/b", .solution = [&] {
                 return std::vector{column(arity)};
             }});
    }

    static Value evaluate(const Expression& expression, const Arguments& columns, TermPool& terms) {
        std::vector<Value> row;
        for (const std::string& notation : columns) {
            row.push_back(notation.empty() ? Value() : terms.fromTerm(term(notation)));
        }
        const Value* first = row.data();
        return Evaluator(expression, std::array{row.size()}, terms).evaluate(&first);
    }

    Value apply(const std::string& name, const Arguments& arguments) {
        return evaluate(lowered(name, arguments.size()), arguments, pool);
    }

    void check(const std::vector<Case>& cases) {
        for (const auto& [name, arguments, result] : cases) {
            EXPECT_TRUE(is(apply(name, arguments), result))
                << name << testing::PrintToString(arguments);
        }
    }

    std::string_view stateOf(const std::string& name, const Arguments& arguments) {
        try {
            apply(name, arguments);
        } catch (const Error& error) {
            return sqlstate(error.diagnostic().code);
        }
        return "accepted";
    }
};

TEST_F(Functions, OnTerms) {
    const std::string xsd = "iri:http://www.w3.org/2001/XMLSchema#";
    const std::string langString = "iri:" + std::string(rdf::langString);
    check({
        {"isIRI", {"iri:http://x/7"}, yes},
        {"isuri", {"string:http://x/7"}, no},
        {"isIRI", {""}, ""},
        {"isBlank", {"_:a"}, yes},
        {"isLiteral", {""}, ""},
        {"isNumeric", {"int:+05"}, yes},
        {"isNumeric", {"byte:1200"}, no},
        {"STR", {"iri:http://x/7"}, "string:http://x/7"},
        {"STR", {"int:+05"}, "string:+05"},
        {"STR", {"@en:a"}, "string:a"},
        {"STR", {"_:a"}, ""},
        {"LANG", {"@en-GB:a"}, "string:en-gb"},
        {"LANG", {"integer:1"}, "string:"},
        {"LANG", {"iri:urn:a"}, ""},
        {"DATATYPE", {"short:1"}, xsd + "short"},
        {"DATATYPE", {"gYear:2020"}, xsd + "gYear"},
        {"DATATYPE", {"@en:a"}, langString},
        {"DATATYPE", {"_:a"}, ""},
        {"IRI", {"string:../7"}, "iri:http://x/7"},
        {"URI", {"iri:urn:a"}, "iri:urn:a"},
        {"IRI", {"string:a b"}, ""},
        {"IRI", {"@en:a"}, ""},
        {"STRDT", {"string:5", xsd + "int"}, "int:5"},
        {"STRDT", {"string:x", xsd + "int"}, "int:x"},
        {"STRDT", {"@en:5", xsd + "int"}, ""},
        {"STRDT", {"string:a", langString}, ""},
        {"STRLANG", {"string:a", "string:en-US"}, "@en-us:a"},
        {"STRLANG", {"string:a", "string:"}, ""},
        {"STRLANG", {"string:a", "string:en us"}, ""},
        {"langMatches", {"string:en-gb", "string:EN"}, yes},
        {"langMatches", {"string:eng", "string:en"}, no},
        {"langMatches", {"string:e", "string:en"}, no},
        {"langMatches", {"string:", "string:*"}, no},
        {"IF", {"string:", "integer:1", "integer:2"}, "integer:2"},
        {"IF", {"double:0.5", "integer:1", ""}, "integer:1"},
        {"IF", {"iri:urn:a", "integer:1", "integer:2"}, ""},
        {"COALESCE", {"", no, yes}, no},
        {"COALESCE", {}, ""},
    });
}

TEST_F(Functions, OnStrings) {
    check({
        {"STRLEN", {"@ja:食べ𝄞"}, "integer:3"},
        {"STRLEN", {"integer:1"}, ""},
        {"SUBSTR", {"@ja:食べ物", "integer:2"}, "@ja:べ物"},
        {"SUBSTR", {"string:12345", "integer:0", "integer:3"}, "string:12"},
        {"SUBSTR", {"string:12345", "decimal:1.5", "decimal:2.6"}, "string:234"},
        {"SUBSTR", {"string:12345", "integer:9", "integer:2"}, "string:"},
        {"SUBSTR", {"string:12345", "integer:5", "integer:-3"}, "string:"},
        {"SUBSTR", {"string:12345", "double:-INF", "double:INF"}, "string:"},
        {"SUBSTR", {"string:12345", "integer:1", ""}, ""},
        {"UCASE", {"@de:straße"}, "@de:STRASSE"},
        {"UCASE", {"@tr:iı"}, "@tr:II"},
        {"UCASE", {"string:ŉ"}, "string:ʼN"},
        {"UCASE", {"string:"}, "string:"},
        {"LCASE", {"string:ΟΔΟΣ"}, "string:οδος"},
        {"STRSTARTS", {"@en:abc", "string:ab"}, yes},
        {"STRSTARTS", {"string:abc", "@en:ab"}, ""},
        {"STRENDS", {"@en:abc", "@en:ab"}, no},
        {"CONTAINS", {"@en:abc", "@fr:b"}, ""},
        {"CONTAINS", {"string:", "string:"}, yes},
        {"STRBEFORE", {"@en:abcb", "string:b"}, "@en:a"},
        {"STRBEFORE", {"@en:abc", "string:"}, "@en:"},
        {"STRBEFORE", {"@en:abc", "string:z"}, "string:"},
        {"STRAFTER", {"@en:abcb", "@en:b"}, "@en:cb"},
        {"ENCODE_FOR_URI", {"@fr:é /~%"}, "string:%C3%A9%20%2F~%25"},
        {"CONCAT", {}, "string:"},
        {"CONCAT", {"@en:a", "@en:b"}, "@en:ab"},
        {"CONCAT", {"@en:a", "string:b", "@en:c"}, "string:abc"},
        {"CONCAT", {"string:a", "integer:1"}, ""},
        {"MD5", {"string:abc"}, "string:900150983cd24fb0d6963f7d28e17f72"},
        {"SHA1", {"string:abc"}, "string:a9993e364706816aba3e25717850c26c9cd0d89d"},
        {"SHA256",
         {"string:abc"},
         "string:ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"},
        {"SHA384",
         {"string:abc"},
         "string:cb00753f45a35e8bb5a03d699ac65007272c32ab0eded1631a8b605a43ff5bed"
         "8086072ba1e7cc2358baeca134c825a7"},
        {"SHA512",
         {"string:abc"},
         "string:ddaf35a193617abacc417349ae20413112e6fa4e89a97ea20a9eeee64b55d39a"
         "2192992a274fc1a836ba3c23a3feebbd454d4423643ce80e2a9ac94fa54ca49f"},
        {"MD5", {"@en:abc"}, ""},
    });
}

TEST_F(Functions, MatchAsXPathDoes) {
    const struct {
        std::string pattern;
        std::string flags;
        std::string matching;
        std::string other;
    } cases[] = {
        {"^a.c$", "", "aéc", "a\rc"},
        {"a.c", "s", "a\nc", "ac"},
        {"^b$", "", "b", "b\n"},
        {"^b$", "m", "a\nb\nc", "ab\nc"},
        {"é[a-c]{1,2}$", "i", "ÉaB", "Éd"},
        {"[^a]", "i", "b", "A"},
        {R"(\p{Lu})", "i", "A", "a"},
        {"a b{ 2 }[ ]", "x", "abb ", "a bb "},
        {"a.[ (", "qix", "A.[ (", "ab[ ("},
        {R"(^\w\d$)", "", "é٣", "_3"},
        {R"(^[\W\s]\S$)", "", "-a", "aa"},
        {R"(^\i\c*$)", "", "_a-1", "1a"},
        {"^[a-z-[aeiou-[e]]]+$", "", "bed", "bad"},
        {R"(^\P{IsBasicLatin}$)", "", "é", "e"},
        {R"(^[a\-z+-]+$)", "", "-+z", "b"},
        {R"((?:a|b)+?\.\$\bc)", "", "ab.$c", "abx$c"},
        {"x|[a-[a]]", "", "x", "a"},
    };
    for (const auto& [pattern, flags, matching, other] : cases) {
        check({{"REGEX", {"@en:" + matching, "string:" + pattern, "string:" + flags}, yes},
               {"REGEX", {"@en:" + other, "string:" + pattern, "string:" + flags}, no}});
    }
    for (const std::string pattern :
         {"(", "[a", "[]", "[b-a]", "*", "\\", "\\q", "(?i)a", "\\p{Nope}", "\\p{L", "[a-[b]c]"}) {
        check({{"REGEX", {"string:a", "string:" + pattern}, ""}});
    }
    check({{"REGEX", {"string:a", "string:a", "string:z"}, ""},
           {"REGEX", {"string:a", "string:a", ""}, ""},
           {"REGEX", {"iri:urn:a", "string:a"}, ""}});
    EXPECT_EQ(stateOf("REGEX", {"string:a", "string:(a)\\1"}), "0A000");
    EXPECT_EQ(stateOf("REGEX", {"string:a", "string:a{1001}"}), "54000");
    EXPECT_EQ(stateOf("REGEX", {"string:a", "string:\\w{1000}"}), "54000");
}

TEST_F(Functions, Replace) {
    check({
        {"REPLACE", {"@en:banana", "string:A", "string:o", "string:i"}, "@en:bonono"},
        {"REPLACE", {"string:aaa", "string:^a", "string:"}, "string:aa"},
        {"REPLACE", {"string:abcd", "string:(ab)|(a)", "string:[$1|$2|$3]"}, "string:[ab||]cd"},
        {"REPLACE", {"string:ab", "string:(a)", R"(string:$0$12\$\\)"}, R"(string:aa2$\b)"},
        {"REPLACE", {"string:a.b", "string:.", "string:$", "string:q"}, "string:a$b"},
        {"REPLACE", {"string:b", "string:a", "string:$"}, ""},
        {"REPLACE", {"string:b", "string:a", R"(string:\n)"}, ""},
        {"REPLACE", {"string:b", "string:a*", "string:c"}, ""},
    });
}

TEST_F(Functions, StayWithinTheBudget) {
    budget.share(std::size_t{1} << 20, 0);
    const std::string text = "string:" + std::string(10'000, 'a');
    EXPECT_EQ(stateOf("REPLACE", {text, "string:a", text}), "53200");
    EXPECT_EQ(stateOf("REGEX", {text, "string:\\w+"}), "53200");
}

TEST_F(Functions, KeepAFewPatternsOfAColumn) {
    const Evaluator evaluator(lowered("REGEX", 2), std::array<std::size_t, 1>{2}, pool);
    for (int number = 0; number < 200; ++number) {
        const std::array row = {pool.string("7"), pool.string(std::to_string(number % 50))};
        const Value* first = row.data();
        EXPECT_EQ(evaluator.holds(&first), number % 50 == 7);
    }
    EXPECT_LT(budget.peak(), 5U << 20U);
}

TEST_F(Functions, OnNumbersAndTimes) {
    const std::string moment = "dateTime:2011-01-31T23:45:13.815-05:30";
    check({
        {"ROUND", {"decimal:2.5"}, "decimal:3"},
        {"ROUND", {"decimal:-2.5"}, "decimal:-2"},
        {"ROUND", {"decimal:-.51"}, "decimal:-1"},
        {"ROUND", {"decimal:99999999999999999999.5"}, "decimal:100000000000000000000"},
        {"ROUND", {"double:0.49999999999999994"}, "double:0.0E0"},
        {"ROUND", {"double:-0.5"}, "double:-0.0E0"},
        {"ROUND", {"double:NaN"}, "double:NaN"},
        {"ROUND", {"int:+05"}, "integer:5"},
        {"CEIL", {"decimal:-0.5"}, "decimal:0"},
        {"CEIL", {"float:1.1"}, "float:2.0E0"},
        {"FLOOR", {"decimal:-1.01"}, "decimal:-2"},
        {"FLOOR", {"double:-INF"}, "double:-INF"},
        {"FLOOR", {"string:1"}, ""},
        {"YEAR", {moment}, "integer:2011"},
        {"YEAR", {"date:-0044-03-15"}, "integer:-44"},
        {"YEAR", {"dateTime:1999-12-31T24:00:00"}, "integer:2000"},
        {"YEAR", {"time:10:00:00"}, ""},
        {"MONTH", {moment}, "integer:1"},
        {"DAY", {moment}, "integer:31"},
        {"HOURS", {moment}, "integer:23"},
        {"HOURS", {"dateTime:1969-12-31T22:00:00Z"}, "integer:22"},
        {"HOURS", {"date:2020-01-01"}, ""},
        {"MINUTES", {moment}, "integer:45"},
        {"SECONDS", {moment}, "decimal:13.815"},
        {"TIMEZONE", {moment}, "dayTimeDuration:-PT5H30M"},
        {"TIMEZONE", {"dateTime:2011-01-10T14:45:13"}, ""},
        {"TZ", {moment}, "string:-05:30"},
        {"TZ", {"time:10:00:00Z"}, "string:Z"},
        {"TZ", {"dateTime:2011-01-10T14:45:13"}, "string:"},
    });
    const Expression milliseconds =
        algebra::lowering::epochMilliseconds(algebra::valueOf(algebra::Variable{}));
    EXPECT_TRUE(
        is(evaluate(milliseconds, {"dateTime:1969-12-31T23:59:59.9985Z"}, pool), "integer:-2"));
}

TEST_F(Functions, Cast) {
    check({
        {"xsd:boolean", {"string: 1 "}, yes},
        {"xsd:boolean", {"string:yes"}, ""},
        {"xsd:boolean", {"double:NaN"}, no},
        {"xsd:boolean", {"decimal:-0.1"}, yes},
        {"xsd:integer", {"string:+007"}, "integer:7"},
        {"xsd:integer", {"string:1.5"}, ""},
        {"xsd:integer", {"string: "}, ""},
        {"xsd:integer", {"@en:1"}, ""},
        {"xsd:integer", {"float:-2.6"}, "integer:-2"},
        {"xsd:integer", {"double:1e20"}, "integer:100000000000000000000"},
        {"xsd:integer", {"double:INF"}, ""},
        {"xsd:integer", {yes}, "integer:1"},
        {"xsd:long", {"double:1e20"}, ""},
        {"xsd:byte", {"decimal:127.9"}, "byte:127"},
        {"xsd:byte", {"integer:128"}, ""},
        {"xsd:decimal", {"string:1e3"}, ""},
        {"xsd:decimal", {"double:0.1"}, "decimal:0.1"},
        {"xsd:decimal", {"integer:x"}, ""},
        {"xsd:double", {"string:-10.2E3"}, "double:-1.02E4"},
        {"xsd:double", {"float:2.6"}, "double:2.6E0"},
        {"xsd:float", {"integer:16777217"}, "float:1.6777216E7"},
        {"xsd:float", {"double:1e300"}, "float:INF"},
        {"xsd:float", {"date:2020-01-01"}, ""},
        {"xsd:string", {"iri:urn:a"}, "string:urn:a"},
        {"xsd:string", {"_:a"}, ""},
        {"xsd:string", {"boolean:0"}, "string:false"},
        {"xsd:string", {"decimal:1.0"}, "string:1"},
        {"xsd:string", {"double:1.25E1"}, "string:12.5"},
        {"xsd:string", {"double:1000000"}, "string:1.0E6"},
        {"xsd:string", {"double:-0"}, "string:-0"},
        {"xsd:string", {"integer:x"}, ""},
        {"xsd:dateTime", {"string:2020-01-01T00:00:00.0+00:00"}, "dateTime:2020-01-01T00:00:00Z"},
        {"xsd:dateTime", {"date:2020-01-01+02:00"}, "dateTime:2020-01-01T00:00:00+02:00"},
        {"xsd:dateTime", {"string:2020-01-01"}, ""},
        {"xsd:dateTimeStamp", {"dateTime:2020-01-01T00:00:00"}, ""},
        {"xsd:date", {"dateTime:1969-12-31T23:00:00-05:00"}, "date:1969-12-31-05:00"},
        {"xsd:time", {"dateTime:1969-12-31T23:00:00-05:00"}, "time:23:00:00-05:00"},
        {"xsd:time", {"date:2020-01-01"}, ""},
        {"xsd:duration", {"string:PT90M"}, "duration:PT1H30M"},
        {"xsd:dayTimeDuration", {"duration:P1Y2D"}, "dayTimeDuration:P2D"},
        {"xsd:yearMonthDuration", {"duration:P2D"}, "yearMonthDuration:P0M"},
        {"xsd:hexBinary", {"string:0fb7"}, "hexBinary:0FB7"},
        {"xsd:hexBinary", {"integer:10"}, ""},
    });
}

TEST_F(Functions, DrawFromTheSolutionAndThePlaceOfTheCall) {
    TermPool otherPool(&memory);
    const Arguments solutions = {"",        "string:", "string:1", "@en:1",         "integer:1",
                                 "gYear:1", "_:1",     "iri:1",    "iri:http://x/1"};
    const std::string uuid = "[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}";
    const std::pair<std::string, std::string> forms[] = {
        {"RAND", R"("[1-9]\.[0-9]+E-[0-9]".*double>)"},
        {"UUID", "<urn:uuid:" + uuid + '>'},
        {"STRUUID", '"' + uuid + '"'},
        {"BNODE", "_:[0-9a-z]+"}};
    for (const auto& [name, form] : forms) {
        std::set<rdf::Term> drawn;
        for (const std::string& solution : solutions) {
            for (const std::size_t offset : {0, 9}) {
                const Expression call = lowered(name, 0, offset);
                const rdf::Term result = pool.toTerm(evaluate(call, {solution}, pool));
                EXPECT_THAT(rdf::toString(result), testing::MatchesRegex(form));
                EXPECT_EQ(result, otherPool.toTerm(evaluate(call, {solution}, otherPool)));
                drawn.insert(result);
            }
        }
        EXPECT_EQ(drawn.size(), 2 * solutions.size()) << name;
    }
}

TEST_F(Functions, GiveALabelOneBlankNodeInEachSolution) {
    const Value node = evaluate(lowered("BNODE", 1), {"string:a", "integer:1"}, pool);
    EXPECT_EQ(node, evaluate(lowered("BNODE", 1, 9), {"string:a", "integer:1"}, pool));
    EXPECT_NE(node, evaluate(lowered("BNODE", 1), {"string:b", "integer:1"}, pool));
    EXPECT_NE(node, evaluate(lowered("BNODE", 1), {"string:a", "integer:2"}, pool));
    EXPECT_FALSE(evaluate(lowered("BNODE", 1), {"integer:1", "integer:1"}, pool).bound());
}

}  // namespace
}  // namespace starql::engine
