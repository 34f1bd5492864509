#include "ontology/tbox.hpp"

#include <algorithm>

#include "base/interrupt.hpp"
#include "base/overloaded.hpp"

namespace starql::ontology {

TBox::TBox(std::span<const Ontology* const> ontologies) {
    for (const Ontology* ontology : ontologies) {
        classes_.insert(ontology->classes.begin(), ontology->classes.end());
        for (const auto& [iri, stated] : ontology->properties) {
            checkInterrupt();
            Property& property = properties_[iri];
            property.kind = std::max(property.kind, stated.kind);
            property.datatype = property.datatype.empty() ? stated.datatype : property.datatype;
        }
        for (const Axiom& axiom : ontology->axioms) {
            checkInterrupt();
            add(axiom);
        }
    }
    propagatePropertyKinds();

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
        });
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
            PropertyKind& known = properties_[role.property].kind;
            known = known == PropertyKind::Unknown ? kind : known;
        }
    }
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
    return !reflexive_.empty() && reflexive_.contains(Role{std::string(property)});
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
