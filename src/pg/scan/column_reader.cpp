#include "pg/scan/column_reader.hpp"

#include <cstdlib>
#include <string_view>

#include <fmt/format.h>

#include "engine/term_builder.hpp"
#include "mapping/term_shape.hpp"
#include "pg/guard.hpp"
#include "pg/result/image.hpp"
#include "pg/result/numeric_image.hpp"
#include "rdf/encoding.hpp"
#include "rdf/spelling.hpp"

#include "pg/postgres.hpp"

extern "C" {
#include "catalog/pg_type_d.h"
#include "mb/pg_wchar.h"
#include "utils/date.h"
#include "utils/lsyscache.h"
#include "utils/timestamp.h"
#include "utils/uuid.h"
}

namespace starql::pg {
namespace {

using engine::Value;
using rdf::Datatype;
using sql::ColumnType;

Oid baseTypeOf(Oid type) {
    return server([=] { return getBaseType(type); });
}

/// `time` counts from the server's epoch. Unbound if it is infinite or too far away.
Value momentOf(__int128_t time, std::optional<int> offset, Datatype datatype) {
    static const Instant end = rdf::firstDayOf(rdf::maxYear + 1, 1) * oneDay;
    time += serverEpoch;
    if (time >= end || time <= -end) {
        return {};
    }
    return Value::moment({static_cast<Instant>(time), offset}, datatype);
}

Value timeWithZone(const TimeTzADT& time) {
    constexpr int maxOffset = 14 * SECS_PER_HOUR;
    if (time.zone % SECS_PER_MINUTE == 0 && std::abs(time.zone) <= maxOffset) {
        return Value::moment({time.time % oneDay, -time.zone / SECS_PER_MINUTE}, Datatype::Time);
    }
    // XML Schema has no such zone.
    return Value::moment({(time.time + time.zone * oneSecond + oneDay) % oneDay, 0},
                         Datatype::Time);
}

/// Unbound if it is too long, or has both positive and negative parts.
Value durationOf(const Interval& interval) {
    const __int128_t time = __int128_t{interval.day} * oneDay + interval.time;
    if (time > INT64_MAX || time < -INT64_MAX || interval.month == INT32_MIN ||
        time * interval.month < 0) {
        return {};
    }
    return Value::duration({interval.month, static_cast<Duration>(time)});
}

void appendHex(std::string& out, std::string_view bytes, std::string_view digits) {
    for (const char byte : bytes) {
        out += digits[static_cast<unsigned char>(byte) >> 4];
        out += digits[static_cast<unsigned char>(byte) & 0xF];
    }
}

void appendUuid(std::string& out, std::string_view bytes) {
    for (const std::size_t size : {4, 2, 2, 2, 6}) {
        appendHex(out, bytes.substr(0, size), "0123456789abcdef");
        bytes.remove_prefix(size);
        out += bytes.empty() ? "" : "-";
    }
}

bool isUtf8(std::string_view text) {
    return GetDatabaseEncoding() == PG_UTF8 || isPlainAscii(text);
}

Value stringOf(std::string_view text, engine::TermPool& pool) {
    return isUtf8(text) ? pool.string(text) : pool.string(fromServer(text));
}

Error misspelling(std::span<const std::string> streams, std::string_view text, ColumnType type) {
    const std::string_view start = text.substr(0, 100);
    const char* wanted = type == ColumnType::IriTerm          ? "an IRI"
                         : type == ColumnType::IndividualTerm ? "an IRI or a blank node"
                                                              : "an RDF term";
    return Error(ErrorCode::InvalidData, "stream \"{}\" holds '{}{}', which does not spell {}",
                 fmt::join(streams, "\" or \""), start.substr(0, rdf::validPrefix(start)),
                 start.size() < text.size() ? "..." : "", wanted)
        .detail("Terms are spelled as in canonical N-Triples.")
        .hint("Delete or correct the row, and add triples with starql_push.");
}

}  // namespace

ColumnType columnTypeOf(Oid type) {
    switch (baseTypeOf(type)) {
    case BOOLOID: return ColumnType::Boolean;
    case INT2OID:
    case INT4OID:
    case INT8OID: return ColumnType::Integer;
    case NUMERICOID: return ColumnType::Numeric;
    case FLOAT4OID: return ColumnType::Real;
    case FLOAT8OID: return ColumnType::Double;
    case TEXTOID:
    case VARCHAROID:
    case NAMEOID: return ColumnType::Text;
    case BPCHAROID: return ColumnType::PaddedText;
    case DATEOID: return ColumnType::Date;
    case TIMEOID: return ColumnType::Time;
    case TIMETZOID: return ColumnType::TimeTz;
    case TIMESTAMPOID: return ColumnType::Timestamp;
    case TIMESTAMPTZOID: return ColumnType::TimestampTz;
    case INTERVALOID: return ColumnType::Interval;
    case BYTEAOID: return ColumnType::Binary;
    default: return ColumnType::Other;
    }
}

ColumnReader::ColumnReader(Oid type, ColumnType planned, engine::TermPool& pool,
                           std::span<const std::string> mappings)
    : pool_(&pool),
      mappings_(mappings),
      baseType_(baseTypeOf(type)),
      type_(columnTypeOf(baseType_)) {
    if (type_ == ColumnType::Text && spellsTerms(planned)) {
        type_ = planned;
    }
    if (type_ == ColumnType::Integer) {
        spareBits_ = 64 - 8 * server([this] { return get_typlen(baseType_); });
    } else {
        bool isVariable = false;
        server([&] { getTypeOutputInfo(baseType_, &outputFunction_, &isVariable); });
    }
}

void ColumnReader::read(const Datum* datums, const bool* nulls, std::size_t count, Value* values,
                        std::size_t stride) {
    const auto fill = [=](auto valueAt) {
        for (std::size_t row = 0; row < count; ++row) {
            values[row * stride] = valueAt(row);
        }
    };
    if (nulls == nullptr && type_ == ColumnType::Double) {
        fill([=](std::size_t row) { return readDouble(datums[row]); });
    } else if (nulls == nullptr && type_ == ColumnType::Integer) {
        fill([=, spareBits = spareBits_](std::size_t row) {
            return readInteger(datums[row], spareBits);
        });
    } else {
        fill([&](std::size_t row) {
            return nulls != nullptr && nulls[row] ? Value() : read(datums[row]);
        });
    }
}

void ColumnReader::refuse(Datum datum) {
    const std::string text = pool_->toTerm(readThroughOutput(datum)).text;
    throw engine::invalidLiteral(mappings_, text, mapping::naturalDatatype(type_))
        .hint(fmt::format("Leave such rows out in {}, or cast the column to text.",
                          mappings_.empty() ? "a view" : "the mapping's source"));
}

Value ColumnReader::readOther(Datum datum) {
    switch (type_) {
    case ColumnType::Real: return Value::real(rdf::widenByDigits(DatumGetFloat4(datum)));
    case ColumnType::Date:
        return momentOf(__int128_t{DatumGetDateADT(datum)} * oneDay, std::nullopt, Datatype::Date);
    case ColumnType::Timestamp:
        return momentOf(DatumGetTimestamp(datum), std::nullopt, Datatype::DateTime);
    case ColumnType::TimestampTz:
        return momentOf(DatumGetTimestampTz(datum), 0, Datatype::DateTime);
    case ColumnType::Time: return Value::moment({DatumGetTimeADT(datum) % oneDay}, Datatype::Time);
    case ColumnType::TimeTz: return timeWithZone(*DatumGetTimeTzADTP(datum));
    case ColumnType::Interval: return durationOf(*DatumGetIntervalP(datum));
    case ColumnType::Other: return readThroughOutput(datum);
    default: return baseType_ == NAMEOID ? readText(DatumGetCString(datum)) : readVariable(datum);
    }
}

Value ColumnReader::readVariable(Datum datum) {
    std::string detoasted;
    std::string_view content;
    if (char* bytes = DatumGetPointer(datum);
        VARATT_IS_EXTERNAL(bytes) || VARATT_IS_COMPRESSED(bytes)) {
        content = detoasted = bytesOf(datum);
    } else {
        content = {VARDATA_ANY(bytes), VARSIZE_ANY_EXHDR(bytes)};
    }
    if (type_ == ColumnType::Numeric) {
        return readNumeric(content, *pool_);
    }
    if (type_ == ColumnType::Binary) {
        text_.clear();
        appendHex(text_, content, "0123456789ABCDEF");
        return pool_->literal(text_, Datatype::HexBinary);
    }
    return readText(content);
}

Value ColumnReader::readText(std::string_view text) {
    if (!spellsTerms(type_)) {
        return stringOf(text, *pool_);
    }
    return isUtf8(text) ? readSpelled(text) : readSpelled(fromServer(text));
}

Value ColumnReader::readSpelled(std::string_view spelling) {
    if (spelling != lastSpelling_ || !lastTerm_.bound()) {
        const auto term = rdf::readSpelling(spelling, text_);
        if (!term || !mapping::canSpell(type_, term->kind)) {
            throw misspelling(mappings_, spelling, type_);
        }
        lastTerm_ = pool_->fromTerm(*term);
        lastSpelling_ = spelling;
    }
    return lastTerm_;
}

Value ColumnReader::readThroughOutput(Datum datum) {
    text_.clear();
    if (baseType_ == UUIDOID) {
        appendUuid(text_, {DatumGetPointer(datum), UUID_LEN});
    } else {
        char* output = server([&] { return OidOutputFunctionCall(outputFunction_, datum); });
        text_ = output;
        server([=] { pfree(output); });
    }
    return stringOf(text_, *pool_);
}

}  // namespace starql::pg
