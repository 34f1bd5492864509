#include "algebra/sparql/dataset.hpp"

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

Graph namedGraph(const std::string& name) {
    return {.names = std::vector{name}};
}

/// Only for a query that is run `once` do the mappings of streams fill graphs.
bool isGraph(const std::string& name, const Model& model, bool once) {
    return model.graphs.contains(name) ||
           std::ranges::any_of(model.mappings, [&](const mapping::Mapping& mapping) {
               const auto fills = [&](const mapping::TripleMap& triple) {
                   return mapping::mayBeIn(rdf::iri(name), triple, mapping);
               };
               return (!mapping.time && mapping.document == name) ||
                      ((once || !mapping.time) && std::ranges::any_of(mapping.triples, fills));
           });
}

NamedGraphs allGraphs(const Model& model, bool once, Span use) {
    NamedGraphs graphs;
    const auto add = [&](const std::string& name) { graphs.emplace(name, namedGraph(name)); };
    for (const auto& graph : model.graphs) {
        add(graph.first);
    }
    for (const mapping::Mapping& mapping : model.mappings) {
        if (!mapping.time) {
            add(mapping.document);
        }
        for (const mapping::TripleMap& triple : mapping.triples) {
            if (!triple.graph || (mapping.time && !once)) {
                continue;
            }
            if (!triple.graph->columns.empty()) {
                throw Error(ErrorCode::Unsupported,
                            "GRAPH with a variable is not supported over graphs that columns name")
                    .detail(fmt::format("Mapping \"{}\" has such graphs.", mapping.name))
                    .hint("List the graphs with FROM NAMED.")
                    .at(use);
            }
            add(triple.graph->fixed.front());
        }
    }
    return graphs;
}

}  // namespace

Dataset::Dataset(const Tree& script, const Model& model, Constants& constants, Cascade& cascade,
                 Query& query)
    : model_(&model) {
    std::vector<const Tree*> clauses;
    findSources(script, clauses);
    once_ = query.timing.once = clauses.empty();
    if (!once_) {
        default_ = Graph{.hasAssertions = true};
    }
    addGraphs(script.children.back(), constants);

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
    if (!once_) {
        const Tree* registration = script.find(Kind::Register);
        const Emission usual = inPattern ? Emission::Appeared : Emission::All;
        query.timing.emission =
            registration != nullptr ? emissionOf((*registration)[0], usual) : usual;
        scheduleWindows(extents, inPattern, constants, query);
    }
}

NamedGraphs Dataset::graphsOf(const Tree& block, const std::optional<rdf::Term>& wanted) const {
    const NamedGraphs* stated = block.kind == Kind::InWindow ? &windows_
                                : graphs_                    ? &*graphs_
                                                             : nullptr;
    if (!wanted) {
        return stated != nullptr ? *stated : allGraphs(*model_, once_, block[0].span);
    }
    const std::string& name = wanted->text;
    if (wanted->kind != rdf::TermKind::Iri ||
        !(stated != nullptr ? stated->contains(name) : isGraph(name, *model_, once_))) {
        return {};
    }
    return {{name, stated != nullptr ? stated->at(name) : namedGraph(name)}};
}

void Dataset::addGraphs(const Tree& query, Constants& constants) {
    if (query.find(Kind::From) == nullptr && query.find(Kind::FromNamed) == nullptr) {
        return;
    }
    NamedGraphs& named = graphs_.emplace();
    std::vector<std::string> merged;
    for (const Tree& clause : query.children) {
        if (clause.kind != Kind::From && clause.kind != Kind::FromNamed) {
            continue;
        }
        const std::string name = constants.iri(clause[0]);
        // The assertions of an ontology apply anyway.
        if (!isGraph(name, *model_, once_) &&
            (clause.kind != Kind::From || !model_->ontologies.contains(name))) {
            throw unknownResource("graph or static mapping document", name, clause[0].span);
        }
        if (clause.kind == Kind::From) {
            merged.push_back(name);
        } else {
            named.emplace(name, namedGraph(name));
        }
    }
    default_ = Graph{.names = std::move(merged), .hasAssertions = true};
}

}  // namespace starql::algebra::lowering::sparql
