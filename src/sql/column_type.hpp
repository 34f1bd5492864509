#pragma once

#include <cstdint>

namespace starql::sql {

/// SQL types, as far as they differ in their natural RDF literal (R2RML, section 10.2).
enum class ColumnType : std::uint8_t {
    Boolean,
    Integer,  ///< smallint, integer, bigint
    Numeric,
    Real,  ///< An `xsd:double` with the digits of the real, not of its widening.
    Double,
    Text,        ///< text, varchar, name
    PaddedText,  ///< char(n), which keeps its padding
    Date,
    Time,
    TimeTz,
    Timestamp,
    TimestampTz,
    Interval,  ///< An `xsd:duration`.
    Binary,
    Term,            ///< Text that spells an RDF term of any kind, as in an RDF stream's table.
    IndividualTerm,  ///< Likewise, an IRI or a blank node.
    IriTerm,         ///< Likewise, an IRI.
    Other,           ///< An `xsd:string` from the type's output function.
};

constexpr bool spellsTerms(ColumnType type) {
    return type == ColumnType::Term || type == ColumnType::IndividualTerm ||
           type == ColumnType::IriTerm;
}

}  // namespace starql::sql
