// What the engine runs: immutable, free of pointers, and sent as it is to parallel workers.
//
// The steps of a query form a graph in which inputs come first. Two kinds of rows flow along it.
//
// *Facts* carry a time, and are valid for as long as that time lies in a window. Nothing ever
// retracts one. They come in time order, except from a chain, and a state's facts come together.
// In a numbered window, the number of their element stands in for that time.
//
// *Changes* carry a signed multiplicity. Summed, they give the step's relation at the current
// pulse, and no running sum is ever negative. Static data is a change at the first pulse.
//
// `WindowStep`, `PresenceStep` and `TallyStep` turn facts into changes. In a step's expressions,
// variables are column numbers.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "algebra/script.hpp"

namespace starql::algebra {

using Columns = std::vector<std::size_t>;

/// Facts whose first column is their state, or changes if the scan is static.
struct ScanStep {
    std::optional<std::size_t> source;
    std::optional<std::size_t> read;
    Columns present;
    Columns truths;
    std::vector<mapping::TermMap> outputs;

    bool operator==(const ScanStep&) const = default;
};

struct ValuesStep {
    std::vector<std::vector<rdf::Term>> rows;

    bool operator==(const ValuesStep&) const = default;
};

struct FilterStep {
    Expression condition;

    bool operator==(const FilterStep&) const = default;
};

/// Adds a column.
struct ExtendStep {
    Expression value;

    bool operator==(const ExtendStep&) const = default;
};

/// Gives a row once for each integer between two bounds, which it adds as a column.
struct SeriesStep {
    Expression first;
    Expression last;

    bool operator==(const SeriesStep&) const = default;
};

struct UnionStep {
    std::vector<Columns> columns;  ///< For each input.
    bool mergesByTime = false;

    bool operator==(const UnionStep&) const = default;
};

struct KeyedColumns {
    Columns key;
    Columns kept;

    bool operator==(const KeyedColumns&) const = default;
};

enum class JoinMode : std::uint8_t {
    Lookup,     ///< The right input never changes; the left holds facts or changes.
    SameState,  ///< Both inputs hold facts, and the key includes their state.
    Symmetric,  ///< Both inputs hold changes.
};

enum class JoinType : std::uint8_t {
    Inner,
    Anti,   ///< Gives the left rows that have no partner, with their own columns.
    Outer,  ///< Gives the pairs, and those rows with the right's columns unbound.
};

/// Gives the kept columns of both inputs, over which `condition` is written.
struct JoinStep {
    JoinMode mode = JoinMode::Symmetric;
    JoinType type = JoinType::Inner;
    bool looseKey = false;  ///< The key is one column, in which an unbound value meets every other.
    KeyedColumns left;
    KeyedColumns right;
    std::optional<Expression> condition;
    bool quadratic = false;  ///< For explain: a row meets more rows as the window grows.

    bool operator==(const JoinStep&) const = default;
};

/// Inserts each fact, and retracts it when it leaves the window: first in, first out.
struct WindowStep {
    std::size_t source = 0;
    Columns columns;
    std::optional<std::size_t> state;  ///< If set, repeats are dropped. It is one of `columns`.

    bool operator==(const WindowStep&) const = default;
};

/// The distinct rows among the valid facts. Keeps one time for each: that of its newest fact.
struct PresenceStep {
    std::size_t source = 0;
    Columns columns;

    bool operator==(const PresenceStep&) const = default;
};

/// The distinct keys among the valid facts, each with the number of times at which it has one.
/// Those times are points of a timeline, `tick` apart.
struct TallyStep {
    std::size_t source = 0;
    Columns keys;
    Duration tick = 0;

    bool operator==(const TallyStep&) const = default;
};

struct DistinctStep {
    Columns columns;

    bool operator==(const DistinctStep&) const = default;
};

/// The distinct states in a column, each with its position.
struct RankStep {
    std::size_t column = 0;

    bool operator==(const RankStep&) const = default;
};

/// A fact for each state of the input's facts: the state, and a number one greater than the last.
struct OrdinalStep {
    bool operator==(const OrdinalStep&) const = default;
};

struct GroupStep {
    Columns keys;
    std::vector<Aggregate> aggregates;
    bool keepsEmpty = false;
    bool fifo = false;  ///< Rows are retracted in the order of their insertion.

    bool operator==(const GroupStep&) const = default;
};

/// No fact of `track` lies strictly between this link's fact and that of link `until`.
struct ChainGap {
    std::size_t track = 0;
    std::size_t until = 0;

    bool operator==(const ChainGap&) const = default;
};

struct ChainLink {
    std::size_t track = 0;
    bool strict = false;  ///< The fact is older than the next link's, not merely no newer.
    std::vector<ChainGap> gaps;
    std::vector<Expression> conditions;  ///< On this link and later ones.
    std::vector<Expression> reach;       ///< Those that no older fact meets if this one does not.

    bool operator==(const ChainLink&) const = default;
};

/// The conditions on the first of two links read one column of it. Whenever a fact meets them, so
/// does one with a greater number there, or a lesser, or the same term.
struct Dominance {
    enum class Kind : std::uint8_t { Greater, Lesser, Same };

    std::size_t column = 0;
    Kind kind = Kind::Same;

    bool operator==(const Dominance&) const = default;
};

/// Finds sequences of facts with one key, a fact for each link, by searching backwards from each
/// new fact. A match is a fact with the time of its first link. Each input is a track, and columns
/// are numbered through the kept columns of the links and then the key.
struct ChainStep {
    std::size_t source = 0;
    std::vector<KeyedColumns> tracks;
    std::vector<ChainLink> links;
    Columns outputs;
    bool bestOnly = false;  ///< The outputs lie in the key, so only its newest match matters.
    std::optional<Dominance> dominance;

    bool operator==(const ChainStep&) const = default;
};

/// Gives the rows of the left input whose state is on one side of their key's bound, or with `anti`
/// the others. The right input has at most one bound for each key; both inputs hold changes.
struct ThresholdStep {
    KeyedColumns rows;  ///< The kept columns include the key and the state.
    std::size_t state = 0;
    Columns boundKey;
    std::size_t bound = 0;
    bool before = false;  ///< The side is the early one.
    bool strict = false;  ///< The bound itself is not part of it.
    bool anti = false;

    bool operator==(const ThresholdStep&) const = default;
};

/// Gives `columns` of some rows of its input, which holds changes. See `Slice`.
struct SliceStep {
    Columns columns;
    std::vector<SortKey> order;  ///< Over the output, all of whose columns it has.
    Columns partition;           ///< Of the output.
    std::int64_t offset = 0;
    std::optional<std::int64_t> limit;
    bool constant = false;  ///< The input never retracts, so rows past the limit can be dropped.
    bool takesAny =
        false;  ///< Its input is as distinct as it should be, and any rows of it will do.

    bool operator==(const SliceStep&) const = default;
};

/// Changes: one row, with the time of the pulse.
struct PulseStep {
    bool operator==(const PulseStep&) const = default;
};

/// Changes: one row, with the first and the last pulse.
struct LifetimeStep {
    bool operator==(const LifetimeStep&) const = default;
};

/// Only in the body of a fixpoint: the changes of one of its inputs, or of its own result.
struct LoopStep {
    std::optional<std::size_t> input;

    bool operator==(const LoopStep&) const = default;
};

struct Step;

/// The least set that holds `columns` of the last step of `body`.
struct FixpointStep {
    std::vector<Step> body;
    Columns columns;
    /// The body may hide that a row has lost a derivation, as by making rows distinct. So all rows
    /// are derived anew when an input changes.
    bool restarts = false;
    std::string name;  ///< As in `Fixpoint`.

    bool operator==(const FixpointStep&) const;
};

using StepKind = std::variant<ScanStep, ValuesStep, FilterStep, ExtendStep, SeriesStep, UnionStep,
                              JoinStep, WindowStep, PresenceStep, TallyStep, DistinctStep, RankStep,
                              OrdinalStep, GroupStep, ChainStep, ThresholdStep, SliceStep,
                              PulseStep, LifetimeStep, LoopStep, FixpointStep>;

struct Step {
    StepKind kind;
    std::vector<std::size_t> inputs;
    std::vector<std::string> columns;  ///< Names for explain, one for each column of the output.

    bool operator==(const Step&) const = default;
};

inline bool FixpointStep::operator==(const FixpointStep&) const = default;

struct QueryPlan {
    std::string name;
    Timing timing;
    std::vector<Source> sources;
    std::vector<Step> steps;  ///< The last gives changes.
    Columns answer;           ///< The answer is the set of these columns of the last step.
    /// Those that tell its rows apart. If they are fewer, a row leaves before its successor comes.
    Columns answerKey;
    bool distinct = true;        ///< If not, the answer has a row as often as the last step has.
    std::vector<SortKey> order;  ///< Over `answer`.
    std::size_t width = 0;       ///< The columns of `answer` after these serve only `order`.

    bool operator==(const QueryPlan&) const = default;
};

/// The first source with the same window. The times of facts include their lag, so sources that
/// differ in nothing else count as one window, unless each numbers its own elements.
inline std::size_t windowOf(const std::vector<Source>& sources, std::size_t source) {
    Window window = sources[source].window;
    if (window.numbered()) {
        return source;
    }
    for (std::size_t first = 0;; ++first) {
        window.lag = sources[first].window.lag;
        if (window == sources[first].window) {
            return first;
        }
    }
}

struct Plan {
    std::vector<QueryPlan> queries;  ///< As in the script.
    std::vector<Read> reads;

    bool operator==(const Plan&) const = default;
};

}  // namespace starql::algebra
