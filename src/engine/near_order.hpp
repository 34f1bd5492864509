// Sorts rows that are nearly in time order, holding few of them.
//
// Rows are in order *within a reach* of n if fewer than n earlier rows are newer than any one of
// them. That then holds for any selection of them too.
#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <utility>

#include "engine/database.hpp"

namespace starql::engine {

/// Cuts rows into stretches of half the reach, and lets each row overtake only those of its own
/// stretch and the one before.
class OrderCheck {
public:
    explicit OrderCheck(std::size_t reach) : stretch_(reach / 2) {}

    /// Takes the time of the next row. While it is true, the rows are in order within the reach.
    bool admits(Instant time) {
        if (count_++ == stretch_) {
            count_ = 1;
            floor_ = std::exchange(previous_, newest_);
        }
        newest_ = std::max(newest_, time);
        return time >= floor_;
    }

private:
    std::size_t stretch_;
    std::size_t count_ = 0;
    Instant newest_ = beginningOfTime;
    Instant previous_ = beginningOfTime;  ///< The newest before this stretch,
    Instant floor_ = beginningOfTime;     ///< and before the last one.
};

/// `rows` come in order within `reach`, which is two or more, and say of no time that it is
/// complete but the end.
std::unique_ptr<Cursor> inOrder(std::unique_ptr<Cursor> rows, std::size_t width, std::size_t reach,
                                std::pmr::memory_resource* memory);

}  // namespace starql::engine
