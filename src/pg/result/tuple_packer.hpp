// Lays minimal tuples end to end, as they travel from a worker to the leader.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "pg/server_types.hpp"

struct TupleDescData;

namespace starql::pg {

/// Forms a tuple in one pass. The server's routines take two and an allocation, which is a tenth of
/// the cost of a sliding aggregate.
class TuplePacker {
public:
    explicit TuplePacker(TupleDescData* descriptor);

    /// Adds a tuple, padded to the server's alignment. The datums must not be toasted or expanded.
    void append(const Datum* values, const bool* nulls);

    [[nodiscard]] std::string_view tuples() const { return {buffer_.data(), size_}; }
    void clear();

private:
    struct Column {
        int length;  ///< Negative if it varies.
        std::size_t alignment;
        bool byValue;
    };

    /// Makes room from `offset` on for that many bytes, and for all of a tuple that is not passed
    /// by reference.
    char* reserve(std::size_t offset, std::size_t bytes);

    std::vector<Column> columns_;
    std::size_t slack_;
    /// Zero beyond `size_`, because that is how a reader tells padding from a short length.
    std::string buffer_;
    std::size_t size_ = 0;
};

}  // namespace starql::pg
