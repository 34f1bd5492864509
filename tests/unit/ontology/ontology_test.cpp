#include "ontology/ontology.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "base/error.hpp"
#include "base/overloaded.hpp"
#include "ontology/example.hpp"

namespace starql::ontology {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string show(const std::string& iri) {
    return withoutNamespaces(toString(namedClass(iri)));
}

std::string show(const Role& role) {
    return show(role.property) + (role.inverse ? "-" : "");
}

std::string show(const Concept& basic) {
    return basic.kind == ConceptKind::Class
               ? show(basic.iri)
               : "some " + show(Role{basic.iri, basic.kind == ConceptKind::Objects});
}

template <typename Items>
std::string showAll(const Items& items) {
    std::vector<std::string> shown;
    shown.reserve(items.size());
    for (const auto& item : items) {
        shown.push_back(show(item));
    }
    return fmt::format("{}", fmt::join(shown, ", "));
}

std::string showAxioms(const Ontology& ontology) {
    std::vector<std::string> shown;
    shown.reserve(ontology.axioms.size() + ontology.negativeAxioms.size());
    for (const Axiom& axiom : ontology.axioms) {
        shown.push_back(match(
            axiom, [](const SubClass& it) { return show(it.sub) + " < " + show(it.super); },
            [](const Existential& it) {
                return fmt::format("{} < some {}({}{})", show(it.sub), show(it.successor.role),
                                   showAll(it.successor.classes), showAll(it.successor.datatypes));
            },
            [](const SubRole& it) { return show(it.sub) + " < " + show(it.super); },
            [](const Reflexive& it) { return "reflexive " + show(it.property); },
            [](const DataRestriction& it) { return "define " + show(it.name); },
            [](const Nominal& it) { return "define " + show(it.name); },
            [](const DatatypeDefinition& it) {
                return show(it.datatype) + (it.isExact ? " = " : " < ") + showAll(it.range);
            }));
    }
    for (const NegativeAxiom& axiom : ontology.negativeAxioms) {
        shown.push_back(match(
            axiom.condition,
            [](const DisjointConcepts& it) { return "disjoint " + showAll(it.concepts); },
            [](const DisjointRoles& it) { return "disjoint " + showAll(it.roles); },
            [](const Irreflexive& it) { return "irreflexive " + show(it.property); },
            [](const Range& it) { return "range " + show(it.property) + ": " + showAll(it.range); },
            [](const NeedsValue& it) { return show(it.holder) + " needs " + showAll(it.range); }));
    }
    return fmt::format("{}", fmt::join(shown, "; "));
}

TEST(Ontology, ReadsAllOfTheProfile) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {":A rdfs:subClassOf :B .", "A < B"},
        {":A owl:equivalentClass :B .", "A < B; B < A"},
        {":A rdfs:subClassOf [owl:intersectionOf (:B [owl:complementOf :C])] .",
         "A < B; disjoint A, C"},
        {"[owl:unionOf (:A :B)] rdfs:subClassOf :C .", "A < C; B < C"},
        {":A rdfs:subClassOf [owl:onProperty [owl:inverseOf :p]; owl:someValuesFrom :B] .",
         "A < some p-(B)"},
        {":A owl:equivalentClass [owl:onProperty :p; owl:someValuesFrom owl:Thing] .",
         "A < some p(); some p < A"},
        {":A rdfs:subClassOf [owl:onProperty :p; owl:minCardinality 1] .", "A < some p()"},
        {":A rdfs:subClassOf [owl:onProperty :d; owl:someValuesFrom xsd:int] .", "A < some d(int)"},
        {":A rdfs:subClassOf [owl:onProperty :d; owl:someValuesFrom"
         " [a rdfs:Datatype; owl:intersectionOf (xsd:int xsd:string)]] .",
         "A < some d(int, string); A needs int, string"},
        {"[owl:onProperty :d; owl:someValuesFrom xsd:int] rdfs:subClassOf :A .",
         "define DataSomeValuesFrom(d int); DataSomeValuesFrom(d int) < A"},
        {":d rdfs:range [a rdfs:Datatype; owl:intersectionOf (xsd:int xsd:decimal)] .",
         "range d: int, decimal"},
        {":T a rdfs:Datatype; owl:equivalentClass xsd:int .", "T = int"},
        {":A rdfs:subClassOf [owl:onProperty :p; owl:someValuesFrom owl:Nothing] .",
         "A < some p(Nothing); disjoint Nothing, Nothing"},
        {":A rdfs:subClassOf [owl:onProperty owl:bottomObjectProperty; owl:minCardinality 1] .",
         "disjoint A, A"},
        {":p owl:inverseOf owl:bottomObjectProperty .", "disjoint p, p"},
        {"owl:topObjectProperty rdfs:subPropertyOf :p .",
         "reflexive topObjectProperty; topObjectProperty < p"},
        {":a owl:differentFrom :a .",
         "define ObjectOneOf(a); disjoint ObjectOneOf(a), ObjectOneOf(a)"},
        {"[owl:onProperty :d; owl:someValuesFrom rdfs:Literal] rdfs:subClassOf :A .", "some d < A"},
        {":A rdfs:subClassOf owl:Nothing .", "disjoint A, A"},
        {"owl:Thing rdfs:subClassOf :A .", "Thing < A"},
        {":p rdfs:domain :A .", "some p < A"},
        {":p rdfs:range [owl:onProperty :q; owl:someValuesFrom :B] .", "some p- < some q(B)"},
        {":p rdfs:subPropertyOf [owl:inverseOf :q] .", "p < q-"},
        {":p rdfs:subPropertyOf owl:topObjectProperty .", ""},
        {":p owl:equivalentProperty :q .", "p < q; q < p"},
        {":p owl:inverseOf :q .", "p < q-; q- < p"},
        {":p a owl:SymmetricProperty .", "p < p-"},
        {":p a owl:ReflexiveProperty .", "reflexive p"},
        {":p a owl:IrreflexiveProperty .", "irreflexive p"},
        {":p a owl:AsymmetricProperty .", "disjoint p, p-"},
        {":p owl:propertyDisjointWith :q .", "disjoint p, q"},
        {":A owl:disjointWith :B .", "disjoint A, B"},
        {"[] a owl:AllDisjointClasses; owl:members (:A :B :C) .", "disjoint A, B, C"},
        {"[] a owl:AllDisjointProperties; owl:members (:p :q) .", "disjoint p, q"},
        {"[] a owl:AllDifferent; owl:distinctMembers (:a :b) .", ""},
    };
    for (const auto& [turtle, expected] : cases) {
        const Ontology ontology = exampleOntology(turtle);
        EXPECT_EQ(showAxioms(ontology), expected) << turtle;
        EXPECT_EQ(ontology.axiomsInUse, 1) << turtle;
        EXPECT_TRUE(ontology.ignored.empty()) << turtle;
    }
}

TEST(Ontology, UsesAxiomsWhollyThatTheProfileCanExpress) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {":A rdfs:subClassOf [owl:onProperty :p; owl:cardinality 0] .", "disjoint A, some p"},
        {":A rdfs:subClassOf [owl:onProperty :p; owl:minCardinality 0] .", ""},
        {"[owl:intersectionOf (:A :B)] rdfs:subClassOf owl:Nothing .", "disjoint A, B"},
        {"[] a owl:AllDisjointClasses; owl:members (:A [owl:unionOf (:B :C)] :D) .",
         "disjoint A, B; disjoint D, B; disjoint A, C; disjoint D, C; disjoint A, D"},
        {":A rdfs:subClassOf [owl:onProperty :p; owl:someValuesFrom"
         " [owl:onProperty :q; owl:someValuesFrom :B]] .",
         "ObjectSomeValuesFrom(q B) < some q(B); A < some p(ObjectSomeValuesFrom(q B))"},
        {":a a [owl:complementOf :A] .",
         "define ObjectOneOf(a); disjoint ObjectOneOf(a), A; a, type, Thing"},
        {":a a [owl:intersectionOf (:A [owl:onProperty [owl:inverseOf :p]; owl:hasValue :b])] .",
         "; a, type, A; b, p, a"},
    };
    for (const auto& [turtle, expected] : cases) {
        const Ontology ontology = exampleOntology(turtle);
        std::string shown = showAxioms(ontology);
        for (const auto& [subject, predicate, object] : ontology.assertions) {
            shown += "; " + showAll(std::array{subject.text, predicate.text, object.text});
        }
        EXPECT_EQ(shown, expected) << turtle;
        EXPECT_TRUE(ontology.ignored.empty()) << turtle;
    }
}

TEST(Ontology, UsesWhatItCanOfOtherAxiomsAndListsThem) {
    const std::vector<std::array<std::string, 3>> cases{
        {":A owl:equivalentClass [owl:intersectionOf (:B :C)] .", "A < B; A < C",
         "EquivalentClasses(A ObjectIntersectionOf(B C))"},
        {":A owl:unionOf (:B :C) .", "B < A; C < A", "EquivalentClasses(A ObjectUnionOf(B C))"},
        {":A owl:equivalentClass [owl:onProperty :p; owl:someValuesFrom :B] .", "A < some p(B)",
         "EquivalentClasses(A ObjectSomeValuesFrom(p B))"},
        {":A rdfs:subClassOf [owl:onProperty :p; owl:qualifiedCardinality 2; owl:onClass :B] .",
         "A < some p(B)", "SubClassOf(A ObjectExactCardinality(2 p B))"},
        {":A rdfs:subClassOf [owl:onProperty :p; owl:maxCardinality 1] .", "",
         "SubClassOf(A ObjectMaxCardinality(1 p))"},
        {":A rdfs:subClassOf [owl:onProperty :p; owl:hasValue :b] .", "A < some p()",
         "SubClassOf(A ObjectHasValue(p b))"},
        {":d rdfs:range [a rdfs:Datatype; owl:onDatatype xsd:int] .", "range d: int",
         "DataPropertyRange(d DatatypeRestriction(int))"},
        {"[owl:onProperty :d; owl:someValuesFrom [a rdfs:Datatype; owl:onDatatype xsd:int]]"
         " rdfs:subClassOf :A .",
         "", "SubClassOf(DataSomeValuesFrom(d DatatypeRestriction(int)) A)"},
        {":A rdfs:subClassOf [owl:onProperty :p; owl:allValuesFrom :B] .", "",
         "SubClassOf(A ObjectAllValuesFrom(p B))"},
        {"[owl:onProperty :p; owl:hasValue :b] rdfs:subClassOf :A .", "",
         "SubClassOf(ObjectHasValue(p b) A)"},
        {":A owl:disjointUnionOf (:B :C) .", "B < A; C < A; disjoint B, C", "DisjointUnion(A B C)"},
        {":p rdfs:domain [owl:unionOf (:A :B)] .", "",
         "ObjectPropertyDomain(p ObjectUnionOf(A B))"},
        {":p a owl:TransitiveProperty .", "", "TransitiveObjectProperty(p)"},
        {":d a owl:DatatypeProperty, owl:FunctionalProperty .", "", "FunctionalDataProperty(d)"},
        {":p owl:propertyChainAxiom (:q :r) .", "",
         "SubObjectPropertyOf(ObjectPropertyChain(q r) p)"},
        {":a owl:sameAs :b .", "", "SameIndividual(a b)"},
        {":A rdfs:subclassOf :B .", "", "A subclassOf B"},
        {":A rdfs:subClassOf 'B' .", "", "SubClassOf(A \"B\")"},
        {":A rdfs:subClassOf [owl:onProperty :p] .", "", "SubClassOf(A Malformed())"},
        {":A rdfs:subClassOf _:c . _:c owl:intersectionOf (:B _:c) .", "A < B",
         "SubClassOf(A ObjectIntersectionOf(B Malformed()))"},
        {":A owl:unionOf _:l . _:l rdf:first :B; rdf:rest _:l .", "",
         "EquivalentClasses(A ObjectUnionOf(Malformed()))"},
    };
    for (const auto& [turtle, used, listed] : cases) {
        const Ontology ontology = exampleOntology(turtle);
        EXPECT_EQ(showAxioms(ontology), used) << turtle;
        EXPECT_EQ(ontology.axiomsInUse, used.empty() ? 0 : 1) << turtle;
        ASSERT_EQ(ontology.ignored.size(), 1) << turtle;
        EXPECT_EQ(withoutNamespaces(ontology.ignored[0].axiom), listed);
        EXPECT_EQ(ontology.ignored[0].reason.ends_with("is used"), !used.empty()) << turtle;
    }
}

TEST(Ontology, TellsAssertionsFromAnnotations) {
    const Ontology ontology = exampleOntology(R"(
        :o a owl:Ontology; owl:imports :other; :title "Plant" .
        :note a owl:AnnotationProperty; rdfs:domain :A; rdfs:subPropertyOf rdfs:comment .
        :A a owl:Class; rdfs:label "A"; :example "a" .
        [] a owl:Axiom; owl:annotatedSource :A; :source "book" .
        :a a :A, owl:NamedIndividual; :p :b; :note "old"; rdfs:comment "new"; owl:differentFrom :b .
        :s a rdf:Seq; rdf:_1 :a; :p :b .
    )");
    std::vector<std::string> facts;
    facts.reserve(ontology.assertions.size());
    for (const auto& [subject, predicate, object] : ontology.assertions) {
        facts.push_back(showAll(std::array{subject.text, predicate.text, object.text}));
    }
    EXPECT_THAT(facts, ElementsAre("a, type, A", "a, p, b", "s, type, Seq", "s, _1, a", "s, p, b"));
    EXPECT_THAT(ontology.imports, ElementsAre("x:other"));
    EXPECT_THAT(ontology.classes, ElementsAre("x:A"));
    EXPECT_TRUE(ontology.axioms.empty() && ontology.ignored.empty());
}

TEST(Ontology, LimitsDeepAndExplosiveExpressions) {
    for (const auto& [levels, expected] : {std::pair{500, "too deeply"}, {40, "too large"}}) {
        std::string turtle = ":A rdfs:subClassOf _:c0 .";
        for (int level = 0; level < levels; ++level) {
            turtle += fmt::format("_:c{0} owl:unionOf (_:c{1} _:c{1} :{2}) .", level, level + 1,
                                  std::string(10'000, 'n'));
        }
        EXPECT_THAT([&] { exampleOntology(turtle); },
                    testing::ThrowsMessage<Error>(HasSubstr(expected)));
    }
}

TEST(TBox, ClassifiesAcrossOntologies) {
    const Ontology first = exampleOntology(R"(
        :Pump rdfs:subClassOf [owl:onProperty :hasMotor; owl:someValuesFrom :Motor] .
        :hasMotor rdfs:subPropertyOf :hasPart . :flow rdfs:subPropertyOf :value .)");
    const Ontology second = exampleOntology(R"(
        :partOf owl:inverseOf :hasPart; rdfs:range :Whole .
        :Whole owl:equivalentClass :Assembly . :value rdfs:range xsd:double .)");
    const TBox tbox(std::array{&first, &second});

    EXPECT_EQ(showAll(tbox.conceptsBelow("x:Whole")),
              "Assembly, Pump, Whole, some hasMotor, some hasPart, some partOf-");
    EXPECT_EQ(showAll(tbox.conceptsBelow("x:Motor")), "Motor");
    EXPECT_EQ(showAll(tbox.conceptsBelow("x:Unknown")), "Unknown");
    EXPECT_EQ(showAll(tbox.rolesBelow("x:partOf")), "hasMotor-, hasPart-, partOf");
    EXPECT_EQ(showAll(tbox.classes()), "Assembly, Motor, Pump, Whole");
    EXPECT_EQ(showAll(tbox.rangeOf("x:flow")), "double");
    EXPECT_TRUE(tbox.isDataProperty("x:flow"));
    EXPECT_FALSE(tbox.isDataProperty("x:hasPart"));
}

TEST(TBox, PutsEveryIndividualInTheDomainOfAReflexiveProperty) {
    const TBox tbox = tboxOf(exampleOntology(R"(
        :p a owl:ReflexiveProperty; rdfs:subPropertyOf :q . :q rdfs:domain :A .
        :r rdfs:subPropertyOf :p . :d a owl:DatatypeProperty .)"));
    EXPECT_TRUE(tbox.isReflexive("x:q"));
    EXPECT_FALSE(tbox.isReflexive("x:r"));
    EXPECT_EQ(showAll(tbox.conceptsBelow("x:A")),
              "Thing, A, some d, some p, some q, some r, some p-, some q-, some r-");
}

}  // namespace
}  // namespace starql::ontology
