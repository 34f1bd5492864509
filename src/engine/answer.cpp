#include "engine/answer.hpp"

#include <array>

#include "base/interrupt.hpp"

namespace starql::engine {
namespace {

/// The last step, if it is a cross product whose rows can be given in any order. Otherwise null.
const algebra::JoinStep* productOf(const algebra::QueryPlan& plan) {
    const auto* join = std::get_if<algebra::JoinStep>(&plan.steps.back().kind);
    const bool crosses = join != nullptr && join->type == algebra::JoinType::Inner &&
                         join->left.key.empty() && !join->condition;
    return crosses && plan.timing.emission == algebra::Emission::All && plan.order.empty()
               ? join
               : nullptr;
}

}  // namespace

Answer::Answer(const algebra::QueryPlan& plan, const TermPool& terms,
               std::pmr::memory_resource* memory) {
    const algebra::JoinStep* product = productOf(plan);
    if (product == nullptr) {
        factors_.emplace_back(plan.steps.size() - 1, plan.answer, plan.answerKey, plan, terms,
                              memory);
        return;
    }
    const algebra::Columns& left = product->left.kept;
    std::array<algebra::Columns, 2> columns;
    for (const std::size_t column : plan.answer) {
        const std::size_t factor = column < left.size() ? 0 : 1;
        origins_.emplace_back(factor, columns.at(factor).size());
        columns.at(factor).push_back(factor == 0 ? left[column]
                                                 : product->right.kept[column - left.size()]);
    }
    for (std::size_t factor = 0; factor < columns.size(); ++factor) {
        factors_.emplace_back(plan.steps.back().inputs[factor], columns.at(factor),
                              columns.at(factor), plan, terms, memory);
    }
}

void Answer::settle(bool emits) {
    for (Factor& factor : factors_) {
        factor.emitted = factor.rows.settle();
    }
    next_ = emits && !factors_.back().emitted.empty() ? 0 : factors_.front().emitted.size();
}

void Answer::give(Instant stamp, Rows& rows, std::size_t limit) {
    const Factor& first = factors_.front();
    if (!multiplies() && first.rows.distinct()) {
        const std::span slots = first.emitted.subspan(next_);
        const RowsToFill given = rows.extend(std::min(limit, slots.size()));
        std::fill_n(given.tags, given.size, stamp);
        Value* target = given.values;
        for (const Slot slot : slots.first(given.size)) {
            target = copy(first.rows[slot].first(given.width), target);
        }
        next_ += given.size;
        return;
    }
    for (const std::size_t full = rows.size() + limit; emitting() && rows.size() < full;) {
        checkInterrupt();
        const Slot slot = first.emitted[next_];
        if (multiplies()) {
            giveProducts(stamp, first.rows[slot], rows);
        } else {
            rows.append(stamp, first.rows[slot].first(rows.width()));
        }
        if (++given_ == first.rows.copies(slot)) {
            given_ = 0;
            ++next_;
        }
    }
}

void Answer::giveProducts(Instant stamp, Row left, Rows& rows) const {
    const Factor& right = factors_.back();
    for (const Slot slot : right.emitted) {
        const std::array sides{left, right.rows[slot]};
        for (std::int64_t copies = right.rows.copies(slot); copies > 0; --copies) {
            checkInterrupt();
            std::ranges::transform(origins_, rows.append(stamp), [&](const auto& origin) {
                return sides.at(origin.first)[origin.second];
            });
        }
    }
}

bool Answer::silent() const {
    return std::ranges::any_of(factors_, [](const Factor& factor) { return factor.rows.silent(); });
}

}  // namespace starql::engine
