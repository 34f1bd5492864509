// Casts between the datatypes of XML Schema (SPARQL 1.1, section 17.5, and XPath's section 19).
#pragma once

#include "engine/term_pool.hpp"
#include "engine/value.hpp"

namespace starql::engine {

/// The result is in canonical form. The value must be bound, and the target be neither `Other` nor
/// `LangString`.
Value cast(const Value& value, rdf::Datatype target, TermPool& pool);

}  // namespace starql::engine
