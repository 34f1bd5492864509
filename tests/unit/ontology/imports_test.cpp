#include "ontology/imports.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "ontology/example.hpp"

namespace starql::ontology {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

TEST(Imports, ResolveByNameThenVersionThenIri) {
    const Ontologies ontologies{
        {"top", {.imports = {"x:lib/1", "x:gone", "x:gone"}}},
        {"one", {.iri = "x:lib", .versionIri = "x:lib/1", .imports = {"x:base"}}},
        {"two", {.iri = "x:lib", .versionIri = "x:lib/2"}},
        {"x:base", {.imports = {"x:lib/1"}}},
        {"shadowed", {.iri = "x:base"}}};
    const Imports imports(ontologies);
    EXPECT_THAT(imports.closureOf("top"), ElementsAre("one", "top", "x:base"));
    EXPECT_THAT(imports.closureOf("x:lib"), ElementsAre("one", "two", "x:base"));
    EXPECT_THAT(imports.closureOf("x:lib/2"), ElementsAre("two"));
    EXPECT_THAT(imports.closureOf("x:gone"), IsEmpty());
    EXPECT_THAT(imports.closureOf(""), IsEmpty());
    EXPECT_THAT(imports.missingFrom(ontologies.at("top")), ElementsAre("x:gone"));
    EXPECT_THAT(imports.missingFrom(ontologies.at("one")), IsEmpty());
}

TEST(Imports, TellAnRdfDocumentWhatItsNamesAre) {
    const std::string importer = R"(
        @prefix : <x:> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
        :note rdfs:domain :B . :a :note "old" . :A :example "a" .
        :d rdfs:range :Code . :e rdfs:domain :B . :f rdfs:range :Code .)";
    const std::string functional = R"(Prefix(:=<x:>) Ontology(
        Declaration(AnnotationProperty(:note)) Declaration(Class(:A)) Declaration(Datatype(:Code))
        Declaration(DataProperty(:d)) Declaration(DataProperty(:e))))";
    for (const Ontology& library : {readOntology(functional, "auto", "", "l"), exampleOntology(R"(
        :note a owl:AnnotationProperty; rdfs:range xsd:string . :A a owl:Class .
        :Code a rdfs:Datatype . :d a owl:DatatypeProperty . :e rdfs:range xsd:int .)")}) {
        const Ontologies ontologies{{"top", {.imports = {"x:library"}}}, {"x:library", library}};
        const Ontology ontology =
            readOntology(importer, "auto", "", "t", Imports(ontologies).declarationsFor("top"));
        EXPECT_THAT(ontology.assertions, IsEmpty());
        EXPECT_THAT(ontology.classes, ElementsAre("x:B"));
        EXPECT_FALSE(ontology.properties.contains("x:note"));
        for (const char* property : {"x:d", "x:e", "x:f"}) {
            EXPECT_EQ(ontology.properties.at(property).kind, PropertyKind::Data) << property;
        }
    }
    EXPECT_EQ(readOntology(importer, "auto", "", "t").assertions.size(), 2);
}

}  // namespace
}  // namespace starql::ontology
