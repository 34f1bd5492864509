#pragma once

#include <initializer_list>
#include <optional>
#include <string_view>

#include "pg/arguments.hpp"

struct TupleDescData;
struct Tuplestorestate;
struct TupleTableSlot;

namespace starql::pg {

/// The rows of a set-returning function.
class ResultSet {
public:
    explicit ResultSet(const Arguments& arguments);

    [[nodiscard]] TupleDescData* descriptor() const { return descriptor_; }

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
