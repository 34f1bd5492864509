// The elements of a stream, for the windows that go by them and not by the clock alone.
#pragma once

#include <deque>
#include <functional>
#include <memory>

#include "engine/database.hpp"
#include "engine/term_pool.hpp"

namespace starql::engine {

/// A stretch of a stream's elements, which are numbered from 1. It keeps one entry for each time.
class Elements {
public:
    /// `cursor` gives a row for each element, and `batch` has their width.
    Elements(std::unique_ptr<Cursor> cursor, Rows batch, std::size_t batchRows,
             std::pmr::memory_resource* memory);

    /// Reads some more. Returns false if the cursor must wait.
    bool fetch();

    /// Drops the times whose elements all have at most that number.
    void forgetThrough(std::int64_t number);

    /// The time through which all have been read.
    [[nodiscard]] Instant complete() const { return complete_; }

    /// Of those that have been read. Forgotten ones count as older than any time.
    [[nodiscard]] std::int64_t countBefore(Instant time) const;

    /// The numbers of those at the given times.
    [[nodiscard]] TimeRange numbersAt(TimeRange times) const {
        return {countBefore(times.first) + 1, countBefore(times.last + 1)};
    }

    /// No element that is not forgotten lies between `time` and the result, which is no earlier.
    [[nodiscard]] Instant nextTime(Instant time) const;

private:
    struct Entry {
        Instant time;
        std::int64_t older;  ///< How many elements are.
    };

    [[nodiscard]] std::pmr::deque<Entry>::const_iterator firstFrom(Instant time) const;

    std::unique_ptr<Cursor> cursor_;
    Rows batch_;
    std::size_t batchRows_;
    std::pmr::deque<Entry> entries_;
    std::int64_t count_ = 0;
    Instant complete_ = beginningOfTime - 1;
};

/// Opens the rows from a time on.
using OpenFrom = std::function<std::unique_ptr<Cursor>(Instant)>;

/// Rows whose last column is their rank within their time come out tagged with their number among
/// `elements`, and with their state in that column. It never reads past `elements`, and is not
/// opened until rows are needed, to spare it those that have been forgotten by then.
std::unique_ptr<Cursor> numbered(OpenFrom open, Rows buffer, const Elements& elements);

/// Adds that rank to the rows of a query. It follows the order of their terms, since that in which
/// they come depends on where the query's run began.
std::unique_ptr<Cursor> ranked(std::unique_ptr<Cursor> cursor, Rows buffer, const TermPool& terms,
                               std::pmr::memory_resource* memory);

}  // namespace starql::engine
