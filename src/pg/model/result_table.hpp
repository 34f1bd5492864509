// The table and the function that stand for a registered query in SQL.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "algebra/model.hpp"
#include "algebra/script.hpp"
#include "base/error.hpp"
#include "pg/convert.hpp"
#include "pg/spi.hpp"
#include "sql/select.hpp"

namespace starql::pg {

constexpr std::string_view functionSuffix = "_run";
constexpr std::size_t maxQueryNameBytes = maxIdentifierBytes - functionSuffix.size();

struct TableColumn {
    std::string name;
    std::string type;  ///< As `format_type` spells it.
};

/// Those after `time`, unless the query is a LARS program. Throws if a table cannot have them.
std::vector<std::string> columnNamesOf(const algebra::Query& query);

/// Compiles the query. The columns follow `time`; throws if a table cannot have their names.
std::vector<TableColumn> resultColumns(const algebra::Model& model,
                                       const algebra::RegisteredQuery& query, Warnings& warnings);

/// As in CREATE TABLE.
std::string toString(std::span<const TableColumn> columns);

/// Acts with the caller's rights, within a `ModelChange`. The table has the query's name.
class ResultTable {
public:
    /// Finds out what exists. `registered` says whether a query has this table at present.
    ResultTable(const Spi& spi, sql::RelationName name, bool registered);

    /// Whether the table and its function both exist.
    [[nodiscard]] bool isComplete() const { return table_ == Table::Ours && hasFunction_; }

    /// Creates what is missing, columns included. Throws rather than retype a column or touch a
    /// relation that starql did not make.
    void provide(std::span<const TableColumn> columns) const;

    void giveTo(const std::string& owner) const;
    void dropFunction() const;
    void dropTable() const;

private:
    enum class Table : std::uint8_t { Absent, Ours, Foreign };

    [[nodiscard]] std::string qualified(std::string_view suffix = "") const;
    [[nodiscard]] std::string function() const;
    [[nodiscard]] std::string mark() const;
    void createTable() const;
    void addColumns(std::span<const TableColumn> columns) const;
    void createFunction() const;

    const Spi* spi_;
    sql::RelationName name_;
    Table table_ = Table::Absent;
    bool ownsTable_ = false;
    bool hasFunction_ = false;
};

}  // namespace starql::pg
