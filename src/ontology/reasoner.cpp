#include "ontology/reasoner.hpp"

#include "base/error.hpp"
#include "base/interrupt.hpp"

namespace starql::ontology {
namespace {

/// A step is about one look at an atom. This many take a few seconds.
constexpr std::size_t maxSteps = 200'000'000;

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
    const auto [entry, isNew] = supers_.try_emplace(sub);
    if (isNew) {
        for (const Role& role : tbox_->rolesAbove({std::string(sub)})) {
            entry->second[role.property][role.inverse ? 1 : 0] = true;
        }
    }
    const auto found = entry->second.find(super);
    return found != entry->second.end() && found->second[inverse ? 1 : 0];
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

}  // namespace starql::ontology
