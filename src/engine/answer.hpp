#pragma once

#include <deque>

#include "engine/answer_rows.hpp"

namespace starql::engine {

/// The current answer of a query, and what each pulse emits of it. A cross product that is emitted
/// whole is held as its two factors, and multiplied out only as its rows are given.
class Answer {
public:
    Answer(const algebra::QueryPlan& plan, const TermPool& terms,
           std::pmr::memory_resource* memory);

    /// Whether it does the work of the plan's last step, and takes the changes of its inputs.
    [[nodiscard]] bool multiplies() const { return factors_.size() > 1; }

    /// `changesOf` gives the output of a step in this round.
    template <typename ChangesOf>
    void apply(ChangesOf changesOf) {
        for (Factor& factor : factors_) {
            factor.rows.apply(changesOf(factor.step));
        }
    }

    /// Ends a pulse. If it `emits`, its rows must all be given before the next `apply`.
    void settle(bool emits);
    [[nodiscard]] bool emitting() const { return next_ < factors_.front().emitted.size(); }
    /// Appends about `limit` more of them, with the time `stamp`.
    void give(Instant stamp, Rows& rows, std::size_t limit);

    /// Whether a pulse with no changes would emit nothing.
    [[nodiscard]] bool silent() const;

private:
    struct Factor {
        Factor(std::size_t input, const algebra::Columns& columns, const algebra::Columns& key,
               const algebra::QueryPlan& plan, const TermPool& terms,
               std::pmr::memory_resource* memory)
            : step(input), rows(columns, key, plan, terms, memory) {}

        std::size_t step;
        AnswerRows rows;
        std::span<const Slot> emitted;
    };

    void giveProducts(Instant stamp, Row left, Rows& rows) const;

    std::deque<Factor> factors_;
    /// For each column of a product: its factor, and its place there.
    std::vector<std::pair<std::size_t, std::size_t>> origins_;
    std::size_t next_ = 0;    ///< The first factor's row to give,
    std::int64_t given_ = 0;  ///< and how often it has been.
};

}  // namespace starql::engine
