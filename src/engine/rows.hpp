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
    constexpr std::uint64_t oddMultiplier = 0x9E3779B97F4A7C15;
    return hash * oddMultiplier + value.hash();
}

/// Of some columns of a row.
inline std::uint64_t hashOf(const Value* row, ColumnList columns) {
    std::uint64_t hash = 0;
    for (const std::size_t column : columns) {
        hash = hashWith(hash, row[column]);
    }
    return hash;
}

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

    /// Adds a row whose every value the caller must assign. The pointer lasts until the next call.
    Value* append(std::int64_t tag) {
        if (size_ == tags_.size()) [[unlikely]] {
            grow();
        }
        tags_[size_] = tag;
        return values_.data() + size_++ * width_;
    }

    void append(std::int64_t tag, Row row) { std::ranges::copy(row, append(tag)); }

    /// Like `append`, in the place of an existing row.
    Value* overwrite(std::size_t row, std::int64_t tag) {
        tags_[row] = tag;
        return values_.data() + row * width_;
    }

    /// Keeps the storage, and with it the old values until they are overwritten.
    void clear() { size_ = 0; }

    void dropFirst(std::size_t count);
    void dropLast() { --size_; }

private:
    void grow();

    std::size_t width_;
    std::size_t size_ = 0;
    std::pmr::vector<Value> values_;
    std::pmr::vector<std::int64_t> tags_;
};

}  // namespace starql::engine
