#include "syntax/obda.hpp"

#include <string>
#include <vector>

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <boost/algorithm/string/replace.hpp>

namespace starql::syntax {
namespace {

using testing::HasSubstr;
using testing::Not;

std::string show(const TargetTerm& term) {
    std::string text = term.fixed[0];
    for (std::size_t i = 0; i < term.columns.size(); ++i) {
        text += fmt::format("[{}{}]{}", term.columns[i].quoted ? "=" : "", term.columns[i].name,
                            term.fixed[i + 1]);
    }
    if (term.kind != rdf::TermKind::Literal) {
        return term.kind == rdf::TermKind::Iri ? "<" + text + ">" : "_:" + text;
    }
    return fmt::format("'{}'{}{}", text, term.datatype.substr(term.datatype.find('#') + 1),
                       term.language.empty() ? "" : "@" + term.language);
}

std::string show(const Target& target) {
    std::vector<std::string> triples;
    triples.reserve(target.triples.size());
    for (const auto& [subject, predicate, object, graph] : target.triples) {
        triples.push_back(fmt::format("{} {} {}{}", show(subject), show(predicate), show(object),
                                      graph ? " in " + show(*graph) : ""));
    }
    return fmt::format("{}{}", fmt::join(triples, " | "),
                       target.time ? " at " + target.time->name : "");
}

std::string show(const ObdaDocument& document) {
    std::string text;
    for (const ObdaMapping& mapping : document.mappings) {
        text +=
            fmt::format("{}: {} <- {}\n", mapping.id, show(mapping.target), mapping.source.text());
    }
    return text;
}

Target target(const std::string& text) {
    rdf::Prefixes prefixes = rdf::standardPrefixes();
    prefixes.insert({{"", "e:"}, {"a", "f:"}, {"GRAPH", "g:"}});
    return parseTarget(Passage(text), prefixes);
}

/// "SQLSTATE line:column message", then the excerpt.
template <typename Body>
std::string errorOf(Body body) {
    try {
        body();
    } catch (const Error& error) {
        const Position position = error.diagnostic().position.value_or(Position{0, 0});
        return fmt::format("{} {}:{} {}\n{}", error.diagnostic().state(), position.line,
                           position.column, error.what(), position.excerpt);
    }
    return "no error";
}

using Cases = std::vector<std::pair<std::string, std::string>>;

TEST(ObdaTarget, ReadsEveryKindOfObject) {
    const Cases cases{
        {":Pump", "<e:Pump>"},
        {"<http://x/{a}/{ b }>", "<http://x/[a]/[b]>"},
        {"<{url}>", "<[url]>"},
        {":p/{id}#x?y={z};v&w.1", "<e:p/[id]#x?y=[z];v&w.1>"},
        {":{id}", "<e:[id]>"},
        {R"(:Lübeck\,%20)", "<e:Lübeck,%20>"},
        {R"(<e:\u00FC>)", "<e:ü>"},
        {"_:r{id}", "_:r[id]"},
        {R"(_:r\u0020{id})", "_:r [id]"},
        {R"({"a\"})", R"('[=a\]')"},
        {"{c}", "'[c]'"},
        {"{t.c}", "'[t.c]'"},
        {R"({"A ""b"".}"})", R"('[=A "b".}]')"},
        {R"({t."C"})", "'[=C]'"},
        {"{c}^^xsd:int", "'[c]'int"},
        {"{c}^^rdfs:Literal", "'[c]'"},
        {"{c}@de-CH", "'[c]'langString@de-ch"},
        {R"("{a} {\"B\"}")", "'[a] [=B]'string"},
        {R"("{a}"^^<http://www.w3.org/2001/XMLSchema#date>)", "'[a]'date"},
        {R"("\\{a\\} \\\\ \" \t\U0001F600")", "'{a} \\ \" \t\U0001F600'string"},
        {R"("")", "''string"},
        {"-7", "'-7'integer"},
        {"1.50", "'1.50'decimal"},
        {"1e3", "'1e3'double"},
        {"TRUE", "'true'boolean"},
        {"False", "'false'boolean"},
    };
    for (const auto& [object, expected] : cases) {
        for (const char* end : {".", " .", "\u00A0.\r\n"}) {
            EXPECT_EQ(show(target(":s :p " + object + end)), "<e:s> <e:p> " + expected) << object;
        }
    }
}

TEST(ObdaTarget, ReadsStatements) {
    const Cases cases{
        {":s :p 1, 2 ; :q 3 ; . :t :p 4 .",
         "<e:s> <e:p> '1'integer | <e:s> <e:p> '2'integer | <e:s> <e:q> '3'integer | "
         "<e:t> <e:p> '4'integer"},
        {":s a :{kind} .", fmt::format("<e:s> <{}> <e:[kind]>", rdf::type)},
        {"GRAPH:s a:{p} {v} .", "<g:s> <f:[p]> '[v]'"},
        {"GRAPH {ts} { :s :p {v} . }", "<e:s> <e:p> '[v]' at ts"},
        {"graph{ts}{:s :p {v}. :t :p {w}}", "<e:s> <e:p> '[v]' | <e:t> <e:p> '[w]' at ts"},
        {"GRAPH :day/{d} { :s :p :o . } :t :p :o .",
         "<e:s> <e:p> <e:o> in <e:day/[d]> | <e:t> <e:p> <e:o>"},
    };
    for (const auto& [text, expected] : cases) {
        EXPECT_EQ(show(target(text)), expected);
    }
}

TEST(ObdaTarget, LocatesErrors) {
    const Cases cases{
        {"", "42601 1:1 syntax error in target: expected a subject"},
        {":s :p :o", R"(42601 1:9 syntax error in target: expected ".")"},
        {":s :p .", "42601 1:7 syntax error in target: expected an object"},
        {":s .", "42601 1:4 syntax error in target: expected a predicate"},
        {":ü{id a :C .", R"(42601 1:7 syntax error in target: expected "}")"},
        {":s :p {} .", "42601 1:8 syntax error in target: expected a column name"},
        {":s :p \"x .", "42601 1:11 syntax error in target: expected a closing quote"},
        {R"(:s :p "\x" .)", "42601 1:8 syntax error in target: expected an escape sequence"},
        {R"(:s :p "\uD800" .)", R"(42601 1:8 \uD800 is not a valid character)"},
        {":s :p <a b> .", R"(42601 1:9 syntax error in target: expected ">")"},
        {":s :p {c}@en^^xsd:string .", "42601 1:13"},
        {":s :p [] .", "42601 1:7"},
        {":s\n  zz:p :o .", R"(42704 2:3 prefix "zz:" is not declared)"},
        {"{id} a :C .", "42601 1:1 a literal cannot be a subject"},
        {":s _:b :o .", "42601 1:4 a blank node cannot be a predicate"},
        {":s :p {text}@{lang} .", "0A000 1:14"},
        {":s :p {text}^^xsd:{type} .", "0A000 1:15"},
        {R"(<"&p;x{$id}"> a :C .)", "42601 1:1 the <\"...\"> notation for terms is obsolete"},
        {"GRAPH {a} { :s :p :o } :t :p :o .", "0A000 1:24"},
        {"GRAPH {a} { :s :p :o } GRAPH {b} { :t :p :o }", "0A000 1:36"},
    };
    for (const auto& each : cases) {
        EXPECT_THAT(errorOf([&] { target(each.first); }), testing::StartsWith(each.second));
    }
}

const std::string plain = R"([PrefixDeclaration]
:	e:

[MappingDeclaration] @collection [[
mappingId	first one
target	:s{id} :p {v} ;
	:q 1 .
source	SELECT id, v -- comment
	FROM t

mappingId	second
target	:s{id} :r :o .
source	SELECT id FROM u
]]
)";

std::string edited(const std::string& from, const std::string& to) {
    EXPECT_THAT(plain, HasSubstr(from));
    return boost::replace_all_copy(plain, from, to);
}

TEST(ObdaDocument, ReadsTheSameHoweverItIsTyped) {
    const std::vector<std::string> variants{
        plain,
        "\uFEFF" + plain,
        "; comment\n\n" + plain,
        edited("\n", "\r\n"),
        edited("\n", "\r"),
        edited("\n", " \t\n"),
        "    " + edited("\n", "\n    "),
        edited("\t", "   "),
        edited("\t", "\u00A0"),
        edited("mappingId", "MAPPINGID"),
        edited("[MappingDeclaration] @collection [[", "[mappingdeclaration]@Collection[["),
        edited("\tFROM t", "; dropped\nFROM t"),
        edited(":\te:\n\n", ": <e:>\n"),
        edited("\nmappingId\tsecond", "]]\n[MappingDeclaration] @collection [[\nmappingId\tsecond"),
        edited("target\t:s{id} :r :o .\nsource\tSELECT id FROM u",
               "source\n  SELECT id FROM u\ntarget\t:s{id} :r :o ."),
        "[ClassDeclaration] @collection [[\n:A\n\n:B\n]]\n" + plain,
    };
    for (const std::string& variant : variants) {
        EXPECT_TRUE(looksLikeObda(variant));
        EXPECT_EQ(show(parseObda(variant)),
                  "first one: <e:s[id]> <e:p> '[v]' | <e:s[id]> <e:q> '1'integer"
                  " <- SELECT id, v -- comment\nFROM t\n"
                  "second: <e:s[id]> <e:r> <e:o> <- SELECT id FROM u\n")
            << variant;
    }
    EXPECT_FALSE(looksLikeObda("[] a <http://www.w3.org/ns/r2rml#TriplesMap> ."));
}

TEST(ObdaDocument, TakesLabelsInTheLastSourceForSql) {
    const ObdaDocument document =
        parseObda(edited("id FROM u", "id,\ntarget ,\nmappingid AS m\nFROM u"));
    EXPECT_EQ(document.mappings.at(1).source.text(),
              "SELECT id,\ntarget ,\nmappingid AS m\nFROM u");
}

TEST(ObdaDocument, LocatesErrors) {
    const Cases cases{
        {"", "42601 1:1"},
        {"# comment\n" + plain, "42601 1:1"},
        {edited(":\te:", "e"), "42601 2:1"},
        {edited(" @collection [[", ""), "42601 4:21"},
        {edited("]]\n", ""), "42601 14:1"},
        {edited(":q 1", "zz:q 1"), "42704 7:2"},
        {edited("\t:q 1", "; comment\n\t:q 1 1"), "42601 8:7"},
        {edited("\t:q", ":q"), "42601 7:1"},
        {edited("FROM t\n\n", "FROM t\n"),
         "42601 10:1 syntax error in mapping document: expected a blank line"},
        {edited("\tFROM t", "\n\tFROM t"), "42601 10:2"},
        {edited("source\tSELECT id FROM u\n", ""), "42601 11:1 mapping has no source"},
        {edited("source\tSELECT id FROM u", "target :s :p :o ."),
         "42601 13:1 mapping has a second target"},
    };
    for (const auto& each : cases) {
        EXPECT_THAT(errorOf([&] { parseObda(each.first); }), testing::StartsWith(each.second));
    }
}

TEST(ObdaDocument, LocatesTheTextOfASource) {
    const Passage source = parseObda(plain).mappings.at(0).source;
    Diagnostic fault{.span = Span{.begin = source.text().find("FROM t") + 5}};
    source.locate(fault);
    const Position position = fault.position.value_or(Position());
    EXPECT_EQ(position.line, 9);
    EXPECT_EQ(position.column, 7);
}

TEST(ObdaDocument, WarnsOfARepeatedId) {
    const ObdaDocument document = parseObda(edited("second", "first one"));
    EXPECT_EQ(document.mappings.size(), 2);
    ASSERT_EQ(document.warnings.size(), 1);
    EXPECT_EQ(document.warnings[0].position.value().line, 11);
}

TEST(ObdaDocument, ForgetsTheSourceDeclaration) {
    const std::string block = "[sourcedeclaration] secret\nusername\tme\n\npassword\tsecret\n";
    const std::string stored = withoutSourceDeclaration(block + plain);
    EXPECT_EQ(stored, "[SourceDeclaration]\n\n\n\n" + plain);

    const ObdaDocument document = parseObda(block + plain);
    EXPECT_EQ(show(document), show(parseObda(plain)));
    ASSERT_EQ(document.notices.size(), 1);
    EXPECT_THAT(document.notices[0].position.value().excerpt, Not(HasSubstr("secret")));
    EXPECT_THAT(errorOf([&] { parseObda(block); }), Not(HasSubstr("secret")));
}

}  // namespace
}  // namespace starql::syntax
