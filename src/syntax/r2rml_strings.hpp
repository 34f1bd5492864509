// The small languages inside the strings of R2RML. Errors are 42601, at `span`.
#pragma once

#include <string>
#include <string_view>

#include "base/error.hpp"
#include "syntax/obda_target.hpp"

namespace starql::syntax::r2rml {

/// A regular or a delimited SQL identifier.
Placeholder parseColumnName(std::string_view text, Span span);

/// Throws unless it is up to three identifiers with dots between them, and so safe to put into SQL.
/// Returns it with all of them delimited.
std::string delimitTableName(std::string_view text, Span span);

/// The fixed text and the columns of a string template (section 7.3).
TargetTerm parseTemplate(std::string_view text, Span span);

/// A BCP 47 tag, in lower case.
std::string parseLanguageTag(std::string_view text, Span span);

/// The name that SQL takes an identifier for.
std::string folded(const Placeholder& identifier);

}  // namespace starql::syntax::r2rml
