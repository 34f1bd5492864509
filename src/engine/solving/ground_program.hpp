// The ground program of one pulse, with numbers for its propositions.
#pragma once

#include <compare>
#include <cstdint>
#include <span>
#include <vector>

#include "algebra/atom_rows.hpp"
#include "engine/row_set.hpp"
#include "engine/term_pool.hpp"

namespace starql::engine {

using Proposition = std::uint32_t;
using Propositions = std::pmr::vector<Proposition>;

struct GroundRule {
    Proposition head = 0;
    algebra::Clause clause = algebra::Clause::Fact;
    Proposition premise = 0;  ///< The head, if the clause has none.

    std::strong_ordering operator<=>(const GroundRule&) const = default;
};

class GroundProgram {
public:
    /// `width` is that of a proposition.
    GroundProgram(std::size_t width, std::pmr::memory_resource* memory);

    /// Takes a row as algebra/atom_rows.hpp describes it.
    void add(Row row);
    /// Numbers the propositions from 0 in the order of their terms, and sorts the rules, so that
    /// nothing depends on the order in which the rows came. No row may follow.
    void close(const TermPool& terms);
    void clear();

    [[nodiscard]] bool empty() const { return rules_.empty(); }
    [[nodiscard]] std::size_t propositions() const { return tuples_.size(); }
    [[nodiscard]] std::span<const GroundRule> rules() const { return rules_; }
    [[nodiscard]] Row termsOf(Proposition proposition) const {
        return tuples_[slots_[proposition]];
    }

private:
    std::vector<std::size_t> columns_;  ///< All those of a proposition.
    RowSet tuples_;
    std::pmr::vector<Slot> slots_;  ///< By proposition.
    std::pmr::vector<GroundRule> rules_;
};

}  // namespace starql::engine
