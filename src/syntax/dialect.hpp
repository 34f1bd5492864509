#pragma once

#include <cstdint>

namespace starql::syntax {

/// The language of a query. `Auto` leaves it to the text.
enum class Dialect : std::uint8_t { Auto, Starql, Sparql };

}  // namespace starql::syntax
