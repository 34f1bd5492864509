// The least model of some atoms and a TBox: their nodes, and below each the tree of unnamed
// individuals that the TBox promises. It can be infinite, so it is built as far as searches go.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "ontology/atom.hpp"
#include "ontology/reasoner.hpp"

namespace starql::ontology {

/// A node of the facts, or an unnamed individual.
using Element = Node;
using Assignment = std::map<Node, Element>;

/// The elements that a search may assign.
enum class Reach : std::uint8_t { Named, Unnamed, All };

/// Searches recurse once for each variable of a connected group.
constexpr int maxConnectedVariables = 200;

class CanonicalModel {
public:
    /// Refers to `facts`.
    CanonicalModel(Reasoner& reasoner, std::span<const Atom> facts, Reach reach)
        : reasoner_(&reasoner), facts_(facts), reach_(reach) {}

    /// The individual that keeps `promise` for `parent`. Below `noNode`, it is the top of a tree.
    Element child(Element parent, std::size_t promise);

    /// Whether `assignment` can be extended to make all `atoms` true. It comes back unchanged.
    bool satisfies(Atoms atoms, Assignment& assignment);

private:
    struct Unnamed {
        Element parent;
        std::size_t promise;
    };

    static constexpr Element firstUnnamed = Element{1} << 31U;

    bool satisfiesGroup(const Atoms& group, Assignment& assignment);
    bool search(const Atoms& group, Assignment& assignment);
    bool satisfiesWithAny(const Atoms& group, Assignment& assignment, Node variable,
                          const std::set<Element>& candidates);
    bool holds(std::string_view name, Element subject, Element object);
    bool isIn(Element element, std::string_view className);
    bool leadsTo(std::size_t promise, std::string_view property, bool inverse);

    std::vector<const Type*> typesOf(Element element);
    std::set<Element> neighbours(Element element, std::string_view property, bool inverse);
    std::set<Element> startingPoints();
    [[nodiscard]] const Unnamed* unnamed(Element element) const;

    Reasoner* reasoner_;
    std::span<const Atom> facts_;
    Reach reach_;
    std::vector<Unnamed> unnamed_;
    std::map<std::pair<Element, std::size_t>, Element> children_;
    /// Groups that have no match, with the values at their borders. Remembering them keeps the
    /// search for a tree-shaped pattern from retracing its steps.
    std::set<std::pair<Atoms, Assignment>> failures_;
    int depth_ = 0;
};

}  // namespace starql::ontology
