#include "engine/solving/ground_program.hpp"

#include <algorithm>

#include "base/indexes.hpp"
#include "base/interrupt.hpp"
#include "engine/comparison.hpp"

namespace starql::engine {

GroundProgram::GroundProgram(std::size_t width, std::pmr::memory_resource* memory)
    : columns_(indexesBelow(width)), tuples_(width, memory), slots_(memory), rules_(memory) {}

/// Until the program is closed, a proposition is its slot.
void GroundProgram::add(Row row) {
    const auto clause = static_cast<algebra::Clause>(row.front().asInteger());
    const Slot head = tuples_.insert(row.subspan(1), columns_).slot;
    const bool hasPremise = clause < algebra::Clause::Fact;
    rules_.push_back(
        {head, clause,
         hasPremise ? tuples_.insert(row.last(columns_.size()), columns_).slot : head});
}

void GroundProgram::close(const TermPool& terms) {
    slots_.assign(tuples_.begin(), tuples_.end());
    std::ranges::sort(slots_, [&](Slot left, Slot right) {
        checkInterrupt();
        return std::ranges::lexicographical_compare(
            tuples_[left], tuples_[right],
            [&](const Value& one, const Value& other) { return order(one, other, terms) < 0; });
    });
    Propositions numbers(tuples_.slots(), slots_.get_allocator());
    for (Proposition number = 0; number < slots_.size(); ++number) {
        numbers[slots_[number]] = number;
    }
    for (GroundRule& rule : rules_) {
        rule = {numbers[rule.head], rule.clause, numbers[rule.premise]};
    }
    std::ranges::sort(rules_, [](const GroundRule& left, const GroundRule& right) {
        checkInterrupt();
        return left < right;
    });
    rules_.erase(std::unique(rules_.begin(), rules_.end()), rules_.end());
}

void GroundProgram::clear() {
    tuples_.clear();
    slots_.clear();
    rules_.clear();
}

}  // namespace starql::engine
