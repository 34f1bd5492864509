#include "algebra/starql/sources.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "ontology/imports.hpp"
#include "syntax/tokens.hpp"

namespace starql::algebra::lowering {
namespace {

/// An exact match is preferred to one in another case.
template <typename Named>
const Named* findNamed(const std::vector<Named>& all, std::string_view name) {
    auto found = std::ranges::find(all, name, &Named::name);
    if (found == all.end()) {
        found = std::ranges::find_if(
            all, [name](const Named& each) { return syntax::equalsIgnoringCase(each.name, name); });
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
        throw Error(ErrorCode::UndefinedObject, "{} \"{}\" does not exist",
                    isOntology ? "ontology" : "graph or mapping document", name)
            .hint("Use the name that it was loaded under. Nothing is fetched.")
            .at(reference.span);
    }
    std::vector<std::string>& names = isOntology ? query.ontologies : query.staticData;
    for (const std::string& each : picked) {
        if (std::ranges::find(names, each) == names.end()) {
            names.push_back(each);
        }
    }
}

}  // namespace

const mapping::Stream* findStream(const Model& model, std::string_view name) {
    const auto found = std::ranges::find(model.streams, name, &mapping::Stream::iri);
    return found != model.streams.end() && !name.empty() ? &*found : findNamed(model.streams, name);
}

const RegisteredQuery& registeredQuery(const Model& model, std::string_view name, Span use) {
    const RegisteredQuery* query = findNamed(model.queries, name);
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
