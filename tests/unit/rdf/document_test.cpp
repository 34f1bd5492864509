#include "rdf/document.hpp"

#include <gmock/gmock.h>
#include <re2/re2.h>

#include "base/error.hpp"
#include "rdf/encoding.hpp"

namespace starql::rdf {
namespace {

using namespace std::string_literals;
using testing::StartsWith;
using Cases = std::vector<std::pair<std::string, std::string>>;

/// What `body` returns, or its error as `sqlstate line:column message`.
template <typename Body>
std::string outcome(Body body) {
    try {
        return body();
    } catch (const Error& error) {
        const Position at = error.diagnostic().position.value_or(Position{0, 0});
        return fmt::format("{} {}:{} {}", sqlstate(error.diagnostic().code), at.line, at.column,
                           error.what());
    }
}

/// N-Triples on one line, without the namespace `x:` and those of the W3C.
std::string read(const std::string& text, std::string_view format = "auto") {
    return outcome([&] {
        std::string shown;
        for (const auto& [s, p, o] : readTriples(text, formatOf(format, text), "http://b/d", "s")) {
            shown += fmt::format("{} {} {}. ", toString(s), toString(p), toString(o));
        }
        RE2::GlobalReplace(&shown, R"(<(?:x:|http://www.w3.org/[^#]*#)(\w+)>)", "\\1");
        return shown;
    });
}

std::string repeated(std::string_view text, int count) {
    std::string result;
    for (; count > 0; --count) {
        result += text;
    }
    return result;
}

std::string turtle(const std::string& body) {
    return "@prefix : <x:> .\n" + body;
}

std::string rdfXml(const std::string& body) {
    return "<r:RDF xmlns='x:' xmlns:x='x:' "
           "xmlns:r='http://www.w3.org/1999/02/22-rdf-syntax-ns#'>\n" +
           body + "</r:RDF>";
}

TEST(Turtle, ReadsTerms) {
    const Cases cases{
        {"", ""},
        {":a :p 1.", "a p \"1\"^^integer. "},
        {":a :p 1.5, .5e1, true.",
         R"(a p "1.5"^^decimal. a p ".5e1"^^double. a p "true"^^boolean. )"},
        {":a :p 'x'@EN-us, 'y'^^:t, 'y'^^:t.", R"(a p "x"@en-us. a p "y"^^t. )"},
        {R"(:a :p """x"\ty""\"""" .)", "a p \"x\\\"\ty\\\"\\\"\\\"\". "},
        {"_:b1 :p _:B1, [], _:b1.", "_:s_b1 p _:s_b2. _:s_b1 p _:s_b3. _:s_b1 p _:s_b1. "},
        {":a :p (:b) .", "a p _:s_b1. _:s_b1 first b. _:s_b1 rest nil. "},
        {R"(:a.b :p :c\#\'d. # it's [)", "<x:a.b> p <x:c#'d>. "},
        {"<#a> :p :o . BASE <e/> <../f> :p :o .", "<http://b/d#a> p o. <http://b/f> p o. "},
        {":a\u00A0:p\r\n'x\u00A0y'\u00A0.", "a p \"x\u00A0y\". "},
        {":g { :a :p :b } { :a :p :c . }", "a p b. a p c. "},
    };
    for (const auto& [body, expected] : cases) {
        EXPECT_EQ(read(turtle(body)), expected) << body;
    }
    EXPECT_EQ(read("\uFEFF<x:a> <x:p> \"1\"^^<x:t> .\n_:a <x:p> \"y\"@en <x:g> . # z\n"),
              "a p \"1\"^^t. _:s_b1 p \"y\"@en. ");
    EXPECT_EQ(read("<x:a> <x:p> _:b.\r\n<x:a> <x:p> <x:c>.", "ntriples"), "a p _:s_b1. a p c. ");
}

TEST(Turtle, SaysWhereItFails) {
    const Cases cases{
        {":a :p :b,\n  no:c, :d .", "42601 3:3 prefix \"no:\" is not defined"},
        {"no:g { :a :p :b }", "42601 2:1 prefix \"no:\" is not defined"},
        {":ä :p :b :c .", "42601 2:10 syntax error at or near \":c\""},
        {":a :p :b", "42601 2:7 syntax error at end of document"},
        {":a :p .", "42601 2:7 syntax error at or near \".\": expected object"},
        {":a :p :b, .", "42601 2:11 syntax error at or near \".\": expected object"},
        {":a :p ; :q :b .", "42601 2:7 syntax error at or near \";\": expected object"},
        {":a :p [ :q ] .", "42601 2:12 syntax error at or near \"]\": expected object"},
        {":a :p 'x'^^ .", "42601 2:10 syntax error at or near \"^^\": bad literal"},
        {":a :p + .", "42601 2:7 syntax error at or near \"+\": expected digit"},
        {":a :p 'x\n' .", "42601 2:7 unterminated string"},
        {":a :p <x y> .", "42601 2:7 "},
        {":a :p word .", "42601 2:7 "},
        {":a :p :b . }", "42601 2:12 "},
        {R"(:a :p "\u0000" .)", "42601 2:8 invalid Unicode escape"},
        {R"(:a :p <x:\uD800> .)", "42601 2:10 invalid Unicode escape"},
        {":a :p '\xA8' .", "42601 2:8 invalid byte 0xa8 for encoding UTF-8"},
        {":a :p " + repeated("(", 1'000'000), "54000 2:107 document is nested too deeply"},
        {repeated("[:p ", 1'000'000), "54000 2:401 document is nested too deeply"},
    };
    for (const auto& [body, expected] : cases) {
        EXPECT_THAT(read(turtle(body)), StartsWith(expected));
    }
}

TEST(RdfXml, ReadsEveryForm) {
    const Cases cases{
        {"<C r:ID='a' x:p='v' xml:lang='DE'><q xml:lang=''>w</q><q/></C>",
         R"(<http://b/d#a> type C. <http://b/d#a> p "v"@de. <http://b/d#a> q "w". )"
         R"(<http://b/d#a> q ""@de. )"},
        {"<r:Description xml:base='e/' about='f' r:type='x:C'/>", "<http://b/e/f> type C. "},
        {"<C r:nodeID='n'><p r:nodeID='n'/><p r:datatype='x:t'>1&amp;<![CDATA[<]]></p></C>",
         R"(_:s_b1 type C. _:s_b1 p _:s_b1. _:s_b1 p "1&<"^^t. )"},
        {"<r:Seq r:about='x:a'><r:li r:resource='x:b' x:p='v'/><r:li> <C r:about='x:c'/> </r:li>"
         "</r:Seq>",
         R"(a type Seq. a _1 b. b p "v". a _2 c. c type C. )"},
        {"<C r:about='x:a'><p r:parseType='Resource'><q>v</q></p></C>",
         R"(a type C. a p _:s_b1. _:s_b1 q "v". )"},
        {"<C r:about='x:a'><p r:parseType='Collection'><r:Description r:about='x:b'/></p>"
         "<q r:parseType='Collection'/></C>",
         "a type C. a p _:s_b1. _:s_b1 first b. _:s_b1 rest nil. a q nil. "},
        {"<C r:about='x:a'><p r:parseType='Literal'>&lt;<b z='1' a='2'><i/></b><!--c--></p></C>",
         R"(a type C. a p "&lt;<b xmlns=\"x:\" a=\"2\" z=\"1\"><i></i></b><!--c-->"^^XMLLiteral. )"},
        {"<r:Description r:about='x:a'><p r:ID='t' r:resource='x:b'/></r:Description>",
         "a p b. <http://b/d#t> type Statement. <http://b/d#t> subject a. "
         "<http://b/d#t> predicate p. <http://b/d#t> object b. "},
    };
    for (const auto& [body, expected] : cases) {
        EXPECT_EQ(read(rdfXml(body)), expected) << body;
    }
    EXPECT_EQ(read("<C xmlns='x:'/>"), "_:s_b1 type C. ");
    EXPECT_EQ(read("\n<?xml version='1.0' encoding='ISO-8859-1'?><!DOCTYPE r [<!ENTITY e 'x:'>]>" +
                   rdfXml("<C r:about='&e;a' x:p='ü'/>")),
              "a type C. a p \"ü\". ");
}

TEST(RdfXml, TakesNoBreakSpacesForSpacesOnlyInMarkup) {
    std::string text =
        "~<?xml~version='1.0'?>~<!DOCTYPE~r:RDF~[~<!ENTITY~e~'a~b'>~<!-- it's -->]>~"
        "<r:RDF~xmlns:r='http://www.w3.org/1999/02/"
        "22-rdf-syntax-ns#'~xmlns='x:'~xmlns:x='x:'>~<?pi it's?>"
        "<C~r:about='x:s'~x:p='>~'>~<q~r:resource='x:o'~/>~<r>~&e;<![CDATA[<a~b>]]></r>~</C>"
        "</r:RDF~>~";
    RE2::GlobalReplace(&text, "~", noBreakSpace);
    std::string shown = read(text);
    RE2::GlobalReplace(&shown, std::string(noBreakSpace), "~");
    EXPECT_EQ(shown, R"(s type C. s p ">~". s q o. s r "~a~b<a~b>". )");
}

TEST(RdfXml, SaysWhereItFails) {
    const Cases cases{
        {"<C></D>", "42601 2:6 invalid XML: mismatched tag"},
        {"<C>text</C>", "42601 2:4 RDF/XML allows no text"},
        {"<C><p><C/><C/></p></C>", "42601 2:11 RDF/XML allows no element"},
        {"<C><p r:resource='x:a'>v</p></C>", "42601 2:24 RDF/XML allows no text"},
        {"<C r:about='x:a' r:ID='a'/>", "42601 2:1 invalid attributes"},
        {"<C><p r:about='x:a'/></C>", "42601 2:4 invalid attributes"},
        {"<C r:ID='a'/><C r:ID='a'/>", "42601 2:14 rdf:ID \"a\" is used twice"},
        {"<C r:ID='1'/>", "42601 2:1 identifier"},
        {"<C r:about='x:a b'/>", "42601 2:1 invalid character in IRI"},
        {"<C name='v'/>", "42601 2:1 name \"name\" has no namespace"},
        {"<r:li/>", "42601 2:1 RDF/XML allows no \"r:li\""},
        {"<C x:p='&e;'/>", "42601 2:1 invalid XML: undefined entity"},
        {repeated("<C><p>", 10'000), "54000 2:29998 XML document is nested too deeply"},
    };
    for (const auto& [body, expected] : cases) {
        EXPECT_THAT(read(rdfXml(body)), StartsWith(expected));
    }
}

TEST(RdfXml, RefusesEntitiesThatAreNotPlainText) {
    for (const std::string doctype :
         {"[<!ENTITY e SYSTEM 'absent.xml'>]", "SYSTEM 'absent.dtd'", "[<!ENTITY % e 'x'>]",
          "[%e;]", "[<!ENTITY d 'x'><!ENTITY e '&d;'>]", "[<!ENTITY e '&#38;e;'>]"}) {
        EXPECT_THAT(read("<!DOCTYPE r " + doctype + ">" + rdfXml("")), StartsWith("0A000 1:"));
    }
}

TEST(Document, LimitsExpansion) {
    const std::string large(100'000, 'n');
    EXPECT_THAT(read("@prefix : <x:" + large + "> . :a :p :a" + repeated(", :a", 10'000) + " ."),
                StartsWith("54000"));
    EXPECT_THAT(read("<!DOCTYPE r [<!ENTITY e '" + large + "'>]>" +
                     rdfXml("<C><p>" + repeated("&e;", 10'000) + "</p></C>")),
                StartsWith("54000"));
}

TEST(Document, NamesTheFormatsThatItCannotRead) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"<Ontology xmlns='http://www.w3.org/2002/07/owl#'/>", "22023 0:0 OWL/XML is a syntax of"},
        {"# a\nPrefix(:=<x:>)", "22023 0:0 the functional syntax of OWL is a syntax of"},
        {"Prefix: : <x:>\nClass: A", "0A000 0:0 the Manchester syntax"},
        {"format-version: 1.2\n[Term]", "0A000 0:0 the OBO format"},
        {R"([ {"@id": "x:a"} ])", "0A000 0:0 JSON-LD"}};
    for (const auto& [text, error] : cases) {
        EXPECT_THAT(read(text), StartsWith(error));
    }
    EXPECT_THAT(read("", "json"), StartsWith("22023"));
}

TEST(Encoding, FollowsTheMarkOrTheDeclaration) {
    const std::string declaration = "<?xml version='1.0' encoding='windows-1252'?>";
    const Cases cases{
        {"\xEF\xBB\xBFü", "ü"},
        {"\xFF\xFEx\0\xFC\0\x3D\xD8\0\xDE"s, "xü\U0001F600"},
        {"\xFE\xFF\0x"s, "x"},
        {"<\0?\0"s, "<?"},
        {declaration + "\x80", declaration + "€"},
        {"<?xml encoding='UTF-16'?>", "<?xml encoding='UTF-16'?>"},
        {"<?xml encoding='UTF-7'?>", "0A000 0:0 encoding \"UTF-7\" is not supported"},
        {"\nü\xFC", "42601 2:2 invalid byte 0xfc for encoding UTF-8"},
        {"\xED\xA0\x80", "42601 1:1 invalid byte 0xed for encoding UTF-8"},
        {"\xC0\x80", "42601 1:1 invalid byte 0xc0 for encoding UTF-8"},
        {"x\0"s, "42601 1:2 invalid byte 0x00 for encoding UTF-8"},
        {"\xFF\xFE\n\0x"s, "42601 2:1 invalid byte 0x78 for encoding UTF-16LE"},
    };
    for (const auto& example : cases) {
        EXPECT_EQ(outcome([&] { return decodeDocument(example.first); }), example.second);
    }
    EXPECT_EQ(decodeDocument("\xFC", Fallback::Latin1), "ü");
    EXPECT_EQ(decodeDocument("ü", Fallback::Latin1), "ü");
}

}  // namespace
}  // namespace starql::rdf
