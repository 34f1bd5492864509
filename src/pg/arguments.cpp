#include "pg/arguments.hpp"

#include "pg/postgres.hpp"

extern "C" {
#include "catalog/pg_type.h"
#include "funcapi.h"
#include "utils/array.h"
#include "utils/builtins.h"
#include "utils/syscache.h"
#include "utils/timestamp.h"
}

namespace starql::pg {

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
    return fromServer(bytesOf(datum(position)));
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

Duration Arguments::duration(int position) const {
    const Interval& interval = *DatumGetIntervalP(datum(position));
    if (interval.month != 0) {
        throw invalid(position, "must not have months or years").hint("Give the length in days.");
    }
    Duration length = 0;
    const bool overflows = __builtin_mul_overflow(Duration{interval.day}, oneDay, &length) ||
                           __builtin_add_overflow(length, interval.time, &length);
    if (overflows || length < 0 || length > maxDuration) {
        throw invalid(position, fmt::format("must be between 0 and {} days", maxDuration / oneDay));
    }
    return length;
}

std::string Arguments::json(int position) const {
    const Datum value = datum(position);
    return fromServer(
        server([&] { return DatumGetCString(DirectFunctionCall1(jsonb_out, value)); }));
}

Error Arguments::invalid(int position, std::string_view fault) const {
    const char* name = server([&] {
        HeapTuple function = SearchSysCache1(PROCOID, ObjectIdGetDatum(call_->flinfo->fn_oid));
        Oid* types = nullptr;
        char** declared = nullptr;
        char* modes = nullptr;
        get_func_arg_info(function, &types, &declared, &modes);
        ReleaseSysCache(function);
        return declared != nullptr ? declared[position] : "";
    });
    return {ErrorCode::InvalidValue, "argument \"{}\" {}", fromServer(name), fault};
}

}  // namespace starql::pg
