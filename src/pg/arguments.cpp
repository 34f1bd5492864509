#include "pg/arguments.hpp"

#include "base/mishaps.hpp"

#include "pg/postgres.hpp"

extern "C" {
#include "access/detoast.h"
#include "catalog/pg_type.h"
#include "funcapi.h"
#include "utils/array.h"
#include "utils/builtins.h"
#include "utils/syscache.h"
#include "utils/timestamp.h"
}

namespace starql::pg {
namespace {

constexpr std::size_t maxTextMegabytes = 16;
constexpr std::size_t maxDocumentMegabytes = 256;

}  // namespace

bool Arguments::isNull(int position) const {
    return call_->args[position].isnull;
}

Datum Arguments::datum(int position) const {
    if (isNull(position)) {
        throw invalid(position, "must not be null");
    }
    return call_->args[position].value;
}

bool Arguments::boolean(int position) const {
    return DatumGetBool(datum(position));
}

std::string Arguments::text(int position) const {
    return fromServer(bytesOf(datumOfAtMost(maxTextMegabytes, position)));
}

std::string Arguments::document(int position, rdf::Fallback fallback) const {
    const std::string bytes = bytesOf(datumOfAtMost(maxDocumentMegabytes, position));
    // Such a page need not be UTF-8, and shows for what it is only when UTF-16 has been decoded.
    refuseWebPage(bytes);
    if (server([&] { return get_fn_expr_argtype(call_->flinfo, position); }) != BYTEAOID) {
        return fromServer(bytes);
    }
    std::string decoded = rdf::decodeDocument(bytes, fallback);
    refuseWebPage(decoded);
    return decoded;
}

std::optional<std::string> Arguments::optionalText(int position) const {
    return isNull(position) ? std::nullopt : std::optional(text(position));
}

std::optional<std::string> Arguments::optionalName(int position) const {
    if (isNull(position)) {
        return std::nullopt;
    }
    return fromServer(NameStr(*DatumGetName(datum(position))));
}

std::optional<Instant> Arguments::optionalInstant(int position) const {
    if (isNull(position)) {
        return std::nullopt;
    }
    return toInstant(DatumGetTimestampTz(datum(position)));
}

std::vector<std::string> Arguments::names(int position) const {
    if (isNull(position)) {
        return {};
    }
    const Datum array = datum(position);
    Datum* elements = nullptr;
    bool* nulls = nullptr;
    int count = 0;
    server([&] {
        deconstruct_array(DatumGetArrayTypeP(array), NAMEOID, NAMEDATALEN, false, TYPALIGN_CHAR,
                          &elements, &nulls, &count);
    });
    std::vector<std::string> result;
    for (int i = 0; i < count; ++i) {
        if (nulls[i]) {
            throw invalid(position, "must not contain nulls");
        }
        result.push_back(fromServer(NameStr(*DatumGetName(elements[i]))));
    }
    return result;
}

Instant Arguments::finiteInstant(int position) const {
    const Instant time = toInstant(DatumGetTimestampTz(datum(position)));
    if (time == beginningOfTime || time == endOfTime) {
        throw invalid(position, "is infinite or out of range");
    }
    return time;
}

Duration Arguments::duration(int position) const {
    const Interval& interval = *DatumGetIntervalP(datum(position));
    const bool infinite = interval.month == PG_INT32_MAX || interval.month == PG_INT32_MIN;
    if (interval.month != 0 && !infinite) {
        throw invalid(position, "must not have months or years").hint("Give the length in days.");
    }
    Duration length = 0;
    const bool overflows = __builtin_mul_overflow(Duration{interval.day}, oneDay, &length) ||
                           __builtin_add_overflow(length, interval.time, &length);
    if (infinite || overflows || length < 0 || length > maxDuration) {
        throw invalid(position, fmt::format("must be between 0 and {} days", maxDuration / oneDay));
    }
    return length;
}

std::string Arguments::json(int position) const {
    const Datum value = datumOfAtMost(maxTextMegabytes, position);
    return fromServer(
        server([&] { return DatumGetCString(DirectFunctionCall1(jsonb_out, value)); }));
}

Error Arguments::invalid(int position, std::string_view fault) const {
    return {ErrorCode::InvalidValue, "argument \"{}\" {}", nameOf(position), fault};
}

Datum Arguments::datumOfAtMost(std::size_t megabytes, int position) const {
    const Datum value = datum(position);
    if (server([&] { return toast_raw_datum_size(value); }) > (megabytes << 20U) + VARHDRSZ) {
        throw Error(ErrorCode::LimitExceeded, "argument \"{}\" is longer than {} MB",
                    nameOf(position), megabytes);
    }
    return value;
}

std::string Arguments::nameOf(int position) const {
    return fromServer(server([&] {
        HeapTuple function = SearchSysCache1(PROCOID, ObjectIdGetDatum(call_->flinfo->fn_oid));
        Oid* types = nullptr;
        char** declared = nullptr;
        char* modes = nullptr;
        get_func_arg_info(function, &types, &declared, &modes);
        ReleaseSysCache(function);
        return declared != nullptr ? declared[position] : "";
    }));
}

}  // namespace starql::pg
