#include "ontology/rewriting.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <set>

#include "base/interrupt.hpp"
#include "ontology/branch.hpp"
#include "ontology/tree_witness.hpp"
#include "rdf/vocabulary.hpp"

namespace starql::ontology {
namespace {

using rdf::Argument;
using rdf::TriplePattern;
using rdf::Variable;

const std::string* iriOf(const Argument& argument) {
    const auto* term = std::get_if<rdf::Term>(&argument);
    return term != nullptr && term->kind == rdf::TermKind::Iri ? &term->text : nullptr;
}

/// The triple's class or property; null if it is a variable, and so beyond reasoning.
const std::string* nameOf(const TriplePattern& triple) {
    const std::string* property = iriOf(triple.predicate);
    return property != nullptr && *property == rdf::type ? iriOf(triple.object) : property;
}

/// Triples that are connected through variables.
struct Part {
    Atoms atoms;
    std::vector<TriplePattern> opaque;  ///< Those without a name.
};

class Rewriter {
public:
    Rewriter(const TBox& tbox, std::span<const Variable> unnamed, rdf::VariableNames& variables)
        : reasoner_(tbox), unnamed_(unnamed.begin(), unnamed.end()), variables_(&variables) {}

    std::vector<Alternatives> run(std::span<const TriplePattern> pattern) {
        Part whole = read(pattern);
        minimize(whole.atoms, Reach::All, nodes_, reasoner_);
        std::vector<Alternatives> parts;
        for (const Part& part : split(whole)) {
            Alternatives& alternatives = parts.emplace_back();
            for (const Branch& branch : branchesOf(part.atoms)) {
                alternatives.push_back(write(branch, part.opaque));
            }
        }
        return parts;
    }

private:
    Part read(std::span<const TriplePattern> pattern) {
        Part whole;
        for (const TriplePattern& triple : pattern) {
            reasoner_.spend(whole.opaque.size());
            if (nameOf(triple) == nullptr && std::ranges::count(whole.opaque, triple) == 0) {
                whole.opaque.push_back(triple);
                for (const Variable variable : variablesOf(triple)) {
                    unnamed_.erase(variable);
                }
            }
        }
        for (const TriplePattern& triple : pattern) {
            checkInterrupt();
            if (const std::string* name = nameOf(triple)) {
                addAtoms(triple, *name, whole.atoms);
            }
        }
        return whole;
    }

    void addAtoms(const TriplePattern& triple, const std::string& name, Atoms& atoms) {
        const Node subject = nodeOf(triple.subject);
        if (&name != iriOf(triple.predicate)) {
            atoms.push_back({subject, noNode, name});
        } else if (reasoner_.tbox().isUniversal(name)) {
            atoms.push_back({subject, noNode, owlThing});
            atoms.push_back({nodeOf(triple.object), noNode, owlThing});
        } else {
            atoms.push_back({subject, nodeOf(triple.object), name});
        }
    }

    std::vector<Part> split(const Part& whole) {
        // An opaque triple takes part as a hub: a node with a loop, and an edge to each variable.
        Atoms atoms = whole.atoms;
        std::map<Node, const TriplePattern*> opaqueByHub;
        for (const TriplePattern& triple : whole.opaque) {
            const Node hub = nodes_.add(NodeKind::Named);
            opaqueByHub.emplace(hub, &triple);
            atoms.push_back({hub, hub, {}});
            for (const Variable variable : variablesOf(triple)) {
                atoms.push_back({hub, nodeOf(variable), {}});
            }
        }
        std::vector<Part> parts;
        while (!atoms.empty()) {
            reasoner_.spend(atoms.size());
            Part& part = parts.emplace_back();
            for (const Atom& atom :
                 takeConnected(atoms, 0, [&](Node node) { return !nodes_.isConstant(node); })) {
                if (const auto hub = opaqueByHub.find(atom.subject); hub == opaqueByHub.end()) {
                    part.atoms.push_back(atom);
                } else if (atom.object == atom.subject) {
                    part.opaque.push_back(*hub->second);
                }
            }
        }
        return parts;
    }

    /// Clusters share only named nodes, so each can be rewritten and pruned before they multiply.
    std::vector<Branch> branchesOf(Atoms atoms) {
        Branch certain;
        std::vector<std::vector<Branch>> choices;
        while (!atoms.empty()) {
            const Atoms cluster =
                takeConnected(atoms, 0, [&](Node node) { return nodes_.isExistential(node); });
            std::vector<Branch> branches = rewriteCluster(cluster, nodes_, reasoner_);
            if (branches.size() == 1 && branches.front().replacements.empty()) {
                std::ranges::copy(branches.front().atoms, std::back_inserter(certain.atoms));
            } else {
                choices.push_back(std::move(branches));
            }
        }
        minimize(certain.atoms, Reach::Named, nodes_, reasoner_);
        std::vector<Branch> product{certain};
        for (const std::vector<Branch>& choice : choices) {
            product = multiply(product, choice);
        }
        return product;
    }

    std::vector<Branch> multiply(const std::vector<Branch>& left,
                                 const std::vector<Branch>& right) {
        MinimalUnion product(nodes_, reasoner_);
        for (const Branch& first : left) {
            for (const Branch& second : right) {
                reasoner_.spend(first.atoms.size());
                if (auto both = conjoin(first, second, nodes_)) {
                    product.add(std::move(*both));
                }
            }
        }
        return std::move(product).finish();
    }

    ConjunctiveQuery write(const Branch& branch, const std::vector<TriplePattern>& opaque) {
        ConjunctiveQuery query;
        for (const Atom& atom : branch.atoms) {
            const Argument name = rdf::iri(atom.name);
            const Argument subject = argumentOf(atom.subject);
            query.triples.push_back(atom.isClass()
                                        ? TriplePattern{subject, rdf::iri(rdf::type), name}
                                        : TriplePattern{subject, name, argumentOf(atom.object)});
        }
        for (TriplePattern triple : opaque) {
            for (Argument* argument : {&triple.subject, &triple.predicate, &triple.object}) {
                *argument = argumentOf(branch.representative(nodeOf(*argument)));
            }
            query.triples.push_back(std::move(triple));
        }
        for (const auto& [node, replacement] : branch.replacements) {
            if (!nodes_.isExistential(node)) {
                query.equalities.emplace_back(std::get<Variable>(argumentOf(node)),
                                              argumentOf(replacement));
            }
        }
        return query;
    }

    static std::vector<Variable> variablesOf(const TriplePattern& triple) {
        std::vector<Variable> variables;
        for (const Argument* argument : {&triple.subject, &triple.predicate, &triple.object}) {
            if (const auto* variable = std::get_if<Variable>(argument)) {
                variables.push_back(*variable);
            }
        }
        return variables;
    }

    [[nodiscard]] NodeKind kindOf(const Argument& argument) const {
        if (const auto* term = std::get_if<rdf::Term>(&argument)) {
            return term->kind == rdf::TermKind::Literal ? NodeKind::Literal : NodeKind::Individual;
        }
        return unnamed_.contains(std::get<Variable>(argument)) ? NodeKind::Existential
                                                               : NodeKind::Named;
    }

    Node nodeOf(const Argument& argument) {
        const auto [entry, isNew] = nodeOf_.try_emplace(argument);
        if (isNew) {
            entry->second = nodes_.add(kindOf(argument));
            argumentOf_.emplace(entry->second, argument);
        }
        return entry->second;
    }

    const Argument& argumentOf(Node node) {
        const auto [entry, isNew] = argumentOf_.try_emplace(node);
        if (isNew) {
            entry->second = variables_->add("_" + std::to_string(variables_->size()));
        }
        return entry->second;
    }

    Reasoner reasoner_;
    std::set<Variable> unnamed_;
    rdf::VariableNames* variables_;
    Nodes nodes_;
    std::map<Argument, Node> nodeOf_;
    std::map<Node, Argument> argumentOf_;
};

}  // namespace

std::vector<Alternatives> rewrite(const TBox& tbox, std::span<const TriplePattern> pattern,
                                  std::span<const Variable> unnamed,
                                  rdf::VariableNames& variables) {
    return Rewriter(tbox, unnamed, variables).run(pattern);
}

}  // namespace starql::ontology
