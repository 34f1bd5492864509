#include "mapping/inference.hpp"

#include "base/interrupt.hpp"
#include "rdf/vocabulary.hpp"

namespace starql::mapping {
namespace {

using ontology::Concept;
using ontology::ConceptKind;

/// A premise, and the place in which it finds an individual.
struct Occurrence {
    Premise premise;
    std::size_t place = subjectPlace;
};

std::array<Occurrence, 2> allIndividuals() {
    return {Occurrence{}, Occurrence{{.objectIsIndividual = true}, objectPlace}};
}

Occurrence occurrenceOf(const Concept& basic) {
    if (basic.kind == ConceptKind::Class) {
        return {{.predicate = rdf::iri(rdf::type), .object = rdf::iri(basic.iri)}};
    }
    const bool objects = basic.kind == ConceptKind::Objects;
    return {{.predicate = rdf::iri(basic.iri), .objectIsIndividual = objects},
            objects ? objectPlace : subjectPlace};
}

/// The rules that infer members of a class, other than from their being stated.
void addClassRules(const ontology::TBox& tbox, const std::string& name, std::vector<Rule>& rules) {
    const auto add = [&](const Occurrence& member) {
        rules.push_back({member.premise, {member.place, rdf::iri(rdf::type), rdf::iri(name)}});
    };
    const std::set<Concept> below = tbox.conceptsBelow(name);
    if (below.contains(ontology::namedClass(ontology::owlThing))) {
        for (const Occurrence& individual : allIndividuals()) {
            add(individual);
        }
        return;
    }
    for (const Concept& basic : below) {
        checkInterrupt();
        if (basic != ontology::namedClass(name)) {
            add(occurrenceOf(basic));
        }
    }
}

/// The rules that infer pairs of a property, other than from their being stated.
void addPropertyRules(const ontology::TBox& tbox, const std::string& name,
                      std::vector<Rule>& rules) {
    for (const ontology::Role& role : tbox.rolesBelow(name)) {
        checkInterrupt();
        if (role != ontology::Role{name}) {
            const auto [premise, from] = occurrenceOf(ontology::some(role));
            rules.push_back(
                {premise, {from, rdf::iri(name), role.inverse ? subjectPlace : objectPlace}});
        }
    }
    if (tbox.isReflexive(name)) {
        for (const auto& [premise, place] : allIndividuals()) {
            rules.push_back({premise, {place, rdf::iri(name), place}});
        }
    }
}

void addTypeRules(const ontology::TBox& tbox, const rdf::Argument& object,
                  std::vector<Rule>& rules) {
    const auto* constant = std::get_if<rdf::Term>(&object);
    if (constant == nullptr) {
        for (const std::string& name : tbox.classes()) {
            addClassRules(tbox, name, rules);
        }
    } else if (constant->kind == rdf::TermKind::Iri) {
        addClassRules(tbox, constant->text, rules);
    }
}

bool allows(const std::optional<rdf::Term>& wanted, const rdf::Term* found) {
    return !wanted || found == nullptr || *wanted == *found;
}

/// A null term is unknown.
bool maySatisfy(const Premise& premise, const rdf::Term* predicate, const rdf::Term* object) {
    const bool noIndividual = (predicate != nullptr && isType(*predicate)) ||
                              (object != nullptr && object->kind == rdf::TermKind::Literal);
    return allows(premise.predicate, predicate) && allows(premise.object, object) &&
           !(premise.objectIsIndividual && noIndividual);
}

}  // namespace

bool isType(const rdf::Term& predicate) {
    return predicate.kind == rdf::TermKind::Iri && predicate.text == rdf::type;
}

bool Premise::holdsOf(const rdf::Triple& triple) const {
    return maySatisfy(*this, &triple.predicate, &triple.object);
}

bool Premise::mayHoldOf(const rdf::TriplePattern& triple) const {
    return maySatisfy(*this, std::get_if<rdf::Term>(&triple.predicate),
                      std::get_if<rdf::Term>(&triple.object));
}

std::vector<Rule> rulesFor(const ontology::TBox& tbox, const rdf::TriplePattern& pattern) {
    std::vector<Rule> rules{{.conclusion = {subjectPlace, predicatePlace, objectPlace}}};
    const auto* predicate = std::get_if<rdf::Term>(&pattern.predicate);
    if (predicate == nullptr) {
        for (const auto& property : tbox.properties()) {
            addPropertyRules(tbox, property.first, rules);
        }
        addTypeRules(tbox, pattern.object, rules);
        return rules;
    }
    rules.front().premise.predicate = *predicate;
    if (isType(*predicate)) {
        if (const auto* object = std::get_if<rdf::Term>(&pattern.object)) {
            rules.front().premise.object = *object;
        }
        addTypeRules(tbox, pattern.object, rules);
    } else if (predicate->kind == rdf::TermKind::Iri) {
        addPropertyRules(tbox, predicate->text, rules);
    }
    return rules;
}

rdf::TriplePattern membersOf(std::string_view classIri) {
    return {rdf::Variable{0}, rdf::iri(rdf::type), rdf::iri(classIri)};
}

rdf::TriplePattern pairsOf(std::string_view property) {
    return {rdf::Variable{0}, rdf::iri(property), rdf::Variable{1}};
}

}  // namespace starql::mapping
