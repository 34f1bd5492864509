#pragma once

#include "algebra/plan.hpp"
#include "engine/row_order.hpp"
#include "engine/row_set.hpp"

namespace starql::engine {

/// The current answer of a query, and what each pulse emits of it.
class Answer {
public:
    Answer(const algebra::QueryPlan& plan, const TermPool& terms,
           std::pmr::memory_resource* memory);

    void apply(const Rows& changes);

    /// Ends a pulse. Appends its rows, with the time `stamp`, unless `rows` is null.
    void emit(Instant stamp, Rows* rows);

    /// Whether a pulse with no changes would emit nothing.
    [[nodiscard]] bool silent() const {
        return emission_ != algebra::Emission::All || members_.empty();
    }

private:
    struct State {
        std::int64_t count = 0;
        Slot place = noSlot;  ///< In `members_`, if the row was in the last pulse's answer.
        bool touched = false;
    };

    [[nodiscard]] Row rowAt(Slot slot) const { return rows_ ? (*rows_)[slot] : keys_[slot]; }
    void give(std::span<const Slot> slots, Instant stamp, Rows& rows);
    void remove(Slot slot);

    ColumnList columns_;
    ColumnList key_;
    algebra::Emission emission_;
    bool distinct_;
    RowOrder order_;
    RowMap<State> keys_;
    std::optional<Rows> rows_;  ///< By slot, unless the key is the whole row.
    std::pmr::vector<Slot> members_;
    std::pmr::vector<Slot> touched_;
    std::pmr::vector<Slot> sorted_;
};

}  // namespace starql::engine
