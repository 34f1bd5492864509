// Text and time between the server and the core, whose strings are always UTF-8.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "base/time.hpp"
#include "pg/server_types.hpp"

namespace starql::pg {

/// From the database's encoding to UTF-8.
std::string fromServer(std::string_view text);

/// From UTF-8 to the database's encoding. Throws for a NUL or a character that it lacks.
std::string toServer(std::string_view text);

/// The content of a `text` or a `bytea`, unconverted.
std::string bytesOf(Datum value);

/// A `text` in the current memory context.
Datum textDatum(std::string_view text);

/// The server cuts longer names short.
constexpr std::size_t maxIdentifierBytes = 63;

/// The name as SQL spells it, in quotes where it needs them.
std::string quoteIfNeeded(std::string_view name);
std::string quoteLiteral(std::string_view text);

/// The server counts from 2000-01-01.
constexpr Instant serverEpoch = 946'684'800 * oneSecond;

/// From a `timestamptz`; the infinities and other far times become the ends of time.
constexpr Instant toInstant(std::int64_t timestamp) {
    if (timestamp >= endOfTime - serverEpoch) {
        return endOfTime;
    }
    return timestamp <= beginningOfTime - serverEpoch ? beginningOfTime : timestamp + serverEpoch;
}

constexpr std::int64_t toTimestamp(Instant time) {
    return time - serverEpoch;
}

/// As in `2024-03-01T08:00:00Z`.
std::string instantText(Instant time);

/// As `AT TIME ZONE` does it; throws 22023 for an unknown zone.
Instant fromLocalTime(Instant local, const std::string& zone);

/// When the transaction began, as `now()` says.
Instant now();

}  // namespace starql::pg
