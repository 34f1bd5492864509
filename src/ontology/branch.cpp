#include "ontology/branch.hpp"

#include <algorithm>
#include <utility>

#include "base/error.hpp"
#include "ontology/rewriting.hpp"

namespace starql::ontology {
namespace {

constexpr std::size_t stepsPerComparison = 20;

/// Sends each node of `atoms` that is not existential to what stands for it in `target`.
Assignment fixedNodes(const Atoms& atoms, const Branch& target, const Nodes& nodes) {
    Assignment assignment;
    for (const Atom& atom : atoms) {
        for (const Node node : atom.nodes()) {
            if (!nodes.isExistential(node)) {
                assignment.emplace(node, target.representative(node));
            }
        }
    }
    return assignment;
}

}  // namespace

bool Branch::equate(Node first, Node second, const Nodes& nodes) {
    Node kept = representative(first);
    Node gone = representative(second);
    if (kept == gone) {
        return true;
    }
    if (std::pair(nodes.kind(gone), gone) < std::pair(nodes.kind(kept), kept)) {
        std::swap(kept, gone);
    }
    if (nodes.isConstant(gone)) {
        return false;
    }
    const auto replace = [&](Node& node) { node = node == gone ? kept : node; };
    for (Atom& atom : atoms) {
        replace(atom.subject);
        replace(atom.object);
    }
    for (auto& [node, replacement] : replacements) {
        replace(replacement);
    }
    replacements.emplace(gone, kept);
    return true;
}

std::optional<Branch> conjoin(Branch first, const Branch& second, const Nodes& nodes) {
    for (const Atom& atom : second.atoms) {
        first.atoms.push_back(
            {first.representative(atom.subject), first.representative(atom.object), atom.name});
    }
    for (const auto& [node, replacement] : second.replacements) {
        if (!first.equate(node, replacement, nodes)) {
            return std::nullopt;
        }
    }
    return first;
}

void minimize(Atoms& atoms, Reach reach, const Nodes& nodes, Reasoner& reasoner) {
    // From the back, so that the first of two equivalent atoms stays.
    for (std::size_t index = atoms.size(); index-- > 0;) {
        reasoner.spend(atoms.size() + stepsPerComparison);
        Atoms others = atoms;
        others.erase(others.begin() + static_cast<std::ptrdiff_t>(index));
        // Whatever is not tied to the atom by existential variables can match itself.
        Atoms untied = atoms;
        const Atoms tied =
            takeConnected(untied, index, [&](Node node) { return nodes.isExistential(node); });
        Assignment assignment = fixedNodes(tied, {}, nodes);
        if (CanonicalModel(reasoner, others, reach).satisfies(tied, assignment)) {
            atoms = std::move(others);
        }
    }
}

void MinimalUnion::add(Branch branch) {
    Member added{.needs = reasoner_->needs(branch.atoms),
                 .lacks = ~reasoner_->supplies(branch.atoms)};
    added.branch = std::move(branch);
    if (std::ranges::any_of(members_, [&](const Member& it) { return subsumes(it, added); })) {
        return;
    }
    minimize(added.branch.atoms, Reach::Named, *nodes_, *reasoner_);
    std::erase_if(members_, [&](const Member& it) { return subsumes(added, it); });
    if (members_.size() == maxAlternatives) {
        throw Error(ErrorCode::LimitExceeded, "graph pattern has too many rewritings")
            .detail(fmt::format("The limit is {} alternatives.", maxAlternatives))
            .hint("Select more of its variables, so that they match only named individuals.");
    }
    members_.push_back(std::move(added));
}

std::vector<Branch> MinimalUnion::finish() && {
    std::vector<Branch> branches;
    branches.reserve(members_.size());
    for (Member& member : members_) {
        branches.push_back(std::move(member.branch));
    }
    return branches;
}

bool MinimalUnion::subsumes(const Member& general, const Member& specific) {
    reasoner_->spend(1);
    return (general.needs & specific.lacks).none() && subsumes(general.branch, specific.branch);
}

bool MinimalUnion::subsumes(const Branch& general, const Branch& specific) {
    reasoner_->spend(general.atoms.size() + stepsPerComparison);
    for (const auto& [node, replacement] : general.replacements) {
        if (!nodes_->isExistential(node) &&
            specific.representative(node) != specific.representative(replacement)) {
            return false;
        }
    }
    Assignment assignment = fixedNodes(general.atoms, specific, *nodes_);
    return CanonicalModel(*reasoner_, specific.atoms, Reach::Named)
        .satisfies(general.atoms, assignment);
}

}  // namespace starql::ontology
