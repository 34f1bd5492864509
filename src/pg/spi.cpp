#include "pg/spi.hpp"

#include <iomanip>
#include <sstream>
#include <utility>

#include "base/interrupt.hpp"
#include "pg/convert.hpp"
#include "pg/guard.hpp"
#include "pg/scope.hpp"

#include "pg/postgres.hpp"

extern "C" {
#include "catalog/pg_type.h"
#include "executor/spi.h"
}

namespace starql::pg {
namespace {

Field fieldOf(HeapTuple tuple, TupleDesc columns, int number) {
    char* value = server([&] { return SPI_getvalue(tuple, columns, number); });
    if (value == nullptr) {
        return std::nullopt;
    }
    Field field = fromServer(value);
    server([&] { pfree(value); });
    return field;
}

std::vector<Row> takeRows(SPITupleTable* table) {
    std::vector<Row> rows;
    for (std::uint64_t i = 0; table != nullptr && i < table->numvals; ++i) {
        checkInterrupt();
        std::vector<Field> fields;
        for (int number = 1; number <= table->tupdesc->natts; ++number) {
            fields.push_back(fieldOf(table->vals[i], table->tupdesc, number));
        }
        rows.emplace_back(std::move(fields));
    }
    server([&] { SPI_freetuptable(table); });
    return rows;
}

std::vector<Row> run(std::string_view sql, std::initializer_list<Field> parameters, bool readOnly) {
    const std::string statement = toServer(sql);
    std::vector<Oid> types(parameters.size(), TEXTOID);
    std::vector<Datum> values;
    std::string nulls;
    for (const Field& parameter : parameters) {
        values.push_back(parameter ? textDatum(*parameter) : Datum{0});
        nulls += parameter ? ' ' : 'n';
    }
    return takeRows(server([&] {
        const int status =
            SPI_execute_with_args(statement.c_str(), static_cast<int>(types.size()), types.data(),
                                  values.data(), nulls.c_str(), readOnly, 0);
        if (status < 0) {
            elog(ERROR, "SPI failed: %s", SPI_result_code_string(status));
        }
        return SPI_tuptable;
    }));
}

}  // namespace

Field booleanField(bool value) {
    return value ? "t" : "f";
}

Field arrayField(std::span<const std::string> elements) {
    std::ostringstream array;
    const char* separator = "";
    for (const std::string& element : elements) {
        array << std::exchange(separator, ",") << std::quoted(element);
    }
    return '{' + array.str() + '}';
}

Field nonEmptyField(std::string text) {
    return text.empty() ? Field() : Field(std::move(text));
}

Spi::Spi() {
    server([] { SPI_connect(); });
}

Spi::~Spi() {
    restore([] { SPI_finish(); });
}

// Being members, they cannot be called without a connection.
std::vector<Row> Spi::read(std::string_view sql, std::initializer_list<Field> parameters) const {
    return run(sql, parameters, true);
}

std::vector<Row> Spi::execute(std::string_view sql, std::initializer_list<Field> parameters) const {
    return run(sql, parameters, false);
}

}  // namespace starql::pg
