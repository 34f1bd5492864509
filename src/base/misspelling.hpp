// For the hints that say which name was meant.
#pragma once

#include <cstddef>
#include <string_view>

namespace starql {

/// Levenshtein's distance, in bytes.
std::size_t editDistance(std::string_view from, std::string_view to);

/// What follows the namespace of an IRI or the prefix of a name.
inline std::string_view localName(std::string_view iri) {
    return iri.substr(iri.find_last_of("#/:") + 1);
}

}  // namespace starql
