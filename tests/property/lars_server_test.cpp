// Generated LARS programs over real tables, against the definitions.
#include <fmt/format.h>
#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "connection.hpp"
#include "engine/lars_generator.hpp"
#include "engine/lars_oracle.hpp"
#include "engine/query_generator.hpp"

namespace starql::test::lars {
namespace {

constexpr std::string_view schema = R"(
    SET TimeZone = UTC;
    BEGIN;
    CREATE EXTENSION starql;
    CREATE TABLE s (ts timestamptz NOT NULL, seq integer, k text, n bigint, m numeric);
    CREATE TABLE t (ts timestamp, seq bigint, k varchar(3), n smallint, m float8);
    CREATE TABLE u (ts timestamptz, seq integer, k text, n integer, m numeric(4, 2));
    CREATE TABLE g (LIKE s);
    SELECT starql_create_stream(name, order_column => 'seq', track_changes => true)
    FROM unnest('{s, t, u}'::text[]) name;
    SAVEPOINT empty)";

Outcome outcomeIn(Connection& server, std::string_view settings, std::string_view relation) {
    return outcomeOf(server.execute(fmt::format(
        R"({}{}SELECT concat_ws(' ', extract(epoch FROM time)::bigint, bindings ->> 'answer', bindings ->> 'predicate',
                                bindings ->> 'at', translate(bindings ->> 'args', '[",]', ''))
               FROM {})",
        serial, settings, relation)));
}

std::string timestampOf(Instant time) {
    return fmt::format("to_timestamp({})", static_cast<double>(time) / oneSecond);
}

TEST(LarsServer, RunsFollowTheDefinitions) {
    Connection server;
    server.execute(std::string(schema));
    EXPECT_TRUE(checkCases([&](const Case& example) {
        const std::optional<Expectation> expected = expectationOf(example);
        RC_PRE(expected.has_value());
        server.execute("ROLLBACK TO empty;" + insertionsOf(example.rows));
        const auto run = [&](std::string_view settings, std::string_view period = "NULL, NULL") {
            return outcomeIn(server, settings,
                             fmt::format("starql_run($q${}$q$, {})", example.program, period));
        };
        RC_ASSERT(expected->objectionTo(run(reference)) == noObjection);
        RC_ASSERT(expected->objectionTo(run("")) == noObjection);
        RC_ASSERT(expected->objectionTo(run(parallel)) == noObjection);

        const Instant since = expected->timeline.first + between(-4, 16) * expected->tick / 2;
        const Instant until = since + between(1, 24) * expected->tick / 2;
        const std::string period = timestampOf(since) + ", " + timestampOf(until);
        RC_LOG() << period << '\n';
        RC_ASSERT(expected->objectionTo(run("", period), {since, until - 1}) == noObjection);
    }));
}

}  // namespace
}  // namespace starql::test::lars
