#pragma once

#include <initializer_list>
#include <optional>
#include <string_view>

#include "pg/arguments.hpp"

struct TupleDescData;
struct Tuplestorestate;
struct TupleTableSlot;

namespace starql::pg {

/// Rows in a tuple store.
class ResultSet {
public:
    /// Those of a set-returning function.
    explicit ResultSet(const Arguments& arguments);
    /// In the current memory context. It must be cleared before the transaction commits.
    explicit ResultSet(TupleDescData* descriptor);

    [[nodiscard]] TupleDescData* descriptor() const { return descriptor_; }
    [[nodiscard]] Tuplestorestate* store() const { return store_; }
    [[nodiscard]] std::int64_t size() const;
    void clear();

    void add(Datum* values, bool* nulls);
    /// An empty optional is a NULL.
    void add(std::initializer_list<std::optional<Datum>> columns);
    /// Tuples as `TupleWriter::pack` lays them out, at an aligned address.
    void addPacked(std::string_view tuples);

private:
    Tuplestorestate* store_;
    TupleDescData* descriptor_;
    TupleTableSlot* slot_;
};

}  // namespace starql::pg
