#include "pg/model/streams.hpp"

#include <algorithm>
#include <iterator>
#include <vector>

#include <fmt/format.h>

#include "base/characters.hpp"
#include "pg/live/change_log.hpp"
#include "pg/model/catalog.hpp"
#include "pg/model/model_arguments.hpp"
#include "pg/model/stored_mappings.hpp"
#include "pg/scan/column_reader.hpp"
#include "sql/print.hpp"

#include "pg/postgres.hpp"

extern "C" {
#include "catalog/namespace.h"
#include "catalog/pg_class.h"
#include "catalog/pg_type.h"
#include "storage/lmgr.h"
#include "utils/lsyscache.h"
#include "utils/typcache.h"
}

namespace starql::pg {
namespace {

/// The positions of the arguments of `starql_create_stream`.
enum Argument : std::uint8_t {
    StreamName,
    StreamRelation,
    TimeColumn,
    TimeZone,
    TimeUnit,
    OrderColumn,
    Iri,
    Lateness,
    IdleTimeout,
    TrackChanges,
};

struct Attribute {
    std::string name;
    Oid type;  ///< Of a domain, its base type.
    bool isVirtual;

    [[nodiscard]] bool isTemporal() const {
        return type == TIMESTAMPTZOID || type == TIMESTAMPOID || type == DATEOID;
    }
    [[nodiscard]] bool isNumeric() const {
        return type == INT2OID || type == INT4OID || type == INT8OID || type == NUMERICOID ||
               type == FLOAT4OID || type == FLOAT8OID;
    }
};

/// A relation that is to be a stream.
struct Candidate {
    sql::RelationName name;
    char kind;
    std::vector<Attribute> columns;

    [[nodiscard]] bool isTable() const {
        return kind == RELKIND_RELATION || kind == RELKIND_PARTITIONED_TABLE;
    }
};

/// Looks in the caller's `search_path`, for the name as written and then as SQL would fold it.
Oid relationNamed(const std::string& name) {
    for (const std::string& spelling : {toServer(name), toServer(foldCase(name))}) {
        const Oid relation = server([&] { return RelnameGetRelid(spelling.c_str()); });
        if (OidIsValid(relation)) {
            return relation;
        }
    }
    throw Error(ErrorCode::UndefinedObject, "there is no table or view \"{}\"", name)
        .hint("Name the stream's table or view in the argument \"relation\".");
}

Candidate inspect(const Spi& spi, Oid relation) {
    server([&] { LockRelationOid(relation, AccessShareLock); });
    const Field oid = std::to_string(relation);
    const auto found = spi.execute(R"(
        SELECT CASE n.oid WHEN pg_my_temp_schema() THEN 'pg_temp' ELSE nspname END, relname, relkind
        FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace WHERE c.oid = $1::oid)",
                                   {oid});
    if (found.empty()) {
        throw Error(ErrorCode::UndefinedObject, "relation with OID {} does not exist", relation);
    }
    Candidate candidate{.name = {.schema = found[0].text(0), .name = found[0].text(1)},
                        .kind = found[0].text(2).front()};
    if (!candidate.isTable() && candidate.kind != RELKIND_VIEW &&
        candidate.kind != RELKIND_MATVIEW && candidate.kind != RELKIND_FOREIGN_TABLE) {
        throw Error(ErrorCode::InvalidValue, "\"{}\" is not a table or view", candidate.name.name);
    }
    for (const Row& row : spi.execute(R"(
        SELECT attname, atttypid, attgenerated = 'v' FROM pg_attribute
        WHERE attrelid = $1::oid AND attnum > 0 AND NOT attisdropped ORDER BY attnum)",
                                      {oid})) {
        const auto type = static_cast<Oid>(row.integer(1));
        candidate.columns.push_back(
            {row.text(0), server([&] { return getBaseType(type); }), row.boolean(2)});
    }
    return candidate;
}

const Attribute& columnNamed(const Candidate& candidate, const std::string& name) {
    const auto found = std::ranges::find(candidate.columns, name, &Attribute::name);
    if (found == candidate.columns.end()) {
        throw Error(ErrorCode::UndefinedColumn, R"(column "{}" of relation "{}" does not exist)",
                    name, candidate.name.name);
    }
    return *found;
}

std::string defaultTimeColumn(const Candidate& candidate) {
    std::vector<std::string> temporal;
    std::vector<std::string> numeric;
    for (const Attribute& column : candidate.columns) {
        if (column.name == "timestamp") {
            return column.name;
        }
        if (column.isTemporal() || column.isNumeric()) {
            (column.isTemporal() ? temporal : numeric).push_back(column.name);
        }
    }
    if (temporal.size() == 1) {
        return temporal.front();
    }
    const auto& choices = temporal.empty() ? numeric : temporal;
    if (choices.empty()) {
        throw Error(ErrorCode::InvalidValue, "relation \"{}\" has no column that can hold a time",
                    candidate.name.name);
    }
    throw Error(ErrorCode::InvalidValue,
                R"(cannot choose the time column of relation "{}" among "{}")", candidate.name.name,
                fmt::join(choices, R"(", ")"))
        .hint("Name it in the argument \"time_column\".");
}

std::string timeColumnOf(const Candidate& candidate, const Field& given) {
    const Attribute& column = columnNamed(candidate, given ? *given : defaultTimeColumn(candidate));
    if (!column.isTemporal() && !column.isNumeric()) {
        throw Error(ErrorCode::DatatypeMismatch, "column \"{}\" cannot hold a time", column.name)
            .hint("A time column is a timestamptz, a timestamp, a date or a number.");
    }
    return column.name;
}

Field orderColumnOf(const Candidate& candidate, const Field& given) {
    if (given) {
        const Oid type = columnNamed(candidate, *given).type;
        if (server([&] { return lookup_type_cache(type, TYPECACHE_LT_OPR)->lt_opr; }) ==
            InvalidOid) {
            throw Error(ErrorCode::DatatypeMismatch, "column \"{}\" has no order", *given);
        }
    }
    return given;
}

Field intervalField(Duration length) {
    return fmt::format("{} microseconds", length);
}

void checkUnclaimed(const Spi& spi, const sql::RelationName& relation, const Field& iri) {
    for (const mapping::Stream& other : loadStreams(spi)) {
        if (other.relation == relation) {
            throw Error(ErrorCode::DuplicateObject, R"(relation "{}" already carries stream "{}")",
                        relation.name, other.name)
                .hint("Declare the second stream on a view of it.");
        }
        if (iri == other.iri) {
            throw Error(ErrorCode::DuplicateObject, "<{}> is already the IRI of stream \"{}\"",
                        other.iri, other.name);
        }
    }
}

bool deleteStream(ModelChange& change, const std::string& name) {
    const auto deleted =
        change.write("DELETE FROM starql.stored_streams WHERE lower(name) = $1 RETURNING name",
                     {foldCase(name)});
    for (const Row& row : deleted) {
        stopTracking(change.spi(), row.text(0));
    }
    return !deleted.empty();
}

std::vector<Description> describeStored(const Spi& spi) {
    return describe(loadMappings(spi), loadStreams(spi), OnFailure::Defer);
}

/// Tells of the mappings that are static now: those that read `stream` and those that had a stream.
void reportStaticMappings(const Spi& spi, const std::vector<Description>& before,
                          const std::string& stream) {
    const std::vector<Description> after = describeStored(spi);
    for (std::size_t i = 0; i < after.size(); ++i) {
        const auto& [mapping, streamsRead, warning, dependencies] = after[i];
        const auto& formerTime = before.at(i).mapping.time;
        if (warning && std::ranges::find(streamsRead, stream) != streamsRead.end()) {
            warn(*warning);
        } else if (formerTime && !mapping.time && !mapping.failure) {
            notify({.code = ErrorCode::InvalidValue,
                    .message = fmt::format(R"(mapping "{}" of stream "{}" becomes static)",
                                           mapping.name, formerTime->stream)});
        }
    }
}

}  // namespace

sql::ColumnType timeTypeOf(const mapping::Stream& stream) {
    const Spi spi;
    const std::string relation = sql::quoteRelation(stream.relation);
    const auto oid =
        static_cast<Oid>(spi.execute("SELECT $1::regclass::oid", {relation}).at(0).integer(0));
    return columnTypeOf(columnNamed(inspect(spi, oid), stream.timeColumn).type);
}

void declareStream(ModelChange& change, const mapping::Stream& stream) {
    const std::vector<Description> before = describeStored(change.spi());
    const Field iri = nonEmptyField(stream.iri);
    deleteStream(change, stream.name);
    checkUnclaimed(change.spi(), stream.relation, iri);
    change.write(
        R"(
        INSERT INTO starql.stored_streams
            (name, relation_schema, relation_name, time_column, time_zone, time_unit,
             order_column, iri, lateness, idle_timeout, track_changes, holds_rdf)
        VALUES ($1, $2, $3, $4, $5, $6::interval, $7, $8, $9::interval, $10::interval,
                $11::boolean, $12::boolean))",
        {stream.name, stream.relation.schema, stream.relation.name, stream.timeColumn,
         stream.timeZone, intervalField(stream.timeUnit), nonEmptyField(stream.orderColumn), iri,
         intervalField(stream.lateness), intervalField(stream.idleTimeout),
         booleanField(stream.trackChanges), booleanField(stream.holdsRdf)});
    if (stream.trackChanges) {
        startTracking(change.spi(), stream.name, stream.relation);
    }
    change.finish();
    reportStaticMappings(change.spi(), before, stream.name);
}

bool dropStream(ModelChange& change, const std::string& name) {
    const std::vector<Description> before = describeStored(change.spi());
    if (!deleteStream(change, name)) {
        return false;
    }
    change.finish();
    reportStaticMappings(change.spi(), before, name);
    return true;
}

STARQL_FUNCTION(starql_create_stream) {
    const std::string name = definitionName(arguments);
    const Oid relation = arguments.isNull(StreamRelation)
                             ? relationNamed(name)
                             : DatumGetObjectId(arguments.datum(StreamRelation));
    const Field iri = optionalIriArgument(arguments, Iri);
    const std::string zone = arguments.text(TimeZone);
    const bool trackChanges = arguments.boolean(TrackChanges);
    fromLocalTime(0, zone);

    ModelChange change;
    const Candidate candidate = inspect(change.spi(), relation);
    if (trackChanges && !candidate.isTable()) {
        throw arguments.invalid(TrackChanges, "needs a table");
    }
    const std::string timeColumn = timeColumnOf(candidate, arguments.optionalName(TimeColumn));
    // A trigger sees such a column as null.
    if (trackChanges && columnNamed(candidate, timeColumn).isVirtual) {
        throw arguments.invalid(TrackChanges, "needs a time column that is stored");
    }
    declareStream(
        change,
        {.name = name,
         .iri = iri.value_or(""),
         .relation = candidate.name,
         .timeColumn = timeColumn,
         .timeZone = zone,
         .timeUnit = positiveDuration(arguments, TimeUnit),
         .orderColumn = orderColumnOf(candidate, arguments.optionalName(OrderColumn)).value_or(""),
         .lateness = arguments.duration(Lateness),
         .idleTimeout = positiveDuration(arguments, IdleTimeout),
         .trackChanges = trackChanges});
    PG_RETURN_VOID();
}

}  // namespace starql::pg
