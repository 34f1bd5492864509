// What the engine needs from the server: the rows of a plan's reads.
#pragma once

#include <memory>
#include <optional>

#include "algebra/script.hpp"
#include "base/interrupt.hpp"
#include "engine/rows.hpp"

namespace starql::engine {

/// Rows in time order, tagged with their time. Both tables and queries are read through one.
class Cursor {
public:
    Cursor() = default;
    Cursor(const Cursor&) = delete;
    Cursor& operator=(const Cursor&) = delete;
    virtual ~Cursor() = default;

    /// Appends the next rows, about `limit` at most, and returns the time through which all rows
    /// have now been given. That is `endOfTime` once the cursor is exhausted, and only then. A live
    /// cursor that must wait for its source gives no row, and the same time as before.
    virtual Instant fetch(Rows& rows, std::size_t limit) = 0;
};

/// Calls `body(rows)` for one batch after another, until the cursor is exhausted.
template <typename Body>
void drain(Cursor& cursor, Rows rows, std::size_t batchRows, Body body) {
    for (Instant complete = 0; complete != endOfTime; rows.clear()) {
        checkInterrupt();
        complete = cursor.fetch(rows, batchRows);
        body(std::as_const(rows));
    }
}

inline void readAll(Cursor& cursor, Rows& rows, std::size_t batchRows) {
    while (cursor.fetch(rows, batchRows) != endOfTime) {
        checkInterrupt();
    }
}

class Database {
public:
    Database() = default;
    Database(const Database&) = delete;
    Database& operator=(const Database&) = delete;
    virtual ~Database() = default;

    /// The rows of a read whose time lies in `range`; all the rows of a static one.
    virtual std::unique_ptr<Cursor> open(const algebra::Read& read, TimeRange range) = 0;

    /// The times of the oldest and the newest fact of a declared stream, if it has any.
    virtual std::optional<TimeRange> extent(const algebra::Source& source) = 0;
};

}  // namespace starql::engine
