// Sorts the triples of a document into axioms, assertions and annotations ("OWL 2 Mapping to RDF
// Graphs", 3.2.5). Declarations are optional, as they are in RDFS.
#include "ontology/ontology.hpp"

#include <algorithm>
#include <array>
#include <iterator>
#include <span>

#include "base/error.hpp"
#include "base/interrupt.hpp"
#include "ontology/functional_syntax.hpp"
#include "ontology/individuals.hpp"
#include "ontology/normalize.hpp"
#include "ontology/owl_graph.hpp"
#include "ontology/owl_xml.hpp"
#include "rdf/document.hpp"
#include "rdf/encoding.hpp"
#include "rdf/vocabulary.hpp"

namespace starql::ontology {
namespace {

using rdf::Term;
using rdf::TermKind;
using rdf::Triple;

/// A built-in name, and the keywords of the axiom that it states of an object or a data entity.
struct Statement {
    std::string_view name;
    std::string_view keyword;
    std::string_view dataKeyword = keyword;
};

constexpr std::array<Statement, 6> declarations{{{"owl:Class", "Class"},
                                                 {"rdfs:Class", "Class"},
                                                 {"owl:DeprecatedClass", "Class"},
                                                 {"owl:ObjectProperty", "ObjectProperty"},
                                                 {"owl:DatatypeProperty", "DataProperty"},
                                                 {"rdf:Property", "Property"}}};

constexpr std::array<Statement, 8> characteristics{
    {{"owl:SymmetricProperty", "SymmetricObjectProperty"},
     {"owl:AsymmetricProperty", "AsymmetricObjectProperty"},
     {"owl:ReflexiveProperty", "ReflexiveObjectProperty"},
     {"owl:IrreflexiveProperty", "IrreflexiveObjectProperty"},
     {"owl:TransitiveProperty", "TransitiveObjectProperty"},
     {"owl:FunctionalProperty", "FunctionalObjectProperty", "FunctionalDataProperty"},
     {"owl:InverseFunctionalProperty", "InverseFunctionalObjectProperty"},
     {"swrl:Imp", "DLSafeRule"}}};

constexpr std::array<Statement, 9> relations{
    {{"rdfs:subClassOf", "SubClassOf"},
     {"owl:equivalentClass", "EquivalentClasses", "DatatypeDefinition"},
     {"owl:disjointWith", "DisjointClasses"},
     {"rdfs:subPropertyOf", "SubObjectPropertyOf", "SubDataPropertyOf"},
     {"owl:equivalentProperty", "EquivalentObjectProperties", "EquivalentDataProperties"},
     {"owl:propertyDisjointWith", "DisjointObjectProperties", "DisjointDataProperties"},
     {"owl:inverseOf", "InverseObjectProperties"},
     {"rdfs:domain", "ObjectPropertyDomain", "DataPropertyDomain"},
     {"rdfs:range", "ObjectPropertyRange", "DataPropertyRange"}}};

constexpr std::array<Statement, 2> equalities{
    {{"owl:sameAs", "SameIndividual"}, {"owl:differentFrom", "DifferentIndividuals"}}};

constexpr std::array<Statement, 2> listRelations{
    {{"owl:disjointUnionOf", "DisjointUnion"}, {"owl:hasKey", "HasKey"}}};

constexpr std::array<Statement, 3> groups{
    {{"owl:AllDisjointClasses", "DisjointClasses"},
     {"owl:AllDisjointProperties", "DisjointObjectProperties"},
     {"owl:AllDifferent", "DifferentIndividuals"}}};

const Statement* find(std::span<const Statement> statements, std::string_view name) {
    const auto found = std::ranges::find(statements, name, &Statement::name);
    return found == statements.end() ? nullptr : &*found;
}

bool isCombination(std::string_view name) {
    return name == "owl:intersectionOf" || name == "owl:unionOf" || name == "owl:complementOf" ||
           name == "owl:oneOf";
}

/// Whether a built-in class has individuals for members, and not parts of an ontology.
bool isClassOfIndividuals(std::string_view name) {
    return name == "owl:Thing" || name == "owl:Nothing" || name == "owl:NamedIndividual" ||
           name == "rdfs:Resource";
}

bool isTypeOfEntities(std::string_view name) {
    return find(declarations, name) != nullptr || name == "owl:AnnotationProperty" ||
           name == "rdfs:Datatype";
}

class AxiomReader {
public:
    explicit AxiomReader(std::span<const Triple> triples) : triples_(triples), graph_(triples) {}

    Ontology read(std::span<const Triple> imported) && {
        readHeader();
        exportDeclarations();
        graph_.add(imported);
        for (const Triple& declaration : imported) {
            checkInterrupt();
            schema_.insert(declaration.subject);
        }
        // Declarations come first, so that they decide the kind of a property.
        for (const auto pass : {&AxiomReader::readDeclaration, &AxiomReader::readAxiom,
                                &AxiomReader::readAssertion}) {
            for (const Triple& triple : triples_) {
                checkInterrupt();
                (this->*pass)(triple);
            }
        }
        assertDeclared(std::move(individuals_), ontology_.assertions);
        return std::move(ontology_);
    }

private:
    /// Ontologies that the document refers to may be typed as such too.
    void readHeader() {
        std::vector<const Term*> candidates;
        std::set<Term> referredTo;
        for (const auto& [subject, predicate, object] : triples_) {
            checkInterrupt();
            if (predicate.text == rdf::type && builtInName(object) == "owl:Ontology") {
                candidates.push_back(&subject);
            } else if (subject != object && graph_.hasType(subject, "owl:Ontology")) {
                referredTo.insert(object);
            }
        }
        std::ranges::stable_partition(candidates,
                                      [&](const Term* it) { return !referredTo.contains(*it); });
        if (!candidates.empty() && candidates.front()->kind == TermKind::Iri) {
            const Term* version = graph_.object(*candidates.front(), "owl:versionIRI");
            ontology_.iri = candidates.front()->text;
            ontology_.versionIri = version == nullptr ? "" : version->text;
        }
    }

    /// Runs before the imported ones are known, so that cycles of imports need no fixed point.
    void exportDeclarations() {
        for (const Triple& triple : triples_) {
            checkInterrupt();
            const auto& [subject, predicate, object] = triple;
            if (subject.kind != TermKind::Iri) {
                continue;
            }
            if (predicate.text == rdf::type && isTypeOfEntities(builtInName(object))) {
                ontology_.declarations.push_back(triple);
            } else if (builtInName(predicate) == "rdfs:range" && graph_.isDataProperty(subject) &&
                       !graph_.isAnnotationProperty(subject)) {
                ontology_.declarations.push_back(
                    {subject, rdf::iri(rdf::type), builtIn("owl:DatatypeProperty")});
            }
        }
    }

    void readDeclaration(const Triple& triple) {
        if (triple.predicate.text != rdf::type || triple.subject.kind != TermKind::Iri ||
            !builtInName(triple.subject).empty() || graph_.isAnnotationProperty(triple.subject)) {
            return;
        }
        if (const Statement* entity = find(declarations, builtInName(triple.object))) {
            add({"Declaration", {Construct{entity->keyword, {leaf(triple.subject)}}}});
        }
    }

    void readAxiom(const Triple& triple) {
        const auto& [subject, predicate, object] = triple;
        const std::string name = builtInName(predicate);
        if (name.empty() || graph_.isAnnotationProperty(predicate) ||
            graph_.isAnnotationProperty(subject)) {
            return;
        }
        if (name == "rdf:type") {
            readTyping(subject, object);
        } else if (const Statement* equality = find(equalities, name)) {
            add({equality->keyword, {leaf(subject), leaf(object)}});
        } else if (name == "owl:imports") {
            ontology_.imports.push_back(object.text);
        } else if (!name.starts_with("rdf:")) {
            schema_.insert(subject);
            readSchemaTriple(name, triple);
        }
    }

    void readTyping(const Term& subject, const Term& type) {
        const std::string name = builtInName(type);
        if (!name.empty() && !isClassOfIndividuals(name)) {
            schema_.insert(subject);
        }
        if (type.kind != TermKind::Iri) {
            add({"ClassAssertion", {graph_.expression(type), leaf(subject)}});
        } else if (const Statement* characteristic = find(characteristics, name)) {
            add({keywordOf(*characteristic, subject),
                 {name == "swrl:Imp" ? leaf(subject) : graph_.expression(subject)}});
        } else if (const Statement* group = find(groups, name)) {
            readGroup(*group, subject);
        } else if (name == "owl:NegativePropertyAssertion") {
            readNegativeAssertion(subject);
        }
    }

    void readSchemaTriple(std::string_view name, const Triple& triple) {
        const auto& [subject, predicate, object] = triple;
        // A blank node's own description is read where the node is used.
        const bool isNamed = subject.kind == TermKind::Iri;
        if (const Statement* relation = find(relations, name)) {
            if ((isNamed || name != "owl:inverseOf") && !graph_.isAnnotationProperty(object)) {
                add({keywordOf(*relation, subject),
                     {graph_.expression(subject), graph_.expression(object)}});
            }
        } else if (const Statement* list = find(listRelations, name)) {
            Construct axiom{list->keyword, {graph_.expression(subject)}};
            std::ranges::move(graph_.expressions(object), std::back_inserter(axiom.arguments));
            add(axiom);
        } else if (name == "owl:propertyChainAxiom") {
            add({"SubObjectPropertyOf",
                 {Construct{"ObjectPropertyChain", graph_.expressions(object)},
                  graph_.expression(subject)}});
        } else if (isNamed && isCombination(name)) {
            add({graph_.isDatatype(subject) ? "DatatypeDefinition" : "EquivalentClasses",
                 {leaf(subject), graph_.combination(subject).value_or(Construct{malformed})}});
        } else if (isNamed && !name.starts_with("swrl:")) {
            ontology_.ignored.push_back(
                {toString(subject) + ' ' + toString(predicate) + ' ' + toString(object),
                 std::string(name) + " states no axiom about a name"});
        }
    }

    void readGroup(const Statement& group, const Term& node) {
        const Term* members = graph_.object(node, "owl:members");
        members = members != nullptr ? members : graph_.object(node, "owl:distinctMembers");
        if (members == nullptr) {
            add({group.keyword, {Construct{malformed}}});
        } else {
            add({group.keyword, group.name == "owl:AllDifferent" ? graph_.terms(*members)
                                                                 : graph_.expressions(*members)});
        }
    }

    void readNegativeAssertion(const Term& node) {
        const bool isData = graph_.object(node, "owl:targetValue") != nullptr;
        Construct axiom{isData ? "NegativeDataPropertyAssertion"
                               : "NegativeObjectPropertyAssertion"};
        for (const std::string_view part : {"owl:assertionProperty", "owl:sourceIndividual",
                                            isData ? "owl:targetValue" : "owl:targetIndividual"}) {
            const Term* term = graph_.object(node, part);
            axiom.arguments.push_back(term == nullptr ? Construct{malformed} : leaf(*term));
        }
        add(axiom);
    }

    void readAssertion(const Triple& triple) {
        if (isAssertion(triple)) {
            ontology_.assertions.push_back(triple);
        } else if (triple.predicate.text == rdf::type &&
                   builtInName(triple.object) == "owl:NamedIndividual") {
            individuals_.insert(triple.subject);
        }
    }

    [[nodiscard]] bool isAssertion(const Triple& triple) const {
        const auto& [subject, predicate, object] = triple;
        if (graph_.hasType(subject, "owl:Ontology") || graph_.hasType(subject, "owl:Axiom")) {
            return false;
        }
        if (predicate.text == rdf::type) {
            return isAssertableClass(object);
        }
        // An undeclared property of a class or a property is an annotation in all but name.
        return isAssertableProperty(predicate) && !graph_.isAnnotationProperty(predicate) &&
               (!schema_.contains(subject) || graph_.isDeclaredProperty(predicate));
    }

    [[nodiscard]] std::string_view keywordOf(const Statement& statement,
                                             const Term& subject) const {
        const bool isData = statement.name == "owl:equivalentClass"
                                ? graph_.isDatatype(subject)
                                : graph_.isDataProperty(subject);
        return isData ? statement.dataKeyword : statement.keyword;
    }

    void add(const Construct& axiom) { normalize(axiom, ontology_); }

    std::span<const Triple> triples_;
    OwlGraph graph_;
    std::set<Term> schema_;       ///< The subjects that are not individuals.
    std::set<Term> individuals_;  ///< Those that are declared.
    Ontology ontology_;
};

}  // namespace

Ontology readOntology(std::string_view text, std::string_view formatName, std::string_view base,
                      std::string_view scope, std::span<const Triple> imported) {
    const std::string_view format = rdf::detectedFormat(formatName, text);
    if (format != "owlxml" && format != "functional") {
        const std::vector<Triple> triples =
            rdf::readTriples(text, rdf::formatOf(format, text), base, scope);
        return AxiomReader(triples).read(imported);
    }
    rdf::requireUtf8(text);
    OntologyBuilder builder(text.size(), scope);
    const auto read = format == "owlxml" ? readOwlXml : readFunctionalSyntax;
    locatingErrors(text, [&] { read(text, base, builder); });
    return std::move(builder).finish();
}

}  // namespace starql::ontology
