#include "algebra/unfolding/demands.hpp"

#include "algebra/variables.hpp"
#include "base/interrupt.hpp"

namespace starql::algebra::unfolding {
namespace {

constexpr std::size_t maxRestrictions = 16;

template <typename T>
void addOnce(std::vector<T>& items, T item) {
    if (std::ranges::count(items, item) == 0) {
        items.push_back(std::move(item));
    }
}

}  // namespace

void Demands::add(const Node& node) {
    checkInterrupt();
    if (const auto* filter = node.as<Filter>()) {
        addOnce(filters, &filter->condition);
    } else if (const auto* pattern = node.as<Pattern>(); pattern != nullptr && !pattern->state) {
        for (const rdf::TriplePattern& triple : pattern->triples) {
            if (restrictions.size() < maxRestrictions && variablesOf(triple).size() == 1) {
                addOnce(restrictions, {triple, pattern->graph});
            }
        }
    } else if (node.as<Join>() != nullptr || node.as<Distinct>() != nullptr ||
               node.as<Project>() != nullptr) {
        for (const Node& input : node.inputs) {
            add(input);
        }
    }
}

void Demands::enter(const Node& node) {
    if (const auto* fixpoint = node.as<Fixpoint>()) {
        firstFew = false;
        const VariableSet carried = carriedBy(*fixpoint, node.inputs.back());
        std::erase_if(filters, [&](const Expression* filter) {
            return !within(variablesOf(*filter), carried);
        });
        std::erase_if(restrictions, [&](const Restriction& each) {
            return !within(variablesOf(each.triple), carried);
        });
    } else if (const auto* slice = node.as<Slice>(); slice != nullptr || isolates(node)) {
        *this = {.firstFew = slice != nullptr && slice->limit && slice->order.empty()};
    } else if (const auto* optional = node.as<Optional>()) {
        // To drop a partner that such a filter rejects would let its row through unbound.
        std::erase_if(filters, [added = setOf(optional->added)](const Expression* filter) {
            return !(variablesOf(*filter) & added).empty();
        });
    }
}

}  // namespace starql::algebra::unfolding
