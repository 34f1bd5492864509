// Makes growing tables look like cursors that pause, although no cursor outlives a transaction.
#pragma once

#include <list>
#include <map>

#include "engine/database.hpp"

namespace starql::engine {

/// How far the streams can be read.
struct Frontier {
    Instant watermark = beginningOfTime;
    Instant silentAfter = endOfTime;  ///< No row lies between it and the watermark.
};

class Tail final : public Database {
public:
    /// Rows before `countedUntil` were counted by an earlier run.
    Tail(Instant countedUntil, std::pmr::memory_resource* memory)
        : countedUntil_(countedUntil), memory_(memory) {}

    /// Until `detach`, cursors give the rows of `database` before the watermark, and then pause.
    void attach(Database& database, Frontier frontier);
    void detach();

    std::unique_ptr<Cursor> open(const algebra::Read& read, TimeRange range) override;
    std::optional<TimeRange> extent(const algebra::Source& source) override {
        return database_->extent(source);
    }

    /// The rows of streams given since the last call, each once for each statement.
    std::uint64_t takeRowCount() { return std::exchange(rowCount_, 0); }
    [[nodiscard]] Instant countedUntil() const;

private:
    class Reader;

    struct Position {
        const algebra::Read* read;
        TimeRange rest;
        std::unique_ptr<Cursor> cursor;
        Instant cursorLast = 0;
        Rows held;  ///< Of the cursor's newest time, of which more may follow.
    };

    Instant fetch(Position& position, Rows& rows, std::size_t limit);
    void count(const algebra::Read& read, const Rows& rows, std::size_t first, Instant until);

    Database* database_ = nullptr;
    Frontier frontier_;
    std::list<Position> positions_;
    std::map<const algebra::Read*, Instant> counted_;
    Instant countedUntil_;
    std::uint64_t rowCount_ = 0;
    std::pmr::memory_resource* memory_;
};

}  // namespace starql::engine
