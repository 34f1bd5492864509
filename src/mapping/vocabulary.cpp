#include "mapping/vocabulary.hpp"

#include <algorithm>
#include <set>

#include "base/interrupt.hpp"
#include "mapping/inference.hpp"
#include "mapping/stated_triples.hpp"
#include "rdf/value_space.hpp"

namespace starql::mapping {
namespace {

struct Supply {
    std::set<std::string> mappings;
    std::set<std::string> datatypes;  ///< Of the objects; empty stands for individuals.
};

Supply supplyOf(const rdf::TriplePattern& pattern, const ontology::TBox& tbox,
                const StatedTriples& stated) {
    Supply supply;
    for (const Rule& rule : rulesFor(tbox, pattern)) {
        const bool keepsObject = rule.conclusion[objectPlace] == Origin(objectPlace);
        const StatedTriples::Matches matches = stated.find(rule.premise);
        for (const MappedTriple* triple : matches.mapped) {
            supply.mappings.insert(triple->mapping->name);
            supply.datatypes.insert(keepsObject ? triple->terms[objectPlace].shape.datatype() : "");
        }
        for (const rdf::TripleView& triple : matches.asserted) {
            checkInterrupt();
            supply.datatypes.insert(keepsObject ? triple[objectPlace]->datatype : "");
        }
    }
    return supply;
}

/// The datatype that lies within all the others; empty if there is none, or if it says nothing.
std::string narrowest(const ontology::DataRange& range) {
    const rdf::ValueSpace common(range);
    const auto found = std::ranges::find_if(
        range, [&](const std::string& datatype) { return rdf::ValueSpace(datatype) == common; });
    return found == range.end() || common == rdf::ValueSpace() ? "" : *found;
}

VocabularyEntry propertyEntry(const std::string& name, const ontology::TBox& tbox,
                              const Supply& supply) {
    VocabularyEntry entry{.iri = name,
                          .kind = NameKind::ObjectProperty,
                          .mappings = {supply.mappings.begin(), supply.mappings.end()}};
    if (supply.datatypes.size() == 1) {
        entry.datatype = *supply.datatypes.begin();
    } else if (supply.datatypes.empty()) {
        entry.datatype = narrowest(tbox.rangeOf(name));
    }
    if (tbox.isDataProperty(name) || supply.datatypes.size() > supply.datatypes.count("")) {
        entry.kind = NameKind::DataProperty;
    }
    return entry;
}

}  // namespace

std::string_view toString(NameKind kind) {
    switch (kind) {
    case NameKind::Class: return "class";
    case NameKind::ObjectProperty: return "object property";
    case NameKind::DataProperty: break;
    }
    return "data property";
}

std::vector<VocabularyEntry> vocabulary(const ontology::TBox& tbox,
                                        std::span<const Mapping> mappings,
                                        StatedTriples assertions) {
    StatedTriples stated = std::move(assertions);
    for (const Mapping& mapping : mappings) {
        if (!mapping.ofRdfStream) {
            stated.add(mapping);
        }
    }

    std::vector<VocabularyEntry> entries;
    for (const std::string& name : stated.classes(tbox)) {
        const Supply supply = supplyOf(membersOf(name), tbox, stated);
        entries.push_back(
            {.iri = name, .mappings = {supply.mappings.begin(), supply.mappings.end()}});
    }
    for (const std::string& name : stated.properties(tbox)) {
        entries.push_back(propertyEntry(name, tbox, supplyOf(pairsOf(name), tbox, stated)));
    }
    std::ranges::stable_sort(entries, {}, &VocabularyEntry::iri);
    return entries;
}

}  // namespace starql::mapping
