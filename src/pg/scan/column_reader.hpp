// SQL values as their natural RDF literals (R2RML, section 10.2), whatever the session's settings.
#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "engine/term_pool.hpp"
#include "engine/value.hpp"
#include "pg/convert.hpp"
#include "pg/server_types.hpp"
#include "sql/column_type.hpp"

namespace starql::pg {

/// A domain has the type of its base. Calls the server through `server`.
sql::ColumnType columnTypeOf(Oid type);

/// Called from C++; it crosses to the server itself where it must.
class ColumnReader {
public:
    /// `planned` tells whether a text spells terms. `mappings` are the names for errors to give,
    /// and must outlive it.
    ColumnReader(Oid type, sql::ColumnType planned, engine::TermPool& pool,
                 std::span<const std::string> mappings);

    /// The datum is not null. Throws 22000 for a value that its datatype lacks: an infinite date, a
    /// numeric NaN, an interval whose months and days differ in sign; and for a text that should
    /// spell a term and does not. Only the output function of an `Other` type can leave garbage in
    /// the current memory context.
    engine::Value read(Datum datum) {
        if (type_ == sql::ColumnType::Double) {
            return readDouble(datum);
        }
        if (type_ == sql::ColumnType::Integer) {
            return readInteger(datum, spareBits_);
        }
        if (type_ == sql::ColumnType::Boolean) {
            return engine::Value::boolean(datum != 0);
        }
        engine::Value value = readOther(datum);
        if (!value.bound()) [[unlikely]] {
            refuse(datum);
        }
        return value;
    }

    /// The same for a column of `count` rows, whose values lie `stride` apart. `nulls` may be null.
    void read(const Datum* datums, const bool* nulls, std::size_t count, engine::Value* values,
              std::size_t stride);

private:
    static engine::Value readDouble(Datum datum) {
        return engine::Value::real(std::bit_cast<double>(datum));
    }
    static engine::Value readInteger(Datum datum, int spareBits) {
        return engine::Value::integer(static_cast<std::int64_t>(datum << spareBits) >> spareBits);
    }

    [[noreturn]] void refuse(Datum datum);
    /// Unbound for a value that its datatype lacks.
    engine::Value readOther(Datum datum);
    engine::Value readVariable(Datum datum);
    engine::Value readText(std::string_view text);
    engine::Value readSpelled(std::string_view spelling);
    engine::Value readThroughOutput(Datum datum);

    engine::TermPool* pool_;
    std::span<const std::string> mappings_;
    Oid baseType_;
    sql::ColumnType type_;
    int spareBits_ = 0;  ///< The high bits of a datum that an integer does not use.
    Oid outputFunction_ = 0;
    std::string text_;
    /// The triples of one subject tend to follow each other.
    std::string lastSpelling_;
    engine::Value lastTerm_;
};

}  // namespace starql::pg
