#include "engine/elements.hpp"

#include <algorithm>

#include "engine/row_order.hpp"

namespace starql::engine {
namespace {

/// Reads the next rows into `rows` and updates `complete`. Returns false if the cursor must wait.
bool fetchMore(Cursor& cursor, Rows& rows, std::size_t limit, Instant& complete) {
    checkInterrupt();
    const std::size_t held = rows.size();
    const Instant before = std::exchange(complete, cursor.fetch(rows, limit));
    return complete != before || rows.size() > held;
}

class NumberedCursor final : public Cursor {
public:
    NumberedCursor(OpenFrom open, Rows buffer, const Elements& elements)
        : open_(std::move(open)), buffer_(std::move(buffer)), elements_(elements) {}

    Instant fetch(Rows& rows, std::size_t limit) override {
        if (!cursor_) {
            cursor_ = open_(elements_.nextTime(beginningOfTime));
        }
        const std::size_t given = rows.size();
        do {
            pass(rows);
        } while (rows.size() == given && complete_ < elements_.complete() &&
                 fetchMore(*cursor_, buffer_, limit, complete_));
        const Instant complete = std::min(complete_, elements_.complete());
        return complete == endOfTime ? endOfTime : elements_.countBefore(complete + 1);
    }

private:
    void pass(Rows& rows) {
        std::size_t passed = 0;
        for (; passed < buffer_.size() && buffer_.tag(passed) <= elements_.complete(); ++passed) {
            const Instant time = buffer_.tag(passed);
            const Row row = buffer_[passed];
            const TimeRange numbers = elements_.numbersAt({time, time});
            // The bound keeps a row in order that is forgotten, or came too late to be counted.
            const Instant number =
                std::min(numbers.first - 1 + row.back().asInteger(), numbers.last);
            *std::ranges::copy(row.first(row.size() - 1), rows.append(number)).out =
                Value::state(time);
        }
        buffer_.dropFirst(passed);
    }

    OpenFrom open_;
    std::unique_ptr<Cursor> cursor_;
    Rows buffer_;
    const Elements& elements_;
    Instant complete_ = beginningOfTime - 1;
};

class RankedCursor final : public Cursor {
public:
    RankedCursor(std::unique_ptr<Cursor> cursor, Rows buffer, const TermPool& terms,
                 std::pmr::memory_resource* memory)
        : cursor_(std::move(cursor)), buffer_(std::move(buffer)), terms_(terms), memory_(memory) {
        for (std::size_t column = 0; column < buffer_.width(); ++column) {
            keys_.push_back({static_cast<rdf::Variable>(column)});
        }
    }

    Instant fetch(Rows& rows, std::size_t limit) override {
        const Instant before = complete_;
        while (complete_ == before && fetchMore(*cursor_, buffer_, limit, complete_)) {
        }
        Rows batch(buffer_.width(), memory_);
        std::size_t passed = 0;
        while (passed < buffer_.size() && buffer_.tag(passed) <= complete_) {
            const Instant time = buffer_.tag(passed);
            for (batch.clear(); passed < buffer_.size() && buffer_.tag(passed) == time; ++passed) {
                batch.append(time, buffer_[passed]);
            }
            const Rows ordered = sorted(batch, {keys_, &terms_}, memory_);
            for (std::size_t i = 0; i < ordered.size(); ++i) {
                *std::ranges::copy(ordered[i], rows.append(time)).out =
                    Value::integer(static_cast<std::int64_t>(i) + 1);
            }
        }
        buffer_.dropFirst(passed);
        return complete_;
    }

private:
    std::unique_ptr<Cursor> cursor_;
    Rows buffer_;
    const TermPool& terms_;
    std::pmr::memory_resource* memory_;
    std::vector<algebra::SortKey> keys_;
    Instant complete_ = beginningOfTime - 1;
};

}  // namespace

Elements::Elements(std::unique_ptr<Cursor> cursor, Rows batch, std::size_t batchRows,
                   std::pmr::memory_resource* memory)
    : cursor_(std::move(cursor)),
      batch_(std::move(batch)),
      batchRows_(batchRows),
      entries_(memory) {}

bool Elements::fetch() {
    const bool moved = fetchMore(*cursor_, batch_, batchRows_, complete_);
    for (std::size_t i = 0; i < batch_.size(); ++i, ++count_) {
        if (entries_.empty() || entries_.back().time != batch_.tag(i)) {
            entries_.push_back({batch_.tag(i), count_});
        }
    }
    batch_.clear();
    return moved;
}

void Elements::forgetThrough(std::int64_t number) {
    while (!entries_.empty() && (entries_.size() > 1 ? entries_[1].older : count_) <= number) {
        entries_.pop_front();
    }
}

std::pmr::deque<Elements::Entry>::const_iterator Elements::firstFrom(Instant time) const {
    return std::ranges::lower_bound(entries_, time, {}, &Entry::time);
}

std::int64_t Elements::countBefore(Instant time) const {
    const auto first = firstFrom(time);
    return first == entries_.end() ? count_ : first->older;
}

Instant Elements::nextTime(Instant time) const {
    const auto first = firstFrom(time);
    return first == entries_.end() ? std::max(time, complete_ + 1) : first->time;
}

std::unique_ptr<Cursor> numbered(OpenFrom open, Rows buffer, const Elements& elements) {
    return std::make_unique<NumberedCursor>(std::move(open), std::move(buffer), elements);
}

std::unique_ptr<Cursor> ranked(std::unique_ptr<Cursor> cursor, Rows buffer, const TermPool& terms,
                               std::pmr::memory_resource* memory) {
    return std::make_unique<RankedCursor>(std::move(cursor), std::move(buffer), terms, memory);
}

}  // namespace starql::engine
