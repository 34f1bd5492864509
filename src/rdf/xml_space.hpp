// White space in XML. A document that was copied from a web page has no-break spaces for it.
#pragma once

#include <string>
#include <string_view>

namespace starql::rdf {

std::string_view trimXmlSpace(std::string_view text);

/// With two spaces for each no-break space in the markup and around the root, where XML allows
/// none. Content, the values of attributes and all offsets stay as they are.
std::string withPlainMarkup(std::string_view text);

}  // namespace starql::rdf
