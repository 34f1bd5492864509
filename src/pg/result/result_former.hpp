// Turns result rows into the columns of a tuple.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "algebra/script.hpp"
#include "base/time.hpp"
#include "engine/rows.hpp"
#include "engine/term_pool.hpp"
#include "pg/convert.hpp"

struct TupleDescData;

namespace starql::pg {

/// What SQL sees of a row of a LARS program: the columns of algebra/atom_rows.hpp, with a list in
/// the place of the arguments.
constexpr std::array<std::pair<std::string_view, algebra::ResultType>, 4> atomFields{{
    {"answer", algebra::ResultType::Bigint},
    {"at", algebra::ResultType::Bigint},
    {"predicate", algebra::ResultType::Text},
    {"args", algebra::ResultType::Mixed},
}};

/// The shape of the caller's rows. It travels to workers beside the tuple descriptor.
struct ResultShape {
    enum class Form : std::uint8_t { Bindings, Terms, RowType };

    Form form = Form::Bindings;
    std::vector<std::string> names;  ///< Of the engine's columns.
    bool timeless = false;           ///< The time of every row is null.
    bool ofAtoms = false;            ///< The rows are those of a LARS program.

    /// The names that SQL sees.
    [[nodiscard]] std::vector<std::string> fields() const;
};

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

    /// The same two for the rows of a LARS program. `terms` applies to the arguments.
    static ResultFormer atomBindings(bool terms, const engine::TermPool& pool);
    static ResultFormer atomRowType(TupleDescData* descriptor, const engine::TermPool& pool);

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
