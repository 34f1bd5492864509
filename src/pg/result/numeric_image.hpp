// The bytes of a `numeric`, read and written without the server, whose routines go through text.
// The layout is that of numeric.c. It lies on disk, so pg_upgrade keeps it from changing.
#pragma once

#include <string>
#include <string_view>

#include "engine/term_pool.hpp"
#include "engine/value.hpp"

namespace starql::pg {

/// The `xsd:decimal` of a numeric's bytes after the length word; unbound for NaN and infinities.
engine::Value readNumeric(std::string_view content, engine::TermPool& pool);

/// Appends the whole datum that `numeric_in` gives for the number's shortest digits. Throws 54000
/// if there are too many.
void appendNumeric(std::string& out, const engine::Value& number);

}  // namespace starql::pg
