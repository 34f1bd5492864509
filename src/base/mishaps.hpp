// What happens to text on its way from a web page or a word processor, named as the cause.
#pragma once

#include <cstddef>
#include <string_view>

#include "base/error.hpp"

namespace starql {

/// Throws 42601 for HTML, which is what a failed download leaves. Takes any bytes.
void refuseWebPage(std::string_view document);

/// Gives a diagnostic its position at `offset`. If a typographic quote there is what made the text
/// unreadable, it says so instead, at that quote.
void locateFault(Diagnostic& diagnostic, std::string_view text, std::size_t offset);

}  // namespace starql
