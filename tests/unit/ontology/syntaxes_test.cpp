#include <algorithm>
#include <string>
#include <tuple>
#include <vector>

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/error.hpp"
#include "ontology/example.hpp"

namespace starql::ontology {
namespace {

using testing::ElementsAre;
using testing::StartsWith;

std::string functional(std::string_view axioms) {
    return fmt::format("Prefix(:=<x:>) Ontology(\n{}\n)", axioms);
}

/// In `axioms`, `:a` within double quotes stands for the attribute `abbreviatedIRI=":a"`.
std::string owlXml(std::string axioms) {
    static const RE2 name(R"( ("\w*:\w+"))");
    RE2::GlobalReplace(&axioms, name, R"( abbreviatedIRI=\1)");
    return fmt::format(
        "<Ontology xmlns='http://www.w3.org/2002/07/owl#'><Prefix name='' IRI='x:'/>\n{}\n"
        "</Ontology>",
        axioms);
}

Ontology read(std::string_view text, std::string_view base = "") {
    return readOntology(text, "auto", base, "doc");
}

std::string errorOf(std::string_view text, std::string_view format = "auto") {
    try {
        readOntology(text, format, "", "doc");
    } catch (const Error& error) {
        const Position position = error.diagnostic().position.value_or(Position{0, 0});
        return fmt::format("{} {}:{} {}", error.diagnostic().state(), position.line,
                           position.column, error.what());
    }
    return "no error";
}

std::vector<std::string> factsOf(const Ontology& ontology) {
    std::vector<std::string> facts;
    facts.reserve(ontology.assertions.size());
    for (const auto& [subject, predicate, object] : ontology.assertions) {
        facts.push_back(withoutNamespaces(
            fmt::format("{} {} {}", toString(subject), toString(predicate), toString(object))));
    }
    return facts;
}

/// All that a document means, and that a user sees of it.
std::vector<std::string> summaryOf(const Ontology& ontology) {
    std::vector<std::string> lines = factsOf(ontology);
    lines.push_back(fmt::format("{} in use, {} positive, classes {}", ontology.axiomsInUse,
                                ontology.axioms.size(), fmt::join(ontology.classes, " ")));
    for (const NegativeAxiom& axiom : ontology.negativeAxioms) {
        lines.push_back(axiom.text);
    }
    for (const IgnoredAxiom& ignored : ontology.ignored) {
        lines.push_back(ignored.axiom + ignored.reason);
    }
    const TBox tbox = tboxOf(ontology);
    for (const std::string& name : ontology.classes) {
        for (const Concept& sub : tbox.conceptsBelow(name)) {
            lines.push_back(fmt::format("{} {} < {}", static_cast<int>(sub.kind), sub.iri, name));
        }
    }
    for (const auto& [name, property] : ontology.properties) {
        lines.push_back(fmt::format("{} {}", name, static_cast<int>(property.kind)));
        for (const Role& sub : tbox.rolesBelow(name)) {
            lines.push_back(
                fmt::format("{} {} < {}", sub.property, sub == Role{sub.property}, name));
        }
    }
    std::ranges::sort(lines);
    return lines;
}

TEST(Syntaxes, MeanTheSame) {
    const std::vector<std::tuple<std::string, std::string, std::string>> cases{
        {":A rdfs:subClassOf :B . :C a owl:Class .",
         "SubClassOf(:A :B) Declaration(Class(:C)) Declaration(Class(owl:Thing))"
         "SubClassOf(Annotation(Annotation(:n <x:y>) rdfs:label \"again\") :A :B)",
         R"(<SubClassOf><Annotation><AnnotationProperty ":n"/><Literal>a</Literal></Annotation>
            <Class ":A"/><Class IRI='x:B'/></SubClassOf><Declaration><Class ":C"/></Declaration>)"},
        {":A rdfs:subClassOf [owl:onProperty [owl:inverseOf :p]; owl:someValuesFrom :B] .",
         "SubClassOf(:A ObjectSomeValuesFrom(ObjectInverseOf(:p) :B))",
         R"(<SubClassOf><Class ":A"/><ObjectSomeValuesFrom><ObjectInverseOf><ObjectProperty ":p"/>
            </ObjectInverseOf><Class ":B"/></ObjectSomeValuesFrom></SubClassOf>)"},
        {":A rdfs:subClassOf [owl:onProperty :p; owl:minQualifiedCardinality 2; owl:onClass :B] .",
         "SubClassOf(:A ObjectMinCardinality(2 :p :B))",
         R"(<SubClassOf><Class ":A"/><ObjectMinCardinality cardinality='2'><ObjectProperty ":p"/>
            <Class ":B"/></ObjectMinCardinality></SubClassOf>)"},
        {"[] a owl:AllDisjointClasses; owl:members (:A :B :C) .", "DisjointClasses(:A :B :C)",
         R"(<DisjointClasses><Class ":A"/><Class ":B"/><Class ":C"/></DisjointClasses>)"},
        {":p owl:inverseOf :q; owl:propertyChainAxiom (:q :r) .",
         "InverseObjectProperties(:p :q) SubObjectPropertyOf(ObjectPropertyChain(:q :r) :p)",
         R"(<InverseObjectProperties><ObjectProperty ":p"/><ObjectProperty ":q"/>
            </InverseObjectProperties><SubObjectPropertyOf><ObjectPropertyChain>
            <ObjectProperty ":q"/><ObjectProperty ":r"/></ObjectPropertyChain>
            <ObjectProperty ":p"/></SubObjectPropertyOf>)"},
        {":d a owl:DatatypeProperty; rdfs:range [a rdfs:Datatype; owl:onDatatype xsd:integer;"
         "owl:withRestrictions ([xsd:minInclusive 1])] .",
         R"(DataPropertyRange(:d DatatypeRestriction(xsd:integer xsd:minInclusive "1"^^xsd:integer)))",
         R"(<DataPropertyRange><DataProperty ":d"/><DatatypeRestriction><Datatype "xsd:integer"/>
            <FacetRestriction facet='http://www.w3.org/2001/XMLSchema#minInclusive'>
            <Literal datatypeIRI='http://www.w3.org/2001/XMLSchema#integer'>1</Literal>
            </FacetRestriction></DatatypeRestriction></DataPropertyRange>)"},
        {":A owl:hasKey (:p :d) .", "HasKey(:A (:p) (:d))",
         R"(<HasKey><Class ":A"/><ObjectProperty ":p"/><DataProperty ":d"/></HasKey>)"},
        {":a a owl:NamedIndividual, :A . :b a owl:NamedIndividual .",
         "Declaration(NamedIndividual(:a)) ClassAssertion(:A :a) Declaration(NamedIndividual(:b))",
         R"(<ClassAssertion><Class ":A"/><NamedIndividual ":a"/></ClassAssertion>
            <ClassAssertion><Class abbreviatedIRI='owl:Thing'/><NamedIndividual ":b"/></ClassAssertion>)"},
        {":a a :A, [ owl:onProperty :p; owl:hasValue :b ] .",
         "ClassAssertion(:A :a) ClassAssertion(ObjectHasValue(:p :b) :a)",
         R"(<ClassAssertion><Class ":A"/><NamedIndividual ":a"/></ClassAssertion>
            <ClassAssertion><ObjectHasValue><ObjectProperty ":p"/><NamedIndividual ":b"/>
            </ObjectHasValue><NamedIndividual ":a"/></ClassAssertion>)"},
        {R"(:a a :A; :d "x\"\n"@en-GB, "y" . _:n :p :a; rdfs:label "n" .)",
         "ClassAssertion(:A :a) DataPropertyAssertion(:d :a \"x\\\"\n\"@en-gb) # :d\r\n"
         "DataPropertyAssertion(:d :a \"y@\"^^rdf:PlainLiteral) DataPropertyAssertion(:d :a \"y\")"
         "ObjectPropertyAssertion(ObjectInverseOf(:p) :a _:n) AnnotationAssertion(:n _:n \"n\")",
         R"(<ClassAssertion><Class ":A"/><NamedIndividual ":a"/></ClassAssertion>
            <DataPropertyAssertion xml:lang='en-GB'><DataProperty ":d"/><NamedIndividual ":a"/>
            <Literal>x&quot;&#10;</Literal></DataPropertyAssertion>
            <DataPropertyAssertion><DataProperty ":d"/><NamedIndividual ":a"/><Literal
            datatypeIRI='http://www.w3.org/1999/02/22-rdf-syntax-ns#PlainLiteral'>y</Literal>
            </DataPropertyAssertion><ObjectPropertyAssertion><ObjectInverseOf><ObjectProperty ":p"/>
            </ObjectInverseOf><NamedIndividual ":a"/><AnonymousIndividual nodeID='n'/>
            </ObjectPropertyAssertion><AnnotationAssertion><AnnotationProperty ":n"/>
            <AbbreviatedIRI>:a</AbbreviatedIRI><IRI>x:b</IRI></AnnotationAssertion>)"},
    };
    for (const auto& [turtle, inFunctional, inXml] : cases) {
        const std::vector<std::string> expected = summaryOf(exampleOntology(turtle));
        EXPECT_GT(expected.size(), 1) << turtle;
        EXPECT_EQ(summaryOf(read(functional(inFunctional))), expected);
        EXPECT_EQ(summaryOf(read(owlXml(inXml))), expected);
    }
}

TEST(Syntaxes, ListRulesAsIgnored) {
    const std::string rule =
        "DLSafeRule(Body(ClassAtom(<x:A> Variable(<x:v>)) BuiltInAtom(<x:f> Variable(<x:w>))) "
        "Head())";
    for (const std::string& text : {functional(rule), owlXml(R"(
        <DLSafeRule><Body><ClassAtom><Class ":A"/><Variable ":v"/></ClassAtom>
        <BuiltInAtom IRI='x:f'><Variable IRI='x:w'/></BuiltInAtom></Body><Head/></DLSafeRule>)")}) {
        const Ontology ontology = read(text);
        ASSERT_EQ(ontology.ignored.size(), 1);
        EXPECT_EQ(ontology.ignored[0].axiom, rule);
    }
}

TEST(Syntaxes, GiveTheHeader) {
    for (const Ontology& ontology :
         {exampleOntology(
              ":i a owl:Ontology . :o a owl:Ontology; owl:versionIRI :v; owl:imports :i ."),
          read("\xEF\xBB\xBF\xC2\xA0# a\r\nOntology\xC2\xA0(<x:o>\xC2\xA0<x:v> Import(<x:i>))"),
          read("\xEF\xBB\xBF<!DOCTYPE Ontology [<!ENTITY x 'x:'>]>\r\n"
               "<o:Ontology xmlns:o='http://www.w3.org/2002/07/owl#' ontologyIRI='&x;o' "
               "versionIRI='x:v'><o:Import> &x;i </o:Import></o:Ontology>")}) {
        EXPECT_EQ(ontology.iri, "x:o");
        EXPECT_EQ(ontology.versionIri, "x:v");
        EXPECT_THAT(ontology.imports, ElementsAre("x:i"));
    }
}

TEST(Syntaxes, ResolveRelativeIris) {
    EXPECT_THAT(read(functional("Declaration(Class(<#A>))"), "http://b/d").classes,
                ElementsAre("http://b/d#A"));
    EXPECT_THAT(read(owlXml("<Declaration><Class IRI='#A'/></Declaration>"
                            "<Declaration xml:base='e/f'><Class IRI='B'/></Declaration>"
                            "<Declaration xml:base='http://c/g#'><Class IRI='C'/></Declaration>"),
                     "http://b/d")
                    .classes,
                ElementsAre("http://b/d#A", "http://b/e/B", "http://c/g#C"));
}

TEST(FunctionalSyntax, LocatesFaults) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"SubClassOf(:A)", "2:14 SubClassOf expects a class expression, but found its end"},
        {"SubClassOf(:A :B :C)", "2:18 SubClassOf expects no more arguments, but found \":C\""},
        {"SubClassOf(:A ObjectInverseOf(:p))", "2:15 SubClassOf expects a class expression, but"},
        {"SubClassOf(:A Annotation(:n :m) :B)", "2:15 SubClassOf expects a class expression, but"},
        {"SubClassOf(:A ObjectMinCardinality(-1 :p))", "2:36 ObjectMinCardinality expects a card"},
        {"ObjectPropertyAssertion(:p :a \"b\"@en)", "2:31 ObjectPropertyAssertion expects an ind"},
        {"Declaration(:A)", "2:13 Declaration expects an entity"},
        {"ObjectUnionOf(:A :B)", "2:1 Ontology expects an IRI or an axiom, but"},
        {"SubKlassOf(:A :B)", "2:1 \"SubKlassOf\" is not a construct"},
        {"SubClassOf(:A y:B)", "2:15 prefix \"y:\" is not defined"},
        {"SubClassOf(:A <x: B>)", "2:15 invalid character in IRI"},
        {"SubClassOf(:A <x:B)", "2:15 unterminated IRI"},
        {"HasKey(:A :p)", R"(2:11 expected "(", but found ":p")"},
        {"Annotation(:n \"a)", "2:15 unterminated string"},
        {R"(Annotation(:n "a\n"))", "2:17 invalid escape"},
        {"Annotation(:n \"a\"@1)", "2:15 invalid language tag"},
        {"SubClassOf(:A :B", "3:2 Ontology lacks its closing parenthesis"},
        {"SubClassOf(:A :B))", "3:1 expected the end of the document"}};
    for (const auto& [axioms, error] : cases) {
        EXPECT_THAT(errorOf(functional(axioms)), StartsWith("42601 " + error));
    }
    EXPECT_THAT(errorOf("", "functional"), StartsWith("42601 1:1 expected Prefix or Ontology"));
}

TEST(OwlXml, LocatesFaults) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"<SubClassOf><Class IRI='x:A'/></SubClassOf>", "2:31 SubClassOf expects a class expr"},
        {"<SubClassOf><DataProperty IRI='x:d'/>", "2:13 SubClassOf expects a class expression, b"},
        {"<SubClassOf><Class/>", "2:13 element Class lacks the attribute IRI"},
        {"<SubClassOf><Class IRI='x:A' abbreviatedIRI=':A'/>", "2:13 element Class has both"},
        {"<SubClassOf><Class abbreviatedIRI='y:A'/>", "2:13 prefix \"y:\" is not defined"},
        {"<SubClassOf><Class IRI='x:A'><Class/>", "2:30 element Class cannot contain elements"},
        {"<SubClassOf>A", "2:13 element SubClassOf cannot contain text"},
        {"<SubClassOf><ObjectMinCardinality cardinality='x'>", "2:13 ObjectMinCardinality expe"},
        {"<IRI>x:o</IRI>", "2:1 element IRI cannot"},
        {"<Subclass/>", "2:1 \"Subclass\" is not a construct"},
        {"<SubClassOf xmlns='y:'/>", "2:1 element SubClassOf is not in the namespace of OWL"}};
    for (const auto& [axioms, error] : cases) {
        EXPECT_THAT(errorOf(owlXml(axioms)), StartsWith("42601 " + error));
    }
    EXPECT_THAT(errorOf("<Ontology/>", "owlxml"), StartsWith("42601 1:1 the root of"));
}

TEST(Syntaxes, LimitNesting) {
    std::string inFunctional = "SubClassOf(";
    std::string inXml = "<SubClassOf>";
    for (int level = 0; level < 1000; ++level) {
        inFunctional += "ObjectComplementOf(";
        inXml += "<ObjectComplementOf>";
    }
    EXPECT_THAT(errorOf(functional(inFunctional)), StartsWith("54000 2:"));
    EXPECT_THAT(errorOf(owlXml(inXml)), StartsWith("54000 2:"));
}

}  // namespace
}  // namespace starql::ontology
