#include "pg/result/column_writer.hpp"

#include <cmath>
#include <utility>

#include "base/error.hpp"
#include "engine/arithmetic.hpp"
#include "pg/guard.hpp"
#include "pg/result/jsonb_image.hpp"
#include "pg/result/numeric_image.hpp"
#include "pg/spi.hpp"

#include "pg/postgres.hpp"

extern "C" {
#include "catalog/pg_attribute.h"
#include "catalog/pg_type_d.h"
#include "parser/parse_coerce.h"
#include "utils/builtins.h"
#include "utils/date.h"
#include "utils/jsonb.h"
#include "utils/lsyscache.h"
#include "utils/timestamp.h"
}

namespace starql::pg {
namespace {

using engine::Value;
using Kind = Value::Kind;

bool isNumber(const Value& value) {
    return engine::numericType(value) != engine::NumericType::None;
}

template <typename Integer>
std::optional<Datum> integerDatum(const Value& value) {
    std::optional<std::int64_t> number;
    if (value.kind() == Kind::Integer ||
        (value.kind() == Kind::Decimal && value.asDecimal().scale == 0)) {
        number = value.asInteger();
    } else if (value.kind() == Kind::Double || value.kind() == Kind::Float) {
        const double real = value.asDouble();
        if (real == std::trunc(real) && real >= -0x1p63 && real < 0x1p63) {
            number = static_cast<std::int64_t>(real);
        }
    }
    return number && std::in_range<Integer>(*number) ? std::optional(static_cast<Datum>(*number))
                                                     : std::nullopt;
}

template <typename Float>
std::optional<Datum> floatDatum(const Value& value) {
    const bool floating = value.kind() == Kind::Double || value.kind() == Kind::Float;
    if (!floating && !isNumber(value)) {
        return std::nullopt;
    }
    const double wide = floating ? value.asDouble() : engine::toDouble(value);
    const auto number = static_cast<Float>(wide);
    if (std::isinf(number) && !(floating && std::isinf(wide))) {
        return std::nullopt;
    }
    return std::is_same_v<Float, float> ? Float4GetDatum(static_cast<float>(number))
                                        : Float8GetDatum(number);
}

bool isPointInTime(const Value& value) {
    return value.kind() == Kind::DateTime || value.kind() == Kind::State ||
           value.kind() == Kind::Date;
}

bool isTimestamp(const Value& value) {
    return isPointInTime(value) && IS_VALID_TIMESTAMP(toTimestamp(value.asTime()));
}

std::optional<Datum> timestampDatum(const Value& value) {
    if (!isTimestamp(value)) {
        return std::nullopt;
    }
    return TimestampGetDatum(toTimestamp(value.asTime()));
}

/// The day that the moment's own clock shows.
std::optional<Datum> dateDatum(const Value& value) {
    if (!isPointInTime(value)) {
        return std::nullopt;
    }
    const std::int64_t day =
        toTimestamp(Grid{.step = oneDay}.floor(value.asMoment().local)) / oneDay;
    return IS_VALID_DATE(day) ? std::optional(DateADTGetDatum(day)) : std::nullopt;
}

/// As the input function of an array takes it.
std::string arrayText(engine::Row values, const engine::TermPool& pool) {
    std::vector<std::string> elements;
    for (const Value& value : values) {
        pool.appendLexical(elements.emplace_back(), value);
    }
    return toServer(arrayField(elements).value_or(""));
}

Datum pointerTo(const Image& image) {
    return PointerGetDatum(image.bytes.data());
}

}  // namespace

/// What the catalog says about the column's type.
struct ColumnWriter::Routines {
    NameData name;
    Oid type;
    Oid baseType;
    bool isArray;
    std::int32_t modifier;
    Oid inputParameter;
    FmgrInfo input;
    FmgrInfo applyModifier;  ///< Without an OID if there is nothing to apply.
    void* domainCache;
    MemoryContext memory;
    Interval interval;  ///< The last one written.

    void lookUp(const FormData_pg_attribute& attribute) {
        name = attribute.attname;
        type = attribute.atttypid;
        modifier = attribute.atttypmod;
        baseType = getBaseTypeAndTypmod(type, &modifier);
        isArray = type_is_array(baseType);
        memory = CurrentMemoryContext;
        Oid function = InvalidOid;
        getTypeInputInfo(baseType, &function, &inputParameter);
        fmgr_info(function, &input);
        if (modifier >= 0 &&
            find_typmod_coercion_function(baseType, &function) == COERCION_PATH_FUNC) {
            fmgr_info(function, &applyModifier);
        }
    }

    /// Calls the server, whose errors then name the column.
    template <typename Body>
    Datum call(Body body) {
        return server([&] {
            ErrorContextCallback context = {.previous = error_context_stack,
                                            .callback =
                                                [](void* column) {
                                                    errcontext("result column \"%s\"",
                                                               static_cast<char*>(column));
                                                },
                                            .arg = NameStr(name)};
            error_context_stack = &context;
            const Datum result = body();
            error_context_stack = context.previous;
            return result;
        });
    }

    Datum fromText(const char* text) {
        return call(
            [&] { return InputFunctionCall(&input, pstrdup(text), inputParameter, modifier); });
    }

    Datum fromJsonb(const std::string& datum) {
        return fromText(DatumGetCString(
            call([&] { return DirectFunctionCall1(jsonb_out, PointerGetDatum(datum.data())); })));
    }

    [[nodiscard]] Error mismatch() const {
        return {ErrorCode::DatatypeMismatch, "result does not fit column \"{}\" of type {}",
                fromServer(NameStr(name)),
                fromServer(server([this] { return format_type_be(type); }))};
    }

    Datum withModifier(Datum datum) {
        if (!OidIsValid(applyModifier.fn_oid)) {
            return datum;
        }
        return call([&] {
            return FunctionCall3(&applyModifier, datum, Int32GetDatum(modifier),
                                 BoolGetDatum(false));
        });
    }

    Datum withinDomain(Datum datum, bool isNull) {
        if (type == baseType) {
            return datum;
        }
        return call([&] {
            domain_check(datum, isNull, type, &domainCache, memory);
            return datum;
        });
    }
};

ColumnWriter::ColumnWriter(const FormData_pg_attribute& attribute, const engine::TermPool& pool)
    : pool_(&pool), routines_(std::make_unique<Routines>()), arrays_(false, pool) {
    server([&] { routines_->lookUp(attribute); });
    switch (attribute.atttypid) {
    case FLOAT8OID: nativeKind_ = Kind::Double; break;
    case INT8OID: nativeKind_ = Kind::Integer; break;
    case BOOLOID: nativeKind_ = Kind::Boolean; break;
    case TEXTOID: plainText_ = true; break;
    default: break;
    }
}

ColumnWriter::ColumnWriter(ColumnWriter&& other) noexcept = default;
ColumnWriter::~ColumnWriter() = default;

Datum ColumnWriter::writeText(const Value& value) {
    return pointerTo(images_.get(value, [&](Image& image) {
        image.bytes.resize(VARHDRSZ);
        appendText(image.bytes, value, *pool_);
        SET_VARSIZE(image.bytes.data(), image.bytes.size());
    }));
}

Datum ColumnWriter::convert(const Value& value) {
    if (routines_->type == TIMESTAMPTZOID && routines_->modifier < 0 && isTimestamp(value)) {
        return TimestampTzGetDatum(toTimestamp(value.asTime()));
    }
    if (!value.bound()) {
        return routines_->withinDomain(0, true);
    }
    const std::optional<Datum> direct = writeDirectly(value);
    return routines_->withinDomain(
        direct ? routines_->withModifier(*direct) : writeThroughInput(value), false);
}

std::optional<Datum> ColumnWriter::writeDirectly(const Value& value) {
    switch (routines_->baseType) {
    case TEXTOID:
    case VARCHAROID:
    case BPCHAROID: return writeText(value);
    case JSONBOID:
        return pointerTo(images_.get(
            value, [&](Image& image) { writeJsonbScalar(image.bytes, value, *pool_); }));
    default: return writeByMeaning(value.meaning());
    }
}

std::optional<Datum> ColumnWriter::writeByMeaning(const Value& value) {
    std::optional<Datum> datum;
    switch (routines_->baseType) {
    case FLOAT8OID: datum = floatDatum<double>(value); break;
    case FLOAT4OID: datum = floatDatum<float>(value); break;
    case INT8OID: datum = integerDatum<std::int64_t>(value); break;
    case INT4OID: datum = integerDatum<std::int32_t>(value); break;
    case INT2OID: datum = integerDatum<std::int16_t>(value); break;
    case TIMESTAMPTZOID:
    case TIMESTAMPOID: datum = timestampDatum(value); break;
    case DATEOID: datum = dateDatum(value); break;
    case BOOLOID:
        if (value.kind() == Kind::Boolean) {
            return BoolGetDatum(value.isTrue());
        }
        break;
    case NUMERICOID:
        if (isNumber(value)) {
            return pointerTo(
                images_.get(value, [&](Image& image) { appendNumeric(image.bytes, value); }));
        }
        break;
    case INTERVALOID:
        if (value.kind() == Kind::Duration) {
            const auto [months, time] = value.asDuration();
            routines_->interval = {time % oneDay, static_cast<std::int32_t>(time / oneDay), months};
            return IntervalPGetDatum(&routines_->interval);
        }
        break;
    default: return std::nullopt;
    }
    if (!datum && value.datatype() != rdf::Datatype::String) {
        refuse(value);
    }
    return datum;
}

Datum ColumnWriter::writeThroughInput(const Value& value) {
    Routines& routines = *routines_;
    const bool isJson = routines.baseType == JSONOID;
    std::string bytes;
    if (isJson) {
        writeJsonbScalar(bytes, value, *pool_);
    } else {
        bytes = routines.baseType == BYTEAOID && value.datatype() == rdf::Datatype::HexBinary
                    ? "\\x"
                    : "";
        appendText(bytes, value, *pool_);
    }
    return isJson ? routines.fromJsonb(bytes) : routines.fromText(bytes.c_str());
}

Datum ColumnWriter::writeList(engine::Row values) {
    Routines& routines = *routines_;
    Datum datum = 0;
    if (routines.baseType == JSONBOID) {
        datum = PointerGetDatum(arrays_.datum(values).data());
    } else if (routines.isArray) {
        datum = routines.fromText(arrayText(values, *pool_).c_str());
    } else if (routines.baseType == JSONOID || routines.baseType == TEXTOID ||
               routines.baseType == VARCHAROID) {
        datum = routines.fromJsonb(arrays_.datum(values));
    } else {
        throw routines.mismatch().hint(
            "A list fits a column of type jsonb, json or text, or an array.");
    }
    return routines.withinDomain(datum, false);
}

void ColumnWriter::refuse(const Value& value) const {
    throw routines_->mismatch()
        .detail(fmt::format("The value is {}.", rdf::toString(pool_->toTerm(value))))
        .hint("A column of type text or jsonb takes any value.");
}

}  // namespace starql::pg
