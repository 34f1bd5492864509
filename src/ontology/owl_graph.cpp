#include "ontology/owl_graph.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/error.hpp"
#include "base/interrupt.hpp"
#include "ontology/axiom.hpp"
#include "rdf/vocabulary.hpp"

namespace starql::ontology {
namespace {

using rdf::Term;
using rdf::TermKind;

constexpr std::size_t freeBytes = std::size_t{128} << 20U;
constexpr std::size_t bytesPerTriple = 4096;

/// The predicate that marks an expression, and its keywords for individuals and for data.
struct Form {
    std::string_view predicate;
    std::string_view objectKeyword;
    std::string_view dataKeyword;

    [[nodiscard]] std::string_view keyword(bool isData) const {
        return isData ? dataKeyword : objectKeyword;
    }
};

constexpr std::array<Form, 4> combinations{
    {{"owl:intersectionOf", "ObjectIntersectionOf", "DataIntersectionOf"},
     {"owl:unionOf", "ObjectUnionOf", "DataUnionOf"},
     {"owl:oneOf", "ObjectOneOf", "DataOneOf"},
     {"owl:complementOf", "ObjectComplementOf", "DataComplementOf"}}};

constexpr std::array<Form, 4> valueRestrictions{
    {{"owl:someValuesFrom", "ObjectSomeValuesFrom", "DataSomeValuesFrom"},
     {"owl:allValuesFrom", "ObjectAllValuesFrom", "DataAllValuesFrom"},
     {"owl:hasValue", "ObjectHasValue", "DataHasValue"},
     {"owl:hasSelf", "ObjectHasSelf", "ObjectHasSelf"}}};

constexpr std::array<Form, 6> cardinalities{
    {{"owl:minCardinality", "ObjectMinCardinality", "DataMinCardinality"},
     {"owl:minQualifiedCardinality", "ObjectMinCardinality", "DataMinCardinality"},
     {"owl:cardinality", "ObjectExactCardinality", "DataExactCardinality"},
     {"owl:qualifiedCardinality", "ObjectExactCardinality", "DataExactCardinality"},
     {"owl:maxCardinality", "ObjectMaxCardinality", "DataMaxCardinality"},
     {"owl:maxQualifiedCardinality", "ObjectMaxCardinality", "DataMaxCardinality"}}};

constexpr std::array<std::pair<std::string_view, std::string_view>, 5> namespaces{
    {{"rdf:", rdf::rdfNamespace},
     {"rdfs:", rdf::rdfsNamespace},
     {"owl:", rdf::owlNamespace},
     {"xsd:", rdf::xsdNamespace},
     {"swrl:", "http://www.w3.org/2003/11/swrl#"}}};

bool isOneOf(std::string_view name, std::initializer_list<std::string_view> names) {
    return std::ranges::find(names, name) != names.end();
}

bool describesContainers(std::string_view name) {
    return name.starts_with("rdf:_") ||
           isOneOf(name, {"rdf:Alt", "rdf:Bag", "rdf:Seq", "rdfs:Container", "rdfs:member"});
}

}  // namespace

std::string builtInName(const Term& term) {
    for (const auto& [prefix, space] : namespaces) {
        if (term.kind == TermKind::Iri && term.text.starts_with(space)) {
            const std::string name = std::string(prefix).append(term.text, space.size());
            return describesContainers(name) ? std::string() : name;
        }
    }
    return {};
}

Term builtIn(std::string_view name) {
    for (const auto& [prefix, space] : namespaces) {
        if (name.starts_with(prefix)) {
            return rdf::iri(std::string(space).append(name.substr(prefix.size())));
        }
    }
    throw Error(ErrorCode::Internal, "{} is not a built-in name", name);
}

bool isAssertableClass(const Term& term) {
    return term.kind == TermKind::Iri &&
           isOneOf(builtInName(term), {"", "owl:Thing", "owl:Nothing"});
}

bool isAssertableProperty(const Term& term) {
    return isOneOf(builtInName(term), {"", "rdf:value"});
}

OwlGraph::OwlGraph(std::span<const rdf::Triple> triples)
    : allowance_(freeBytes + bytesPerTriple * triples.size()) {
    add(triples);
}

void OwlGraph::add(std::span<const rdf::Triple> triples) {
    for (const rdf::Triple& triple : triples) {
        checkInterrupt();
        const bool isType = triple.predicate.text == rdf::type;
        std::string name = builtInName(isType ? triple.object : triple.predicate);
        if (name.empty()) {
            continue;
        }
        Description& description = descriptions_[triple.subject];
        if (isType) {
            description.types.insert(std::move(name));
        } else {
            description.objects.emplace(std::move(name), &triple.object);
        }
    }
}

const Term* OwlGraph::object(const Term& subject, std::string_view name) const {
    const auto description = descriptions_.find(subject);
    if (description == descriptions_.end()) {
        return nullptr;
    }
    const auto found = description->second.objects.find(name);
    return found == description->second.objects.end() ? nullptr : found->second;
}

bool OwlGraph::hasType(const Term& subject, std::string_view name) const {
    const auto description = descriptions_.find(subject);
    return description != descriptions_.end() && description->second.types.contains(name);
}

bool OwlGraph::isDatatype(const Term& term) const {
    const std::string name = builtInName(term);
    return name.starts_with("xsd:") ||
           isOneOf(name, {"rdfs:Literal", "rdf:PlainLiteral", "rdf:langString", "rdf:XMLLiteral",
                          "rdf:HTML", "rdf:JSON", "owl:real", "owl:rational"}) ||
           hasType(term, "rdfs:Datatype") || hasType(term, "owl:DataRange");
}

bool OwlGraph::isDataProperty(const Term& term) const {
    const Term* range = object(term, "rdfs:range");
    return hasType(term, "owl:DatatypeProperty") ||
           (range != nullptr && isDatatype(*range) && !hasType(term, "owl:ObjectProperty"));
}

bool OwlGraph::isDeclaredProperty(const Term& term) const {
    return hasType(term, "owl:ObjectProperty") || hasType(term, "owl:DatatypeProperty");
}

bool OwlGraph::isAnnotationProperty(const Term& term) const {
    return !isDeclaredProperty(term) &&
           (hasType(term, "owl:AnnotationProperty") || hasType(term, "owl:OntologyProperty") ||
            isOneOf(builtInName(term),
                    {"rdfs:label", "rdfs:comment", "rdfs:seeAlso", "rdfs:isDefinedBy",
                     "owl:deprecated", "owl:versionInfo", "owl:versionIRI", "owl:priorVersion",
                     "owl:backwardCompatibleWith", "owl:incompatibleWith"}));
}

Construct OwlGraph::expression(const Term& node) {
    Construct plain = counted(node);
    if (node.kind != TermKind::Blank) {
        return builtInName(node) == "rdfs:Resource" ? leaf(rdf::iri(owlThing)) : plain;
    }
    if (!unfinished_.insert(node).second) {
        return {malformed};
    }
    const NestingGuard guard(depth_, "class expression");
    Construct result = describe(node);
    unfinished_.erase(node);
    return result;
}

std::vector<Construct> OwlGraph::expressions(const Term& list) {
    std::vector<Construct> members = terms(list);
    for (Construct& member : members) {
        if (member.keyword.empty()) {
            member = expression(member.term);
        }
    }
    return members;
}

std::vector<Construct> OwlGraph::terms(const Term& list) {
    std::vector<Construct> members;
    std::set<const Term*> seen;
    for (const Term* cell = &list; builtInName(*cell) != "rdf:nil";) {
        const Term* first = object(*cell, "rdf:first");
        cell = object(*cell, "rdf:rest");
        if (first == nullptr || cell == nullptr || !seen.insert(cell).second) {
            return {Construct{malformed}};
        }
        members.push_back(counted(*first));
    }
    return members;
}

std::optional<Construct> OwlGraph::combination(const Term& node) {
    for (const Form& form : combinations) {
        if (const Term* operand = object(node, form.predicate)) {
            Construct result{form.keyword(isDatatype(node))};
            if (form.predicate == "owl:complementOf") {
                result.arguments.push_back(expression(*operand));
            } else {
                result.arguments =
                    form.predicate == "owl:oneOf" ? terms(*operand) : expressions(*operand);
            }
            return result;
        }
    }
    return std::nullopt;
}

Construct OwlGraph::describe(const Term& node) {
    if (const Term* property = object(node, "owl:onProperty")) {
        return restriction(node, *property);
    }
    if (const Term* property = object(node, "owl:inverseOf")) {
        return {"ObjectInverseOf", {expression(*property)}};
    }
    if (const Term* datatype = object(node, "owl:onDatatype")) {
        return datatypeRestriction(node, *datatype);
    }
    if (const Term* range = object(node, "owl:datatypeComplementOf")) {
        return {"DataComplementOf", {expression(*range)}};
    }
    return combination(node).value_or(Construct{malformed});
}

Construct OwlGraph::restriction(const Term& node, const Term& property) {
    for (const Form& form : valueRestrictions) {
        if (const Term* value = object(node, form.predicate)) {
            const bool isData =
                isDataProperty(property) || isDatatype(*value) || value->kind == TermKind::Literal;
            Construct result{form.keyword(isData), {expression(property)}};
            if (form.predicate != "owl:hasSelf") {
                result.arguments.push_back(form.predicate == "owl:hasValue" ? counted(*value)
                                                                            : expression(*value));
            }
            return result;
        }
    }
    for (const Form& form : cardinalities) {
        if (const Term* count = object(node, form.predicate)) {
            const Term* range = object(node, "owl:onDataRange");
            Construct result{
                form.keyword(isDataProperty(property) || range != nullptr),
                {counted(rdf::literal(count->text, rdf::xsd::integer)), expression(property)}};
            if (const Term* filler = range != nullptr ? range : object(node, "owl:onClass")) {
                result.arguments.push_back(expression(*filler));
            }
            return result;
        }
    }
    return {malformed};
}

Construct OwlGraph::datatypeRestriction(const Term& node, const Term& datatype) {
    Construct result{"DatatypeRestriction", {expression(datatype)}};
    const Term* list = object(node, "owl:withRestrictions");
    for (const Construct& facet : list == nullptr ? std::vector<Construct>{} : terms(*list)) {
        const auto description = descriptions_.find(facet.term);
        if (description == descriptions_.end()) {
            continue;
        }
        for (const auto& [name, value] : description->second.objects) {
            result.arguments.push_back(counted(builtIn(name)));
            result.arguments.push_back(counted(*value));
        }
    }
    return result;
}

Construct OwlGraph::counted(const Term& term) {
    checkInterrupt();
    const std::size_t bytes = sizeof(Construct) + term.text.size() + term.datatype.size();
    if (bytes > allowance_) {
        throw Error(ErrorCode::LimitExceeded, "class expressions are too large")
            .detail("An expression counts again each time that its blank node is used.");
    }
    allowance_ -= bytes;
    return leaf(term);
}

}  // namespace starql::ontology
