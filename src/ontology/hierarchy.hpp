// A preorder, kept as the inclusions that generate it. Queries touch few of an ontology's names, so
// searching on demand costs less than a transitive closure, whose size is quadratic.
#pragma once

#include <map>
#include <set>
#include <utility>
#include <vector>

#include "base/interrupt.hpp"

namespace starql::ontology {

template <typename Node>
class Hierarchy {
public:
    void include(const Node& sub, const Node& super) {
        up_[sub].push_back(super);
        down_[super].push_back(sub);
    }

    /// Both contain `nodes` themselves.
    [[nodiscard]] std::set<Node> above(std::vector<Node> nodes) const {
        return reachable(up_, std::move(nodes));
    }
    [[nodiscard]] std::set<Node> below(std::vector<Node> nodes) const {
        return reachable(down_, std::move(nodes));
    }

private:
    using Edges = std::map<Node, std::vector<Node>>;

    static std::set<Node> reachable(const Edges& edges, std::vector<Node> pending) {
        std::set<Node> reached;
        while (!pending.empty()) {
            checkInterrupt();
            const auto [node, isNew] = reached.insert(std::move(pending.back()));
            pending.pop_back();
            if (const auto next = edges.find(*node); isNew && next != edges.end()) {
                pending.insert(pending.end(), next->second.begin(), next->second.end());
            }
        }
        return reached;
    }

    Edges up_;
    Edges down_;
};

}  // namespace starql::ontology
