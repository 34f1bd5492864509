// Hash joins: inner, anti and outer.
#include <array>

#include "engine/evaluator.hpp"
#include "engine/operators/join_index.hpp"
#include "engine/operators/operator.hpp"

namespace starql::engine {
namespace {

using algebra::JoinMode;
using algebra::JoinType;

/// What the joins share: an index of the right input, and the test of a pair.
class Join : public Operator {
public:
    Join(const algebra::JoinStep& step, const Wiring& wiring)
        : Operator(wiring),
          step_(step),
          leftInput_(*wiring.inputs[0]),
          rightInput_(*wiring.inputs[1]),
          right_(step.right, &wiring.memory) {
        if (step.condition) {
            condition_.emplace(*step.condition,
                               std::array{step.left.kept.size(), step.right.kept.size()},
                               wiring.terms);
        }
    }

protected:
    [[nodiscard]] bool matches(Row left, Row right) const {
        return !condition_ || condition_->holds(std::array{left.data(), right.data()}.data());
    }

    /// Calls `body(entry)` for the entries that the given key of `row` meets.
    template <typename Body>
    void forEachWithKey(JoinIndex& index, Row row, ColumnList key, Body body) const {
        if (step_.looseKey) [[unlikely]] {
            forEachWithLooseKey(index, row[key.front()], body);
        } else {
            forEachFrom(index, index.first(row, key), body);
        }
    }

    /// Unless this is an anti-join.
    void emitPair(std::int64_t tag, Row left, Row right) {
        if (step_.type != JoinType::Anti) {
            copy(right, copy(left, output().append(tag)));
        }
    }

    /// A left row without a partner, unless this is an inner join.
    void emitAlone(std::int64_t tag, Row left) {
        if (step_.type != JoinType::Inner) {
            std::fill_n(copy(left, output().append(tag)), output().width() - left.size(), Value());
        }
    }

    const algebra::JoinStep& step_;
    const Rows& leftInput_;
    const Rows& rightInput_;
    JoinIndex right_;

private:
    template <typename Body>
    static void forEachFrom(JoinIndex& index, Slot entry, Body& body) {
        for (; entry != noSlot; entry = index.at(entry).next) {
            checkInterrupt();
            body(entry);
        }
    }

    template <typename Body>
    static void forEachWithLooseKey(JoinIndex& index, const Value& key, Body& body) {
        if (!key.bound()) {
            for (const Slot entry : index.entries()) {
                checkInterrupt();
                body(entry);
            }
            return;
        }
        for (const Value& value : {key, Value()}) {
            forEachFrom(index, index.first({&value, 1}, std::array<std::size_t, 1>{}), body);
        }
    }

    std::optional<Evaluator> condition_;
};

/// The left rows only pass through, keeping their tags, because the right ones that they can meet
/// are all there already.
class PassingJoin final : public Join {
public:
    PassingJoin(const algebra::JoinStep& step, const Wiring& wiring)
        : Join(step, wiring),
          keepsAll_(step.left.kept.size() == leftInput_.width()),
          widens_(keepsAll_ && step.type == JoinType::Inner && !step.right.key.empty() &&
                  !step.condition && !step.looseKey),
          kept_(step.left.kept.size()) {}

    void advance(Windows /*windows*/) override {
        const bool facts = step_.mode == JoinMode::SameState;
        if (facts) {
            right_.clear();
        }
        forEach(rightInput_, [&](Row row, std::int64_t tag) {
            // Nothing counts facts, and their duplicates would multiply from join to join.
            if (const RowSet::Insertion entry = right_.insert(row); !facts || entry.fresh) {
                right_.change(entry.slot, facts ? 1 : tag);
            }
        });
        if (widens_) {
            widen();
        } else {
            forEach(leftInput_, [&](Row row, std::int64_t tag) { probe(row, tag); });
        }
    }

private:
    /// The same as `probe` for each row. Stretches of rows with at most one partner go in bulk.
    void widen() {
        std::array<const Value*, 64> partners;
        for (std::size_t next = 0; next < leftInput_.size();) {
            checkInterrupt();
            const std::size_t end = std::min(next + partners.size(), leftInput_.size());
            const std::size_t first = next;
            next += right_.findOnlyPartners(leftInput_.range(first, end), step_.left.key,
                                            partners.data());
            emitPairs(leftInput_.range(first, next), partners.data());
            if (next < end) {
                probe(leftInput_[next], leftInput_.tag(next));
                ++next;
            }
        }
    }

    void emitPairs(RowsToRead rows, const Value* const* partners) {
        const RowsToFill pairs = output().extend(rows.size);
        const std::size_t added = pairs.width - rows.width;
        Value* target = pairs.values;
        std::size_t count = 0;
        for (std::size_t i = 0; i < rows.size; ++i) {
            if (partners[i] != nullptr) {
                pairs.tags[count++] = rows.tags[i];
                target = copy({partners[i], added}, copy(rows[i], target));
            }
        }
        output().dropLast(rows.size - count);
    }

    void probe(Row row, std::int64_t tag) {
        Row left = row;
        if (!keepsAll_) {
            gather(row, step_.left.kept, kept_.data());
            left = kept_;
        }
        bool matched = false;
        forEachWithKey(right_, row, step_.left.key, [&](Slot entry) {
            if (matches(left, right_.kept(entry))) {
                matched = true;
                for (auto copies = right_.at(entry).multiplicity; copies > 0; --copies) {
                    checkInterrupt();
                    emitPair(tag, left, right_.kept(entry));
                }
            }
        });
        if (!matched) {
            emitAlone(tag, left);
        }
    }

    bool keepsAll_;
    bool widens_;  ///< It only adds the columns of each row with the same key.
    std::vector<Value> kept_;
};

class SymmetricJoin final : public Join {
public:
    SymmetricJoin(const algebra::JoinStep& step, const Wiring& wiring)
        : Join(step, wiring), left_(step.left, &wiring.memory) {}

    void advance(Windows /*windows*/) override {
        forEach(leftInput_, [&](Row row, std::int64_t change) {
            const Slot left = left_.insert(row).slot;
            forEachWithKey(right_, row, step_.left.key, [&](Slot right) {
                pair(left, right, change * right_.at(right).multiplicity);
            });
            left_.change(left, change);
        });
        forEach(rightInput_, [&](Row row, std::int64_t change) {
            const Slot right = right_.insert(row).slot;
            forEachWithKey(left_, row, step_.right.key, [&](Slot left) {
                pair(left, right, change * left_.at(left).multiplicity);
            });
            right_.change(right, change);
        });
    }

private:
    void pair(Slot left, Slot right, std::int64_t change) {
        if (matches(left_.kept(left), right_.kept(right))) {
            emitPair(change, left_.kept(left), right_.kept(right));
        }
    }

    JoinIndex left_;
};

/// An anti-join or an outer join, which both must know when a left row has no partner.
class CountingJoin final : public Join {
public:
    CountingJoin(const algebra::JoinStep& step, const Wiring& wiring)
        : Join(step, wiring), left_(step.left, &wiring.memory) {}

    void advance(Windows /*windows*/) override {
        // Insertions go first, so that replacing a row's partner does not let the row through.
        for (const bool insertions : {true, false}) {
            forEach(rightInput_, [&](Row row, std::int64_t change) {
                if ((change > 0) == insertions) {
                    changeRight(row, change);
                }
            });
        }
        forEach(leftInput_, [&](Row row, std::int64_t change) { changeLeft(row, change); });
    }

private:
    void changeRight(Row row, std::int64_t change) {
        const Slot right = right_.insert(row).slot;
        forEachWithKey(left_, row, step_.right.key, [&](Slot left) {
            if (!matches(left_.kept(left), right_.kept(right))) {
                return;
            }
            JoinIndex::Entry& entry = left_.at(left);
            if (entry.partners == 0) {
                emitAlone(-entry.multiplicity, left_.kept(left));
            }
            emitPair(change * entry.multiplicity, left_.kept(left), right_.kept(right));
            entry.partners += change;
            if (entry.partners == 0) {
                emitAlone(entry.multiplicity, left_.kept(left));
            }
        });
        right_.change(right, change);
    }

    void changeLeft(Row row, std::int64_t change) {
        const RowSet::Insertion left = left_.insert(row);
        std::int64_t& partners = left_.at(left.slot).partners;
        if (left.fresh || step_.type == JoinType::Outer) {
            partners = 0;
            forEachWithKey(right_, row, step_.left.key, [&](Slot right) {
                if (matches(left_.kept(left.slot), right_.kept(right))) {
                    const std::int64_t copies = right_.at(right).multiplicity;
                    partners += copies;
                    emitPair(change * copies, left_.kept(left.slot), right_.kept(right));
                }
            });
        }
        if (partners == 0) {
            emitAlone(change, left_.kept(left.slot));
        }
        left_.change(left.slot, change);
    }

    JoinIndex left_;
};

}  // namespace

OperatorPtr makeOperator(const algebra::JoinStep& step, const Wiring& wiring) {
    if (step.mode != JoinMode::Symmetric) {
        return std::make_unique<PassingJoin>(step, wiring);
    }
    if (step.type != JoinType::Inner) {
        return std::make_unique<CountingJoin>(step, wiring);
    }
    return std::make_unique<SymmetricJoin>(step, wiring);
}

}  // namespace starql::engine
