#include "engine/tail.hpp"

namespace starql::engine {

class Tail::Reader final : public Cursor {
public:
    Reader(Tail& tail, std::list<Position>::iterator position) : tail_(tail), position_(position) {}
    ~Reader() override { tail_.positions_.erase(position_); }

    Instant fetch(Rows& rows, std::size_t limit) override {
        return tail_.fetch(*position_, rows, limit);
    }

private:
    Tail& tail_;
    std::list<Position>::iterator position_;
};

void Tail::attach(Database& database, Frontier frontier) {
    database_ = &database;
    frontier_ = frontier;
}

void Tail::detach() {
    database_ = nullptr;
    for (Position& position : positions_) {
        position.cursor.reset();
        position.held.clear();
    }
}

std::unique_ptr<Cursor> Tail::open(const algebra::Read& read, TimeRange range) {
    if (read.stream.empty()) {
        return database_->open(read, range);
    }
    positions_.push_back(
        {.read = &read, .rest = range, .held = Rows(read.columns.size(), memory_)});
    counted_.try_emplace(&read, countedUntil_);
    return std::make_unique<Reader>(*this, std::prev(positions_.end()));
}

/// Gives whole times only, so that a later cycle can go on from the next.
Instant Tail::fetch(Position& position, Rows& rows, std::size_t limit) {
    const TimeRange available = position.rest.within({beginningOfTime, frontier_.watermark - 1});
    if (!available.empty() && !position.cursor) {
        if (available.first > frontier_.silentAfter) {
            position.rest.first = available.last + 1;
        } else {
            position.cursor = database_->open(*position.read, available);
            position.cursorLast = available.last;
        }
    }
    const std::size_t first = rows.size();
    while (position.cursor && rows.size() == first) {
        checkInterrupt();
        Rows& held = position.held;
        const Instant complete = position.cursor->fetch(held, limit);
        std::size_t whole = 0;
        for (; whole < held.size() && held.tag(whole) <= complete; ++whole) {
            rows.append(held.tag(whole), held[whole]);
        }
        held.dropFirst(whole);
        position.rest.first = std::min(complete, position.cursorLast) + 1;
        if (complete == endOfTime) {
            position.cursor.reset();
        }
    }
    count(*position.read, rows, first, position.rest.first);
    return position.rest.empty() ? endOfTime : position.rest.first - 1;
}

void Tail::count(const algebra::Read& read, const Rows& rows, std::size_t first, Instant until) {
    Instant& counted = counted_[&read];
    while (first < rows.size() && rows.tag(first) < counted) {
        ++first;
    }
    rowCount_ += rows.size() - first;
    counted = std::max(counted, until);
}

Instant Tail::countedUntil() const {
    const auto least =
        std::ranges::min_element(counted_, {}, [](const auto& each) { return each.second; });
    return least == counted_.end() ? countedUntil_ : least->second;
}

}  // namespace starql::engine
