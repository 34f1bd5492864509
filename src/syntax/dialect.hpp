#pragma once

#include <cstdint>
#include <string_view>

namespace starql::syntax {

/// The language of a query. `Auto` leaves it to the text.
enum class Dialect : std::uint8_t { Auto, Starql, Sparql, Rspql, Csparql, Cqels, Lars };

/// `given`, unless it is `Auto`; never `Auto`. Wrong text gets the language that it comes closest
/// to.
Dialect dialectOf(std::string_view text, Dialect given);

}  // namespace starql::syntax
