// Turns the engine's result rows into tuples, in the leader or in a worker.
#pragma once

#include <string>

#include "pg/result/result_former.hpp"
#include "pg/result/result_set.hpp"
#include "pg/result/tuple_packer.hpp"

struct MemoryContextData;

namespace starql::pg {

class TupleWriter {
public:
    TupleWriter(const ResultShape& shape, TupleDescData* descriptor, const engine::TermPool& terms);

    void write(const engine::Rows& rows, ResultSet& result);

    /// Appends minimal tuples, each padded to the server's alignment.
    void pack(const engine::Rows& rows, std::string& tuples);

private:
    /// Those from `first` on, as many as go between two resets of the scratch memory.
    std::string_view packSome(const engine::Rows& rows, std::size_t first);

    ResultFormer former_;
    bool timeless_;
    TuplePacker packer_;
    MemoryContextData* scratch_;
};

}  // namespace starql::pg
