#include "algebra/sparql/dataset.hpp"

#include <set>

#include "algebra/lowering/sources.hpp"
#include "algebra/sparql/windows.hpp"
#include "mapping/stated_triples.hpp"

namespace starql::algebra::lowering::sparql {
namespace {

void findSources(const Tree& tree, std::vector<const Tree*>& found) {
    checkInterrupt();
    if (streamOf(tree) != nullptr) {
        found.push_back(&tree);
    }
    for (const Tree& child : tree.children) {
        findSources(child, found);
    }
}

std::set<std::string> graphNamesOf(const Model& model, bool once) {
    std::set<std::string> names;
    for (const auto& graph : model.graphs) {
        names.insert(graph.first);
    }
    for (const mapping::Mapping& mapping : model.mappings) {
        if (!mapping.time) {
            names.insert(mapping.document);
        }
        for (const mapping::TripleMap& triple : mapping.triples) {
            const std::string* name = mapping::graphNameOf(triple);
            if (name != nullptr && (once || !mapping.time)) {
                names.insert(*name);
            }
        }
    }
    return names;
}

}  // namespace

Dataset::Dataset(const Tree& script, const Model& model, Constants& constants, Cascade& cascade,
                 Query& query) {
    std::vector<const Tree*> clauses;
    findSources(script, clauses);
    query.timing.once = clauses.empty();
    if (!query.timing.once) {
        default_ = Graph{.hasAssertions = true};
    }
    addGraphs(script.children.back(), model, constants);

    std::vector<const Tree*> extents;
    bool inPattern = false;
    for (const Tree* clause : clauses) {
        const std::size_t source = query.sources.size();
        const Tree& stream = *streamOf(*clause);
        const Clock clock = cascade.addSource(streamName(stream, constants), stream.span, query);
        clock_ = source == 0 ? clock : clock_;
        sources_[clause] = source;
        extents.push_back(clause->find(Kind::Extent));
        inPattern = inPattern || clause->kind == Kind::InStream;
        if (clause->kind == Kind::Source && default_) {
            default_->sources.push_back(source);
        } else if (clause->kind == Kind::NamedWindow) {
            const std::string name = constants.iri((*clause)[0]);
            if (!windows_.emplace(name, graphOfWindows({source})).second) {
                throw Error(ErrorCode::DuplicateObject, "window <{}> is defined twice", name)
                    .at((*clause)[0].span);
            }
        }
    }
    if (!query.timing.once) {
        const Tree* registration = script.find(Kind::Register);
        const Emission usual = inPattern ? Emission::Appeared : Emission::All;
        query.timing.emission =
            registration != nullptr ? emissionOf((*registration)[0], usual) : usual;
        scheduleWindows(extents, inPattern, constants, query);
    }
}

/// `default_` is set by now if the query has a window.
void Dataset::addGraphs(const Tree& query, const Model& model, Constants& constants) {
    const std::set<std::string> known = graphNamesOf(model, !default_);
    const auto addNamed = [&](const std::string& name) {
        graphs_[name] = {.names = std::vector{name}};
    };
    if (query.find(Kind::From) == nullptr && query.find(Kind::FromNamed) == nullptr) {
        std::ranges::for_each(known, addNamed);
        return;
    }
    std::vector<std::string> merged;
    for (const Tree& clause : query.children) {
        if (clause.kind != Kind::From && clause.kind != Kind::FromNamed) {
            continue;
        }
        const std::string name = constants.iri(clause[0]);
        // The assertions of an ontology apply anyway.
        if (!known.contains(name) &&
            (clause.kind != Kind::From || !model.ontologies.contains(name))) {
            throw unknownResource("graph or static mapping document", name, clause[0].span);
        }
        clause.kind == Kind::From ? merged.push_back(name) : addNamed(name);
    }
    default_ = Graph{.names = std::move(merged), .hasAssertions = true};
}

}  // namespace starql::algebra::lowering::sparql
