// Turns the engine's result rows into tuples, in the leader or in a worker.
#pragma once

#include <string>

#include "pg/result_former.hpp"
#include "pg/result_set.hpp"

struct MemoryContextData;

namespace starql::pg {

class TupleWriter {
public:
    TupleWriter(const ResultShape& shape, TupleDescData* descriptor, const engine::TermPool& terms);

    void write(const engine::Rows& rows, ResultSet& result);

    /// Appends minimal tuples, each padded to the server's alignment.
    void pack(const engine::Rows& rows, std::string& tuples);

private:
    template <typename Body>
    void forEachTuple(const engine::Rows& rows, Body body);

    ResultFormer former_;
    bool timeless_;
    TupleDescData* descriptor_;
    MemoryContextData* scratch_;
};

}  // namespace starql::pg
