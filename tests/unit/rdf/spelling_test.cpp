#include "rdf/spelling.hpp"

#include <gtest/gtest.h>

#include "rdf/vocabulary.hpp"

namespace starql::rdf {
namespace {

std::optional<Term> read(const std::string& spelling) {
    std::string buffer;
    const auto view = readSpelling(spelling, buffer);
    if (!view) {
        return std::nullopt;
    }
    return Term{view->kind, std::string(view->text), std::string(view->datatype),
                std::string(view->language)};
}

TEST(Spelling, ReadsWhatIsWritten) {
    for (const Term& term :
         {iri("http://example.org/é#a"), blank("0f_b1"), literal("", xsd::string),
          literal("\"\\\n\r\t\\n é", xsd::string), literal("a\"@en", xsd::string),
          literal("007", xsd::integer), literal("\\", "urn:type"), literal("a", langString),
          languageLiteral("a\"^^<urn:b>", "en-GB")}) {
        EXPECT_EQ(read(toString(term)), term) << toString(term);
    }
}

TEST(Spelling, RefusesAllOtherText) {
    for (const char* text : {"",
                             "<",
                             "<>",
                             "<a>",
                             "<urn:a b>",
                             "<urn:a> ",
                             "urn:a",
                             "5",
                             "_:",
                             "_:a b",
                             "'a'",
                             "\"",
                             R"("a)",
                             R"("a\")",
                             R"("a"b")",
                             R"("a" )",
                             "\"a\nb\"",
                             R"("\t")",
                             R"("\u0041")",
                             R"("a"@)",
                             R"("a"@EN)",
                             R"("a"^^)",
                             R"("a"^^<b>)",
                             R"("a"^^xsd:int)",
                             R"(<urn:\u0041>)",
                             R"("a"^^<http://www.w3.org/2001/XMLSchema#string>)"}) {
        EXPECT_EQ(read(text), std::nullopt) << text;
    }
}

TEST(Spelling, NoTermHasTwo) {
    const std::string alphabet = "\"\\\nna@";
    std::vector<std::string> texts{"\""};
    int terms = 0;
    for (std::size_t next = 0; texts[next].size() < 7; ++next) {
        for (const char byte : alphabet) {
            texts.push_back(texts[next] + byte);
            if (const auto term = read(texts.back())) {
                EXPECT_EQ(toString(*term), texts.back());
                ++terms;
            }
        }
    }
    EXPECT_GT(terms, 100);
}

}  // namespace
}  // namespace starql::rdf
