// The batch in which rows travel between the server, the operators and the caller.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <span>
#include <vector>

#include "engine/value.hpp"

namespace starql::engine {

using Row = std::span<const Value>;
using ColumnList = std::span<const std::size_t>;

/// Copies some columns of a row, and returns the end of the copy.
inline Value* gather(Row row, ColumnList columns, Value* target) {
    for (const std::size_t column : columns) {
        *target++ = row[column];
    }
    return target;
}

/// That of a row with one more value. A row of one value has the value's hash.
inline std::uint64_t hashWith(std::uint64_t hash, const Value& value) {
    return hash * goldenRatio + value.hash();
}

/// Of some columns of a row.
inline std::uint64_t hashOf(const Value* row, ColumnList columns) {
    std::uint64_t hash = 0;
    for (const std::size_t column : columns) {
        hash = hashWith(hash, row[column]);
    }
    return hash;
}

/// Copies a row, and returns the end of the copy.
inline Value* copy(Row row, Value* target) {
    for (const Value& value : row) {
        *target++ = value;
    }
    return target;
}

/// Adjacent rows, for a loop to keep in registers. It lasts until rows are added to their batch.
template <typename Cell, typename Tag>
struct RowRange {
    Cell* values;
    Tag* tags;
    std::size_t width;
    std::size_t size;

    std::span<Cell> operator[](std::size_t row) const { return {values + row * width, width}; }
};

using RowsToRead = RowRange<const Value, const std::int64_t>;
using RowsToFill = RowRange<Value, std::int64_t>;

/// Rows of one width, each with a tag: a time among facts, a signed multiplicity among changes.
class Rows {
public:
    Rows(std::size_t width, std::pmr::memory_resource* memory)
        : width_(width), values_(memory), tags_(memory) {}

    [[nodiscard]] std::size_t width() const { return width_; }
    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] bool empty() const { return size_ == 0; }
    Row operator[](std::size_t row) const { return {values_.data() + row * width_, width_}; }
    [[nodiscard]] std::int64_t tag(std::size_t row) const { return tags_[row]; }
    [[nodiscard]] RowsToRead range(std::size_t first, std::size_t end) const {
        return {values_.data() + first * width_, tags_.data() + first, width_, end - first};
    }
    [[nodiscard]] RowsToRead all() const { return range(0, size_); }

    /// Adds a row whose every value the caller must assign. The pointer lasts until the next call.
    Value* append(std::int64_t tag) {
        const RowsToFill added = extend(1);
        *added.tags = tag;
        return added.values;
    }

    void append(std::int64_t tag, Row row) { copy(row, append(tag)); }

    /// Adds rows whose every tag and value the caller must assign.
    RowsToFill extend(std::size_t count) {
        const std::size_t first = size_;
        if (first + count > capacity_) [[unlikely]] {
            grow(first + count);
        }
        size_ = first + count;
        return {values_.data() + first * width_, tags_.data() + first, width_, count};
    }

    /// Like `append`, in the place of an existing row.
    Value* overwrite(std::size_t row, std::int64_t tag) {
        tags_[row] = tag;
        return values_.data() + row * width_;
    }

    /// Gives all rows from `first` on one tag.
    void retag(std::size_t first, std::int64_t tag) {
        std::fill(tags_.data() + first, tags_.data() + size_, tag);
    }

    /// Keeps the storage, and with it the old values until they are overwritten.
    void clear() { size_ = 0; }

    void dropFirst(std::size_t count);
    void dropLast(std::size_t count = 1) { size_ -= count; }

private:
    void grow(std::size_t rows);

    std::size_t width_;
    std::size_t size_ = 0;
    std::size_t capacity_ = 0;
    std::pmr::vector<Value> values_;
    std::pmr::vector<std::int64_t> tags_;
};

}  // namespace starql::engine
