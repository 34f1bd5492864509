// How a mapping makes a term from the columns of a row.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "rdf/term.hpp"

namespace starql::mapping {

/// The text `fixed[0] column[0] fixed[1] ... fixed[n]`, each column in its natural lexical form.
/// A constant has no columns; a plain column has two empty fixed parts.
struct TermMap {
    rdf::TermKind kind = rdf::TermKind::Literal;
    std::vector<std::string> fixed;
    std::vector<std::size_t> columns;
    std::string datatype;  ///< Empty in a plain column means the column's own term, of any kind.
    std::string language;
    bool encoded = false;  ///< Column values are made IRI-safe (R2RML, section 7.3).
    std::string base;      ///< Put before an IRI that comes out relative.
    std::string mapping;   ///< For errors to name; empty where no value can make an invalid term.
    bool keepsIllTyped = false;  ///< A literal that is not valid for `datatype` is no error.

    [[nodiscard]] bool isColumn() const {
        return columns.size() == 1 && fixed[0].empty() && fixed[1].empty();
    }

    auto operator<=>(const TermMap&) const = default;
};

/// The natural term of a column, or the term that it holds.
inline TermMap ownTerm(std::size_t column) {
    return {.fixed = {"", ""}, .columns = {column}};
}

}  // namespace starql::mapping
