#include "pg/model/result_table.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <map>
#include <utility>

#include "algebra/compile.hpp"
#include "algebra/result_types.hpp"
#include "base/characters.hpp"
#include "pg/model/catalog.hpp"
#include "pg/named_tables.hpp"
#include "pg/result/result_former.hpp"

namespace starql::pg {
namespace {

const char* sqlType(algebra::ResultType type) {
    switch (type) {
    case algebra::ResultType::Text: return "text";
    case algebra::ResultType::Bigint: return "bigint";
    case algebra::ResultType::Numeric: return "numeric";
    case algebra::ResultType::Double: return "double precision";
    case algebra::ResultType::Boolean: return "boolean";
    case algebra::ResultType::Timestamp: return "timestamp with time zone";
    case algebra::ResultType::Interval: return "interval";
    case algebra::ResultType::Mixed: break;
    }
    return "jsonb";
}

std::string columnName(const std::string& variable, std::span<const std::string> earlier) {
    constexpr std::array reserved{"time", "tableoid", "xmin", "cmin", "xmax", "cmax", "ctid"};
    std::string name = foldCase(variable);
    const auto refusal = [&](std::string detail) {
        return Error(ErrorCode::InvalidValue, "variable ?{} cannot be a result column", variable)
            .detail(std::move(detail))
            .hint("Rename the variable.");
    };
    if (toServer(name).size() > maxIdentifierBytes) {
        throw refusal(fmt::format("A column's name has at most {} bytes.", maxIdentifierBytes));
    }
    if (std::ranges::find(reserved, name) != reserved.end() ||
        std::ranges::find(earlier, name) != earlier.end()) {
        throw refusal(fmt::format("The table has another column \"{}\".", name));
    }
    return name;
}

}  // namespace

std::vector<std::string> columnNamesOf(const algebra::Query& query) {
    std::vector<std::string> names;
    names.reserve(query.columns.size());
    for (const algebra::ResultColumn& column : query.columns) {
        names.push_back(columnName(column.name, names));
    }
    return names;
}

std::vector<TableColumn> resultColumns(const algebra::Model& model,
                                       const algebra::RegisteredQuery& query, Warnings& warnings) {
    NamedTables tables(query.searchPath);
    const algebra::Script script =
        algebra::compile(query.text,
                         {.model = model,
                          .parameters = query.parameters,
                          .now = [&] { return query.registeredAt; },
                          .statement = query.statement,
                          .dialect = query.dialect,
                          .findTable = std::bind_front(&NamedTables::find, &tables)},
                         warnings);
    std::vector<TableColumn> columns;
    if (script.queries.back().timing.timeline) {
        for (const auto& [name, type] : atomFields) {
            columns.push_back({std::string(name), sqlType(type)});
        }
        return columns;
    }
    const std::vector<algebra::ResultType> types = algebra::resultTypes(script);
    for (std::string& name : columnNamesOf(script.queries.back())) {
        columns.push_back({.name = std::move(name), .type = sqlType(types.at(columns.size()))});
    }
    return columns;
}

std::string toString(std::span<const TableColumn> columns) {
    std::string list;
    for (const TableColumn& column : columns) {
        list += fmt::format("{}{} {}", list.empty() ? "" : ", ", quoteIfNeeded(column.name),
                            column.type);
    }
    return list;
}

// A table is recognised by its comment, which outlasts the registration and the extension, or else
// by the function that returns its rows, since users may write a comment of their own.
ResultTable::ResultTable(const Spi& spi, sql::RelationName name, bool registered)
    : spi_(&spi), name_(std::move(name)) {
    const auto rows = spi.execute(R"(
        SELECT c.oid IS NOT NULL, pg_has_role(c.relowner, 'USAGE'),
               c.relkind IN ('r', 'p') AND obj_description(c.oid, 'pg_class') = $4,
               p.prorettype = c.reltype, pg_has_role(c.relowner, current_user, 'USAGE')
        FROM pg_namespace n
        LEFT JOIN pg_class c ON c.relnamespace = n.oid AND c.relname = $2
        LEFT JOIN pg_proc p ON p.pronamespace = n.oid AND p.proname = $2 || $3
            AND oidvectortypes(p.proargtypes) =
                'timestamp with time zone, timestamp with time zone, jsonb'
        WHERE n.nspname = $1)",
                                  {name_.schema, name_.name, std::string(functionSuffix), mark()});
    if (rows.empty() || !rows[0].boolean(0)) {
        return;
    }
    hasFunction_ = registered && rows[0].boolean(3);
    // Anyone can write the comment, so a lesser role's table is not taken over on its strength.
    ownsTable_ = rows[0].boolean(1) && (hasFunction_ || rows[0].boolean(4));
    table_ = rows[0].boolean(2) || hasFunction_ ? Table::Ours : Table::Foreign;
}

void ResultTable::provide(std::span<const TableColumn> columns) const {
    if (table_ == Table::Foreign) {
        throw Error(ErrorCode::DuplicateObject, "relation {} already exists", qualified())
            .detail("It is not a result table that starql made.")
            .hint("Register the query under another name.");
    }
    if (table_ == Table::Absent) {
        createTable();
    } else if (!ownsTable_) {
        throw Error(ErrorCode::NoPrivilege, "must be owner of table {}", qualified());
    }
    addColumns(columns);
    if (!hasFunction_) {
        createFunction();
    }
}

void ResultTable::giveTo(const std::string& owner) const {
    if (table_ == Table::Ours) {
        spi_->execute(fmt::format("ALTER TABLE {} OWNER TO {}", qualified(), quoteIfNeeded(owner)));
    }
    if (hasFunction_) {
        spi_->execute(
            fmt::format("ALTER FUNCTION {} OWNER TO {}", function(), quoteIfNeeded(owner)));
    }
}

void ResultTable::dropFunction() const {
    if (hasFunction_) {
        spi_->execute("DROP FUNCTION " + function());
    }
}

void ResultTable::dropTable() const {
    if (table_ == Table::Ours) {
        spi_->execute("DROP TABLE " + qualified());
    }
}

std::string ResultTable::qualified(std::string_view suffix) const {
    return quoteIfNeeded(name_.schema) + '.' + quoteIfNeeded(name_.name + std::string(suffix));
}

std::string ResultTable::function() const {
    return qualified(functionSuffix) + "(timestamptz, timestamptz, jsonb)";
}

std::string ResultTable::mark() const {
    return fmt::format("results of the starql query \"{}\"", name_.name);
}

void ResultTable::createTable() const {
    spi_->execute(fmt::format(R"(
        CREATE TABLE {0} ("time" timestamptz);
        CREATE INDEX ON {0} ("time");
        COMMENT ON TABLE {0} IS {1})",
                              qualified(), quoteLiteral(mark())));
}

void ResultTable::addColumns(std::span<const TableColumn> columns) const {
    std::map<std::string, std::string> types;
    for (const Row& row : spi_->execute(R"(
        SELECT attname, format_type(atttypid, NULL) FROM pg_attribute
        WHERE attrelid = $1::regclass AND NOT attisdropped)",
                                        {qualified()})) {
        types.emplace(row.text(0), row.text(1));
    }
    for (const TableColumn& column : columns) {
        const auto existing = types.find(column.name);
        if (existing == types.end()) {
            spi_->execute(
                fmt::format("ALTER TABLE {} ADD {}", qualified(), toString({&column, 1})));
        } else if (existing->second != column.type) {
            throw Error(ErrorCode::DatatypeMismatch,
                        "cannot change column \"{}\" of result table {} from {} to {}", column.name,
                        qualified(), existing->second, column.type)
                .hint("Rename the variable, or drop the results.");
        }
    }
}

// The planner inlines only a function that is neither STRICT nor has a SET clause, so the body
// qualifies every name. Being a string, it also sees columns that are added later.
void ResultTable::createFunction() const {
    const Row extension =
        spi_->read("SELECT extnamespace::regnamespace FROM pg_extension WHERE extname = 'starql'")
            .at(0);
    const std::string body = fmt::format(
        "SELECT * FROM {}.starql_run_as(NULL::{}, {}::pg_catalog.text, $1, $2, $3, "
        "'auto'::pg_catalog.text)",
        extension.text(0), qualified(), quoteLiteral(name_.name));
    spi_->execute(fmt::format(R"(
        CREATE FUNCTION {0}(since timestamptz = NULL, until timestamptz = NULL, params jsonb = '{{}}')
        RETURNS SETOF {1} LANGUAGE sql STABLE AS {2};
        ALTER FUNCTION {3} DEPENDS ON EXTENSION starql;
        COMMENT ON FUNCTION {3} IS 'evaluate a registered starql query over stored data')",
                              qualified(functionSuffix), qualified(), quoteLiteral(body),
                              function()));
}

}  // namespace starql::pg
