"""The sections on loading, planning and the generated SQL. `bench/run` describes them."""

import itertools
import json
import re
import statistics
import time
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from benchmark import Benchmark
from database import Database, Program, quote, scratch_database
from session import Session
from suites import DIRECTORY, is_missing
from suites.npd import npd_queries

NPD = DIRECTORY / "ontop-examples" / "npd"
REWRITING = DIRECTORY / "rewriting"

WIDE_COLUMNS = 100
WIDE_ROWS = 20_000
LONG_ROWS = 1_000_000
SELECTED_ROWS = 100
LOOKUPS = 200

MAP_EVERY_NAME = """
    SELECT format(CASE kind WHEN 'class' THEN 'CREATE TABLE %I (s integer PRIMARY KEY)'
                  ELSE 'CREATE TABLE %I (s integer, o integer, PRIMARY KEY (s, o))' END, name),
           format('SELECT starql_add_mapping(%L, %L, %L)', name,
                  format(CASE kind WHEN 'class' THEN '<urn:i:{s}> a <%s> .'
                         WHEN 'object property' THEN '<urn:i:{s}> <%s> <urn:i:{o}> .'
                         ELSE '<urn:i:{s}> <%s> {o} .' END, iri),
                  'TABLE ' || name)
    FROM (SELECT 'facts_' || row_number() OVER (ORDER BY iri), iri, kind FROM starql.vocabulary)
        AS names (name, iri, kind) \\gexec"""

serial_numbers = itertools.count()


@dataclass(frozen=True)
class Planning:
    """Milliseconds for one query."""

    new: float
    repeated: float
    postgres: float


def milliseconds(session: Session, *commands: str) -> float:
    start = time.perf_counter()
    for command in commands:
        session.run(command)
    return (time.perf_counter() - start) * 1000


def median_milliseconds(bench: Benchmark, session: Session, *commands: str) -> float:
    return statistics.median(milliseconds(session, *commands) for _ in range(bench.repetitions))


def explain(query: str) -> str:
    return f"SELECT starql_explain({quote(query)}, format => 'json')"


def unseen(query: str) -> str:
    return f"{query}\n# {next(serial_numbers)}"


def plan(bench: Benchmark, session: Session, query: str) -> Planning:
    new = [milliseconds(session, explain(unseen(query))) for _ in range(bench.repetitions)]
    statements = json.loads(session.value(explain(query)))["sql"]
    explain_all = "".join(f"EXPLAIN {statement};" for statement in statements)
    return Planning(
        new=statistics.median(new),
        repeated=median_milliseconds(bench, session, explain(query)),
        postgres=median_milliseconds(bench, session, explain_all) if statements else 0.0,
    )


def report(bench: Benchmark, plannings: dict[str, Planning], under: float) -> None:
    print(f"  {'milliseconds':<22}{'new text':>12}{'repeated':>12}{'PostgreSQL, for its SQL':>27}")
    for name, each in plannings.items():
        print(f"  {name:<22}{each.new:12.1f}{each.repeated:12.1f}{each.postgres:27.1f}")
    slowest = max(plannings, key=lambda name: plannings[name].new)
    bench.figure(f"slowest of {len(plannings)}: {slowest}", plannings[slowest].new, "ms", under)
    for claim, times in {
        "a new text": [each.new for each in plannings.values()],
        "a repeated text": [each.repeated for each in plannings.values()],
        "PostgreSQL planning its SQL": [each.postgres for each in plannings.values()],
    }.items():
        bench.figure(f"median: {claim}", statistics.median(times), "ms")


def load(kind: str, file: Path) -> str:
    document = quote(file.read_text(encoding="utf-8"))
    return f"SELECT starql_load_{kind}({quote(file.stem)}, {document});"


def in_new_sessions(bench: Benchmark, database: Database, *commands: str) -> float:
    """Median milliseconds."""
    times = []
    for _ in range(bench.repetitions):
        with closing(Session(database.name)) as session:
            times.append(milliseconds(session, *commands))
    return statistics.median(times)


def npd(bench: Benchmark) -> None:
    if is_missing(NPD):
        return
    with scratch_database() as database, closing(Session(database.name)) as session:
        for script in ("schema.sql", "foreign-keys.sql"):
            database.run((NPD / script).read_text(encoding="utf-8"))
        both = load("ontology", NPD / "ontology.owl") + load("mappings", NPD / "mapping.obda")
        loading = in_new_sessions(bench, database, both)
        sources = session.run("SELECT source FROM starql.mappings WHERE error IS NULL")
        bench.check("all 1,177 mappings are in use", len(sources) == 1177)
        bench.figure("loading the ontology and the mappings", loading / 1000, "s", under=10)
        prepare_all = [f"PREPARE s{n} AS {source}" for n, source in enumerate(sources)]
        preparing = in_new_sessions(bench, database, *prepare_all)
        bench.figure("PostgreSQL preparing their sources", preparing / 1000, "s")

        print()
        queries = npd_queries(NPD)
        report(bench, {name: plan(bench, session, text) for name, text in queries.items()}, 200)

        print()
        name, query = next(iter(queries.items()))
        first = in_new_sessions(bench, database, explain(query))
        bench.figure(f"query {name} first in a connection", first, "ms")
        for change, statements in {
            "a temporary table": "CREATE TEMP TABLE other (); DROP TABLE other;",
            "a grant on a table": "GRANT SELECT ON licence TO PUBLIC;",
            "adding a mapping": "SELECT starql_add_mapping('m', '<urn:a> <urn:b> {n} .', "
            "format('SELECT %s AS n', random()));",
        }.items():
            spent = median_milliseconds(bench, session, statements, explain(query))
            bench.figure(f"query {name} with {change}", spent, "ms")


def rewriting(bench: Benchmark) -> None:
    if is_missing(REWRITING):
        return
    plannings = {}
    for ontology in sorted((REWRITING / "ontologies").glob("*.owl")):
        with scratch_database() as database, closing(Session(database.name)) as session:
            database.run(load("ontology", ontology) + MAP_EVERY_NAME)
            session.run("SELECT count(*) FROM starql.vocabulary")
            for file in sorted((REWRITING / "queries").glob(f"{ontology.stem}-*.rq")):
                plannings[file.stem] = plan(bench, session, file.read_text(encoding="utf-8"))
    report(bench, plannings, under=100)


def scans_of(database: Database, query: str) -> list[str]:
    """The kinds of PostgreSQL's scans for the SQL of a query."""
    statements = json.loads(database.run(explain(query)))["sql"]
    plans = database.run("".join(f"EXPLAIN {statement};" for statement in statements))
    return re.findall(r"(\w+) (?:Only )?Scan (?:using \w+ )?on ", plans)


def typed_run(row_type: str, query: str) -> str:
    return f"SELECT * FROM starql_run_as(NULL::{row_type}, {quote(query)})"


def wide(bench: Benchmark) -> None:
    columns = tuple(f"c{number}" for number in range(1, WIDE_COLUMNS + 1))
    target = " ; ".join(f"<urn:{column}> {{{column}}}" for column in columns)
    pattern = " ; ".join(f"<urn:{column}> ?{column}" for column in columns)
    query = f"SELECT {' '.join('?' + column for column in columns)} {{ ?row {pattern} }}"
    values = ", ".join(f"id * {number} % 9973 AS {name}" for number, name in enumerate(columns, 1))
    with scratch_database() as database:
        database.run(f"""
            CREATE TABLE wide AS SELECT id, {values}
            FROM generate_series(1, {bench.scaled(WIDE_ROWS, 100)}) AS id;
            ALTER TABLE wide ADD PRIMARY KEY (id);
            VACUUM ANALYZE wide;
            CREATE VIEW by_hand AS SELECT {", ".join(columns)} FROM wide;
            SELECT starql_add_mapping('wide', '<urn:row{{id}}> {target} .', 'TABLE wide');""")
        bench.check(f"{WIDE_COLUMNS} columns are one scan", len(scans_of(database, query)) == 1)
        ours = Program("starql", typed_run("by_hand", query), columns)
        theirs = Program("SQL", "TABLE by_hand", columns)
        bench.check_same_rows(database, "wide", ours, theirs)
        sql, starql = bench.time("wide", (database, theirs), (database, ours))
        bench.ratio("wide: starql / SQL", starql / sql)


def lookup(low: int) -> tuple[str, str]:
    """By hand, and through starql."""
    high = low + SELECTED_ROWS
    query = f"""SELECT ?part ?serial {{
        ?part <urn:serial> ?serial FILTER (?serial >= {low} && ?serial < {high}) }}"""
    by_hand = f"""SELECT 'urn:part' || id, serial FROM parts
        WHERE serial >= {low} AND serial < {high}"""
    return by_hand, typed_run("answer", query)


def selective(bench: Benchmark) -> None:
    rows = bench.scaled(LONG_ROWS, 10_000)
    with scratch_database() as database, closing(Session(database.name)) as session:
        database.run(f"""
            CREATE TABLE parts AS
            SELECT id, id * 7919::bigint % {rows} AS serial FROM generate_series(1, {rows}) AS id;
            ALTER TABLE parts ADD PRIMARY KEY (id);
            CREATE INDEX ON parts (serial);
            VACUUM ANALYZE parts;
            CREATE TYPE answer AS (part text, serial bigint);
            SELECT starql_add_mapping('parts', '<urn:part{{id}}> <urn:serial> {{serial}} .',
                                      'TABLE parts');""")
        by_hand, through_starql = lookup(0)
        programs = Program("starql", through_starql, ()), Program("SQL", by_hand, ())
        bench.check_same_rows(database, f"{SELECTED_ROWS} of {rows:,} rows", *programs)
        rounds = []
        for number in range(LOOKUPS):
            by_hand, through_starql = lookup(number * (rows - SELECTED_ROWS) // LOOKUPS)
            session.run(by_hand)
            turns = (by_hand, through_starql, through_starql)
            rounds.append([milliseconds(session, statement) for statement in turns])
        sql, new, repeated = (statistics.median(times) for times in zip(*rounds, strict=True))
        bench.figure("selective: SQL", sql, "ms")
        for label, spent in {"a new text": new, "a repeated text": repeated}.items():
            bench.figure(f"selective: {label}", spent, "ms")
            bench.ratio(f"selective: {label} / SQL", spent / sql)


SECTIONS = {"npd": npd, "rewriting": rewriting, "wide": wide, "selective": selective}
