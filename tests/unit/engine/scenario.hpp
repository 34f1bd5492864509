// Runs a query over rows in memory, in each of the ways that the server would.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "algebra/plan.hpp"
#include "engine/evaluation.hpp"

namespace starql::test {

/// The namespace that lines abbreviate to a colon.
constexpr std::string_view exampleNamespace = "http://example.org/";

struct StoredRow {
    Instant time = 0;
    std::vector<std::optional<rdf::Term>> values;  ///< Those past the read's columns are ignored.
};

/// A query, its data, and what stands in for unfolding and for SQL.
class Scenario {
public:
    struct Arrival {
        std::string_view stream;
        Instant time = 0;
    };

    virtual ~Scenario() = default;

    [[nodiscard]] virtual algebra::Script lower() const = 0;
    virtual void unfold(algebra::Query& query, std::vector<algebra::Read>& reads) const = 0;
    /// In time order. Static rows have the time 0.
    [[nodiscard]] virtual std::vector<StoredRow> rowsOf(const algebra::Read& read,
                                                        TimeRange range) const = 0;
    /// Of all streams' rows, in time order.
    [[nodiscard]] virtual std::vector<Arrival> arrivals() const = 0;
};

/// The index of `read`, which is added if it is new.
std::size_t share(std::vector<algebra::Read>& reads, const algebra::Read& read);

algebra::Plan planOf(const Scenario& scenario);

enum class Engine : bool { Reference, Incremental };

struct RunOptions {
    Engine engine = Engine::Incremental;
    engine::Period period;
    std::size_t batchRows = 1024;  ///< The most that the database gives at once.
    Duration sliceLength = 0;      ///< If not 0, the run is cut into slices, as for workers.
    std::size_t memoryLimit = std::size_t{1} << 30;
    std::size_t* peakBytes = nullptr;
};

/// A line for each row, such as `12 :k0 3`, in time order and sorted within one time.
std::vector<std::string> run(const Scenario& scenario, const RunOptions& options = {});

struct Cycle {
    Instant watermark = 0;
    int pulses = 0;         ///< If not 0, it is cut short after about that many.
    bool rebuilds = false;  ///< The state is lost before it.
    bool knowsSilence = false;
};

struct LiveResult {
    std::vector<std::string> lines;
    Instant checkpoint = 0;
    std::uint64_t rowsIn = 0;
    std::size_t peakBytes = 0;
};

/// Each cycle sees only the rows before its watermark.
LiveResult runLive(const Scenario& scenario, Instant since, const std::vector<Cycle>& cycles,
                   std::size_t batchRows = 1024);

/// Random ones, with watermarks on multiples of `unit` and just before and after them. Call it from
/// inside a RapidCheck property.
std::vector<Cycle> generateCycles(Instant first, Instant last, Duration unit = oneSecond);

}  // namespace starql::test
