// IRIs as RFC 3987 and R2RML define them. All text is UTF-8.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "rdf/term.hpp"

namespace starql::rdf {

/// Whether `iri` starts with a scheme and its colon.
bool isAbsolute(std::string_view iri);

/// The IRI that a term is or has as its datatype, if that is relative. Otherwise null.
const std::string* relativeIriOf(const Term& term);

/// Whether `text` is free of controls, spaces and the characters that Turtle bars from IRIs.
bool hasOnlyIriCharacters(std::string_view text);

/// Whether `iri` is absolute and has only such characters.
bool isValidIri(std::string_view iri);

/// Whether `%`, `#` and brackets stand only where RFC 3987 has a place for them.
bool isWellPunctuated(std::string_view iri);

/// RFC 3986 section 5.2. An absolute `reference`, or any under an empty `base`, stays as it is.
std::string resolveIri(std::string_view reference, std::string_view base);

/// Appends the IRI-safe form of `value` (R2RML section 7.3) to `out`.
void appendIriSafe(std::string& out, std::string_view value);
std::string encodeIriSafe(std::string_view value);

/// The one text whose IRI-safe form is `encoded`. There is none for `a/b`, `%2f`, `%41` or `%00`.
std::optional<std::string> decodeIriSafe(std::string_view encoded);

}  // namespace starql::rdf
