#include "ontology/ontology_builder.hpp"

#include <algorithm>
#include <array>
#include <iterator>
#include <utility>

#include <re2/re2.h>

#include "base/error.hpp"
#include "base/interrupt.hpp"
#include "ontology/individuals.hpp"
#include "ontology/normalize.hpp"
#include "ontology/owl_graph.hpp"

namespace starql::ontology {
namespace {

using rdf::Term;

/// The type that declares each kind of entity in RDF.
constexpr std::array<std::pair<std::string_view, std::string_view>, 5> entityTypes{
    {{"Class", "owl:Class"},
     {"Datatype", "rdfs:Datatype"},
     {"ObjectProperty", "owl:ObjectProperty"},
     {"DataProperty", "owl:DatatypeProperty"},
     {"AnnotationProperty", "owl:AnnotationProperty"}}};

bool isAboutAnnotations(const Construct& axiom) {
    return axiom.keyword.starts_with("Annotation") || axiom.keyword == "SubAnnotationPropertyOf";
}

/// The grammar allows several properties, but OWL 2 has no data range for tuples.
bool restrictsTuples(const Construct& expression) {
    return expression.keyword.ends_with("ValuesFrom") && expression.arguments.size() > 2;
}

}  // namespace

OntologyBuilder::OntologyBuilder(std::size_t documentSize, std::string_view scope)
    : assertions_(documentSize, scope) {
    push(signatureOf("Ontology"));
}

void OntologyBuilder::open(std::string_view keyword) {
    const Signature& signature = signatureOf(keyword);
    if (!open_.back().check.accept(signature.sort)) {
        refuse(keyword);
    }
    if (open_.size() >= maxNesting) {
        throw Error(ErrorCode::LimitExceeded, "document is nested too deeply")
            .detail(fmt::format("The limit is {} levels.", maxNesting));
    }
    push(signature);
}

void OntologyBuilder::push(const Signature& signature) {
    open_.push_back({{signature.keyword}, signature.sort, ArgumentCheck(signature)});
}

void OntologyBuilder::add(Sorts sorts, Term term, std::string_view found) {
    if (!open_.back().check.accept(sorts)) {
        refuse(found);
    }
    open_.back().construct.arguments.push_back(leaf(std::move(term)));
}

void OntologyBuilder::addCardinality(std::string_view digits) {
    if (digits.empty() || digits.find_first_not_of("0123456789") != std::string_view::npos) {
        refuse(fmt::format("\"{}\"", digits));
    }
    add(sort::cardinality, rdf::literal(digits, rdf::xsd::integer), "a number");
}

void OntologyBuilder::addAnonymousIndividual(std::string_view label) {
    add(sort::anonymousIndividual, assertions_.labelledBlank(label), "an anonymous individual");
}

void OntologyBuilder::addLiteral(std::string_view text, std::string_view datatype,
                                 std::string_view language) {
    static const RE2 tag("|[A-Za-z]+(-[A-Za-z0-9]+)*");
    if (!RE2::FullMatch(language, tag)) {
        throw Error(ErrorCode::Syntax, "invalid language tag \"{}\"", language);
    }
    assertions_.charge(text.size() + language.size());
    add(sort::literal,
        language.empty() ? rdf::literal(text, datatype.empty() ? rdf::xsd::string : datatype)
                         : rdf::languageLiteral(text, language),
        "a literal");
}

void OntologyBuilder::close() {
    if (!open_.back().check.isComplete()) {
        refuse("its end");
    }
    Construct construct = std::move(open_.back().construct);
    const Sorts sort = open_.back().sort;
    open_.pop_back();
    std::vector<Construct>& siblings = open_.back().construct.arguments;
    if (sort == sort::axiom) {
        addAxiom(std::move(construct));
    } else if (sort == sort::import) {
        ontology_.imports.push_back(construct.arguments.front().term.text);
    } else if (sort == sort::facet) {
        std::ranges::move(construct.arguments, std::back_inserter(siblings));
    } else if (sort != sort::annotation) {
        siblings.push_back(restrictsTuples(construct) ? Construct{malformed}
                                                      : std::move(construct));
    }
}

void OntologyBuilder::setPrefix(std::string_view prefix, std::string_view iri) {
    prefixes_[std::string(prefix)] = iri;
}

Term OntologyBuilder::expand(std::string_view abbreviated) {
    const std::size_t colon = abbreviated.find(':');
    if (colon == std::string_view::npos) {
        throw Error(ErrorCode::Syntax, "abbreviated IRI \"{}\" has no prefix", abbreviated);
    }
    const auto prefix = prefixes_.find(abbreviated.substr(0, colon));
    if (prefix == prefixes_.end()) {
        throw Error(ErrorCode::Syntax, "prefix \"{}\" is not defined",
                    abbreviated.substr(0, colon + 1))
            .hint("Declare it with Prefix.");
    }
    return resolve(prefix->second + std::string(abbreviated.substr(colon + 1)), "");
}

Term OntologyBuilder::resolve(std::string_view reference, std::string_view base) {
    return assertions_.resolve(reference, base);
}

void OntologyBuilder::addAxiom(Construct axiom) {
    if (axiom.keyword == "Declaration") {
        declare(axiom);
    } else if (!isAboutAnnotations(axiom) && !addAssertion(axiom)) {
        if (const auto [stored, isNew] = distinctAxioms_.insert(std::move(axiom)); isNew) {
            axioms_.push_back(&*stored);
        }
    }
}

void OntologyBuilder::declare(const Construct& declaration) {
    const Construct& entity = declaration.arguments.front();
    const Term& name = entity.arguments.front().term;
    if (!builtInName(name).empty()) {
        return;
    }
    normalize(declaration, ontology_);
    if (entity.keyword == "NamedIndividual") {
        individuals_.insert(name);
    }
    for (const auto& [keyword, type] : entityTypes) {
        if (keyword == entity.keyword) {
            ontology_.declarations.push_back({name, rdf::iri(rdf::type), builtIn(type)});
        }
    }
}

bool OntologyBuilder::addAssertion(const Construct& axiom) {
    const std::vector<Construct>& arguments = axiom.arguments;
    if (axiom.keyword == "ClassAssertion" && arguments[0].isIri() &&
        isAssertableClass(arguments[0].term)) {
        assertions_.add({arguments[1].term, rdf::iri(rdf::type), arguments[0].term});
        return true;
    }
    if (axiom.keyword != "ObjectPropertyAssertion" && axiom.keyword != "DataPropertyAssertion") {
        return false;
    }
    const bool isInverse = !arguments[0].isIri();
    const Term& property = (isInverse ? arguments[0].arguments.front() : arguments[0]).term;
    if (!isAssertableProperty(property)) {
        return false;
    }
    assertions_.add(
        {arguments[isInverse ? 2 : 1].term, property, arguments[isInverse ? 1 : 2].term});
    return true;
}

Ontology OntologyBuilder::finish() && {
    const std::vector<Construct>& names = open_.front().construct.arguments;
    ontology_.iri = names.empty() ? "" : names[0].term.text;
    ontology_.versionIri = names.size() < 2 ? "" : names[1].term.text;
    ontology_.assertions = std::move(assertions_).finish().triples;
    // Only now, so that the declarations decide the kind of a property, as they do in RDF.
    for (const Construct* axiom : axioms_) {
        checkInterrupt();
        normalize(*axiom, ontology_);
    }
    assertDeclared(std::move(individuals_), ontology_.assertions);
    return std::move(ontology_);
}

}  // namespace starql::ontology
