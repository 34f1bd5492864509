#include "engine/feed.hpp"

#include "base/interrupt.hpp"

namespace starql::engine {

Feed::Feed(std::unique_ptr<Cursor> cursor, Rows buffer, std::size_t batchRows, Duration lag)
    : cursor_(std::move(cursor)), buffer_(std::move(buffer)), batchRows_(batchRows), lag_(lag) {}

Instant Feed::prepare(TimeRange window) {
    for (;;) {
        take(window.first - 1);
        if (complete_ >= window.last || (end_ < buffer_.size() && time(end_) <= complete_)) {
            return complete_;
        }
        checkInterrupt();
        buffer_.dropFirst(std::exchange(end_, 0));
        const std::size_t held = buffer_.size();
        const Instant complete = cursor_->fetch(buffer_, batchRows_);
        const Instant before =
            std::exchange(complete_, complete == endOfTime ? endOfTime : complete + lag_);
        if (complete_ == before && buffer_.size() == held) {
            return complete_;
        }
    }
}

}  // namespace starql::engine
