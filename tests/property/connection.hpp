// A session with the server that libpq's environment names.
#pragma once

#include <algorithm>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include <libpq-fe.h>

namespace starql::test {

using Lines = std::vector<std::string>;

class Connection {
public:
    Connection() : connection_(PQconnectdb(""), PQfinish) {
        PQsetNoticeProcessor(
            connection_.get(), [](void*, const char*) {}, nullptr);
    }

    /// The first column of the last statement's rows.
    Lines execute(const std::string& sql) {
        const std::unique_ptr<PGresult, void (*)(PGresult*)> result(
            PQexec(connection_.get(), sql.c_str()), PQclear);
        const ExecStatusType status = PQresultStatus(result.get());
        if (status != PGRES_COMMAND_OK && status != PGRES_TUPLES_OK) {
            throw std::runtime_error(PQerrorMessage(connection_.get()));
        }
        Lines lines(PQntuples(result.get()));
        std::ranges::generate(
            lines, [&, row = 0]() mutable { return PQgetvalue(result.get(), row++, 0); });
        return lines;
    }

private:
    std::unique_ptr<PGconn, void (*)(PGconn*)> connection_;
};

/// Settings for the ways of running a query. The others go on top of the first.
constexpr std::string_view serial =
    "SET LOCAL starql.enable_incremental = on; SET LOCAL starql.max_parallel_workers = 0;";
constexpr std::string_view reference = "SET LOCAL starql.enable_incremental = off;";
constexpr std::string_view parallel =
    "SET LOCAL starql.max_parallel_workers = 2; SET LOCAL starql.min_parallel_rows = 0;";

}  // namespace starql::test
