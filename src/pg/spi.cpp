#include "pg/spi.hpp"

#include <iomanip>
#include <map>
#include <sstream>
#include <utility>

#include <fmt/format.h>

#include "base/interrupt.hpp"
#include "pg/convert.hpp"
#include "pg/guard.hpp"
#include "pg/scope.hpp"

#include "pg/postgres.hpp"

extern "C" {
#include "catalog/pg_type.h"
#include "executor/spi.h"
#include "utils/snapmgr.h"
#include "utils/timestamp.h"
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

struct Parameters {
    explicit Parameters(std::initializer_list<Field> fields) : types(fields.size(), TEXTOID) {
        for (const Field& field : fields) {
            values.push_back(field ? textDatum(*field) : Datum{0});
            nulls += field ? ' ' : 'n';
        }
    }

    [[nodiscard]] int count() const { return static_cast<int>(types.size()); }

    std::vector<Oid> types;
    std::vector<Datum> values;
    std::string nulls;
};

/// `execute` calls SPI, and returns its status.
template <typename Execute>
std::vector<Row> rowsOf(Execute execute) {
    return takeRows(server([&] {
        if (const int status = execute(); status < 0) {
            elog(ERROR, "SPI failed: %s", SPI_result_code_string(status));
        }
        return SPI_tuptable;
    }));
}

std::vector<Row> run(std::string_view sql, Parameters parameters, bool readOnly) {
    const std::string statement = toServer(sql);
    return rowsOf([&] {
        return SPI_execute_with_args(statement.c_str(), parameters.count(), parameters.types.data(),
                                     parameters.values.data(), parameters.nulls.c_str(), readOnly,
                                     0);
    });
}

SPIPlanPtr keptPlan(std::string_view sql, Parameters& parameters) {
    static std::map<std::string, SPIPlanPtr, std::less<>> plans;
    if (const auto known = plans.find(sql); known != plans.end()) {
        return known->second;
    }
    const std::string statement = toServer(sql);
    SPIPlanPtr plan = server([&] {
        SPIPlanPtr fresh =
            SPI_prepare(statement.c_str(), parameters.count(), parameters.types.data());
        SPI_keepplan(fresh);
        return fresh;
    });
    return plans.emplace(sql, plan).first->second;
}

}  // namespace

Field booleanField(bool value) {
    return value ? "t" : "f";
}

Field integerField(std::optional<std::int64_t> value) {
    return value ? Field(std::to_string(*value)) : Field();
}

Field timestampField(Instant time) {
    return server([&] { return timestamptz_to_str(toTimestamp(time)); });
}

Field arrayField(std::span<const std::string> elements) {
    std::ostringstream array;
    const char* separator = "";
    for (const std::string& element : elements) {
        array << std::exchange(separator, ",") << std::quoted(element);
    }
    return '{' + array.str() + '}';
}

Field arrayField(std::span<const std::int64_t> elements) {
    return fmt::format("{{{}}}", fmt::join(elements, ","));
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
    return run(sql, Parameters(parameters), true);
}

std::vector<Row> Spi::execute(std::string_view sql, std::initializer_list<Field> parameters) const {
    return run(sql, Parameters(parameters), false);
}

std::vector<Row> Spi::repeat(std::string_view sql, std::initializer_list<Field> parameters,
                             Sight sight) const {
    Parameters bound(parameters);
    SPIPlanPtr plan = keptPlan(sql, bound);
    return rowsOf([&] {
        return SPI_execute_snapshot(plan, bound.values.data(), bound.nulls.c_str(),
                                    sight == Sight::Latest ? GetLatestSnapshot() : InvalidSnapshot,
                                    InvalidSnapshot, false, true, 0);
    });
}

}  // namespace starql::pg
