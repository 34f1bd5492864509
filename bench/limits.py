"""The sections that set starql beside the fastest peer and the least possible work.

`bench/run` describes them.
"""

import math
import statistics
import time
from dataclasses import replace

import chart
import duck
from benchmark import MINUTES_PER_DAY, Benchmark, Subject
from database import PREFIX, TOLERANCE, Database, Program, data_set, variant_of
from programs import TWO_PROCESSES, query_text, typed, untyped, with_window
from session import Session

QUERIES = ("monotonic", "local_peak", "sliding_max", "sliding_avg")
AGAINST_DUCKDB = {"monotonic": 1.0, "local_peak": 1.3}
RANGES = {"20m": 20, "24h": MINUTES_PER_DAY}
CALLS_PER_REPETITION = 20

TWO_SQL_PROCESSES = "SET max_parallel_workers_per_gather = 1;"
SUM = Program("sum(value)", "SELECT sum(value) FROM stream", ("sum",), TWO_SQL_PROCESSES)
SORT = Program(
    "scan and sort",
    'SELECT "timestamp", sensor, value FROM stream ORDER BY "timestamp"',
    ("timestamp", "sensor", "value"),
    "SET enable_indexscan = off; SET jit = off;",
)
# The planner would not send so many rows through a queue.
PARALLEL_SORT = replace(
    SORT,
    label="the same in two processes",
    settings=f"{SORT.settings} {TWO_SQL_PROCESSES} SET parallel_tuple_cost = 0;",
)


def ours(data: Database, name: str, label: str = "starql", span: str = "") -> Program:
    """Typed, in as many processes as DuckDB has threads."""
    query = with_window(query_text(name), span, "1m") if span else ""
    return replace(typed(data, name, label, query), settings=TWO_PROCESSES)


def rows_alone(rows: int) -> Program:
    """A function that reads nothing. Its executor writes straight into the result's store."""
    definition = f"""
        CREATE FUNCTION pg_temp.rows_alone()
        RETURNS TABLE ("time" timestamptz, x text, value float8)
        LANGUAGE plpgsql AS $$ BEGIN
            RETURN QUERY SELECT timestamptz '2023-01-01 00:00Z', text '{PREFIX}TC260',
                                generate_series(1, {rows})::float8;
        END $$;"""
    return Program(
        "the rows alone", "SELECT * FROM pg_temp.rows_alone()", ("time", "x", "value"), definition
    )


def checksums(program: Program) -> str:
    """The same text for both systems. A sensor's name ends in its number."""
    moment, sensor, *value = program.columns
    pair = f"extract(epoch FROM {moment})::bigint % 99991 * right({sensor}, 3)::bigint"
    return f"""SELECT count(*), sum({pair}), sum({pair} * {"value" if value else 1})::float8
               FROM ({program.select}) AS q;"""


def agree(data: Database, starql: Program, peer: duck.Duck, expert: Program) -> bool:
    *exact, weighted = data.value(checksums(starql)).split("|")
    *their_exact, their_weighted = peer.value(checksums(expert)).split("|")
    close = math.isclose(float(weighted), float(their_weighted), rel_tol=TOLERANCE)
    return exact == their_exact and close


def against_duckdb(bench: Benchmark) -> None:
    data = bench.data()
    groups: list[chart.Group] = []

    def compare(name: str, starql: Program, expert: Program, floor: Program) -> list[float]:
        bench.check(f"{name}: starql = DuckDB, by checksums", agree(data, starql, peer, expert))
        subjects: list[Subject] = [(data, starql), (peer, expert), (data, floor)]
        seconds = bench.time(name, *subjects)
        labels = (program.label for _, program in subjects)
        groups.append((name, dict(zip(labels, seconds, strict=True))))
        return seconds

    with duck.copy_of(data) as peer:
        print(f"  DuckDB {peer.value('SELECT version();')}")
        data.warm()
        for name, at_most in AGAINST_DUCKDB.items():
            own, theirs, floor = compare(name, ours(data, name), duck.expert(name), SUM)
            bench.ratio(f"{name}: starql / DuckDB", own / theirs, at_most=at_most)
            bench.ratio(f"{name}: starql / sum(value)", own / floor)
            print()
        for name in ("sliding_max", "sliding_avg"):
            for span, minutes in RANGES.items():
                starql, label = ours(data, name, span=span), f"{name}, {span}"
                alone = rows_alone(data.time(starql).rows)
                own, theirs, floor = compare(label, starql, duck.expert(name, minutes), alone)
                bench.ratio(f"{label}: starql / the rows alone", own / floor, at_most=1.3)
                bench.ratio(f"{label}: starql / DuckDB", own / theirs)
                print()
    if bench.chart:
        title = f"{bench.days} days of 20 sensors on two cores; shorter is better"
        bench.chart.write_text(chart.bars(title, groups), encoding="utf-8")


def paths(bench: Benchmark) -> None:
    data = bench.data()
    data.warm()
    direct = ours(data, "monotonic", "typed")
    as_jsonb = untyped("jsonb", query_text("monotonic"), TWO_PROCESSES)
    through_executor = replace(
        direct,
        label="no direct scan",
        settings=f"{TWO_PROCESSES} SET starql.enable_direct_scan = off;",
    )
    bench.check_same_rows(data, "monotonic", direct, through_executor)
    subjects = [(data, program) for program in (direct, as_jsonb, through_executor)]
    first, second, third = bench.time("monotonic", *subjects)
    bench.ratio("monotonic: jsonb / typed", second / first, at_most=1.5)
    bench.ratio("monotonic: no direct scan / typed", third / first)


def hour(bench: Benchmark) -> None:
    """Timed at the client. A new connection has yet to load the library and the model."""
    data = bench.data()
    data.warm()
    start = f"timestamptz '2023-01-01 00:00Z' + interval '{bench.days * 12} hours'"
    period = f"{start}, {start} + interval '1 hour'"
    reading = f"""SELECT count(value) FROM stream
                  WHERE "timestamp" BETWEEN {start} AND {start} + interval '1 hour'"""
    statements = {"the hour's readings": reading} | {
        name: f"SELECT count(x) FROM {data.register(query_text(name)).replace('()', f'({period})')}"
        for name in QUERIES
    }

    def milliseconds(session: Session, statement: str) -> float:
        began = time.perf_counter()
        session.run(statement)
        return 1000 * (time.perf_counter() - began)

    for name, statement in statements.items():
        first, later = [], []
        for _ in range(bench.repetitions):
            session = Session(data.name)
            first.append(milliseconds(session, statement))
            later += [milliseconds(session, statement) for _ in range(CALLS_PER_REPETITION)]
            session.close()
        planned, new = (5, 30) if name in QUERIES else (0, 0)
        bench.figure(f"{name}: once planned", statistics.median(later), "ms", planned)
        bench.figure(f"{name}: in a new connection", statistics.median(first), "ms", new)


def tenfold(bench: Benchmark) -> None:
    sizes = {days: data_set(days * MINUTES_PER_DAY) for days in (bench.days, 10 * bench.days)}
    subjects = [(data, ours(data, "monotonic", f"{days} days")) for days, data in sizes.items()]
    sums = [(data, replace(SUM, label=f"sum(value), {days} days")) for days, data in sizes.items()]
    for data in reversed(sizes.values()):
        data.warm()
    small, large, small_sum, large_sum = bench.time("monotonic", *subjects, *sums)
    bench.ratio("monotonic: ten times the days", large / small, at_most=11)
    bench.ratio("sum(value): ten times the days", large_sum / small_sum)
    less, more = (
        bench.memory(data, program.label, query_text("monotonic"), TWO_PROCESSES)
        for data, program in subjects
    )
    bench.ratio("state: ten times the days", more / less, at_most=1.1)


def heaps(bench: Benchmark) -> None:
    original = bench.data()
    expected = original.digest(ours(original, "monotonic"))
    for variant in ("shuffled", "unindexed"):
        data = variant_of(original, variant)
        starql = ours(data, "monotonic")
        bench.check(f"{variant}: the rows of the original", data.digest(starql) == expected)
        own, *sorts = bench.time(variant, (data, starql), (data, SORT), (data, PARALLEL_SORT))
        bench.ratio(f"{variant}: starql / the faster sort", own / min(sorts), at_most=1.5)
        print()


def types(bench: Benchmark) -> None:
    original = bench.data()
    variants = {name: variant_of(original, name) for name in ("numeric", "text_keys")}
    original.warm()
    for name in QUERIES:
        first = (original, ours(original, name, "original"))
        others = [(data, ours(data, name, label)) for label, data in variants.items()]
        counts = {data.time(program).rows for data, program in (first, *others)}
        bench.check(f"{name}: as many rows from each", len(counts) == 1)
        bench.against_original(name, first, *others, at_most=2)
        print()


SECTIONS = {
    "duckdb": against_duckdb,
    "paths": paths,
    "hour": hour,
    "tenfold": tenfold,
    "heaps": heaps,
    "types": types,
}
