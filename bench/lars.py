"""The sections on LARS. `bench/run` describes them."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from benchmark import Benchmark
from database import Database, Program, quote, scratch_database
from programs import SERIAL, untyped

ATOMS_PER_POINT = 1000
WINDOW = 32
WINDOWS = (8, 32, 256, 2048)
REPEATING_POINTS = 3000
FRESH_POINTS = 120
CHOICE_POINTS = 1000
INPUT_RATE = 2_000_000

SERIAL_SQL = "SET max_parallel_workers_per_gather = 0;"
COLUMNS = ("time", "answer", "at", "predicate", "args")


@dataclass(frozen=True)
class Rule:
    name: str
    streams: tuple[str, ...]
    """They share a point's atoms."""
    text: str
    sql: str
    """Gives `point` and `args`. Like `text`, it has `{window}` in it."""

    def program(self, window: int = WINDOW) -> str:
        declarations = "".join(f"#stream {name}/2 = {name}(x, y).\n" for name in self.streams)
        return declarations + self.text.format(window=window)


def diamond_of(table: str) -> str:
    """A row stands for its atom until the next equal one, so no point is made twice."""
    return f"""
        SELECT generate_series(point, least(point + {{window}}, next - 1, last)) AS point, x, y
        FROM (SELECT point, x, y, lead(point) OVER (PARTITION BY x, y ORDER BY point) AS next
              FROM {table}) AS atoms,
             (SELECT point(max(time)) AS last FROM {table}) AS timeline"""


RULES = (
    Rule(
        "diamond",
        ("p",),
        "out(X, Y) :- [{window}] diamond p(X, Y).",
        f"SELECT point, jsonb_build_array(x, y) AS args FROM ({diamond_of('p_points')}) AS p",
    ),
    Rule(
        "box",
        ("p",),
        "out(X, Y) :- [{window}] box p(X, Y).",
        """SELECT point, jsonb_build_array(x, y) AS args
           FROM (SELECT point, x, y, count(*) OVER (
                     PARTITION BY x, y ORDER BY point RANGE {window} PRECEDING) AS seen
                 FROM p_points) AS p
           WHERE seen = least(point, {window}) + 1""",
    ),
    Rule(
        "join",
        ("q", "r"),
        "out(X, Z) :- [{window}] diamond q(X, Y), [{window}] diamond r(Y, Z).",
        f"""SELECT point, jsonb_build_array(q.x, r.y) AS args
            FROM ({diamond_of("q_points")}) AS q JOIN ({diamond_of("r_points")}) AS r
            USING (point) WHERE q.y = r.x""",
    ),
)


def create_stream(name: str, points: int, atoms: str, number: str) -> str:
    """The atoms of a point are (n, n), where `number` makes n of `point` and `atom`."""
    return f"""
        CREATE TABLE {name} AS
        SELECT to_timestamp(point) AS time, {number} AS x, {number} AS y
        FROM generate_series(0, {points - 1}) AS point, generate_series(1, {atoms}) AS atom
        ORDER BY point, atom;
        CREATE INDEX ON {name} (time);
        VACUUM ANALYZE {name};
        CREATE VIEW {name}_points AS SELECT *, point(time) FROM {name};
        SELECT starql_create_stream('{name}');"""


@contextmanager
def stream_database(*definitions: str) -> Iterator[Database]:
    with scratch_database() as database:
        database.run(
            f"""CREATE SCHEMA results;
                CREATE FUNCTION point(timestamptz) RETURNS bigint
                RETURN date_part('epoch', $1)::bigint;
                {"".join(definitions)}"""
        )
        yield database


def streams_of_rules(points: int, number: str) -> list[str]:
    shares = {name: len(rule.streams) for rule in RULES for name in rule.streams}
    return [
        create_stream(name, points, str(ATOMS_PER_POINT // share), number)
        for name, share in shares.items()
    ]


def typed(database: Database, text: str, label: str = "typed") -> Program:
    return Program(label, f"SELECT * FROM {database.register(text)}", COLUMNS, SERIAL)


def twin(rule: Rule) -> Program:
    select = f"""SELECT to_timestamp(point) AS time, 1 AS answer, point AS at, 'out' AS predicate,
                 args FROM ({rule.sql.format(window=WINDOW)}) AS result"""
    return Program("SQL", select, COLUMNS, SERIAL_SQL)


def reading(rule: Rule) -> Program:
    """In time order, as any engine must."""
    parts = (f"(SELECT * FROM {name} ORDER BY time)" for name in rule.streams)
    return Program("reading the input", " UNION ALL ".join(parts), ("time", "x", "y"), SERIAL_SQL)


def repeating(bench: Benchmark) -> None:
    points = bench.scaled(REPEATING_POINTS, at_least=2 * WINDOW)
    atoms = points * ATOMS_PER_POINT
    with stream_database(*streams_of_rules(points, "atom")) as database:
        for rule in RULES:
            ours = [typed(database, rule.program()), untyped("jsonb", rule.program(), SERIAL)]
            bench.check_same_rows(database, f"{rule.name}, {atoms:,} atoms", twin(rule), ours[0])
            programs = [reading(rule), twin(rule), *ours]
            times = bench.time(rule.name, *((database, program) for program in programs))
            for program, seconds in zip(programs, times, strict=True):
                target = INPUT_RATE if program in ours else 0
                bench.rate(f"{rule.name}, atoms: {program.label}", atoms / seconds, target)


def stored_copy(database: Database, program: Program) -> Program:
    """A function that only returns the program's rows, which it has in a table."""
    database.run(
        f"""DROP TABLE IF EXISTS stored CASCADE;
            CREATE UNLOGGED TABLE stored AS {program.select};
            VACUUM stored;
            CREATE FUNCTION stored() RETURNS SETOF stored VOLATILE
            BEGIN ATOMIC TABLE stored; END;"""
    )
    return Program(f"{program.label}, stored", "SELECT * FROM stored()", program.columns)


def fresh(bench: Benchmark) -> None:
    """A box then holds only at the first point, so it has no output to be bound by."""
    points = bench.scaled(FRESH_POINTS, at_least=WINDOW + 8)
    number = f"point * {ATOMS_PER_POINT} + atom"
    with stream_database(*streams_of_rules(points, number)) as database:
        for rule in RULES:
            ours = [typed(database, rule.program()), untyped("jsonb", rule.program(), SERIAL)]
            bench.check_same_rows(database, rule.name, twin(rule), ours[0])
            for program in ours:
                claim = f"{rule.name}, {program.label}"
                copy = stored_copy(database, program)
                rows = int(database.value("SELECT count(*) FROM stored;"))
                least, seconds = bench.time(rule.name, (database, copy), (database, program))
                bench.rate(f"{claim}: atoms", points * ATOMS_PER_POINT / seconds)
                if rows > points * ATOMS_PER_POINT:
                    bench.figure(f"{claim}: for each row", round(1e9 * seconds / rows), "ns")
                    bench.figure(f"{claim}: for each stored row", round(1e9 * least / rows), "ns")


def windows(bench: Benchmark) -> None:
    """Windows are clipped to the timeline, so every length gives the same rows."""
    points = bench.scaled(REPEATING_POINTS, at_least=2 * WINDOW)
    with stream_database(*streams_of_rules(points, "atom")) as database:
        for rule in RULES:
            programs = [typed(database, rule.program(n), f"[{n}]") for n in WINDOWS]
            bench.check_same_rows(database, rule.name, *programs)
            subjects = ((database, program) for program in programs)
            bench.against_original(rule.name, *subjects, at_most=1.5)
            for length in (WINDOWS[0], WINDOWS[-1]):
                state = database.usage(rule.program(length), SERIAL).peak_state_bytes
                bench.figure(f"{rule.name}: state of [{length}]", state / (1 << 20), "MB")


CHOICE = """#stream task/1 = tasks(x).
            #answers first.
            early(X) :- task(X), not late(X).
            late(X) :- task(X), not early(X)."""


def choice(bench: Benchmark) -> None:
    """The solver sees only the shape of a ground program, which here is the number of tasks."""
    points = bench.scaled(CHOICE_POINTS, at_least=20)
    for label, tasks in (("a new shape", "10 + point % 2"), ("the same shape", "10")):
        with stream_database(create_stream("tasks", points, tasks, "point + atom")) as database:
            program = untyped(label, CHOICE, SERIAL)
            planned = f"""SELECT time, (bindings #>> '{{args, 0}}')::integer
                          FROM starql_run({quote(CHOICE)})"""
            bench.check_same_rows(
                database,
                label,
                Program("tasks", "SELECT time, x FROM tasks", ()),
                Program("early or late", planned, ()),
            )
            (seconds,) = bench.time("choice", (database, program))
        bench.figure(f"points with {label}", round(points / seconds), "/s")


SECTIONS = {
    "lars-repeat": repeating,
    "lars-fresh": fresh,
    "lars-window": windows,
    "lars-choice": choice,
}
