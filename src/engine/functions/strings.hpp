// Functions on strings (SPARQL 1.1, section 17.4.3). They count in code points.
#pragma once

#include <span>

#include "engine/term_pool.hpp"
#include "engine/value.hpp"

namespace starql::engine {

Value lengthOf(const Value& string);

/// From 1. The numbers are rounded, as by XPath. `length` may be null.
Value substring(const Value& string, const Value& start, const Value* length, TermPool& pool);

// Unicode's full case mappings, for no language in particular.
Value upperCase(const Value& string, TermPool& pool);
Value lowerCase(const Value& string, TermPool& pool);

// The part must have no language, or that of the string.
Value startsWith(const Value& string, const Value& part);
Value endsWith(const Value& string, const Value& part);
Value contains(const Value& string, const Value& part);
Value before(const Value& string, const Value& part, TermPool& pool);
Value after(const Value& string, const Value& part, TermPool& pool);

/// ENCODE_FOR_URI.
Value percentEncoded(const Value& string, TermPool& pool);

/// It has a language if all the strings have the same.
Value concatenation(std::span<const Value> strings, TermPool& pool);

}  // namespace starql::engine
