// What happens to text on its way from a web page or a word processor, named as the cause.
#pragma once

#include <cstddef>
#include <string_view>

#include "base/error.hpp"

namespace starql {

/// Throws 42601 for HTML, and for what else a failed download leaves. Takes any bytes.
void refuseWebPage(std::string_view document);

/// Gives a diagnostic its position at `offset`. If the text is unreadable at a typographic quote,
/// it says so instead. One that is only on the same line gets a hint.
void locateFault(Diagnostic& diagnostic, std::string_view text, std::size_t offset);

}  // namespace starql
