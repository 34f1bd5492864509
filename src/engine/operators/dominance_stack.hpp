#pragma once

#include "algebra/plan.hpp"
#include "engine/comparison.hpp"
#include "engine/row_queue.hpp"

namespace starql::engine {

/// Those facts of one key that no newer one dominates. From the oldest to the newest they grow
/// weaker, so the ones that meet a condition are a prefix, whose end bisection finds.
///
/// Only values of one kind that follow trends are ordered like that. Any other value starts the
/// stack afresh, and it covers only the facts after it. Where only the same term dominates, the
/// stack has the last fact of each run of that term, and is searched from its top.
class DominanceStack {
public:
    DominanceStack(std::size_t width, std::pmr::memory_resource* memory) : facts_(width, memory) {}

    /// Comes to stand for the facts within `times`, neither end of which ever moves back.
    void absorb(const RowQueue& track, TimeRange times, const algebra::Dominance& dominance) {
        facts_.dropBefore(times.first);
        const std::size_t end = track.countThrough(times.last);
        for (auto i = track.countThrough(std::max(absorbed_, times.first - 1)); i < end; ++i) {
            push(track[i], track.time(i), dominance);
        }
        absorbed_ = times.last;
    }

    /// Whether it stands for all absorbed facts that are newer than `time`.
    [[nodiscard]] bool covers(Instant time) const { return coversAfter_ <= time; }

    void clear() {
        facts_.clear();
        absorbed_ = coversAfter_ = never;
    }

    /// The index of the newest fact that `meets` the condition.
    template <typename Predicate>
    [[nodiscard]] std::optional<std::size_t> newest(const algebra::Dominance& dominance,
                                                    Predicate meets) const {
        if (dominance.kind == Kind::Same) {
            for (std::size_t i = facts_.size(); i-- > 0;) {
                if (meets(facts_[i])) {
                    return i;
                }
            }
            return std::nullopt;
        }
        if (facts_.empty()) {
            return std::nullopt;
        }
        std::size_t high = facts_.size() - 1;
        if (meets(facts_[high])) {
            return high;
        }
        if (high == 0 || !meets(facts_[0])) {
            return std::nullopt;
        }
        std::size_t low = 0;
        while (high - low > 1) {
            const std::size_t middle = (low + high) / 2;
            (meets(facts_[middle]) ? low : high) = middle;
        }
        return low;
    }

    [[nodiscard]] const RowQueue& facts() const { return facts_; }

private:
    using Kind = algebra::Dominance::Kind;

    static constexpr Instant never = std::numeric_limits<Instant>::min();

    void push(Row fact, Instant time, const algebra::Dominance& dominance) {
        const Value& value = fact[dominance.column];
        const auto top = [&]() -> const Value& {
            return facts_[facts_.size() - 1][dominance.column];
        };
        if (dominance.kind == Kind::Same) {
            if (!facts_.empty() && top() == value) {
                facts_.dropLast();
            }
        } else if (followsTrends(value) && (facts_.empty() || top().kind() == value.kind())) {
            const Comparison survives =
                dominance.kind == Kind::Greater ? Comparison::Greater : Comparison::Less;
            while (!facts_.empty() && compare(top(), value) != survives) {
                facts_.dropLast();
            }
        } else {
            facts_.clear();
            coversAfter_ = time;
            return;
        }
        std::ranges::copy(fact, facts_.append(time));
    }

    RowQueue facts_;
    Instant absorbed_ = never;
    Instant coversAfter_ = never;
};

}  // namespace starql::engine
