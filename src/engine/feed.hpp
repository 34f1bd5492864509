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
        while (end_ < buffer_.size() && time(end_) <= last) {
            ++end_;
        }
    }

    /// No row that is still to come is older.
    [[nodiscard]] Instant nextTime() const {
        return end_ < buffer_.size() ? time(end_) : std::min(complete_ + 1, endOfTime);
    }

    [[nodiscard]] std::size_t begin() const { return begin_; }
    [[nodiscard]] std::size_t end() const { return end_; }
    [[nodiscard]] Row row(std::size_t index) const { return buffer_[index]; }
    [[nodiscard]] Instant time(std::size_t index) const { return buffer_.tag(index) + lag_; }

private:
    std::unique_ptr<Cursor> cursor_;
    Rows buffer_;
    std::size_t batchRows_;
    Duration lag_;
    Instant complete_ = std::numeric_limits<Instant>::min();
    std::size_t begin_ = 0;
    std::size_t end_ = 0;
};

}  // namespace starql::engine
