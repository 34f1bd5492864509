// Hash joins and anti-joins.
#include <array>

#include "engine/evaluator.hpp"
#include "engine/operators/join_index.hpp"
#include "engine/operators/operator.hpp"

namespace starql::engine {
namespace {

using algebra::JoinMode;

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

    /// Calls `body(entry)` for the entries that share the given key of `row`.
    template <typename Body>
    static void forEachWithKey(JoinIndex& index, Row row, ColumnList key, Body body) {
        for (Slot entry = index.first(row, key); entry != noSlot; entry = index.at(entry).next) {
            checkInterrupt();
            body(entry);
        }
    }

    void emit(std::int64_t tag, Row left, Row right) {
        std::ranges::copy(right, std::ranges::copy(left, output().append(tag)).out);
    }

    const algebra::JoinStep& step_;
    const Rows& leftInput_;
    const Rows& rightInput_;
    JoinIndex right_;

private:
    std::optional<Evaluator> condition_;
};

/// The left rows only pass through, keeping their tags, because the right ones that they can meet
/// are all there already.
class PassingJoin final : public Join {
public:
    PassingJoin(const algebra::JoinStep& step, const Wiring& wiring)
        : Join(step, wiring),
          keepsAll_(step.left.kept.size() == leftInput_.width()),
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
        forEach(leftInput_, [&](Row row, std::int64_t tag) { probe(row, tag); });
    }

private:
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
                for (auto copies =
                         step_.type == algebra::JoinType::Anti ? 0 : right_.at(entry).multiplicity;
                     copies > 0; --copies) {
                    emit(tag, left, right_.kept(entry));
                }
            }
        });
        if (step_.type == algebra::JoinType::Anti && !matched) {
            output().append(tag, left);
        }
    }

    bool keepsAll_;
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
            emit(change, left_.kept(left), right_.kept(right));
        }
    }

    JoinIndex left_;
};

class SymmetricAntiJoin final : public Join {
public:
    SymmetricAntiJoin(const algebra::JoinStep& step, const Wiring& wiring)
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
                output().append(-entry.multiplicity, left_.kept(left));
            }
            entry.partners += change;
            if (entry.partners == 0) {
                output().append(entry.multiplicity, left_.kept(left));
            }
        });
        right_.change(right, change);
    }

    void changeLeft(Row row, std::int64_t change) {
        const RowSet::Insertion left = left_.insert(row);
        std::int64_t& partners = left_.at(left.slot).partners;
        if (left.fresh) {
            forEachWithKey(right_, row, step_.left.key, [&](Slot right) {
                if (matches(left_.kept(left.slot), right_.kept(right))) {
                    partners += right_.at(right).multiplicity;
                }
            });
        }
        if (partners == 0) {
            output().append(change, left_.kept(left.slot));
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
    if (step.type == algebra::JoinType::Anti) {
        return std::make_unique<SymmetricAntiJoin>(step, wiring);
    }
    return std::make_unique<SymmetricJoin>(step, wiring);
}

}  // namespace starql::engine
