// The regular expressions of XPath (Functions and Operators 3.1, section 5.6.1), run by RE2.
#pragma once

#include <memory>
#include <string_view>

#include <re2/re2.h>

namespace starql::rdf {

/// Null if the pattern or the flags are invalid. Throws 0A000 for a back-reference, and 54000 for a
/// pattern that is too large. The result never takes more memory than its `options().max_mem()`.
std::unique_ptr<RE2> compileRegex(std::string_view pattern, std::string_view flags);

}  // namespace starql::rdf
