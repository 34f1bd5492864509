#include "mapping/r2rml.hpp"

#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <re2/re2.h>

namespace starql::mapping {
namespace {

using Cases = std::vector<std::pair<std::string, std::string>>;

const std::string prefixes = "@prefix rr: <http://www.w3.org/ns/r2rml#> . @prefix : <e:> .\n";

/// Every query has the same columns, but one with a `!` is wrong there.
Outline outline(const std::string& query) {
    if (const std::size_t fault = query.find('!'); fault != std::string::npos) {
        throw Error(ErrorCode::Syntax, "bad SQL").at({fault, fault});
    }
    return {.subquery = query, .columns = {"id", "Name", R"(a "{b}"\)"}};
}

/// Each target and source, or the error as "line context: message".
std::string translated(const std::string& text, rdf::Format format = rdf::Format::Turtle) {
    std::string result;
    try {
        for (const TranslatedMap& map :
             translate(syntax::r2rml::parse(text, format, ""), outline)) {
            result += fmt::format("{} <- {}\n", map.target.passage.text(), map.source.text());
        }
    } catch (const Error& error) {
        const Diagnostic& fault = error.diagnostic();
        return fmt::format("{} {}: {}", fault.position.value_or(Position{0}).line, fault.context,
                           fault.message);
    }
    RE2::GlobalReplace(&result, "\n +", " ");
    return result;
}

/// `rest` starts on line 3.
std::string withMap(const std::string& rest) {
    return translated(prefixes + ":m rr:logicalTable [ rr:sqlQuery 'q' ] ;\n" + rest + " .");
}

std::string withObject(const std::string& object) {
    return withMap("rr:subject :s ; rr:predicateObjectMap [ rr:predicate :p ; rr:objectMap [\n" +
                   object + " ] ]");
}

TEST(R2rml, TranslatesEveryKindOfTermMap) {
    const Cases cases{
        {"rr:constant :o", "<e:o>"},
        {"rr:constant 5", R"("5"^^xsd:integer)"},
        {"rr:constant '{x}'@EN", R"("\u007Bx\u007D"@en)"},
        {"rr:constant :o ; rr:termType rr:Literal", "<e:o>"},
        {"rr:column 'ID'", "{id}"},
        {"rr:column 'Name'", R"({"Name"})"},
        {R"(rr:column '"a ""{b}""\\"')", R"({"a ""{b}""\"})"},
        {"rr:column 'id' ; rr:termType rr:IRI", "<{id}>"},
        {"rr:column 'id' ; rr:termType rr:BlankNode", "_:{id}"},
        {"rr:column 'id' ; rr:language 'de-CH'", "{id}@de-ch"},
        {"rr:column 'id' ; rr:datatype :t", "{id}^^<e:t>"},
        {"rr:template 'e:{id}/{id}'", "<e:{id}/{id}>"},
        {"rr:template '{id}' ; rr:termType rr:Literal", "{id}^^xsd:string"},
        {"rr:template 'n {id}' ; rr:language 'en'", R"("n {id}"@en)"},
        {"rr:template 'n {id}.' ; rr:termType rr:BlankNode", R"(_:n\u0020{id}\u002E)"},
        {R"(rr:template '\\\\{"a ""\\{b\\}""\\\\"}\\}' ; rr:termType rr:Literal)",
         R"("\u005C{"a ""{b}""\"}\u007D")"},
        {"rr:parentTriplesMap :m", "<e:s>"},
    };
    for (const auto& [object, expected] : cases) {
        EXPECT_EQ(withObject(object), "<e:s> <e:p> " + expected + " . <- q\n") << object;
    }
}

TEST(R2rml, CombinesPredicatesObjectsAndGraphs) {
    EXPECT_EQ(withMap("rr:subjectMap [ rr:constant :s ; rr:class :C ; rr:graph :g ] ;"
                      "rr:predicateObjectMap [ rr:predicate :p, :q ; rr:object :o ;"
                      "                        rr:graph rr:defaultGraph ]"),
              "GRAPH <e:g> { <e:s> a <e:C> ; <e:p> <e:o> ; <e:q> <e:o> . } "
              "<e:s> <e:p> <e:o> ; <e:q> <e:o> . <- q\n");
    EXPECT_EQ(withMap("rr:subject :s"), "");
}

TEST(R2rml, PutsTheBaseBeforeARelativeTemplate) {
    EXPECT_EQ(
        translated(prefixes + "@base <http://x/a> . :m rr:logicalTable [ rr:tableName 'S.\"T\"' ] ;"
                              "rr:subjectMap [ rr:template '{id}' ; rr:class :C ] ."),
        "<http://x/a{id}> a <e:C> . <- SELECT * FROM \"s\".\"T\"\n");
}

TEST(R2rml, JoinsAChildToItsParent) {
    EXPECT_EQ(withMap("rr:subjectMap [ rr:template 'e:{id}' ] ; rr:predicateObjectMap ["
                      "  rr:predicate :p ; rr:objectMap [ rr:parentTriplesMap :n ;"
                      "  rr:joinCondition [ rr:child 'Name' ; rr:parent 'id' ] ] ] ."
                      ":n rr:logicalTable [ rr:sqlQuery 'r' ] ; rr:subjectMap [ rr:column 'id' ]"),
              R"(<e:{id}> <e:p> <{parent_1}> . <- SELECT child."id", parent."id" AS "parent_1" )"
              R"(FROM (q) AS child, (r) AS parent WHERE child."Name" = parent."id")"
              "\n");
}

TEST(R2rml, RefusesFaultyTermMaps) {
    const Cases cases{
        {"rr:constant []", "a constant cannot be a blank node"},
        {"rr:constant <o>", "relative IRI without a base"},
        {"rr:column 'id', 'Name'", "rr:column is given more than once"},
        {"rr:column :id", "the value of rr:column must be a string"},
        {"rr:column 't.id'", "\"t.id\" is not a valid column name"},
        {"rr:column 'name'", "the source has no column \"name\""},
        {"rr:column 'id' ; rr:termType :x", "rr:termType must be"},
        {"rr:column 'id' ; rr:language 'english'", "\"english\" is not a valid language tag"},
        {"rr:column 'id' ; rr:datatype 'int'", "the value of rr:datatype must be an IRI"},
        {"rr:column 'id' ; rr:language 'en' ; rr:datatype :t", "a term map cannot have both"},
        {"rr:column 'id' ; rr:language 'en' ; rr:termType rr:IRI", "only a term map that yields"},
        {"rr:column 'id' ; rr:inverseExpression '{x}'", "the source has no column \"x\""},
        {"rr:template 'e:{id'", "invalid template: its braces do not match"},
        {"rr:template 'e:id}'", "invalid template: its braces do not match"},
        {"rr:template 'e:{{id}}'", "invalid template: its braces do not match"},
        {R"(rr:template 'e:\\')", "invalid template: a backslash escapes nothing"},
        {"rr:template 'e: {id}'", "invalid character in IRI"},
        {"rr:template '{id}'", "relative IRI without a base"},
        {"rr:parentTriplesMap :n", "parent triples map <e:n> does not exist"},
        {"rr:parentTriplesMap :m ; rr:column 'id'", "a referencing object map cannot have"},
        {"rr:parentTriplesMap :m ; rr:joinCondition [ rr:child 'id' ]", "a join condition needs"},
        {"rr:parentTriplesMap :m ; rr:joinCondition [ rr:child 'id' ; rr:parent 'x' ]",
         "the source has no column \"x\""},
    };
    for (const auto& [object, message] : cases) {
        EXPECT_THAT(withObject(object), testing::StartsWith("4 mapping \"e:m\": " + message));
    }
}

TEST(R2rml, RefusesFaultyTriplesMaps) {
    const std::string other = "rr:subject :s . :n rr:subject :s ; rr:logicalTable ";
    const std::string property = "rr:subject :s ; rr:predicateObjectMap ";
    const Cases cases{
        {"a rr:TriplesMap", "2 .*e:m.*no subject map"},
        {"rr:subject :s, :t", "3 .*more than one subject map"},
        {"rr:subject 's'", "3 .*a subject map cannot yield literals"},
        {"rr:subjectMap []", "3 .*exactly one of"},
        {"rr:subjectMap [ rr:column 'id' ; rr:constant :s ]", "3 .*exactly one of"},
        {"rr:subjectMap [ rr:constant :s ; rr:class 'C' ]", "3 .*rr:class must be an IRI"},
        {"rr:subjectMap [ rr:constant :s ; rr:graph 'g' ]", "3 .*graph map cannot yield literals"},
        {property + "[ rr:object 1 ]", "3 .*no predicate map"},
        {property + "[ rr:predicate :p ]", "3 .*no object map"},
        {property + "[ rr:predicateMap [ rr:column 'id' ; rr:termType rr:BlankNode ] ]",
         "3 .*predicate map cannot yield blank nodes"},
        {"rr:subject :s . [] rr:subject :s", "3 .*_:map2.*no rr:logicalTable"},
        {other + "[]", "3 .*e:n.*either rr:tableName or rr:sqlQuery"},
        {other + "[ rr:tableName 't' ; rr:sqlQuery 'q' ]", "3 .*either"},
        {other + "[ rr:tableName 't u' ]", "3 .*not a valid table name"},
        {other + "[ rr:tableName 'a.b.c.d' ]", "3 .*not a valid table name"},
        {other + "[ rr:sqlQuery 'q' ; rr:sqlVersion 2008 ]", "3 .*rr:sqlVersion must be an IRI"},
        {other + "[ rr:sqlQuery '''\\n\\u00FCü\n\n!\n''' ]", "5 .*e:n.*bad SQL"},
        {other + "[ rr:tableName 't' ] ; <urn:starql:timeColumn> 'Name'", "3 .*no column \"name\""},
        {other + "[ rr:tableName 't' ] ; rr:predicateObjectMap [ rr:predicate :p ;"
                 " rr:objectMap [ rr:parentTriplesMap :m ] ]",
         "3 .*no rr:joinCondition"},
    };
    for (const auto& [rest, pattern] : cases) {
        EXPECT_THAT(withMap(rest), testing::ContainsRegex('^' + pattern));
    }
}

TEST(R2rml, LocatesErrorsInRdfXml) {
    EXPECT_EQ(translated(R"(<rr:TriplesMap xmlns:rr="http://www.w3.org/ns/r2rml#">
                              <rr:logicalTable rr:tableName="t"/>
                              <rr:subjectMap rr:column="x"/>
                            </rr:TriplesMap>)",
                         rdf::Format::RdfXml),
              "3 mapping \"_:map1\": the source has no column \"x\"");
}

TEST(R2rml, WarnsOfAMisspeltProperty) {
    const auto document = syntax::r2rml::parse(
        prefixes + ":m rr:logicalTable [ rr:tableName 't' ] ; rr:subject :s ; rr:Class :C .",
        rdf::Format::Turtle, "");
    ASSERT_EQ(document.warnings.size(), 1);
    EXPECT_EQ(document.warnings[0].message, "ignoring unknown property rr:Class");
}

TEST(R2rml, LimitsWhatADocumentExpandsTo) {
    std::string names = ":n";
    for (int number = 0; number < 200; ++number) {
        names += fmt::format(", :n{}", number);
    }
    EXPECT_THAT(withMap(fmt::format("rr:subject :s ; rr:predicateObjectMap [ rr:predicate {0} ;"
                                    " rr:object {0} ; rr:graph {0} ]",
                                    names)),
                testing::HasSubstr("too many term maps"));
}

}  // namespace
}  // namespace starql::mapping
