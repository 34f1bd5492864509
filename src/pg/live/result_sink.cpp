#include "pg/live/result_sink.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "base/characters.hpp"
#include "pg/convert.hpp"
#include "pg/model/catalog.hpp"
#include "pg/spi.hpp"
#include "sql/print.hpp"

#include "pg/postgres.hpp"

extern "C" {
#include "access/table.h"
#include "catalog/namespace.h"
#include "commands/async.h"
#include "executor/spi.h"
#include "miscadmin.h"
#include "nodes/makefuncs.h"
#include "utils/acl.h"
#include "utils/queryenvironment.h"
#include "utils/rel.h"
}

namespace starql::pg {
namespace {

std::vector<std::string> columnsFor(const std::vector<std::string>& variables) {
    std::vector<std::string> columns{"time"};
    std::ranges::transform(variables, std::back_inserter(columns), foldCase);
    return columns;
}

/// The table's own types for those columns. Any others keep their defaults.
TupleDesc describeColumns(const RunRecord& record, const std::vector<std::string>& columns) {
    const std::string schema = toServer(record.schema);
    const std::string name = toServer(record.name);
    Relation table = server([&] {
        return table_openrv(makeRangeVar(pstrdup(schema.c_str()), pstrdup(name.c_str()), -1),
                            RowExclusiveLock);
    });
    if (!server([&] { return has_privs_of_role(table->rd_rel->relowner, GetUserId()); })) {
        throw Error(ErrorCode::NoPrivilege,
                    R"(result table "{}" does not belong to "{}", who owns the query)", record.name,
                    record.owner)
            .hint("Give both the same owner with starql_alter_query.");
    }
    TupleDesc descriptor =
        server([&] { return CreateTemplateTupleDesc(static_cast<int>(columns.size())); });
    AttrNumber place = 0;
    for (const std::string& column : columns) {
        const int number = SPI_fnumber(table->rd_att, toServer(column).c_str());
        if (number <= 0) {
            throw Error(ErrorCode::UndefinedColumn,
                        R"(column "{}" of result table "{}" does not exist)", column, record.name)
                .hint("Register the query again with replace => true.");
        }
        TupleDescCopyEntry(descriptor, ++place, table->rd_att, static_cast<AttrNumber>(number));
    }
    server([&] { table_close(table, NoLock); });
    return descriptor;
}

}  // namespace

ResultSink::ResultSink(const RunRecord& record, const std::vector<std::string>& variables)
    : record_(record),
      table_(sql::quoteRelation({record.schema, record.name})),
      columns_(columnsFor(variables)),
      pending_(describeColumns(record, columns_)) {}

std::int64_t ResultSink::insert(TimeRange times) {
    const std::int64_t count = pending_.size();
    if (count == 0) {
        return 0;
    }
    std::vector<std::string> quoted;
    std::ranges::transform(columns_, std::back_inserter(quoted), quoteIfNeeded);
    std::string name = "starql_results";
    EphemeralNamedRelationData rows{.md = {.name = name.data(),
                                           .tupdesc = pending_.descriptor(),
                                           .enrtype = ENR_NAMED_TUPLESTORE,
                                           .enrtuples = static_cast<double>(count)},
                                    .reldata = pending_.store()};
    {
        const Spi spi;
        server([&] { SPI_register_relation(&rows); });
        spi.execute(fmt::format("INSERT INTO {} ({}) SELECT * FROM {}", table_,
                                fmt::join(quoted, ", "), name));
    }
    pending_.clear();
    if (!record_.channel.empty()) {
        const std::string channel = toServer(record_.channel);
        const std::string payload = toServer(nlohmann::ordered_json{
            {"query", record_.name},
            {"rows", count},
            {"since", instantText(times.first)},
            {"until",
             instantText(times.last + 1)}}.dump());
        server([&] { Async_Notify(channel.c_str(), payload.c_str()); });
    }
    return count;
}

void ResultSink::remove(TimeRange times) const {
    const Spi spi;
    spi.execute(
        fmt::format(R"(DELETE FROM {} WHERE "time" BETWEEN $1::timestamptz AND $2::timestamptz)",
                    table_),
        {timestampField(times.first), timestampField(times.last)});
}

std::optional<Instant> ResultSink::newest() const {
    const Spi spi;
    return spi
        .execute(fmt::format(R"(
            SELECT (extract(epoch FROM max("time")) * 1000000)::bigint FROM {} WHERE "time" <= $1::timestamptz)",
                             table_),
                 {timestampField(endOfTime)})
        .at(0)
        .optionalInteger(0);
}

}  // namespace starql::pg
