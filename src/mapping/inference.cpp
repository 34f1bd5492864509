#include "mapping/inference.hpp"

#include "base/error.hpp"
#include "base/interrupt.hpp"
#include "rdf/value_space.hpp"
#include "rdf/vocabulary.hpp"

namespace starql::mapping {
namespace {

using ontology::Concept;
using ontology::ConceptKind;

constexpr std::size_t maxRules = 1'000'000;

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
void visitClassRules(const ontology::TBox& tbox, const std::string& name,
                     const RuleVisitor& visit) {
    const Occurrence stated = occurrenceOf(ontology::namedClass(name));
    for (Occurrence& member : occurrencesOf(tbox, ontology::namedClass(name))) {
        if (member != stated) {
            visit({std::move(member.premise), {member.place, rdf::iri(rdf::type), rdf::iri(name)}});
        }
    }
}

/// The rules that infer pairs of a property, other than from their being stated.
void visitPropertyRules(const ontology::TBox& tbox, const std::string& name,
                        const RuleVisitor& visit) {
    for (const ontology::Role& role : tbox.rolesBelow(name)) {
        checkInterrupt();
        if (role != ontology::Role{name}) {
            const auto [premise, from] = occurrenceOf(ontology::some(role));
            visit({premise, {from, rdf::iri(name), role.inverse ? subjectPlace : objectPlace}});
        }
    }
    if (tbox.isReflexive(name)) {
        for (const auto& [premise, place] : allIndividuals()) {
            visit({premise, {place, rdf::iri(name), place}});
        }
    }
}

void visitTypeRules(const ontology::TBox& tbox, const rdf::Argument& object,
                    const RuleVisitor& visit) {
    const auto* constant = std::get_if<rdf::Term>(&object);
    if (constant == nullptr) {
        for (const std::string& name : tbox.classes()) {
            visitClassRules(tbox, name, visit);
        }
    } else if (constant->kind == rdf::TermKind::Iri) {
        visitClassRules(tbox, constant->text, visit);
    }
}

bool allows(const std::optional<rdf::Term>& wanted, const rdf::Term* found) {
    return !wanted || found == nullptr || *wanted == *found;
}

/// A null term is unknown.
bool maySatisfy(const Premise& premise, const rdf::Term* subject, const rdf::Term* predicate,
                const rdf::Term* object) {
    const bool noIndividual = (predicate != nullptr && isType(*predicate)) ||
                              (object != nullptr && object->kind == rdf::TermKind::Literal);
    return allows(premise.predicate, predicate) && allows(premise.object, object) &&
           allows(premise.subject, subject) && !(premise.objectIsIndividual && noIndividual) &&
           (premise.datatypes.empty() || object == nullptr ||
            rdf::ValueSpace(premise.datatypes).contains(*object));
}

}  // namespace

bool isType(const rdf::Term& predicate) {
    return predicate.kind == rdf::TermKind::Iri && predicate.text == rdf::type;
}

bool Premise::holdsOf(const rdf::TripleView& triple) const {
    return maySatisfy(*this, triple[subjectPlace], triple[predicatePlace], triple[objectPlace]);
}

bool Premise::mayHoldOf(const rdf::TriplePattern& triple) const {
    return maySatisfy(*this, std::get_if<rdf::Term>(&triple.subject),
                      std::get_if<rdf::Term>(&triple.predicate),
                      std::get_if<rdf::Term>(&triple.object));
}

std::vector<Occurrence> occurrencesOf(const ontology::TBox& tbox, const Concept& basic) {
    const std::set<Concept> below = tbox.conceptsBelowAny({basic});
    const Concept thing = ontology::namedClass(ontology::owlThing);
    if (below.contains(thing)) {
        const auto all = allIndividuals();
        return {all.begin(), all.end()};
    }
    std::vector<Occurrence> occurrences;
    for (const Concept& each : below) {
        checkInterrupt();
        if (const auto* restriction = tbox.dataRestriction(each.iri)) {
            for (const ontology::Role& role : tbox.rolesBelow(restriction->property)) {
                occurrences.push_back(
                    {{.predicate = rdf::iri(role.property), .datatypes = restriction->range}});
            }
        } else if (const auto* nominal = tbox.nominal(each.iri)) {
            occurrences.push_back(occurrenceOf(thing));
            occurrences.back().premise.subject = nominal->individual;
        } else {
            occurrences.push_back(occurrenceOf(each));
        }
    }
    return occurrences;
}

void visitRules(const ontology::TBox& tbox, const rdf::TriplePattern& pattern,
                const RuleVisitor& visit) {
    Rule stated{.conclusion = {subjectPlace, predicatePlace, objectPlace}};
    const auto* predicate = std::get_if<rdf::Term>(&pattern.predicate);
    if (predicate == nullptr) {
        visit(std::move(stated));
        for (const auto& property : tbox.properties()) {
            visitPropertyRules(tbox, property.first, visit);
        }
        visitTypeRules(tbox, pattern.object, visit);
        return;
    }
    stated.premise.predicate = *predicate;
    const auto* object = std::get_if<rdf::Term>(&pattern.object);
    if (isType(*predicate) && object != nullptr) {
        stated.premise.object = *object;
    }
    visit(std::move(stated));
    if (isType(*predicate)) {
        visitTypeRules(tbox, pattern.object, visit);
    } else if (predicate->kind == rdf::TermKind::Iri) {
        visitPropertyRules(tbox, predicate->text, visit);
    }
}

std::vector<Rule> rulesFor(const ontology::TBox& tbox, const rdf::TriplePattern& pattern) {
    std::vector<Rule> rules;
    visitRules(tbox, pattern, [&](Rule rule) {
        if (rules.size() == maxRules) {
            throw Error(ErrorCode::LimitExceeded, "ontology allows more than {} inferences",
                        maxRules)
                .detail("Each class or property counts once for each that is above it.");
        }
        rules.push_back(std::move(rule));
    });
    return rules;
}

rdf::TriplePattern membersOf(std::string_view classIri) {
    return {rdf::Variable{0}, rdf::iri(rdf::type), rdf::iri(classIri)};
}

rdf::TriplePattern pairsOf(std::string_view property) {
    return {rdf::Variable{0}, rdf::iri(property), rdf::Variable{1}};
}

}  // namespace starql::mapping
