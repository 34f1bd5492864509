#include "ontology/tbox.hpp"

#include <algorithm>

#include "base/interrupt.hpp"
#include "base/overloaded.hpp"
#include "rdf/value_space.hpp"

namespace starql::ontology {

TBox::TBox(std::span<const Ontology* const> ontologies) {
    for (const Ontology* ontology : ontologies) {
        classes_.insert(ontology->classes.begin(), ontology->classes.end());
        for (const auto& [iri, stated] : ontology->properties) {
            checkInterrupt();
            Property& property = properties_[iri];
            property.kind = std::max(property.kind, stated.kind);
        }
        for (const Axiom& axiom : ontology->axioms) {
            checkInterrupt();
            add(axiom);
        }
        for (const NegativeAxiom& axiom : ontology->negativeAxioms) {
            if (const auto* stated = std::get_if<Range>(&axiom.condition)) {
                DataRange& range = ranges_[stated->property];
                range.insert(range.end(), stated->range.begin(), stated->range.end());
            }
        }
    }
    propagatePropertyKinds();
    classifyPromisedValues();

    const Concept thing = namedClass(owlThing);
    for (const std::string& iri : classes_) {
        checkInterrupt();
        concepts_.include(namedClass(iri), thing);
    }
    for (const auto& [iri, property] : properties_) {
        checkInterrupt();
        concepts_.include({ConceptKind::Subjects, iri}, thing);
        if (property.kind != PropertyKind::Data) {
            concepts_.include({ConceptKind::Objects, iri}, thing);
        }
    }
    reflexive_ = roles_.above({reflexive_.begin(), reflexive_.end()});
    const Role top{std::string(topObjectProperty)};
    universal_ = roles_.above({top, top.inverted()});
}

void TBox::add(const Axiom& axiom) {
    match(
        axiom, [&](const SubClass& it) { concepts_.include(it.sub, namedClass(it.super)); },
        [&](const Existential& it) { add(it); },
        [&](const SubRole& it) {
            roles_.include(it.sub, it.super);
            roles_.include(it.sub.inverted(), it.super.inverted());
            concepts_.include(some(it.sub), some(it.super));
            concepts_.include(some(it.sub.inverted()), some(it.super.inverted()));
        },
        [&](const Reflexive& it) {
            for (const Role& role : {Role{it.property, false}, Role{it.property, true}}) {
                reflexive_.insert(role);
                concepts_.include(namedClass(owlThing), some(role));
            }
        },
        [&](const DataRestriction& it) { dataRestrictions_.emplace(it.name, it); },
        [&](const Nominal& it) { nominals_.emplace(it.name, it); },
        [&](const DatatypeDefinition& it) { datatypes_[it.datatype].push_back(it); });
}

void TBox::add(const Existential& axiom) {
    concepts_.include(axiom.sub, some(axiom.successor.role));
    const auto [entry, isNew] = promiseOf_.try_emplace(axiom.successor, promises_.size());
    if (isNew) {
        promises_.push_back({axiom.successor, {}});
    }
    promises_[entry->second].holders.push_back(axiom.sub);
    promisesTo_[axiom.sub].push_back(entry->second);
}

/// What is below a property is of its kind, even if only the latter is declared.
void TBox::propagatePropertyKinds() {
    for (const PropertyKind kind : {PropertyKind::Data, PropertyKind::Object}) {
        std::vector<Role> declared;
        for (const auto& [iri, property] : properties_) {
            if (property.kind == kind) {
                declared.push_back({iri});
            }
        }
        for (const Role& role : roles_.below(std::move(declared))) {
            if (!isBuiltInProperty(role.property)) {
                PropertyKind& known = properties_[role.property].kind;
                known = known == PropertyKind::Unknown ? kind : known;
            }
        }
    }
}

/// Whoever is promised a value that must lie in a restriction's range is in the restriction.
void TBox::classifyPromisedValues() {
    std::multimap<Role, const DataRestriction*> restrictions;
    for (auto& [name, restriction] : dataRestrictions_) {
        restriction.range = resolve(std::move(restriction.range), true);
        restrictions.emplace(Role{restriction.property}, &restriction);
    }
    if (restrictions.empty()) {
        return;
    }
    for (const auto& [successor, holders] : promises_) {
        const rdf::ValueSpace values = rdf::ValueSpace(resolve(successor.datatypes)) &
                                       rdf::ValueSpace(rangeOf(successor.role.property));
        for (const Role& role : rolesAbove(successor.role)) {
            for (auto [at, end] = restrictions.equal_range(role); at != end; ++at) {
                checkInterrupt();
                if (rdf::ValueSpace(at->second->range).includes(values)) {
                    for (const Concept& holder : holders) {
                        concepts_.include(holder, namedClass(at->second->name));
                    }
                }
            }
        }
    }
}

DataRange TBox::resolve(DataRange range) const {
    return resolve(std::move(range), false);
}

/// With `onlyExact`, a datatype without an exact definition stays, and so is known by name alone.
DataRange TBox::resolve(DataRange range, bool onlyExact) const {
    DataRange resolved;
    std::set<std::string> seen;
    for (std::size_t next = 0; next < range.size(); ++next) {
        checkInterrupt();
        const std::string datatype = range[next];
        if (!seen.insert(datatype).second) {
            continue;
        }
        const auto defined = datatypes_.find(datatype);
        if (defined == datatypes_.end() ||
            (onlyExact && std::ranges::none_of(defined->second, &DatatypeDefinition::isExact))) {
            resolved.push_back(datatype);
            continue;
        }
        for (const DatatypeDefinition& definition : defined->second) {
            range.insert(range.end(), definition.range.begin(), definition.range.end());
        }
    }
    // Only a cycle of definitions leaves nothing, and it says nothing about which values there are.
    return resolved.empty() && onlyExact ? range : resolved;
}

DataRange TBox::rangeOf(std::string_view property) const {
    DataRange range;
    for (const Role& role : rolesAbove({std::string(property)})) {
        if (const auto stated = ranges_.find(role.property); stated != ranges_.end()) {
            range.insert(range.end(), stated->second.begin(), stated->second.end());
        }
    }
    return resolve(std::move(range));
}

const DataRestriction* TBox::dataRestriction(std::string_view className) const {
    const auto found = dataRestrictions_.find(className);
    return found == dataRestrictions_.end() ? nullptr : &found->second;
}

const Nominal* TBox::nominal(std::string_view className) const {
    const auto found = nominals_.find(className);
    return found == nominals_.end() ? nullptr : &found->second;
}

std::set<Concept> TBox::conceptsBelow(std::string_view classIri) const {
    return concepts_.below({namedClass(classIri)});
}

std::set<Concept> TBox::conceptsBelowAny(std::vector<Concept> concepts) const {
    return concepts_.below(std::move(concepts));
}

std::set<Concept> TBox::conceptsAbove(std::vector<Concept> concepts) const {
    // Even under an unknown name, only the object of a triple can be a literal.
    if (std::ranges::any_of(concepts,
                            [](const Concept& it) { return it.kind != ConceptKind::Objects; })) {
        concepts.push_back(namedClass(owlThing));
    }
    return concepts_.above(std::move(concepts));
}

std::set<Role> TBox::rolesBelow(std::string_view property) const {
    return roles_.below({Role{std::string(property)}});
}

std::set<Role> TBox::rolesAbove(const Role& role) const {
    return roles_.above({role});
}

bool TBox::isReflexive(std::string_view property) const {
    return property == topObjectProperty ||
           (!reflexive_.empty() && reflexive_.contains(Role{std::string(property)}));
}

bool TBox::isUniversal(std::string_view property) const {
    return property == topObjectProperty || universal_.contains(Role{std::string(property)});
}

bool TBox::isDataProperty(std::string_view property) const {
    const auto found = properties_.find(property);
    return found != properties_.end() && found->second.kind == PropertyKind::Data;
}

std::span<const std::size_t> TBox::promisesTo(const Concept& holder) const {
    const auto found = promisesTo_.find(holder);
    return found == promisesTo_.end() ? std::span<const std::size_t>{} : found->second;
}

}  // namespace starql::ontology
