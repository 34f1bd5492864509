#include "algebra/references.hpp"

#include <algorithm>

#include "base/indexes.hpp"
#include "base/interrupt.hpp"

namespace starql::algebra {
namespace {

void markUses(const Node& node, std::vector<bool>& used) {
    checkInterrupt();
    if (const auto* use = node.as<Use>()) {
        used[use->definition] = true;
    }
    for (const Node& input : node.inputs) {
        markUses(input, used);
    }
}

void findRecursions(const Node& node, Descent& way, std::vector<Descent>& found) {
    checkInterrupt();
    way.push_back(&node);
    if (node.as<Recursion>() != nullptr) {
        found.push_back(way);
    } else if (node.as<Fixpoint>() == nullptr) {
        for (const Node& input : node.inputs) {
            findRecursions(input, way, found);
        }
    }
    way.pop_back();
}

}  // namespace

std::vector<std::size_t> usedDefinitions(const Node& with) {
    std::vector<bool> used(with.inputs.size());
    used.back() = true;
    for (std::size_t i = used.size(); i-- > 0;) {
        if (used[i]) {
            markUses(with.inputs[i], used);
        }
    }
    std::vector<std::size_t> definitions = indexesBelow(used.size() - 1);
    std::erase_if(definitions, [&](std::size_t definition) { return !used[definition]; });
    return definitions;
}

std::vector<Descent> recursionsIn(const Node& node) {
    Descent way;
    std::vector<Descent> found;
    findRecursions(node, way, found);
    return found;
}

bool needsRecursion(const Node& node) {
    checkInterrupt();
    if (node.as<Union>() != nullptr) {
        return std::ranges::all_of(node.inputs, needsRecursion);
    }
    if (node.as<Join>() != nullptr || node.as<Distinct>() != nullptr ||
        node.as<Project>() != nullptr) {
        return std::ranges::any_of(node.inputs, needsRecursion);
    }
    return node.as<Recursion>() != nullptr;
}

}  // namespace starql::algebra
