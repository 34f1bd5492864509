#pragma once

#include "algebra/plan.hpp"
#include "engine/row_order.hpp"
#include "engine/row_set.hpp"

namespace starql::engine {

/// A bag of rows that changes, and those of them that each pulse emits.
class AnswerRows {
public:
    /// Holds `columns` of the changes, which `key` tells apart. The plan says what is emitted.
    AnswerRows(algebra::Columns columns, algebra::Columns key, const algebra::QueryPlan& plan,
               const TermPool& terms, std::pmr::memory_resource* memory);

    void apply(const Rows& changes);

    /// Ends a pulse, and gives its rows in their order. They last until the next `apply` or
    /// `settle`.
    std::span<const Slot> settle();

    Row operator[](Slot slot) const { return rows_ ? (*rows_)[slot] : keys_[slot]; }
    [[nodiscard]] bool distinct() const { return distinct_; }
    /// How often the row is emitted.
    [[nodiscard]] std::int64_t copies(Slot slot) const {
        return distinct_ ? 1 : keys_.at(slot).count;
    }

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

    void forgetEmitted();
    void remove(Slot slot);

    algebra::Columns columns_;
    algebra::Columns key_;
    algebra::Emission emission_;
    bool distinct_;
    RowOrder order_;
    RowMap<State> keys_;
    std::optional<Rows> rows_;  ///< By slot, unless the key is the whole row.
    std::pmr::vector<Slot> members_;
    std::pmr::vector<Slot> touched_;
    std::pmr::vector<Slot> emitted_;  ///< Unless they are `members_` as it stands.
};

}  // namespace starql::engine
