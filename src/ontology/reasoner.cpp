#include "ontology/reasoner.hpp"

#include "base/error.hpp"
#include "base/interrupt.hpp"

namespace starql::ontology {
namespace {

/// A step is about one look at an atom. This many take a few seconds.
constexpr std::size_t maxSteps = 200'000'000;

void insert(Signature& signature, std::string_view name) {
    signature.set(std::hash<std::string_view>{}(name) % signature.size());
}

}  // namespace

const Type& Reasoner::typeOf(ConceptKind kind, std::string_view name) {
    const auto [entry, isNew] = conceptTypes_.try_emplace({kind, name});
    if (isNew) {
        entry->second = close({Concept{kind, std::string(name)}});
    }
    return entry->second;
}

const Type& Reasoner::typeOf(std::size_t promise) {
    const auto [entry, isNew] = promisedTypes_.try_emplace(promise);
    if (isNew) {
        entry->second = close(conceptsOf(tbox_->promises()[promise].successor));
    }
    return entry->second;
}

bool Reasoner::implies(std::string_view sub, std::string_view super, bool inverse) {
    const Supers& supers = supersOf(sub);
    const auto found = supers.find(super);
    return found != supers.end() && found->second[inverse ? 1 : 0];
}

Signature Reasoner::needs(const Atoms& atoms) const {
    Signature signature;
    for (const Atom& atom : atoms) {
        if (!tbox_->isReflexive(atom.name)) {
            insert(signature, atom.name);
        }
    }
    return signature;
}

Signature Reasoner::supplies(const Atoms& facts) {
    Signature signature;
    const auto insertClasses = [&](ConceptKind kind, std::string_view name) {
        for (const std::string& above : typeOf(kind, name).classes) {
            spend(1);
            insert(signature, above);
        }
    };
    for (const Atom& fact : facts) {
        if (fact.isClass()) {
            insertClasses(ConceptKind::Class, fact.name);
            continue;
        }
        insertClasses(ConceptKind::Subjects, fact.name);
        insertClasses(ConceptKind::Objects, fact.name);
        for (const auto& [above, directions] : supersOf(fact.name)) {
            spend(1);
            insert(signature, above);
        }
    }
    return signature;
}

void Reasoner::spend(std::size_t steps) {
    checkInterrupt();
    steps_ += steps;
    if (steps_ > maxSteps) {
        throw Error(ErrorCode::LimitExceeded, "graph pattern is too complex to rewrite")
            .hint("Select more of its variables, so that they match only named individuals.");
    }
}

Type Reasoner::close(std::vector<Concept> concepts) const {
    Type type;
    for (const Concept& above : tbox_->conceptsAbove(std::move(concepts))) {
        if (above.kind == ConceptKind::Class) {
            type.classes.insert(above.iri);
        }
        const auto promises = tbox_->promisesTo(above);
        type.promises.insert(type.promises.end(), promises.begin(), promises.end());
    }
    return type;
}

const Reasoner::Supers& Reasoner::supersOf(std::string_view property) {
    const auto [entry, isNew] = supers_.try_emplace(property);
    if (isNew) {
        for (const Role& role : tbox_->rolesAbove({std::string(property)})) {
            entry->second[role.property][role.inverse ? 1 : 0] = true;
        }
    }
    return entry->second;
}

}  // namespace starql::ontology
