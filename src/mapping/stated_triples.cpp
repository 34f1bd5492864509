#include "mapping/stated_triples.hpp"

#include <algorithm>
#include <iterator>

#include "base/interrupt.hpp"
#include "rdf/value_space.hpp"
#include "rdf/vocabulary.hpp"

namespace starql::mapping {
namespace {

MappedTerm mappedTerm(const TermMap& map, const sql::Select& source) {
    std::vector<sql::ColumnType> types;
    types.reserve(map.columns.size());
    for (const std::size_t output : map.columns) {
        types.push_back(source.outputs[output].column.type);
    }
    return {TermShape(map, std::move(types)), map.columns};
}

MappedTriple mappedTriple(const TripleMap& map, const Mapping& mapping) {
    const sql::Select& source = mapping.source;
    MappedTriple triple{&mapping,
                        {mappedTerm(map.subject, source), mappedTerm(map.predicate, source),
                         mappedTerm(map.object, source)}};
    for (const MappedTerm& term : triple.terms) {
        std::ranges::copy(term.outputs, std::back_inserter(triple.outputs));
    }
    if (map.graph) {
        std::ranges::copy(map.graph->columns, std::back_inserter(triple.outputs));
    }
    return triple;
}

bool mayGive(const TermShape& shape, const rdf::ValueSpace& values) {
    if (const auto constant = shape.constant()) {
        return values.contains(*constant);
    }
    return shape.mayMake(rdf::TermKind::Literal) &&
           (shape.isSpelled() || !(values & rdf::ValueSpace(shape.datatype())).empty());
}

bool maySatisfy(const MappedTriple& triple, const Premise& premise) {
    const TermShape& predicate = triple.terms[predicatePlace].shape;
    const TermShape& object = triple.terms[objectPlace].shape;
    if (premise.objectIsIndividual &&
        (!object.datatype().empty() || isType(predicate.constant().value_or(rdf::Term{})))) {
        return false;
    }
    if (!premise.datatypes.empty() && !mayGive(object, rdf::ValueSpace(premise.datatypes))) {
        return false;
    }
    return (!premise.subject || triple.terms[subjectPlace].shape.admits(*premise.subject)) &&
           (!premise.predicate || predicate.admits(*premise.predicate)) &&
           (!premise.object || object.admits(*premise.object));
}

std::pair<std::string, std::string> headingOf(const rdf::Term& predicate, const rdf::Term& object) {
    const bool named = isType(predicate) && object.kind == rdf::TermKind::Iri;
    return {predicate.text, named ? object.text : ""};
}

}  // namespace

bool givesOnly(const TermShape& shape, const ontology::DataRange& range) {
    const rdf::ValueSpace values(range);
    if (const auto constant = shape.constant()) {
        return values.contains(*constant);
    }
    return !shape.datatype().empty() && values.includes(rdf::ValueSpace(shape.datatype()));
}

bool mayBeIn(const rdf::Term& graph, const TripleMap& triple, const Mapping& mapping) {
    return triple.graph && mappedTerm(*triple.graph, mapping.source).shape.admits(graph);
}

void StatedTriples::add(const Mapping& mapping) {
    for (const TripleMap& triple : mapping.triples) {
        add(mappedTriple(triple, mapping));
    }
}

void StatedTriples::add(const Mapping& mapping, const rdf::Term& graph) {
    for (const TripleMap& triple : mapping.triples) {
        if (triple.graph && mayBeIn(graph, triple, mapping)) {
            MappedTriple mapped = mappedTriple(triple, mapping);
            if (!triple.graph->columns.empty()) {
                mapped.graph.emplace(mappedTerm(*triple.graph, mapping.source), graph);
            }
            add(std::move(mapped));
        }
    }
}

void StatedTriples::add(MappedTriple triple) {
    checkInterrupt();
    mapped_.push_back(std::move(triple));
    const auto constant = [&](std::size_t place) {
        return mapped_.back().terms.at(place).shape.constant().value_or(rdf::Term{});
    };
    headings_[headingOf(constant(predicatePlace), constant(objectPlace))].push_back(
        &mapped_.back());
}

StatedTriples::Matches StatedTriples::find(const Premise& premise) const {
    Matches found;
    const auto given = [](const std::optional<rdf::Term>& term) { return term ? &*term : nullptr; };
    for (const rdf::TripleStore* store : asserted_) {
        for (const rdf::TripleView& triple :
             store->find(given(premise.predicate), given(premise.object))) {
            checkInterrupt();
            if (premise.holdsOf(triple)) {
                found.asserted.push_back(triple);
            }
        }
    }
    const auto search = [&](const Heading& first, auto continues) {
        for (auto at = headings_.lower_bound(first); at != headings_.end() && continues(at->first);
             ++at) {
            checkInterrupt();
            std::ranges::copy_if(at->second, std::back_inserter(found.mapped),
                                 [&](const auto* triple) { return maySatisfy(*triple, premise); });
        }
    };
    const auto searchOnly = [&](const Heading& wanted) {
        search(wanted, [&](const Heading& heading) { return heading == wanted; });
    };
    if (!premise.predicate) {
        search({}, [](const Heading&) { return true; });
        return found;
    }
    const std::string& predicate = premise.predicate->text;
    searchOnly({});
    if (premise.object) {
        searchOnly({predicate, ""});
        searchOnly({predicate, premise.object->text});
    } else {
        search({predicate, ""}, [&](const Heading& heading) { return heading.first == predicate; });
    }
    return found;
}

std::set<StatedTriples::Heading> StatedTriples::allHeadings() const {
    std::set<Heading> all;
    for (const auto& entry : headings_) {
        all.insert(entry.first);
    }
    for (const rdf::TripleStore* store : asserted_) {
        for (const rdf::TripleView& triple : store->find()) {
            checkInterrupt();
            all.insert(headingOf(*triple[predicatePlace], *triple[objectPlace]));
        }
    }
    return all;
}

std::set<std::string> StatedTriples::classes(const ontology::TBox& tbox) const {
    std::set<std::string> names(tbox.classes().begin(), tbox.classes().end());
    for (const Heading& heading : allHeadings()) {
        if (!heading.second.empty() && heading.second != ontology::owlThing) {
            names.insert(heading.second);
        }
    }
    return names;
}

std::set<std::string> StatedTriples::properties(const ontology::TBox& tbox) const {
    std::set<std::string> names;
    for (const auto& property : tbox.properties()) {
        names.insert(property.first);
    }
    for (const Heading& heading : allHeadings()) {
        if (!heading.first.empty() && heading.first != rdf::type) {
            names.insert(heading.first);
        }
    }
    return names;
}

}  // namespace starql::mapping
