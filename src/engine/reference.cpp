#include "engine/reference.hpp"

#include <map>

#include "base/indexes.hpp"
#include "base/interrupt.hpp"
#include "engine/row_order.hpp"
#include "engine/solver.hpp"

namespace starql::engine {
namespace {

using algebra::Emission;

class ReferenceRun final : public Cursor {
public:
    ReferenceRun(Evaluation& evaluation, std::size_t index, const algebra::Query& query,
                 Evaluation::Pulses pulses)
        : evaluation_(evaluation),
          index_(index),
          query_(query),
          pulses_(pulses),
          pulse_(pulses.range.first),
          memory_(evaluation.workspace().account("the reference evaluator")),
          previous_(query.columns.size(), &memory_) {}

    Instant fetch(Rows& rows, std::size_t /*limit*/) override {
        if (pulse_ > pulses_.range.last) {
            return endOfTime;
        }
        const algebra::Timing& timing = query_.timing;
        const Instant stamp = pulse_ + timing.stampOffset;
        Rows answer = solve();
        if (!std::exchange(pulses_.primed, false)) {
            switch (timing.emission) {
            case Emission::All: emit(answer, Rows(answer.width(), &memory_), stamp, rows); break;
            case Emission::Appeared: emit(answer, previous_, stamp, rows); break;
            case Emission::Vanished: emit(previous_, answer, stamp, rows); break;
            }
        }
        previous_ = std::move(answer);
        pulse_ += timing.pulses.step;
        return std::min(stamp, endOfTime - 1);
    }

private:
    struct Input {
        std::unique_ptr<Cursor> cursor;
        Rows read;     ///< Not yet known to have expired.
        Rows visible;  ///< At `pulse`.
        Instant complete = std::numeric_limits<Instant>::min();
        std::optional<Instant> pulse;
    };

    Rows solve() {
        checkInterrupt();
        std::vector<rdf::Variable> variables;
        variables.reserve(query_.columns.size());
        for (const algebra::ResultColumn& column : query_.columns) {
            variables.push_back(column.variable);
        }
        std::vector<algebra::SortKey> order;
        for (const auto& [variable, descending] : query_.order) {
            order.push_back({static_cast<rdf::Variable>(variables.size()), descending});
            variables.push_back(variable);
        }
        Solver solver(
            query_.variables.size(),
            [&](const algebra::Scan& scan) -> const Rows& { return rowsOf(scan); },
            evaluation_.workspace().terms(), &memory_);
        return sorted(solver.solutions(query_.root, variables),
                      {order, &evaluation_.workspace().terms()}, &memory_);
    }

    void emit(const Rows& these, const Rows& except, Instant stamp, Rows& rows) {
        const std::vector<std::size_t> columns = indexesBelow(rows.width());
        RowSet seen(rows.width(), &memory_);
        for (std::size_t i = 0; i < except.size(); ++i) {
            seen.insert(except[i], columns);
        }
        for (std::size_t i = 0; i < these.size(); ++i) {
            if (seen.insert(these[i], columns).fresh || !query_.distinct) {
                rows.append(stamp, these[i].first(rows.width()));
            }
        }
    }

    const Rows& rowsOf(const algebra::Scan& scan) {
        const std::pair key(scan.source, scan.read);
        if (!inputs_.contains(key)) {
            const std::size_t width = evaluation_.widthOf(scan.read);
            Input input{evaluation_.openInput(index_, scan.source, scan.read, pulses_.range),
                        Rows(width, &memory_), Rows(width, &memory_)};
            if (!scan.source) {
                readAll(*input.cursor, input.visible, evaluation_.workspace().batchRows());
            }
            inputs_.emplace(key, std::move(input));
        }
        Input& input = inputs_.at(key);
        if (scan.source && std::exchange(input.pulse, pulse_) != pulse_) {
            select(input, query_.sources[*scan.source].window);
        }
        return input.visible;
    }

    void select(Input& input, const algebra::Window& window) {
        const TimeRange times = query_.timing.clip(window.at(pulse_)).shifted(-window.lag);
        Rows& read = input.read;
        for (;;) {
            checkInterrupt();
            std::size_t expired = 0;
            while (expired < read.size() && read.tag(expired) < times.first) {
                ++expired;
            }
            read.dropFirst(expired);
            if (input.complete >= std::min(times.last, endOfTime)) {
                break;
            }
            input.complete = input.cursor->fetch(read, evaluation_.workspace().batchRows());
        }
        input.visible.clear();
        for (std::size_t i = 0; i < read.size() && read.tag(i) <= times.last; ++i) {
            input.visible.append(query_.timing.stateOf(read.tag(i) + window.lag), read[i]);
        }
    }

    Evaluation& evaluation_;
    std::size_t index_;
    const algebra::Query& query_;
    Evaluation::Pulses pulses_;
    Instant pulse_;
    Account& memory_;
    Rows previous_;
    /// By source and read.
    std::map<std::pair<std::optional<std::size_t>, std::optional<std::size_t>>, Input> inputs_;
};

}  // namespace

std::unique_ptr<Cursor> ReferenceEvaluation::evaluate(std::size_t query, Pulses pulses) {
    return std::make_unique<ReferenceRun>(*this, query, script_.queries[query], pulses);
}

}  // namespace starql::engine
