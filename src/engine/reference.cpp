#include "engine/reference.hpp"

#include <map>

#include "base/indexes.hpp"
#include "base/interrupt.hpp"
#include "engine/backtracker.hpp"
#include "engine/row_order.hpp"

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
          pulses_(evaluation.openPulses(index, pulses.range)),
          firstEmitted_(pulses.firstEmitted),
          memory_(evaluation.workspace().account("the reference evaluator")),
          previous_(query.columns.size(), &memory_) {}

    Instant fetch(Rows& rows, std::size_t /*limit*/) override {
        do {
            if (!pulses_.find()) {
                return endOfTime;
            }
            const std::size_t given = rows.size();
            evaluate(rows);
            const bool silent = query_.timing.emission != Emission::All || rows.size() == given;
            pulses_.next(silent ? quietUntil_ : beginningOfTime);
        } while (pulses_.midway());
        return std::min(pulses_.time() + query_.timing.stampOffset, endOfTime) - 1;
    }

private:
    struct Input {
        std::unique_ptr<Cursor> cursor;
        Rows read;  ///< Not yet known to have expired.
        Rows visible;
        Instant complete = std::numeric_limits<Instant>::min();
        std::optional<TimeRange> window;  ///< What `visible` holds.
    };

    void evaluate(Rows& rows) {
        const Instant stamp = pulses_.time() + query_.timing.stampOffset;
        quietUntil_ = endOfTime + 1;
        Rows answer = solve();
        if (pulses_.time() >= firstEmitted_) {
            switch (query_.timing.emission) {
            case Emission::All: emit(answer, Rows(answer.width(), &memory_), stamp, rows); break;
            case Emission::Appeared: emit(answer, previous_, stamp, rows); break;
            case Emission::Vanished: emit(previous_, answer, stamp, rows); break;
            }
        }
        previous_ = std::move(answer);
    }

    Instant pulse() {
        quietUntil_ = beginningOfTime;
        return pulses_.time();
    }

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
        Backtracker backtracker(
            query_.variables.size(),
            [&](const algebra::Scan& scan) -> const Rows& { return rowsOf(scan); },
            [&] { return pulse(); }, evaluation_.lifetimes()[index_],
            evaluation_.workspace().terms(), &memory_);
        return sorted(backtracker.solutions(query_.root, variables),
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
            const std::size_t width = evaluation_.widthOf(index_, scan.source, scan.read);
            Input input{evaluation_.openInput(index_, scan.source, scan.read, pulses_),
                        Rows(width, &memory_), Rows(width, &memory_)};
            if (!scan.source) {
                readAll(*input.cursor, input.visible, evaluation_.workspace().batchRows());
            }
            inputs_.emplace(key, std::move(input));
        }
        Input& input = inputs_.at(key);
        if (!scan.source) {
            return input.visible;
        }
        const algebra::Window& window = query_.sources[*scan.source].window;
        const TimeRange times = pulses_.window(*scan.source).shifted(-window.lag);
        if (std::exchange(input.window, times) != times) {
            select(input, window, times);
        }
        if (!window.numbered()) {
            const Instant next = input.read.empty() ? input.complete + 1 : input.read.tag(0);
            quietUntil_ = std::min(quietUntil_, window.reaches(next + window.lag));
        }
        return input.visible;
    }

    void select(Input& input, const algebra::Window& window, TimeRange times) {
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
            input.visible.append(window.numbered()
                                     ? read[i].back().asTime()
                                     : query_.timing.stateOf(read.tag(i) + window.lag),
                                 read[i]);
        }
    }

    Evaluation& evaluation_;
    std::size_t index_;
    const algebra::Query& query_;
    PulseCursor pulses_;
    Instant firstEmitted_;
    /// The time windows that the last pulse looked at were empty, and stay so until then. A window
    /// without a beginning would otherwise have the query that feeds it evaluated since antiquity.
    Instant quietUntil_ = beginningOfTime;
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
