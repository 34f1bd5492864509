#include "algebra/lowering/sources.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "algebra/lowering/operators.hpp"
#include "base/characters.hpp"
#include "base/misspelling.hpp"
#include "ontology/imports.hpp"
#include "rdf/iri.hpp"
#include "syntax/sparql_parser.hpp"
#include "syntax/tokens.hpp"

namespace starql::algebra::lowering {
namespace {

/// An exact match is preferred to one in another case.
template <typename Named>
const Named* findNamed(const std::vector<Named>& all, std::string_view name) {
    auto found = std::ranges::find(all, name, &Named::name);
    if (found == all.end()) {
        found = std::ranges::find_if(
            all, [name](const Named& each) { return equalsIgnoringCase(each.name, name); });
    }
    return found == all.end() ? nullptr : &*found;
}

std::string hintOnStreams(const Model& model) {
    constexpr std::size_t mostListed = 10;
    if (model.streams.empty() || model.streams.size() > mostListed) {
        return "Declare it with starql_create_stream.";
    }
    std::vector<std::string_view> names;
    names.reserve(model.streams.size());
    for (const mapping::Stream& stream : model.streams) {
        names.emplace_back(stream.name);
    }
    return fmt::format("The declared streams are: {}.", fmt::join(names, ", "));
}

bool isStaticData(const Model& model, const std::string& name) {
    return model.graphs.contains(name) ||
           std::ranges::find(model.mappings, name, &mapping::Mapping::document) !=
               model.mappings.end();
}

void addResource(const Tree& clause, const Tree& reference, const std::string& name,
                 const Model& model, Query& query) {
    const bool isOntology = clause.kind == Kind::Tbox;
    std::set<std::string> picked;
    if (isOntology) {
        picked = ontology::Imports(model.ontologies).closureOf(name);
    } else if (isStaticData(model, name)) {
        picked = {name};
    }
    if (picked.empty()) {
        throw unknownResource(isOntology ? "ontology" : "graph or mapping document", name,
                              reference.span);
    }
    std::vector<std::string>& names = isOntology ? query.ontologies : query.staticData;
    for (const std::string& each : picked) {
        if (std::ranges::find(names, each) == names.end()) {
            names.push_back(each);
        }
    }
}

/// The IRI in the REGISTER clause of its text; empty if there is none.
std::string iriOf(const RegisteredQuery& query, const Model& model) {
    const syntax::Dialect dialect = syntax::dialectOf(query.text, query.dialect);
    if (dialect == syntax::Dialect::Starql || dialect == syntax::Dialect::Lars) {
        return {};
    }
    const Tree script = syntax::parseSparql(query.text, query.dialect);
    const Tree* registration = script.find(Kind::Register);
    if (registration == nullptr || (*registration)[1].kind == Kind::Name) {
        return {};
    }
    Allowance allowance;
    Warnings alreadyGiven;
    return Constants(script, model.prefixes, allowance, alreadyGiven).iri((*registration)[1]);
}

const RegisteredQuery* findByIri(const Model& model, std::string_view iri) {
    const auto found = std::ranges::find(
        model.queries, iri, [&](const RegisteredQuery& query) { return iriOf(query, model); });
    if (found != model.queries.end()) {
        return &*found;
    }
    const RegisteredQuery* named = findNamed(model.queries, localName(iri));
    return named != nullptr && !rdf::isAbsolute(iriOf(*named, model)) ? named : nullptr;
}

}  // namespace

const Tree* streamOf(const Tree& clause) {
    if (clause.kind == Kind::Source || clause.kind == Kind::InStream) {
        return &clause[0];
    }
    return clause.kind == Kind::NamedWindow ? &clause[1] : nullptr;
}

std::string streamName(const Tree& reference, Constants& constants) {
    return reference.kind == Kind::Name ? reference.text : constants.iri(reference);
}

Emission emissionOf(const Tree& keyword, Emission usual) {
    constexpr std::pair<std::string_view, Emission> emissions[] = {{"RSTREAM", Emission::All},
                                                                   {"ISTREAM", Emission::Appeared},
                                                                   {"DSTREAM", Emission::Vanished}};
    return lookUp(emissions, keyword.text).value_or(usual);
}

Error unknownResource(std::string_view kind, std::string_view name, Span span) {
    return Error(ErrorCode::UndefinedObject, "{} \"{}\" does not exist", kind, name)
        .hint("Use the name that it was loaded under. Nothing is fetched.")
        .at(span);
}

const mapping::Stream* findStream(const Model& model, std::string_view name) {
    const auto found = std::ranges::find(model.streams, name, &mapping::Stream::iri);
    return found != model.streams.end() && !name.empty() ? &*found : findNamed(model.streams, name);
}

const RegisteredQuery& registeredQuery(const Model& model, std::string_view name, Span use) {
    const RegisteredQuery* query = findNamed(model.queries, name);
    query = query != nullptr || name.empty() ? query : findByIri(model, name);
    if (query == nullptr) {
        throw Error(ErrorCode::UndefinedObject, "stream \"{}\" does not exist", name)
            .hint(hintOnStreams(model))
            .at(use);
    }
    return *query;
}

void addResources(const Tree& tree, const Model& model, Constants& constants, Query& query) {
    for (const Tree& clause : tree.children) {
        if (clause.kind == Kind::TemporalAbox) {
            throw Error(ErrorCode::Unsupported, "TEMPORAL ABOX is not supported")
                .hint("Declare its table as a stream, and give it a window.")
                .at(clause.span);
        }
        if (clause.kind == Kind::Tbox || clause.kind == Kind::StaticAbox) {
            for (const Tree& reference : clause.children) {
                addResource(clause, reference, constants.iri(reference), model, query);
            }
        }
    }
}

}  // namespace starql::algebra::lowering
