// Lays minimal tuples end to end, as they travel from a worker to the leader.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "pg/server_types.hpp"

struct TupleDescData;

namespace starql::pg {

/// The server's routines allocate each tuple, and look at each column's description twice for it.
/// That costs as much as a sliding aggregate does.
class TuplePacker {
public:
    explicit TuplePacker(TupleDescData* descriptor);

    /// Appends a tuple, padded to the server's alignment. The datums must not be toasted or
    /// expanded.
    void append(std::string& tuples, const Datum* values, const bool* nulls);

private:
    struct Column {
        int length;  ///< Negative if it varies.
        std::size_t alignment;
        bool byValue;

        // In the current tuple.
        std::size_t offset = 0;
        std::size_t size = 0;
    };

    std::vector<Column> columns_;
};

}  // namespace starql::pg
