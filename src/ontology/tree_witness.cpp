#include "ontology/tree_witness.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <set>

#include "base/indexes.hpp"
#include "base/interrupt.hpp"
#include "ontology/canonical_model.hpp"

namespace starql::ontology {
namespace {

using NodeSet = std::set<Node>;
using Promises = std::vector<std::size_t>;

/// A part of the cluster that matches in the tree below one named individual.
struct Witness {
    NodeSet roots;      ///< They all match that individual.
    NodeSet interior;   ///< They match unnamed ones.
    Promises promises;  ///< Each of them gives a tree that will do.

    [[nodiscard]] bool covers(const Atom& atom) const {
        return interior.contains(atom.subject) || interior.contains(atom.object);
    }
    [[nodiscard]] bool hasPlaced(Node node) const {
        return roots.contains(node) || interior.contains(node);
    }
};

bool intersect(const NodeSet& first, const NodeSet& second) {
    return std::ranges::any_of(first, [&](Node node) { return second.contains(node); });
}

/// The concepts whose members a triple pattern for `generator` finds.
std::set<Concept> foundBy(const Concept& generator, const TBox& tbox) {
    if (generator.kind == ConceptKind::Class) {
        return tbox.conceptsBelow(generator.iri);
    }
    std::set<Concept> found;
    for (const Role& role : tbox.rolesBelow(generator.iri)) {
        found.insert(some(roleOf(generator).inverse ? role.inverted() : role));
    }
    return found;
}

/// The fewest concepts whose triple patterns find all that is below `holders`.
std::set<Concept> mostGeneral(const std::vector<Concept>& holders, Reasoner& reasoner) {
    // Those most likely to cover the others come first, and classes before properties.
    const std::set<Concept> below = reasoner.tbox().conceptsBelowAny(holders);
    std::vector<Concept> candidates = holders;
    candidates.insert(candidates.end(), below.begin(), below.end());
    std::ranges::stable_partition(candidates,
                                  [](const Concept& it) { return it.kind == ConceptKind::Class; });
    std::set<Concept> chosen;
    std::set<Concept> covered;
    for (const Concept& candidate : candidates) {
        reasoner.spend(1);
        if (!covered.contains(candidate) && !isFillerClass(candidate.iri)) {
            for (const Concept& found : foundBy(candidate, reasoner.tbox())) {
                reasoner.spend(1);
                chosen.erase(found);
                covered.insert(found);
            }
            chosen.insert(candidate);
        }
    }
    return chosen;
}

class ClusterRewriter {
public:
    ClusterRewriter(const Atoms& cluster, Nodes& nodes, Reasoner& reasoner)
        : cluster_(&cluster),
          nodes_(&nodes),
          reasoner_(&reasoner),
          model_(reasoner, {}, Reach::Unnamed),
          all_(indexesBelow(reasoner.tbox().promises().size())),
          result_(nodes, reasoner) {}

    std::vector<Branch> run() && {
        for (const Atom& atom : *cluster_) {
            if (!atom.isClass() && atom.subject != atom.object) {
                seed(atom.subject, atom.object);
                seed(atom.object, atom.subject);
            }
        }
        for (const auto& [interior, witness] : witnesses_) {
            options_.emplace(interior, generatorsOf(witness));
        }
        combine(witnesses_.begin(), {*cluster_}, {});
        addDetached();
        return std::move(result_).finish();
    }

private:
    using Witnesses = std::map<NodeSet, Witness>;

    /// The element that the roots match; the model knows nothing else about it.
    static constexpr Element top = 0;

    void seed(Node root, Node entry) {
        if (nodes_->isExistential(entry) && nodes_->kind(root) != NodeKind::Literal) {
            grow({{root}, {entry}, all_});
        }
    }

    /// Each neighbour of the interior is a root or lies inside. Tries both, while a promise fits.
    void grow(Witness witness) {
        const NestingGuard guard(depth_, "graph pattern", maxConnectedVariables);
        keepFitting(witness);
        if (witness.promises.empty()) {
            return;
        }
        const Node next = unplacedNeighbour(witness);
        if (next == noNode) {
            witnesses_.emplace(witness.interior, witness);
            return;
        }
        if (nodes_->isExistential(next)) {
            Witness deeper = witness;
            deeper.interior.insert(next);
            grow(std::move(deeper));
        }
        if (nodes_->kind(next) != NodeKind::Literal) {
            witness.roots.insert(next);
            grow(std::move(witness));
        }
    }

    [[nodiscard]] Node unplacedNeighbour(const Witness& witness) const {
        for (const Atom& atom : *cluster_) {
            for (const Node node : atom.nodes()) {
                if (witness.covers(atom) && !witness.hasPlaced(node)) {
                    return node;
                }
            }
        }
        return noNode;
    }

    /// Drops the promises whose trees do not match the atoms between the nodes placed so far.
    void keepFitting(Witness& witness) {
        reasoner_->spend(cluster_->size() + witness.promises.size());
        Atoms placed;
        NodeSet entries;  // The neighbours of a root can only match the promised individual itself.
        for (const Atom& atom : *cluster_) {
            const auto [from, to] = atom.nodes();
            if (witness.covers(atom) && witness.hasPlaced(from) && witness.hasPlaced(to)) {
                placed.push_back(atom);
                if (witness.roots.contains(from) || witness.roots.contains(to)) {
                    entries.insert(witness.roots.contains(from) ? to : from);
                }
            }
        }
        // Roles are cheaper to check than classes, and rule out more.
        std::ranges::stable_partition(placed, [](const Atom& atom) { return !atom.isClass(); });
        Assignment assignment;
        for (const Node root : witness.roots) {
            assignment[root] = top;
        }
        std::erase_if(witness.promises, [&](std::size_t promise) {
            for (const Node entry : entries) {
                assignment[entry] = model_.child(top, promise);
            }
            return !model_.satisfies(placed, assignment);
        });
    }

    /// One branch for each generator, to take the place of the atoms that the witness covers.
    std::vector<Branch> generatorsOf(const Witness& witness) {
        const Node root = *witness.roots.begin();
        Branch merged;
        for (const Node other : witness.roots) {
            if (!merged.equate(root, other, *nodes_)) {
                return {};
            }
        }
        std::vector<Branch> branches;
        for (const Concept& generator : mostGeneral(holdersOf(witness.promises), *reasoner_)) {
            branches.push_back(
                {{atomFor(generator, merged.representative(root))}, merged.replacements});
        }
        return branches;
    }

    /// Adds `branch`, and all that come from it by using further witnesses from `first` on.
    /// `used` has the interiors of those that it uses already.
    void combine(Witnesses::const_iterator first, const Branch& branch, const NodeSet& used) {
        const NestingGuard guard(depth_, "graph pattern", maxConnectedVariables);
        result_.add(branch);
        for (auto at = first; at != witnesses_.end(); ++at) {
            reasoner_->spend(branch.atoms.size());
            const Witness& witness = at->second;
            if (intersect(witness.interior, used) || intersect(witness.roots, used)) {
                continue;
            }
            // Sharing no atom with the used witnesses, its interior has none of their roots.
            Branch rest = branch;
            std::erase_if(rest.atoms, [&](const Atom& atom) { return witness.covers(atom); });
            NodeSet nowUsed = used;
            nowUsed.insert(witness.interior.begin(), witness.interior.end());
            for (const Branch& option : options_.at(witness.interior)) {
                if (const auto next = conjoin(rest, option, *nodes_)) {
                    combine(std::next(at), *next, nowUsed);
                }
            }
        }
    }

    /// A cluster of only existential variables may match at any depth below any individual.
    void addDetached() {
        NodeSet variables;
        for (const Atom& atom : *cluster_) {
            variables.insert({atom.nodes()[0], atom.nodes()[1]});
        }
        if (!std::ranges::all_of(variables, [&](Node it) { return nodes_->isExistential(it); })) {
            return;
        }
        Promises fitting = all_;
        std::erase_if(fitting, [&](std::size_t promise) {
            return std::ranges::none_of(variables, [&](Node highest) {
                Assignment assignment{{highest, model_.child(noNode, promise)}};
                return model_.satisfies(*cluster_, assignment);
            });
        });
        for (const Concept& generator :
             mostGeneral(holdersOf(withAncestors(std::move(fitting))), *reasoner_)) {
            result_.add({{atomFor(generator, nodes_->add(NodeKind::Existential))}});
        }
    }

    /// Adds the promises whose trees contain a tree of one of `promises`.
    Promises withAncestors(Promises promises) {
        if (promises.empty()) {
            return promises;
        }
        std::vector<Promises> parents(all_.size());
        for (const std::size_t parent : all_) {
            for (const std::size_t child : reasoner_->typeOf(parent).promises) {
                reasoner_->spend(1);
                parents[child].push_back(parent);
            }
        }
        std::set<std::size_t> seen(promises.begin(), promises.end());
        for (std::size_t next = 0; next < promises.size(); ++next) {
            checkInterrupt();
            std::ranges::copy_if(parents[promises[next]], std::back_inserter(promises),
                                 [&](std::size_t parent) { return seen.insert(parent).second; });
        }
        return promises;
    }

    [[nodiscard]] std::vector<Concept> holdersOf(const Promises& promises) const {
        std::vector<Concept> holders;
        for (const std::size_t promise : promises) {
            std::ranges::copy(reasoner_->tbox().promises()[promise].holders,
                              std::back_inserter(holders));
        }
        return holders;
    }

    Atom atomFor(const Concept& generator, Node member) {
        const std::string_view name = reasoner_->keep(generator.iri);
        if (generator.kind == ConceptKind::Class) {
            return {member, noNode, name};
        }
        const Node other = nodes_->add(NodeKind::Existential);
        return roleOf(generator).inverse ? Atom{other, member, name} : Atom{member, other, name};
    }

    const Atoms* cluster_;
    Nodes* nodes_;
    Reasoner* reasoner_;
    CanonicalModel model_;
    Promises all_;
    Witnesses witnesses_;  ///< By interior, which determines the rest.
    std::map<NodeSet, std::vector<Branch>> options_;
    MinimalUnion result_;
    int depth_ = 0;
};

}  // namespace

std::vector<Branch> rewriteCluster(const Atoms& cluster, Nodes& nodes, Reasoner& reasoner) {
    return ClusterRewriter(cluster, nodes, reasoner).run();
}

}  // namespace starql::ontology
