#include "ontology/clashes.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include <fmt/format.h>

#include "base/interrupt.hpp"
#include "rdf/value_space.hpp"

namespace starql::ontology {
namespace {

std::vector<NegativeAxiom> builtInAxioms() {
    const Concept nothing = namedClass(owlNothing);
    const Role object{std::string(bottomObjectProperty)};
    const Role data{std::string(bottomDataProperty)};
    return {{DisjointConcepts{{nothing, nothing}},
             fmt::format("DisjointClasses(<{}> <{}>)", owlThing, owlNothing)},
            {DisjointRoles{{object, object}}, fmt::format("DisjointObjectProperties(<{}> <{}>)",
                                                          topObjectProperty, object.property)},
            {DisjointRoles{{data, data}},
             fmt::format("DisjointDataProperties(<{}> <{}>)", topDataProperty, data.property)}};
}

class ClashFinder {
public:
    ClashFinder(const TBox& tbox, std::span<const NegativeAxiom> axioms)
        : tbox_(&tbox), axioms_(axioms) {
        for (std::size_t index = 0; index < axioms.size(); ++index) {
            checkInterrupt();
            const NegativeAxiom::Condition& condition = axioms[index].condition;
            if (const auto* disjoint = std::get_if<DisjointConcepts>(&condition)) {
                for (const Concept& member : disjoint->concepts) {
                    mentions_[member].push_back(index);
                }
            } else if (const auto* range = std::get_if<Range>(&condition)) {
                ranges_[Role{range->property}].push_back(index);
            } else {
                onRoles_.push_back(index);
            }
        }
    }

    Clashes run() && {
        const std::vector<Promise>& promises = tbox_->promises();
        Clashes clashes{.ofPromise = std::vector<AxiomSet>(promises.size())};
        std::vector<std::vector<std::size_t>> parents(promises.size());
        for (std::size_t index = 0; index < promises.size(); ++index) {
            const Successor& successor = promises[index].successor;
            const std::set<Concept> concepts = tbox_->conceptsAbove(conceptsOf(successor));
            const std::set<Role> roles = tbox_->rolesAbove(successor.role);
            addDisjointConcepts(concepts, clashes.ofPromise[index]);
            addDisjointRoles(roles, clashes.ofPromise[index]);
            addRanges(roles, successor.datatypes, clashes.ofPromise[index]);
            for (const std::size_t child : promisesTo(concepts)) {
                parents[child].push_back(index);
            }
        }
        passUp(parents, clashes.ofPromise);

        const std::set<Concept> everyone = tbox_->conceptsAbove({namedClass(owlThing)});
        addDisjointConcepts(everyone, clashes.unavoidable);
        addLoops(clashes.unavoidable);
        for (const std::size_t promise : promisesTo(everyone)) {
            clashes.unavoidable.merge(AxiomSet(clashes.ofPromise[promise]));
        }
        return clashes;
    }

private:
    [[nodiscard]] std::vector<std::size_t> promisesTo(const std::set<Concept>& concepts) const {
        std::vector<std::size_t> promises;
        for (const Concept& holder : concepts) {
            const auto own = tbox_->promisesTo(holder);
            promises.insert(promises.end(), own.begin(), own.end());
        }
        return promises;
    }

    /// Of an individual that is in `concepts`.
    void addDisjointConcepts(const std::set<Concept>& concepts, AxiomSet& violated) const {
        AxiomSet met;
        for (const Concept& member : concepts) {
            const auto found = mentions_.find(member);
            if (found == mentions_.end()) {
                continue;
            }
            for (const std::size_t axiom : found->second) {
                checkInterrupt();
                if (!met.insert(axiom).second) {
                    violated.insert(axiom);
                }
            }
        }
    }

    /// Of a pair that is in `roles`, and of the same pair reversed.
    void addDisjointRoles(const std::set<Role>& roles, AxiomSet& violated) const {
        const auto forwards = [&](const Role& role) {
            return roles.contains(role) || tbox_->isUniversal(role.property);
        };
        const auto backwards = [&](const Role& role) { return forwards(role.inverted()); };
        for (const std::size_t axiom : onRoles_) {
            checkInterrupt();
            const auto* disjoint = std::get_if<DisjointRoles>(&axioms_[axiom].condition);
            if (disjoint != nullptr && (std::ranges::count_if(disjoint->roles, forwards) > 1 ||
                                        std::ranges::count_if(disjoint->roles, backwards) > 1)) {
                violated.insert(axiom);
            }
        }
    }

    /// Of the pair of an individual with itself.
    void addLoops(AxiomSet& violated) const {
        const auto loops = [&](const Role& role) { return tbox_->isReflexive(role.property); };
        for (const std::size_t axiom : onRoles_) {
            checkInterrupt();
            const NegativeAxiom::Condition& condition = axioms_[axiom].condition;
            const auto* disjoint = std::get_if<DisjointRoles>(&condition);
            if (disjoint != nullptr ? std::ranges::count_if(disjoint->roles, loops) > 1
                                    : loops({std::get<Irreflexive>(condition).property})) {
                violated.insert(axiom);
            }
        }
    }

    /// Of a value of `roles` that must be in `promised`. The ranges that rule it out on their own
    /// are to blame; failing those, all that narrow it.
    void addRanges(const std::set<Role>& roles, const DataRange& promised,
                   AxiomSet& violated) const {
        const rdf::ValueSpace values(tbox_->resolve(promised));
        rdf::ValueSpace rest = values;
        AxiomSet excluding;
        AxiomSet narrowing;
        for (const Role& role : roles) {
            const auto found = ranges_.find(role);
            if (found == ranges_.end()) {
                continue;
            }
            for (const std::size_t axiom : found->second) {
                const rdf::ValueSpace range(std::get<Range>(axioms_[axiom].condition).range);
                rest = rest & range;
                if (!range.includes(values)) {
                    ((values & range).empty() ? excluding : narrowing).insert(axiom);
                }
            }
        }
        if (rest.empty()) {
            violated.merge(excluding.empty() ? narrowing : excluding);
        }
    }

    static void passUp(const std::vector<std::vector<std::size_t>>& parents,
                       std::vector<AxiomSet>& violated) {
        std::vector<std::pair<std::size_t, std::size_t>> pending;
        for (std::size_t promise = 0; promise < violated.size(); ++promise) {
            for (const std::size_t axiom : violated[promise]) {
                pending.emplace_back(promise, axiom);
            }
        }
        while (!pending.empty()) {
            checkInterrupt();
            const auto [promise, axiom] = pending.back();
            pending.pop_back();
            for (const std::size_t parent : parents[promise]) {
                if (violated[parent].insert(axiom).second) {
                    pending.emplace_back(parent, axiom);
                }
            }
        }
    }

    const TBox* tbox_;
    std::span<const NegativeAxiom> axioms_;
    std::map<Concept, std::vector<std::size_t>> mentions_;  ///< Once for each time it is listed.
    std::map<Role, std::vector<std::size_t>> ranges_;
    std::vector<std::size_t> onRoles_;  ///< `DisjointRoles` and `Irreflexive`.
};

}  // namespace

std::vector<NegativeAxiom> negativeAxiomsOf(std::span<const Ontology* const> ontologies,
                                            const TBox& tbox) {
    std::vector<NegativeAxiom> axioms = builtInAxioms();
    for (const Ontology* ontology : ontologies) {
        for (const NegativeAxiom& axiom : ontology->negativeAxioms) {
            checkInterrupt();
            if (const auto* range = std::get_if<Range>(&axiom.condition)) {
                axioms.push_back({Range{range->property, tbox.resolve(range->range)}, axiom.text});
            } else if (const auto* need = std::get_if<NeedsValue>(&axiom.condition);
                       need == nullptr) {
                axioms.push_back(axiom);
            } else if (rdf::ValueSpace(tbox.resolve(need->range)).empty()) {
                axioms.push_back({DisjointConcepts{{need->holder, need->holder}}, axiom.text});
            }
        }
    }
    return axioms;
}

Clashes findClashes(const TBox& tbox, std::span<const NegativeAxiom> axioms) {
    return ClashFinder(tbox, axioms).run();
}

}  // namespace starql::ontology
