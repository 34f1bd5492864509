// starql_bootstrap_mappings: what the system catalogs say of a relation, for `mapping::bootstrap`.
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include "mapping/bootstrap.hpp"
#include "pg/model/model_arguments.hpp"
#include "pg/scope.hpp"
#include "pg/spi.hpp"

#include "pg/postgres.hpp"

namespace starql::pg {
namespace {

std::vector<std::string> namesIn(const Field& json) {
    return json ? nlohmann::json::parse(*json).get<std::vector<std::string>>()
                : std::vector<std::string>();
}

/// The primary key, else the shortest unique key without nulls.
std::vector<std::string> keyOf(const Spi& spi, const std::string& relation) {
    const auto rows = spi.read(R"(
        SELECT json_agg(attname ORDER BY place)
        FROM pg_index CROSS JOIN unnest(indkey) WITH ORDINALITY AS key (number, place)
        LEFT JOIN pg_attribute ON attrelid = indrelid AND attnum = number
        WHERE indrelid = $1::oid AND indisunique AND indisvalid AND indpred IS NULL
          AND place <= indnkeyatts
        GROUP BY indexrelid HAVING every(attnotnull IS TRUE AND NOT EXISTS (
            SELECT FROM pg_constraint
            WHERE conrelid = indrelid AND contype = 'n' AND conkey[1] = attnum AND NOT convalidated))
        ORDER BY indisprimary DESC, indnkeyatts, array_agg(number ORDER BY place) LIMIT 1)",
                               {relation});
    return namesIn(rows.empty() ? Field() : rows[0].field(0));
}

mapping::RelationSketch sketchOf(const Spi& spi, const std::string& relation) {
    const auto rows = spi.read(R"(
        SELECT r.schema, r.name, r.schema NOT IN ('public', 'pg_temp'), relkind IN ('r', 'p', 'm'),
               s.time_column,
               (SELECT json_agg(attname ORDER BY attnum) FROM pg_attribute
                WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped)
        FROM pg_class c
        JOIN pg_namespace n ON n.oid = relnamespace
        CROSS JOIN LATERAL (
            SELECT CASE n.oid WHEN pg_my_temp_schema() THEN 'pg_temp' ELSE nspname END, relname
        ) AS r (schema, name)
        LEFT JOIN starql.stored_streams s ON relation_schema = r.schema AND relation_name = r.name
        WHERE c.oid = $1::oid AND relkind IN ('r', 'p', 'm', 'v', 'f'))",
                               {relation});
    if (rows.empty()) {
        throw Error(ErrorCode::InvalidValue, "argument \"relation\" is not a table or a view");
    }
    const Row& row = rows[0];
    return {.name = {.schema = row.text(0), .name = row.text(1)},
            .qualified = row.boolean(2),
            .columns = namesIn(row.field(5)),
            .key = keyOf(spi, relation),
            .storesRows = row.boolean(3),
            .timeColumn = row.text(4)};
}

/// Without the copies that the server keeps for each partition of a parent.
std::vector<mapping::ForeignKeySketch> foreignKeysOf(const Spi& spi, const std::string& relation) {
    std::vector<mapping::ForeignKeySketch> keys;
    for (const Row& row : spi.read(R"(
        SELECT conname, json_agg(ours.attname ORDER BY place),
               confrelid, json_agg(theirs.attname ORDER BY place),
               every(ARRAY[ours.atttypid, theirs.atttypid]::regtype[]
                     <@ '{int2, int4, int8, text, varchar, uuid, date}'
                     AND collisdeterministic IS NOT FALSE)
        FROM pg_constraint k
        CROSS JOIN unnest(conkey, confkey) WITH ORDINALITY AS pair (child, parent, place)
        JOIN pg_attribute ours ON ours.attrelid = conrelid AND ours.attnum = child
        JOIN pg_attribute theirs ON theirs.attrelid = confrelid AND theirs.attnum = parent
        LEFT JOIN pg_collation l ON l.oid = theirs.attcollation
        WHERE conrelid = $1::oid AND contype = 'f' AND NOT EXISTS (
            SELECT FROM pg_constraint p WHERE p.oid = k.conparentid AND p.conrelid = k.conrelid)
        GROUP BY k.oid ORDER BY conname)",
                                   {relation})) {
        keys.push_back({.name = row.text(0),
                        .columns = namesIn(row.field(1)),
                        .parent = sketchOf(spi, row.text(2)),
                        .parentColumns = namesIn(row.field(3)),
                        .sameSpelling = row.boolean(4)});
    }
    return keys;
}

std::string bootstrap(const std::string& relation, const std::string& base) {
    const SettingsScope scope;
    const Spi spi;
    return mapping::bootstrap(sketchOf(spi, relation), foreignKeysOf(spi, relation), base);
}

}  // namespace

STARQL_FUNCTION(starql_bootstrap_mappings) {
    return textDatum(
        bootstrap(std::to_string(DatumGetObjectId(arguments.datum(0))), iriArgument(arguments, 1)));
}

}  // namespace starql::pg
