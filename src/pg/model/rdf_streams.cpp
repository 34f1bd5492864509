// starql_create_rdf_stream, and the table that it makes.
#include <algorithm>
#include <string>

#include "base/characters.hpp"
#include "pg/model/catalog.hpp"
#include "pg/model/model_arguments.hpp"
#include "pg/model/streams.hpp"
#include "rdf/encoding.hpp"
#include "sql/print.hpp"

#include "pg/postgres.hpp"

extern "C" {
#include "common/hashfn.h"
}

namespace starql::pg {
namespace {

enum Argument : std::uint8_t { StreamName, Iri, Lateness, IdleTimeout };

/// The comment by which a table is recognised after its stream or the extension was dropped.
constexpr std::string_view mark = "triples of a starql RDF stream";

/// A name that is too long ends in a hash of it all, since IRIs tend to begin alike.
std::string tableNameOf(const std::string& stream) {
    std::string name = foldCase(stream);
    if (name.size() <= maxIdentifierBytes) {
        return name;
    }
    const std::string hash =
        fmt::format("_{:08x}", hash_bytes(reinterpret_cast<const unsigned char*>(name.data()),
                                          static_cast<int>(name.size())));
    name.resize(maxIdentifierBytes - hash.size());
    return name.substr(0, rdf::validPrefix(name)) + hash;
}

struct Table {
    Oid oid = InvalidOid;
    bool isMarked = false;
    bool isOwn = false;  ///< Not a lesser role's, since anyone can write the mark.
};

std::optional<Table> findTable(const Spi& spi, const sql::RelationName& name) {
    const auto rows = spi.execute(R"(
        SELECT c.oid, relkind IN ('r', 'p') AND obj_description(c.oid, 'pg_class') = $3,
               pg_has_role(relowner, 'USAGE') AND pg_has_role(relowner, current_user, 'USAGE')
        FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
        WHERE nspname = $1 AND relname = $2)",
                                  {name.schema, name.name, std::string(mark)});
    if (rows.empty()) {
        return std::nullopt;
    }
    return Table{static_cast<Oid>(rows[0].integer(0)), rows[0].boolean(1), rows[0].boolean(2)};
}

// An identity column needs no grant on its sequence.
void createTable(const Spi& spi, const sql::RelationName& name) {
    spi.execute(fmt::format(R"(
        CREATE TABLE {0} (
            "time"    timestamptz NOT NULL DEFAULT now(),
            arrival   bigint GENERATED ALWAYS AS IDENTITY,
            subject   text COLLATE "C" NOT NULL,
            predicate text COLLATE "C" NOT NULL,
            object    text COLLATE "C" NOT NULL);
        CREATE INDEX ON {0} ("time");
        COMMENT ON TABLE {0} IS {1})",
                            sql::quoteRelation(name), quoteLiteral(mark)));
}

/// The table that the stream has, else one in `schema`, which is made unless starql made it before.
sql::RelationName provideTable(const Spi& spi, const std::string& stream, const Field& schema) {
    for (const mapping::Stream& former : loadStreams(spi)) {
        if (former.holdsRdf && foldCase(former.name) == foldCase(stream) &&
            findTable(spi, former.relation)) {
            return former.relation;
        }
    }
    sql::RelationName name{schemaToCreateIn(schema, "create an RDF stream"), tableNameOf(stream)};
    const std::string shown = quoteIfNeeded(name.schema) + '.' + quoteIfNeeded(name.name);
    const std::optional<Table> table = findTable(spi, name);
    if (!table) {
        createTable(spi, name);
    } else if (!table->isMarked) {
        throw Error(ErrorCode::DuplicateObject, "relation {} already exists", shown)
            .detail("It is not the table of an RDF stream.")
            .hint("Give the stream another name.");
    } else if (!table->isOwn) {
        throw Error(ErrorCode::NoPrivilege, "must be owner of table {}", shown);
    }
    return name;
}

}  // namespace

STARQL_FUNCTION(starql_create_rdf_stream) {
    mapping::Stream stream{.name = definitionName(arguments),
                           .iri = optionalIriArgument(arguments, Iri).value_or(""),
                           .timeColumn = "time",
                           .orderColumn = "arrival",
                           .holdsRdf = true,
                           .lateness = arguments.duration(Lateness),
                           .idleTimeout = positiveDuration(arguments, IdleTimeout)};
    const Field schema = currentSchema();
    ModelChange change;
    stream.relation = provideTable(change.spi(), stream.name, schema);
    declareStream(change, stream);
    PG_RETURN_OID(findTable(change.spi(), stream.relation).value_or(Table{}).oid);
}

}  // namespace starql::pg
