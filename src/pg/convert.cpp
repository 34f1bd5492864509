#include "pg/convert.hpp"

#include "pg/guard.hpp"
#include "rdf/xsd.hpp"

#include "pg/postgres.hpp"

extern "C" {
#include "access/xact.h"
#include "mb/pg_wchar.h"
#include "utils/builtins.h"
#include "utils/memutils.h"
#include "utils/timestamp.h"
}

namespace starql::pg {
namespace {

/// Copies a server function's result, which is either its argument or freshly allocated.
std::string adopt(const char* result, std::string_view argument) {
    if (result == argument.data()) {
        return std::string(argument);
    }
    std::string copy(result);
    server([&] { pfree(const_cast<char*>(result)); });
    return copy;
}

int lengthOf(std::string_view text) {
    if (!AllocSizeIsValid(text.size())) {
        throw Error(ErrorCode::LimitExceeded, "a text of {} bytes is too long", text.size());
    }
    return static_cast<int>(text.size());
}

}  // namespace

std::string fromServer(std::string_view text) {
    const int length = lengthOf(text);
    return adopt(server([&] { return pg_server_to_any(text.data(), length, PG_UTF8); }), text);
}

std::string toServer(std::string_view text) {
    const int length = lengthOf(text);
    return adopt(server([&] { return pg_any_to_server(text.data(), length, PG_UTF8); }), text);
}

std::string bytesOf(Datum value) {
    varlena* whole = server([&] { return PG_DETOAST_DATUM_PACKED(value); });
    std::string bytes(VARDATA_ANY(whole), VARSIZE_ANY_EXHDR(whole));
    if (PointerGetDatum(whole) != value) {
        server([&] { pfree(whole); });
    }
    return bytes;
}

Datum textDatum(std::string_view text) {
    const std::string converted = toServer(text);
    const int length = lengthOf(converted);
    return server(
        [&] { return PointerGetDatum(cstring_to_text_with_len(converted.data(), length)); });
}

// Quoting looks only at ASCII bytes, so it works on UTF-8 in a database of any encoding.
std::string quoteIfNeeded(std::string_view name) {
    const std::string terminated(name);
    return adopt(server([&] { return quote_identifier(terminated.c_str()); }), terminated);
}

std::string quoteLiteral(std::string_view text) {
    const std::string terminated(text);
    return adopt(server([&] { return quote_literal_cstr(terminated.c_str()); }), terminated);
}

std::string instantText(Instant time) {
    return rdf::printed(rdf::appendDateTime, rdf::Moment{time, 0});
}

Instant fromLocalTime(Instant local, const std::string& zone) {
    const Datum name = textDatum(zone);
    return toInstant(server([&] {
        return DatumGetTimestampTz(
            DirectFunctionCall2(timestamp_zone, name, TimestampGetDatum(toTimestamp(local))));
    }));
}

Instant now() {
    return toInstant(GetCurrentTransactionStartTimestamp());
}

}  // namespace starql::pg
