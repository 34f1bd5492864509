// Queries in the algebra, as lowering makes them and unfolding completes them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "algebra/node.hpp"
#include "algebra/timing.hpp"
#include "sql/time_column.hpp"

namespace starql::algebra {

/// Which of a program's answer streams are given.
enum class Answers : std::uint8_t {
    All,
    First,
    Cautious,  ///< One, with the atoms that all have.
    Brave,     ///< One, with the atoms that any has.
};

/// A windowed stream of FROM: a declared stream or an earlier query of the script.
struct Source {
    std::string name;                  ///< As the model spells it, or the query's name.
    std::optional<std::size_t> query;  ///< Index into `Script::queries`.
    Window window;
    /// Set by unfolding for a declared stream: the rows whose times make up its extent.
    std::vector<sql::TimedRows> facts;
    /// Likewise, if the window watches its elements: the read that has a row for each of them.
    std::optional<std::size_t> elements;
    /// The query gives a ground program at each pulse, and the source has its answer streams. See
    /// algebra/atom_rows.hpp.
    std::optional<Answers> solved;

    bool operator==(const Source&) const = default;
};

/// The SQL type that holds every value of a result column.
enum class ResultType : std::uint8_t {
    Text,
    Bigint,
    Numeric,
    Double,
    Boolean,
    Timestamp,
    Interval,
    Mixed,
};

struct ResultColumn {
    std::string name;
    Variable variable{};
};

struct Query {
    std::string name;  ///< Empty if it has none.
    rdf::VariableNames variables;
    Timing timing;
    std::vector<Source> sources;
    std::vector<std::string> ontologies;  ///< TBOX; empty for all.
    std::vector<std::string> staticData;  ///< STATIC ABOX; empty for all.
    Node root;
    bool distinct = true;  ///< No two solutions of `root` agree on `columns`. If not, the answer is
                           ///< a bag, and all of it is emitted.
    std::vector<ResultColumn> columns;  ///< For CONSTRUCT: subject, predicate, object.
    /// Of the rows of one pulse. If `distinct`, the columns determine the other variables here.
    std::vector<SortKey> order;
    /// The CONSTRUCT template, which tells readers of this stream what it can hold.
    std::vector<rdf::TriplePattern> constructed;
};

/// One SQL statement, shared by the scans that name it.
///
/// The statement of a stream takes two `timestamptz` parameters, and gives in time order the rows
/// whose time lies between them, both included. The time comes before `columns`, as `timestamptz`
/// or as `timestamp` in UTC. A static statement has no parameters and only `columns`.
///
/// For a numbered window, the last column is the rank of the row's element among those of its time,
/// from 1, and the rows of one time come in that order.
struct Read {
    std::string sql;
    std::vector<sql::ColumnType> columns;
    std::string stream;                 ///< Empty if static.
    std::vector<std::string> mappings;  ///< The names of those that it serves.
    /// For estimates, where the query's filters narrow a stream's statement: one for all the rows
    /// that they may have to be tried on.
    std::string unfilteredSql;
    /// What `sql` is made from: `columns` of the rows at all times and in any order, and a stream's
    /// time. Not set for the elements of a window.
    sql::Statement rows;
    std::optional<sql::TimeColumn> time;

    bool operator==(const Read&) const = default;
};

/// The last query gives the result; the others feed it.
struct Script {
    std::vector<Query> queries;
    std::vector<Read> reads;
    std::vector<std::string> rewritings;  ///< Lines for explain: each pattern and its rewriting.
};

}  // namespace starql::algebra
