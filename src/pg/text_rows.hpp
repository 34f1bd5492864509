// The result of a set-returning function whose rows are few enough to be written as text.
#pragma once

#include <initializer_list>

#include "pg/arguments.hpp"
#include "pg/spi.hpp"

struct AttInMetadata;
struct Tuplestorestate;

namespace starql::pg {

/// The function's own return value is then ignored.
class TextRows {
public:
    explicit TextRows(const Arguments& arguments);

    /// One field for each result column, in the form that its type's input function takes.
    void add(std::initializer_list<Field> fields);

private:
    AttInMetadata* columns_ = nullptr;
    Tuplestorestate* store_ = nullptr;
};

}  // namespace starql::pg
