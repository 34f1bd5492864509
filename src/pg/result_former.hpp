// Turns result rows into the columns of a tuple.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "base/time.hpp"
#include "engine/rows.hpp"
#include "engine/term_pool.hpp"
#include "pg/convert.hpp"

struct TupleDescData;

namespace starql::pg {

/// Called from C++; it crosses to the server itself where it must. `names` are those of a row's
/// columns, in UTF-8 and without `?`.
class ResultFormer {
public:
    /// Forms `(time timestamptz, bindings jsonb)`. With `terms`, each binding is a term object of
    /// the SPARQL JSON results format.
    static ResultFormer bindings(std::span<const std::string> names, bool terms,
                                 const engine::TermPool& pool);

    /// Fills the columns of a row type by name: `time`, then the variables, an exact match before
    /// one that differs in case. Other columns are null. The current memory context must outlive
    /// the former.
    static ResultFormer rowType(std::span<const std::string> names, TupleDescData* descriptor,
                                const engine::TermPool& pool);

    ResultFormer(ResultFormer&& other) noexcept;
    ResultFormer& operator=(ResultFormer&& other) noexcept;
    ~ResultFormer();

    /// False if no column of the row type is `time` or a variable.
    [[nodiscard]] bool fillsAnyColumn() const;

    /// As `heap_form_tuple` and `tuplestore_putvalues` take them.
    struct Tuple {
        Datum* values;
        bool* nulls;
    };

    /// The result lasts until the next call or the next reset of the current memory context, in
    /// which input functions and encoding conversions allocate. Throws 42804 if a value does not
    /// fit its column.
    Tuple form(std::optional<Instant> time, engine::Row row);

    class Shape;

private:
    explicit ResultFormer(std::unique_ptr<Shape> shape);

    std::unique_ptr<Shape> shape_;
};

}  // namespace starql::pg
