// SQL conditions that hold wherever a comparison of RDF values does. They may hold elsewhere too,
// they never fail, and they leave the column bare, so that indexes and partitions can serve them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "rdf/term.hpp"
#include "rdf/xsd.hpp"
#include "sql/select.hpp"

namespace starql::sql {

enum class Comparator : std::uint8_t {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual
};

/// The literals that have a column's natural lexical forms, and perhaps another datatype.
struct Literals {
    std::string sql;  ///< The column, as printed.
    Column column;
    rdf::Datatype datatype = rdf::Datatype::Other;
};

/// Of `left comparator constant`. With `orNaN` it also holds where `left` is NaN. Nothing if the
/// two cannot be compared, or no condition is known.
std::optional<std::string> impliedBy(const Literals& left, Comparator comparator,
                                     const rdf::Term& constant, bool orNaN);
/// Likewise. Neither side is then ever NaN.
std::optional<std::string> impliedBy(const Literals& left, Comparator comparator,
                                     const Literals& right);

/// Of the column having a natural lexical form. For types that `constantFor` does not know.
std::optional<std::string> impliedByLexicalForm(const Literals& natural, std::string_view lexical);

}  // namespace starql::sql
