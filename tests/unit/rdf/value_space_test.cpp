#include "rdf/value_space.hpp"

#include <array>
#include <vector>

#include <gtest/gtest.h>

#include "rdf/vocabulary.hpp"

namespace starql::rdf {
namespace {

/// A name without a prefix is XML Schema's.
std::string expanded(const std::string& name) {
    const std::size_t colon = name.find(':');
    return colon == std::string::npos
               ? std::string(xsdNamespace) + name
               : standardPrefixes().at(name.substr(0, colon)) + name.substr(colon + 1);
}

ValueSpace spaceOf(const std::string& name) {
    return ValueSpace(expanded(name));
}

TEST(ValueSpace, HoldsValuesWhateverTheirDatatype) {
    // A lexical form, its datatype, a datatype that has the value, and one that does not.
    const std::vector<std::array<std::string, 4>> cases{
        {"5", "integer", "nonNegativeInteger", "double"},
        {"5.0", "decimal", "byte", "string"},
        {"5.5", "decimal", "owl:rational", "integer"},
        {"5", "string", "NMTOKEN", "decimal"},
        {"5.0e0", "double", "double", "owl:real"},
        {"5", "float", "rdfs:Literal", "double"},
        {"-0", "int", "nonNegativeInteger", "negativeInteger"},
        {"128", "long", "unsignedByte", "byte"},
        {"-129", "long", "short", "byte"},
        {"4294967296", "integer", "long", "unsignedInt"},
        {"18446744073709551615", "integer", "unsignedLong", "long"},
        {"18446744073709551616", "integer", "positiveInteger", "unsignedLong"},
        {"-9223372036854775809", "integer", "negativeInteger", "long"},
        {"6/3", "owl:rational", "integer", "negativeInteger"},
        {"-1/8", "owl:rational", "decimal", "integer"},
        {"1/3", "owl:rational", "owl:real", "decimal"},
        {"a\tb", "string", "rdf:PlainLiteral", "normalizedString"},
        {"a  b", "string", "normalizedString", "token"},
        {"a b", "string", "token", "NMTOKEN"},
        {"a:b", "token", "Name", "NCName"},
        {"gerät", "string", "NCName", "language"},
        {"en-GB", "string", "language", "anyURI"},
        {"a@", "rdf:PlainLiteral", "string", "rdf:langString"},
        {"a@en", "rdf:PlainLiteral", "rdf:langString", "string"},
        {"2024-03-01T00:00:00", "dateTime", "dateTime", "dateTimeStamp"},
        {"2024-03-01T00:00:00Z", "dateTime", "dateTimeStamp", "date"},
        {"P1D", "duration", "dayTimeDuration", "yearMonthDuration"},
        {"QQ==", "base64Binary", "base64Binary", "hexBinary"},
        {"2024", "gYear", "gYear", "gMonth"},
        {"2024", "gYear", "rdfs:Literal", "integer"},
    };
    for (const auto& [lexical, datatype, inside, outside] : cases) {
        const Term term = literal(lexical, expanded(datatype));
        EXPECT_TRUE(spaceOf(inside).contains(term)) << lexical;
        EXPECT_FALSE(spaceOf(outside).contains(term)) << lexical;
    }
}

TEST(ValueSpace, HoldsNoIllTypedLiteralAndNoIndividual) {
    for (const Term& term : {literal("x", xsd::integer), literal("1.5", xsd::integer),
                             literal("300", expanded("byte")), literal("a b", expanded("Name")),
                             literal("Q", expanded("base64Binary")),
                             literal("1/0", expanded("owl:rational")), iri("x:a"), blank("b")}) {
        EXPECT_FALSE(ValueSpace().contains(term)) << term.text;
    }
}

TEST(ValueSpace, IntersectsAndIncludes) {
    EXPECT_EQ(spaceOf("decimal") & spaceOf("int"), spaceOf("int"));
    EXPECT_TRUE(spaceOf("unsignedByte").includes(spaceOf("byte") & spaceOf("positiveInteger")));
    EXPECT_FALSE(spaceOf("integer").includes(spaceOf("decimal")));
    EXPECT_TRUE((spaceOf("double") & spaceOf("decimal")).empty());
    EXPECT_TRUE((spaceOf("gYear") & spaceOf("gMonth")).empty());
    EXPECT_TRUE(spaceOf("rdfs:Literal").includes(spaceOf("gYear")));
    EXPECT_FALSE(spaceOf("gYear").includes(spaceOf("rdfs:Literal")));
}

TEST(ValueSpace, GivesOneTermForOneValue) {
    const auto value = [](const std::string& lexical, const std::string& datatype) {
        return canonicalValue(literal(lexical, expanded(datatype)));
    };
    EXPECT_EQ(value("+05", "int"), value("5.0", "decimal"));
    EXPECT_EQ(value("1/2", "owl:rational"), value(".5", "decimal"));
    EXPECT_EQ(value("1/3", "owl:rational"), value("2/6", "owl:rational"));
    EXPECT_EQ(value("a", "token"), value("a", "string"));
    EXPECT_EQ(value("1", "boolean"), value("true", "boolean"));
    EXPECT_EQ(value("0a", "hexBinary"), value("0A", "hexBinary"));
    EXPECT_NE(value("5", "double"), value("5", "integer"));
    EXPECT_NE(value("5", "double"), value("5", "float"));
    EXPECT_NE(value("a", "anyURI"), value("a", "string"));
}

}  // namespace
}  // namespace starql::rdf
