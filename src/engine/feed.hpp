#pragma once

#include <memory>

#include "engine/database.hpp"

namespace starql::engine {

/// Hands a cursor's rows to the scans that share it, one stretch of time after another. All its
/// times include the source's lag.
class Feed {
public:
    Feed(std::unique_ptr<Cursor> cursor, Rows buffer, std::size_t batchRows, Duration lag);

    /// Skips the rows before `window`, and reads until some or all of the window's new rows are at
    /// hand, or the cursor must wait. Returns the time through which that is so.
    Instant prepare(TimeRange window);

    /// Makes the rows through `last`, which must be prepared, the current ones.
    void take(Instant last) {
        begin_ = end_;
        const RowsToRead rows = buffer_.all();
        std::size_t end = end_;
        while (end < rows.size && rows.tags[end] + lag_ <= last) {
            ++end;
        }
        end_ = end;
    }

    /// No row that is still to come is older.
    [[nodiscard]] Instant nextTime() const {
        return end_ < buffer_.size() ? time(end_) : std::min(complete_ + 1, endOfTime);
    }

    /// Their tags are without the lag.
    [[nodiscard]] RowsToRead current() const { return buffer_.range(begin_, end_); }
    [[nodiscard]] Duration lag() const { return lag_; }

private:
    [[nodiscard]] Instant time(std::size_t index) const { return buffer_.tag(index) + lag_; }

    std::unique_ptr<Cursor> cursor_;
    Rows buffer_;
    std::size_t batchRows_;
    Duration lag_;
    Instant complete_ = std::numeric_limits<Instant>::min();
    std::size_t begin_ = 0;
    std::size_t end_ = 0;
};

}  // namespace starql::engine
