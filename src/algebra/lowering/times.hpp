// Durations and instants as queries write them, which is more freely than XSD.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/error.hpp"
#include "base/time.hpp"
#include "rdf/term.hpp"
#include "rdf/xsd_time.hpp"

namespace starql::algebra::lowering {

/// Wide enough for any number that fits 64 bits, times any unit.
__extension__ using Wide = __int128;

struct WrittenDuration {
    Wide microseconds = 0;
    bool calendar = false;  ///< It is written with months or years.
};

/// A number and a unit, such as `1.5h`.
std::optional<WrittenDuration> shortDuration(std::string_view text);
/// Of ISO 8601, weeks included.
std::optional<WrittenDuration> isoDuration(std::string_view text);
/// In either form.
std::optional<WrittenDuration> durationOf(const rdf::Term& literal);

/// Throws 54000 beyond `maxDuration`.
Duration checkedLength(WrittenDuration length, std::string_view text, Span span);

/// With the offset in the place of an abbreviation such as CET.
std::string withZoneOffset(std::string_view dateTime);
std::optional<rdf::Moment> momentOf(const rdf::Term& literal);

}  // namespace starql::algebra::lowering
