// Functions that take terms apart and put them together (SPARQL 1.1, section 17.4.2).
#pragma once

#include <string_view>

#include "engine/term_pool.hpp"
#include "engine/value.hpp"

namespace starql::engine {

/// STR. The term must be bound.
Value lexicalForm(const Value& term, TermPool& pool);

/// IRI. Unbound unless the result is absolute and has only the characters of IRIs.
Value resolvedIri(const Value& reference, std::string_view base, TermPool& pool);

/// STRDT. The result may be ill-typed.
Value withDatatype(const Value& lexical, const Value& datatype, TermPool& pool);

/// STRLANG. Unbound for a tag that no query could write.
Value withLanguage(const Value& lexical, const Value& language, TermPool& pool);

/// The basic filtering of RFC 4647.
Value languageMatches(const Value& tag, const Value& range);

}  // namespace starql::engine
