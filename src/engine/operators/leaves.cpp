// The operators that bring rows in.
#include <array>

#include "engine/operators/operator.hpp"
#include "engine/pulse_cursor.hpp"
#include "engine/row_mapper.hpp"

namespace starql::engine {
namespace {

class Scan final : public Operator {
public:
    Scan(const algebra::ScanStep& step, const algebra::QueryPlan& query, const Feed& feed,
         const Wiring& wiring)
        : Operator(wiring),
          mapper_(step.present, step.truths, step.outputs, wiring.terms),
          timing_(query.timing),
          numbered_(query.sources[step.source.value_or(0)].window.numbered()),
          takesAll_(mapper_.admitsAll() && !numbered_ && !timing_.buckets),
          feed_(feed) {}

    void advance(Windows /*windows*/) override {
        const RowsToRead rows = feed_.current();
        if (takesAll_) {
            addAll(rows);
            return;
        }
        for (std::size_t i = 0; i < rows.size; ++i) {
            if (const Row row = rows[i]; mapper_.admits(row)) {
                const Instant time = rows.tags[i] + feed_.lag();
                Value* fact = output().append(time);
                fact[0] = numbered_ ? row.back() : Value::state(timing_.stateOf(time));
                mapper_.map(row, fact + 1);
            }
        }
    }

private:
    /// A column at a time.
    void addAll(RowsToRead rows) {
        const RowsToFill facts = output().extend(rows.size);
        const Duration lag = feed_.lag();
        Value* state = facts.values;
        for (std::size_t i = 0; i < rows.size; ++i, state += facts.width) {
            facts.tags[i] = rows.tags[i] + lag;
            *state = Value::state(facts.tags[i]);
        }
        mapper_.map(rows, facts, 1);
    }

    RowMapper mapper_;
    const algebra::Timing& timing_;
    bool numbered_;
    bool takesAll_;  ///< Each row gives a fact, whose state is its time.
    const Feed& feed_;
};

class StaticScan final : public Operator {
public:
    StaticScan(const algebra::ScanStep& step, const Rows& table, const Wiring& wiring)
        : Operator(wiring),
          mapper_(step.present, step.truths, step.outputs, wiring.terms),
          table_(table) {}

    void advance(Windows /*windows*/) override {
        forEach(table_, [&](Row row, std::int64_t /*tag*/) {
            if (mapper_.admits(row)) {
                mapper_.map(row, output().append(1));
            }
        });
    }

private:
    RowMapper mapper_;
    const Rows& table_;
};

class Values final : public Operator {
public:
    Values(const algebra::ValuesStep& step, const Wiring& wiring)
        : Operator(wiring), pending_(step.rows), terms_(wiring.terms) {}

    void advance(Windows /*windows*/) override {
        for (const std::vector<rdf::Term>& row : std::exchange(pending_, {})) {
            checkInterrupt();
            std::ranges::transform(row, output().append(1),
                                   [&](const rdf::Term& term) { return terms_.fromTerm(term); });
        }
    }

private:
    std::span<const std::vector<rdf::Term>> pending_;
    TermPool& terms_;
};

class Pulse final : public Operator {
public:
    Pulse(const PulseCursor& pulses, const Wiring& wiring) : Operator(wiring), pulses_(pulses) {}

    void advance(Windows /*windows*/) override {
        const std::optional<Instant> former = std::exchange(time_, pulses_.time());
        if (former == pulses_.time()) {
            return;
        }
        // In this order, a row that holds at both times never loses its last derivation.
        *output().append(1) = Value::instant(pulses_.time());
        if (former) {
            *output().append(-1) = Value::instant(*former);
        }
    }

private:
    const PulseCursor& pulses_;
    std::optional<Instant> time_;
};

class Lifetime final : public Operator {
public:
    Lifetime(TimeRange pulses, const Wiring& wiring) : Operator(wiring), pending_(pulses) {}

    void advance(Windows /*windows*/) override {
        if (const std::optional<TimeRange> pulses = std::exchange(pending_, std::nullopt)) {
            output().append(
                1, std::array{Value::instant(pulses->first), Value::instant(pulses->last)});
        }
    }

private:
    std::optional<TimeRange> pending_;
};

}  // namespace

OperatorPtr makeLifetime(TimeRange pulses, const Wiring& wiring) {
    return std::make_unique<Lifetime>(pulses, wiring);
}

OperatorPtr makePulse(const PulseCursor& pulses, const Wiring& wiring) {
    return std::make_unique<Pulse>(pulses, wiring);
}

OperatorPtr makeScan(const algebra::ScanStep& step, const algebra::QueryPlan& query,
                     const Feed& feed, const Wiring& wiring) {
    return std::make_unique<Scan>(step, query, feed, wiring);
}

OperatorPtr makeStaticScan(const algebra::ScanStep& step, const Rows& table, const Wiring& wiring) {
    return std::make_unique<StaticScan>(step, table, wiring);
}

OperatorPtr makeOperator(const algebra::ValuesStep& step, const Wiring& wiring) {
    return std::make_unique<Values>(step, wiring);
}

}  // namespace starql::engine
