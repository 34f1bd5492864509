// What can be known about a term map's terms without seeing a row.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "mapping/term_map.hpp"
#include "sql/column_type.hpp"

namespace starql::mapping {

/// The datatype of a column's natural literal (R2RML, section 10.2).
std::string_view naturalDatatype(sql::ColumnType type);

/// Whether a column that spells terms may hold one of this kind.
bool canSpell(sql::ColumnType type, rdf::TermKind kind);

/// A term map with the types of its columns in place of their numbers. Equal shapes make equal
/// terms from equal values.
class TermShape {
public:
    /// `types` has one element for each of `map.columns`.
    TermShape(TermMap map, std::vector<sql::ColumnType> types);

    /// An equivalent term map over other columns.
    [[nodiscard]] TermMap over(std::vector<std::size_t> columns) const;

    /// Whether it is a column that spells its terms. The lexical form of the column's value is then
    /// the spelling, and the term may have any text, datatype and language.
    [[nodiscard]] bool isSpelled() const { return !types_.empty() && spellsTerms(types_.front()); }
    [[nodiscard]] bool mayMake(rdf::TermKind kind) const;
    /// Empty unless it makes literals of one datatype.
    [[nodiscard]] const std::string& datatype() const { return datatype_; }
    [[nodiscard]] std::optional<rdf::Term> constant() const;
    /// Whether its text is that of one column and nothing else.
    [[nodiscard]] bool isColumn() const;

    /// Whether different values always give different terms, so that terms can be compared column
    /// by column. `{a}/{b}` in an IRI is injective, `{a}-{b}` is not.
    [[nodiscard]] bool injective() const;

    /// Whether no text or integer can make an invalid term.
    [[nodiscard]] bool total() const;

    /// False only if there are no values from which both make the same term.
    [[nodiscard]] bool overlaps(const TermShape& other) const;
    /// False only if there are no values from which it makes `term`.
    [[nodiscard]] bool admits(const rdf::Term& term) const;

    /// Of an injective shape: the lexical forms from which it makes `term`, if there are any.
    [[nodiscard]] std::optional<std::vector<std::string>> valuesOf(const rdf::Term& term) const;

    /// Of any shape: among these lists of lexical forms are all from which it makes `term`. Nothing
    /// if there are too many to try.
    [[nodiscard]] std::optional<std::vector<std::vector<std::string>>> readingsOf(
        const rdf::Term& term) const;

    bool operator==(const TermShape& other) const;

private:
    /// One byte of fixed text, or any number of the bytes that a column can contribute.
    struct Token {
        char byte = 0;
        std::optional<std::size_t> column;
    };

    [[nodiscard]] bool hasTypeOf(const rdf::Term& term) const;
    [[nodiscard]] std::optional<std::string> valueOf(std::size_t column,
                                                     std::string_view text) const;
    [[nodiscard]] bool canContain(std::size_t column, char byte) const;
    [[nodiscard]] std::size_t firstDelimiter(std::size_t column, std::string_view text) const;
    [[nodiscard]] std::vector<Token> tokens() const;
    [[nodiscard]] bool textsOverlap(const TermShape& other) const;

    TermMap map_;  ///< Keeps its base only if the values decide whether that applies.
    std::vector<sql::ColumnType> types_;
    std::string datatype_;
};

}  // namespace starql::mapping
