// Generated queries, ontologies and data in a server, which libpq's environment names: the
// reference evaluator, the incremental engine, parallel workers, live cycles and the translation to
// plain SQL must give the same rows.
#include <algorithm>
#include <cstdlib>

#include <fmt/format.h>
#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "connection.hpp"
#include "engine/query_generator.hpp"
#include "engine/rsp_generator.hpp"
#include "rdf/vocabulary.hpp"

namespace starql::test {
namespace {

/// The mappings know only the raw properties; an ontology says what they mean.
constexpr std::string_view schema = R"(
    CREATE EXTENSION starql;
    CREATE TABLE probes (id integer PRIMARY KEY, name text UNIQUE NOT NULL, ceiling integer);
    INSERT INTO probes VALUES (0, 'k0', 3), (1, 'k1', 2), (2, 'k2', NULL);
    CREATE TABLE s (id serial PRIMARY KEY, ts timestamptz NOT NULL, probe integer NOT NULL REFERENCES probes,
                    kind text, real_value float8, whole_value bigint, text_value text);
    CREATE TABLE t (ts timestamp, probe integer, kind text, real_value float8, whole_value bigint, text_value text);
    SELECT starql_create_stream('s', track_changes => true), starql_create_stream('t', track_changes => true),
           starql_set_prefix('', 'http://example.org/');
    SELECT starql_add_mapping('probes', ':{name} a :Installed ; :limit {ceiling} .', 'SELECT * FROM probes');
    SELECT starql_add_mapping('maker', ':{name} :made :o{o} .',
                              'SELECT s.id AS o, name FROM s, probes WHERE probes.id = probe');
    SELECT starql_add_mapping('result', ':o{id} :result {whole_value} .', 'SELECT * FROM s');)";

/// Those of the readings, whose values are the objects in `values`.
std::string mappingsOf(std::string_view values = "{real_value}, {whole_value}, {text_value}") {
    return fmt::format(R"(
        SELECT starql_add_mapping('a', ':{{name}} :rawA {0} .',
                                  $$SELECT s.*, name FROM s JOIN probes ON probes.id = probe WHERE kind = 'a'$$);
        SELECT starql_add_mapping('b', ':k{{probe}} :rawB {0} .', $$SELECT * FROM s WHERE kind = 'b'$$);
        SELECT starql_add_mapping('c', ':k{{probe}} :rawC {0} .', 'SELECT * FROM t');)",
                       values);
}

std::string generateOntology() {
    const Lines optional{
        ":rawB rdfs:subPropertyOf :a .",
        ":rawC rdfs:subPropertyOf :b .",
        ":b rdfs:subPropertyOf :c .",
        ":a owl:equivalentProperty :b .",
        ":Installed rdfs:subClassOf :Probe .",
        ":rawB rdfs:domain :Probe .",
        ":by rdfs:range :Probe .",
        ":k2 a :Probe ; :limit 1 .",
        ":k1 :rawB 2 .",
        ":Probe rdfs:subClassOf [ owl:onProperty :a ; owl:someValuesFrom rdfs:Literal ] .",
        "[ owl:onProperty :rawC ; owl:someValuesFrom rdfs:Literal ] rdfs:subClassOf :Probe ."};
    std::string text = fmt::format(R"(
        @prefix : <http://example.org/> . @prefix rdfs: <{}> . @prefix owl: <{}> .
        :rawA rdfs:subPropertyOf :a . :rawB rdfs:subPropertyOf :b . :rawC rdfs:subPropertyOf :c .
        :limit rdfs:domain :Probe . :by owl:inverseOf :made .)",
                                   rdf::rdfsNamespace, rdf::owlNamespace);
    for (const std::string& axiom : optional) {
        text += chance(15) ? "\n" + axiom : "";
    }
    return text;
}

std::string insertionOf(const Reading& reading) {
    const auto field = [&](std::string_view datatype) {
        return reading.value.datatype == datatype ? "'" + reading.value.text + "'" : "NULL";
    };
    return fmt::format(
        "INSERT INTO {} (ts, probe, kind, real_value, whole_value, text_value) "
        "VALUES (to_timestamp({}), {}, '{}', {}, {}, {});\n",
        reading.property == "c" ? "t" : "s", reading.second, reading.subject, reading.property,
        field(rdf::xsd::doubleFloat), field(rdf::xsd::integer), field(rdf::xsd::string));
}

/// Sorted within each time, but with the times in the order in which they came.
Lines rowsOf(Connection& server, const std::string& query, std::string_view settings,
             std::string_view period) {
    Lines rows = server.execute(fmt::format(
        "{}{}SELECT time || ' ' || bindings FROM starql_run($q${}$q$, {}, terms => true)", serial,
        settings, query, period));
    for (auto first = rows.begin(); first != rows.end();) {
        const std::string time = first->substr(0, first->find('{'));
        const auto end = std::find_if(
            first, rows.end(), [&](const std::string& row) { return !row.starts_with(time); });
        std::sort(std::exchange(first, end), end);
    }
    return rows;
}

enum class Language : bool { Starql, Rsp };

class Server : public testing::TestWithParam<Language> {
protected:
    /// A query, and the SQL that defines what it needs besides the schema.
    static std::pair<std::string, std::string> generateCase() {
        const auto [derived, query] =
            statementsOf(GetParam() == Language::Rsp ? generateRspQuery()
                                                     : generateQuery(Vocabulary::WithObservations));
        std::string setup =
            fmt::format("SELECT starql_load_ontology('o', $o${}$o$);\n", generateOntology());
        if (!derived.empty()) {
            setup += fmt::format("SELECT starql_register($q${}$q$, 'derived');\n", derived);
        }
        return {query, setup};
    }
};

INSTANTIATE_TEST_SUITE_P(Starql, Server, testing::Values(Language::Starql));
INSTANTIATE_TEST_SUITE_P(Rsp, Server, testing::Values(Language::Rsp));

TEST_P(Server, EnginesAgreeAndAdjacentRunsConcatenate) {
    Connection server;
    server.execute(
        fmt::format("SET TimeZone = UTC; BEGIN; {} {} SAVEPOINT empty", schema, mappingsOf()));
    setenv("RC_PARAMS", "seed=1 max_success=400", 0);
    EXPECT_TRUE(rc::check([&] {
        std::string query;
        std::string setup;
        std::tie(query, setup) = generateCase();
        for (const Reading& reading : generateReadings()) {
            setup += insertionOf(reading);
        }
        RC_LOG() << query << '\n' << setup;
        server.execute("ROLLBACK TO empty;" + setup);

        const Lines expected = rowsOf(server, query, reference, "NULL, NULL");
        RC_CLASSIFY(!expected.empty(), "with rows");
        RC_ASSERT(rowsOf(server, query, "", "NULL, NULL") == expected);
        RC_ASSERT(rowsOf(server, query, parallel, "NULL, NULL") == expected);

        const int middle = between(0, 60);
        const auto period = [](int since, int until) {
            return fmt::format("to_timestamp({}), to_timestamp({})", since, until);
        };
        Lines parts = rowsOf(server, query, "", period(-2, middle));
        std::ranges::move(rowsOf(server, query, "", period(middle, 60)), std::back_inserter(parts));
        RC_ASSERT(parts == rowsOf(server, query, reference, period(-2, 60)));
    }));
}

/// Sorted, with numbers to nine digits.
Lines roundedRowsOf(Connection& server, std::string_view select) {
    return server.execute(fmt::format(R"(
        SELECT (SELECT string_agg(CASE WHEN jsonb_typeof(value) = 'number'
                                       THEN to_char(round(value::numeric, 11), '9.99999999EEEE')
                                       ELSE value::text END, ' ' ORDER BY key)
                FROM jsonb_each(to_jsonb(r)))
        FROM ({}) AS r ORDER BY 1)",
                                      select));
}

/// ISTREAM and DSTREAM would take the rounding errors of SQL's statistics for changes.
bool comparesStatistics(const std::string& query) {
    const auto has = [&](std::string_view word) { return query.find(word) != std::string::npos; };
    return !has("CREATE STREAM result") && (has("STDDEV") || has("CORR") || has("SLOPE"));
}

TEST(Translation, GivesTheRowsOfTheReferenceEvaluator) {
    Connection server;
    server.execute(fmt::format("SET TimeZone = UTC; SET jit = off; BEGIN; {} {} SAVEPOINT empty",
                               schema, reference));
    setenv("RC_PARAMS", "seed=1 max_success=400", 0);
    EXPECT_TRUE(rc::check([&] {
        const std::string query = generateQuery(Vocabulary::WithObservations);
        RC_PRE(!comparesStatistics(query));
        // Values of one type, or only numbers, have forms of their own.
        std::string setup = chance(40) ? mappingsOf()
                                       : mappingsOf(oneOf({"{real_value}", "{whole_value}",
                                                           "{real_value}, {whole_value}"}));
        setup += fmt::format("SELECT starql_load_ontology('o', $o${}$o$);\n", generateOntology());
        for (const Reading& reading : generateReadings()) {
            // PostgreSQL raises an error where arithmetic overflows.
            setup += reading.value.text == "1.0E308" ? "" : insertionOf(reading);
        }
        const auto bound = [](int low, int high) {
            return chance(30) ? fmt::format("to_timestamp({})", between(low, high)) : "NULL";
        };
        std::string period = bound(-2, 30);
        period += ", " + bound(20, 70);
        RC_LOG() << query << '\n' << setup << period << '\n';
        server.execute(
            fmt::format("ROLLBACK TO empty; {} SELECT starql_register($q${}$q$)", setup, query));

        const Lines expected =
            roundedRowsOf(server, fmt::format("SELECT * FROM result_run({})", period));
        const std::string select =
            server
                .execute(fmt::format("SELECT starql_translate('result', 'postgresql', {})", period))
                .at(0);
        RC_CLASSIFY(!expected.empty(), "with rows");
        for (const char* form : {"starql_neighbours", "starql_blocks", "starql_previous",
                                 "starql_marks", "starql_sweep"}) {
            if (select.find(form) != std::string::npos) {
                RC_TAG(form);
            }
        }
        RC_ASSERT(roundedRowsOf(server, select) == expected);
    }));
}

std::string generateLateChange() {
    const std::string table = chance(30) ? "t" : "s";
    const std::string rows = fmt::format("WHERE ts = to_timestamp({})", between(0, 40));
    switch (between(0, 2)) {
    case 0: return fmt::format("DELETE FROM {} {};\n", table, rows);
    case 1: return fmt::format("UPDATE {} SET whole_value = 4 - whole_value {};\n", table, rows);
    default:
        return fmt::format("UPDATE {} SET ts = to_timestamp({}) {};\n", table, between(0, 60),
                           rows);
    }
}

TEST_P(Server, StepsWithLateChangesEqualOneRun) {
    Connection server;
    server.execute(
        fmt::format("SET TimeZone = UTC; BEGIN; {} {} SAVEPOINT empty", schema, mappingsOf()));
    setenv("RC_PARAMS", "seed=1 max_success=400", 0);
    EXPECT_TRUE(rc::check([&] {
        const auto [query, setup] = generateCase();
        std::string script = fmt::format(
            "{}SELECT starql_register($q${}$q$, 'result');\n"
            "SELECT starql_start('result', to_timestamp(-2));\n",
            setup, query);
        const auto step = [&](int until) {
            script += fmt::format("SELECT starql_step('result', to_timestamp({}));\n", until);
        };
        std::string delayed;
        for (const Reading& reading : generateReadings()) {
            if (chance(8)) {
                step(std::min(reading.second, 60));
                script += chance(50) ? generateLateChange() : "";
            }
            (chance(5) ? delayed : script) += insertionOf(reading);
        }
        script += delayed;
        step(60);
        RC_LOG() << script;
        server.execute("ROLLBACK TO empty;" + script);

        const auto rowsIn = [&](std::string_view relation) {
            return server.execute(fmt::format("SELECT r::text FROM {} r ORDER BY 1", relation));
        };
        const Lines expected = rowsIn("result_run(to_timestamp(-2), to_timestamp(60))");
        RC_CLASSIFY(!expected.empty(), "with rows");
        RC_CLASSIFY(server.execute("SELECT sum(late_rows) FROM starql.query_status").at(0) != "0",
                    "with late rows");
        RC_ASSERT(rowsIn("result") == expected);
    }));
}

}  // namespace
}  // namespace starql::test
