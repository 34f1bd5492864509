#include "ontology/canonical_model.hpp"

#include <algorithm>

#include "base/interrupt.hpp"

namespace starql::ontology {
namespace {

/// What an element costs to create and keep, which makes the limit on steps one on memory too.
constexpr std::size_t stepsPerElement = 200;
constexpr std::size_t stepsPerSearchedAtom = 30;

}  // namespace

Element CanonicalModel::child(Element parent, std::size_t promise) {
    const auto [entry, isNew] = children_.try_emplace(
        {parent, promise}, firstUnnamed + static_cast<Element>(unnamed_.size()));
    if (isNew) {
        reasoner_->spend(stepsPerElement);
        unnamed_.push_back({parent, promise});
    }
    return entry->second;
}

bool CanonicalModel::satisfies(Atoms atoms, Assignment& assignment) {
    reasoner_->spend(atoms.size());
    const auto isOpen = [&](Node node) { return !assignment.contains(node); };
    const auto isClosed = [&](const Atom& atom) {
        return std::ranges::none_of(atom.nodes(), isOpen);
    };
    for (const Atom& atom : atoms) {
        if (isClosed(atom) && !(atom.isClass() ? isIn(assignment[atom.subject], atom.name)
                                               : holds(atom.name, assignment[atom.subject],
                                                       assignment[atom.object]))) {
            return false;
        }
    }
    std::erase_if(atoms, isClosed);
    while (!atoms.empty()) {
        if (!satisfiesGroup(takeConnected(atoms, 0, isOpen), assignment)) {
            return false;
        }
    }
    return true;
}

bool CanonicalModel::satisfiesGroup(const Atoms& group, Assignment& assignment) {
    const NestingGuard guard(depth_, "graph pattern", maxConnectedVariables);
    reasoner_->spend(group.size() * (stepsPerSearchedAtom + group.size()));
    std::pair<Atoms, Assignment> problem{group, {}};
    for (const Atom& atom : group) {
        for (const Node node : atom.nodes()) {
            if (const auto value = assignment.find(node); value != assignment.end()) {
                problem.second.insert(*value);
            }
        }
    }
    if (failures_.contains(problem)) {
        return false;
    }
    const bool found = search(group, assignment);
    if (!found) {
        failures_.insert(std::move(problem));
    }
    return found;
}

bool CanonicalModel::search(const Atoms& group, Assignment& assignment) {
    std::set<Node> variables;
    for (const Atom& atom : group) {
        const auto [from, to] = atom.nodes();
        if (assignment.contains(from) || assignment.contains(to)) {
            const bool inverse = assignment.contains(to);
            return satisfiesWithAny(
                group, assignment, inverse ? from : to,
                neighbours(assignment[inverse ? to : from], atom.name, inverse));
        }
        variables.insert({from, to});
    }
    // Nothing anchors the group, so any of its variables may be the one that lies highest.
    const std::set<Element> starts = startingPoints();
    if (reach_ == Reach::Named) {
        variables = {group.front().subject};
    }
    return std::ranges::any_of(variables, [&](Node variable) {
        return satisfiesWithAny(group, assignment, variable, starts);
    });
}

bool CanonicalModel::satisfiesWithAny(const Atoms& group, Assignment& assignment, Node variable,
                                      const std::set<Element>& candidates) {
    const bool found = std::ranges::any_of(candidates, [&](Element candidate) {
        assignment[variable] = candidate;
        return satisfies(group, assignment);
    });
    assignment.erase(variable);
    return found;
}

bool CanonicalModel::holds(std::string_view name, Element subject, Element object) {
    if (subject == object && reasoner_->tbox().isReflexive(name) && isIn(subject, owlThing)) {
        return true;
    }
    if (const Unnamed* below = unnamed(object); below != nullptr && below->parent == subject) {
        return leadsTo(below->promise, name, false);
    }
    if (const Unnamed* below = unnamed(subject); below != nullptr && below->parent == object) {
        return leadsTo(below->promise, name, true);
    }
    reasoner_->spend(facts_.size());
    return std::ranges::any_of(facts_, [&](const Atom& fact) {
        return (fact.subject == subject && fact.object == object &&
                reasoner_->implies(fact.name, name, false)) ||
               (fact.subject == object && fact.object == subject &&
                reasoner_->implies(fact.name, name, true));
    });
}

bool CanonicalModel::isIn(Element element, std::string_view className) {
    return std::ranges::any_of(typesOf(element),
                               [&](const Type* type) { return type->classes.contains(className); });
}

bool CanonicalModel::leadsTo(std::size_t promise, std::string_view property, bool inverse) {
    reasoner_->spend(1);
    const Role& role = reasoner_->tbox().promises()[promise].successor.role;
    return reasoner_->implies(role.property, property, role.inverse != inverse);
}

/// OWL 2 QL has no conjunction on the left, so an element has just what each of its types gives.
std::vector<const Type*> CanonicalModel::typesOf(Element element) {
    if (const Unnamed* individual = unnamed(element)) {
        return {&reasoner_->typeOf(individual->promise)};
    }
    reasoner_->spend(facts_.size());
    std::vector<const Type*> types;
    for (const Atom& fact : facts_) {
        if (fact.subject == element) {
            types.push_back(&reasoner_->typeOf(
                fact.isClass() ? ConceptKind::Class : ConceptKind::Subjects, fact.name));
        }
        if (fact.object == element) {
            types.push_back(&reasoner_->typeOf(ConceptKind::Objects, fact.name));
        }
    }
    return types;
}

/// The elements within reach that the property may lead to; `holds` has the last word.
std::set<Element> CanonicalModel::neighbours(Element element, std::string_view property,
                                             bool inverse) {
    std::set<Element> result;
    if (reasoner_->tbox().isReflexive(property)) {
        result.insert(element);
    }
    if (const Unnamed* individual = unnamed(element)) {
        if (reach_ == Reach::All || unnamed(individual->parent) != nullptr) {
            result.insert(individual->parent);
        }
    }
    reasoner_->spend(facts_.size());
    for (const Atom& fact : facts_) {
        if (fact.mentions(element)) {
            result.insert(fact.subject == element ? fact.object : fact.subject);
        }
    }
    result.erase(noNode);
    if (reach_ != Reach::Named) {
        for (const Type* type : typesOf(element)) {
            for (const std::size_t promise : type->promises) {
                if (leadsTo(promise, property, inverse)) {
                    result.insert(child(element, promise));
                }
            }
        }
    }
    return result;
}

/// The named elements, and one of each kind of unnamed individual that lies anywhere below them.
std::set<Element> CanonicalModel::startingPoints() {
    std::set<Element> found;
    std::vector<Element> pending;
    const auto visit = [&](Element element) {
        reasoner_->spend(1);
        if (found.insert(element).second && reach_ != Reach::Named) {
            pending.push_back(element);
        }
    };
    for (const Atom& fact : facts_) {
        std::ranges::for_each(fact.nodes(), visit);
    }
    while (!pending.empty()) {
        const Element element = pending.back();
        pending.pop_back();
        for (const Type* type : typesOf(element)) {
            for (const std::size_t promise : type->promises) {
                visit(child(noNode, promise));
            }
        }
    }
    return found;
}

const CanonicalModel::Unnamed* CanonicalModel::unnamed(Element element) const {
    return element >= firstUnnamed && element != noNode ? &unnamed_[element - firstUnnamed]
                                                        : nullptr;
}

}  // namespace starql::ontology
