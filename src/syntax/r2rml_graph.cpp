#include "syntax/r2rml_graph.hpp"

#include <algorithm>
#include <set>

#include "base/interrupt.hpp"
#include "rdf/vocabulary.hpp"

namespace starql::syntax::r2rml {
namespace {

/// Empty for an IRI outside the namespaces of R2RML and starql.
std::string nameOf(const rdf::Term& term) {
    constexpr std::string_view space = "http://www.w3.org/ns/r2rml#";
    if (term.kind != rdf::TermKind::Iri) {
        return {};
    }
    if (term.text.starts_with(space)) {
        return "rr:" + term.text.substr(space.size());
    }
    return term.text.starts_with("urn:starql:") ? rdf::toString(term) : "";
}

bool isProperty(std::string_view name) {
    static const std::set<std::string_view> properties{"rr:child",
                                                       "rr:class",
                                                       "rr:column",
                                                       "rr:constant",
                                                       "rr:datatype",
                                                       "rr:graph",
                                                       "rr:graphMap",
                                                       "rr:inverseExpression",
                                                       "rr:joinCondition",
                                                       "rr:language",
                                                       "rr:logicalTable",
                                                       "rr:object",
                                                       "rr:objectMap",
                                                       "rr:parent",
                                                       "rr:parentTriplesMap",
                                                       "rr:predicate",
                                                       "rr:predicateMap",
                                                       "rr:predicateObjectMap",
                                                       "rr:sqlQuery",
                                                       "rr:sqlVersion",
                                                       "rr:subject",
                                                       "rr:subjectMap",
                                                       "rr:tableName",
                                                       "rr:template",
                                                       "rr:termType",
                                                       timeColumn};
    return properties.contains(name);
}

bool marksTriplesMap(const rdf::Triple& triple, std::string_view property) {
    return property == "rr:logicalTable" || property == "rr:subjectMap" ||
           property == "rr:subject" || property == "rr:predicateObjectMap" ||
           property == timeColumn ||
           (triple.predicate.text == rdf::type && nameOf(triple.object) == "rr:TriplesMap");
}

}  // namespace

bool Node::is(std::string_view name) const {
    return nameOf(*term) == name;
}

MappingGraph::MappingGraph(const rdf::Graph& graph) {
    std::set<rdf::Term> maps;
    for (std::size_t index = 0; index < graph.triples.size(); ++index) {
        checkInterrupt();
        const rdf::Triple& triple = graph.triples[index];
        const Span span{graph.offsets[index], graph.offsets[index]};
        const std::string property = nameOf(triple.predicate);
        if (marksTriplesMap(triple, property) && maps.insert(triple.subject).second) {
            triplesMaps_.push_back({&triple.subject, span});
        }
        if (isProperty(property)) {
            values_[{triple.subject, property}].push_back({&triple.object, span});
        } else if (!property.empty()) {
            unknown_.try_emplace(property, span);
        }
    }
}

std::vector<Node> MappingGraph::all(Node resource, std::string_view property) {
    const auto found = values_.find({*resource.term, std::string(property)});
    if (found == values_.end()) {
        return {};
    }
    for (const Node& value : found->second) {
        allowance_.charge(value.term->text.size());
    }
    return found->second;
}

std::optional<Node> MappingGraph::atMostOne(Node resource, std::string_view property) {
    const std::vector<Node> values = all(resource, property);
    if (values.size() > 1) {
        throw Error(ErrorCode::Syntax, "{} is given more than once", property).at(values[1].span);
    }
    return values.empty() ? std::nullopt : std::optional(values[0]);
}

std::optional<Node> MappingGraph::string(Node resource, std::string_view property) {
    const std::optional<Node> value = atMostOne(resource, property);
    if (value && value->term->kind != rdf::TermKind::Literal) {
        throw Error(ErrorCode::Syntax, "the value of {} must be a string", property)
            .at(value->span);
    }
    return value;
}

}  // namespace starql::syntax::r2rml
