#include "algebra/consistency/supply.hpp"

#include <algorithm>

#include "algebra/unfolding/knowledge.hpp"
#include "base/interrupt.hpp"
#include "rdf/value_space.hpp"
#include "rdf/vocabulary.hpp"

namespace starql::algebra::consistency {
namespace {

using mapping::objectPlace;

/// Whether no row can give an object that is not valid for its datatype.
bool isWellTyped(const mapping::MappedTriple& triple) {
    const auto& [shape, outputs] = triple.terms[objectPlace];
    if (outputs.empty() || shape.datatype() == rdf::xsd::string ||
        shape.datatype() == rdf::langString) {
        return true;
    }
    const sql::ColumnType type = triple.mapping->source.outputs[outputs.front()].column.type;
    return shape.isColumn() && rdf::ValueSpace(shape.datatype())
                                   .includes(rdf::ValueSpace(mapping::naturalDatatype(type)));
}

}  // namespace

Supply::Supply(const Model& model, const ontology::TBox& tbox, Scope scope)
    : tbox_(&tbox), scope_(scope), stated_(unfolding::assertionsOf(model)) {
    for (const mapping::Mapping& mapping : model.mappings) {
        if (!mapping.time || scope == Scope::Streams) {
            stated_.add(mapping);
        }
    }
}

const Origins& Supply::membersOf(const ontology::Concept& basic) {
    const auto [entry, isNew] = members_.try_emplace(basic);
    if (isNew) {
        for (const mapping::Occurrence& occurrence : mapping::occurrencesOf(*tbox_, basic)) {
            add(occurrence, entry->second);
        }
    }
    return entry->second;
}

const Origins& Supply::startsOf(const ontology::Role& role) {
    const auto [entry, isNew] = starts_.try_emplace(role);
    if (isNew) {
        for (mapping::Rule& rule : mapping::rulesFor(*tbox_, mapping::pairsOf(role.property))) {
            const mapping::Origin& start =
                rule.conclusion.at(role.inverse ? objectPlace : mapping::subjectPlace);
            add({std::move(rule.premise), std::get<std::size_t>(start)}, entry->second);
        }
    }
    return entry->second;
}

bool Supply::mayExist(const Origins& origins) {
    return std::ranges::any_of(origins, &Origin::inScope);
}

bool Supply::mayMeet(const Origins& first, const Origins& second) {
    const auto overlap = [&](const Origin& left, const Origin& right) {
        if (left.shape == nullptr || right.shape == nullptr || left.shape == right.shape) {
            return true;
        }
        const auto [entry, isNew] = overlaps_.try_emplace({left.shape, right.shape});
        entry->second = isNew ? left.shape->overlaps(*right.shape) : entry->second;
        return entry->second;
    };
    return std::ranges::any_of(first, [&](const Origin& left) {
        checkInterrupt();
        return std::ranges::any_of(second, [&](const Origin& right) {
            return (left.inScope || right.inScope) && overlap(left, right);
        });
    });
}

bool Supply::mayViolate(const ontology::Range& range) const {
    const rdf::ValueSpace values(range.range);
    const auto mapsOutside = [&](const mapping::MappedTriple* triple) {
        // Unfolding a mapping that has failed raises its error.
        const bool fits = !triple->mapping->failure && isWellTyped(*triple) &&
                          mapping::givesOnly(triple->terms[objectPlace].shape, range.range);
        return isInScope(*triple->mapping) && !fits;
    };
    const auto liesOutside = [&](const rdf::TripleView& triple) {
        checkInterrupt();
        return scope_ == Scope::Static && !values.contains(*triple[objectPlace]);
    };
    return std::ranges::any_of(mapping::rulesFor(*tbox_, mapping::pairsOf(range.property)),
                               [&](const mapping::Rule& rule) {
                                   const auto [mapped, asserted] = stated_.find(rule.premise);
                                   return std::ranges::any_of(mapped, mapsOutside) ||
                                          std::ranges::any_of(asserted, liesOutside);
                               });
}

void Supply::add(const mapping::Occurrence& occurrence, Origins& origins) {
    const auto [mapped, asserted] = stated_.find(occurrence.premise);
    for (const mapping::MappedTriple* triple : mapped) {
        checkInterrupt();
        origins.insert(
            {intern(triple->terms.at(occurrence.place).shape), isInScope(*triple->mapping)});
    }
    if (!asserted.empty()) {
        origins.insert({nullptr, scope_ == Scope::Static});
    }
}

const mapping::TermShape* Supply::intern(const mapping::TermShape& shape) {
    std::vector<const mapping::TermShape*>& alike = shapes_[shape.over({}).fixed];
    const auto equal =
        std::ranges::find_if(alike, [&](const auto* other) { return *other == shape; });
    return equal != alike.end() ? *equal : alike.emplace_back(&shape);
}

bool Supply::isInScope(const mapping::Mapping& mapping) const {
    return scope_ == Scope::Static || mapping.time.has_value();
}

}  // namespace starql::algebra::consistency
