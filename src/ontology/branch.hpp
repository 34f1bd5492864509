// The members of a union of conjunctive queries, and the ways to keep both small.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "ontology/atom.hpp"
#include "ontology/canonical_model.hpp"
#include "ontology/reasoner.hpp"

namespace starql::ontology {

/// Of nodes that are equated, one of the earliest kind stands for all.
enum class NodeKind : std::uint8_t { Literal, Individual, Named, Existential };

class Nodes {
public:
    Node add(NodeKind kind) {
        kinds_.push_back(kind);
        return static_cast<Node>(kinds_.size() - 1);
    }
    [[nodiscard]] NodeKind kind(Node node) const { return kinds_[node]; }
    [[nodiscard]] bool isConstant(Node node) const { return kinds_[node] < NodeKind::Named; }
    [[nodiscard]] bool isExistential(Node node) const {
        return kinds_[node] == NodeKind::Existential;
    }

private:
    std::vector<NodeKind> kinds_;
};

struct Branch {
    Atoms atoms;
    /// Nodes that were equated with others, and so are gone from `atoms`.
    std::map<Node, Node> replacements;

    [[nodiscard]] Node representative(Node node) const {
        const auto found = replacements.find(node);
        return found == replacements.end() ? node : found->second;
    }

    /// False if they are different constants; the branch is then of no further use.
    bool equate(Node first, Node second, const Nodes& nodes);
};

/// Nothing if that would equate different constants.
std::optional<Branch> conjoin(Branch first, const Branch& second, const Nodes& nodes);

/// Leaves out the atoms that the others imply, by matches within `reach`.
void minimize(Atoms& atoms, Reach reach, const Nodes& nodes, Reasoner& reasoner);

/// A union in which no branch has only answers that another has, matching among named individuals.
class MinimalUnion {
public:
    MinimalUnion(const Nodes& nodes, Reasoner& reasoner) : nodes_(&nodes), reasoner_(&reasoner) {}

    /// Throws 54000 beyond `maxAlternatives`.
    void add(Branch branch);
    std::vector<Branch> finish() &&;

private:
    struct Member {
        Branch branch;
        Signature needs;
        Signature lacks;
    };

    bool subsumes(const Member& general, const Member& specific);
    bool subsumes(const Branch& general, const Branch& specific);

    const Nodes* nodes_;
    Reasoner* reasoner_;
    std::vector<Member> members_;
};

}  // namespace starql::ontology
