// Hash functions (SPARQL 1.1, section 17.4.6), and the random-looking values that are made of them.
#pragma once

#include <span>
#include <string>

#include "algebra/library.hpp"
#include "engine/term_pool.hpp"
#include "engine/value.hpp"

namespace starql::engine {

/// MD5, SHA1, SHA256, SHA384 or SHA512, in lower-case hexadecimal.
Value checksum(algebra::LibraryFunction function, const Value& string, TermPool& pool);

// Each depends on the terms of the seed alone, and so is the same in every pool and process.

/// An `xsd:double`, at least 0 and below 1.
Value seededFraction(std::span<const Value> seed, TermPool& pool);
/// In the form of a version 4 UUID.
std::string seededUuid(std::span<const Value> seed, TermPool& pool);
Value seededBlank(std::span<const Value> seed, TermPool& pool);

}  // namespace starql::engine
