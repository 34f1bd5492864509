"""CSRBench: the rows of each window, for both dialects, stored and live."""

import json
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any

from case import Case, difference, read_text, with_exclusions
from server import Session, include, quote
from starql import SETTINGS, Row, compare_rows, timed
from suites.csrbench import MAPPED_TABLE, STREAM, events

DIALECTS = ("rspql", "csparql")
TRIPLES = 15_188
ALIGNED_STREAM = "http://localhost:12345/CSRBenchDataStream/datastream#1"
END = 41
"""In seconds, after the last window has closed."""

EXCLUSIONS = {"the aligned text has one closing brace too many": "csparql/q6"}

# The aligned benchmark's texts that differ from the original's in what they ask.
ALIGNED_ANSWERS = {
    "csparql/q1": "q1-aligned",
    "csparql/q2": "q2-aligned",
    "rspql/q1": "q1-aligned",
}


def value_of(term: str) -> str | float:
    """The answers hold only IRIs and numbers."""
    return term[1:-1] if term.startswith("<") else float(term.split('"')[1])


def read_answers(suite: Path, name: str) -> Any:
    return json.loads(read_text(suite / "expected" / f"{name}.json"))


def expected_rows(suite: Path, name: str) -> list[Row]:
    answers = read_answers(suite, name)
    return [
        (
            datetime.fromtimestamp(window["close_ms"] / 1000, UTC),
            dict(zip(answers["vars"], map(value_of, row), strict=True)),
        )
        for window in answers["windows"]
        for row in window["rows"]
    ]


def appeared(rows: list[Row]) -> list[Row]:
    """For ISTREAM, where a row is in one unbroken run of windows."""
    first: dict[str, Row] = {}
    for row in rows:
        first.setdefault(json.dumps(row[1]), row)
    return list(first.values())


def create_stream(iri: str = STREAM) -> str:
    return f"SELECT starql_create_rdf_stream('weather', '{iri}', '0', '1 day');"


def push(second: int, document: str) -> str:
    return f"SELECT starql_push('weather', {quote(document)}, to_timestamp({second}));\n"


def pushes(suite: Path, after_each: Callable[[int], str] = lambda _: "") -> str:
    return "".join(push(k, event) + after_each(k) for k, event in enumerate(events(suite)))


def for_each_query(call: str) -> str:
    return f"SELECT {call} FROM starql.queries;\n"


def step_after(second: int) -> str:
    return for_each_query(f"starql_step(name, to_timestamp({second + 1}))")


def with_steps(suite: Path) -> str:
    return pushes(suite, step_after) + step_after(END)


def with_workers(suite: Path) -> str:
    """A triple that no query matches moves the watermark past the last window."""
    return f"""
        {for_each_query("starql_start(name, 'epoch')")}
        {pushes(suite, lambda _: "SELECT pg_sleep(0.02);")}
        {push(END, "<urn:stream> a <urn:Ended> .")}
        DO $$ BEGIN
            WHILE (SELECT bool_or(watermark >= to_timestamp({END}) IS NOT TRUE
                                  AND state <> 'retrying') FROM starql.query_status) LOOP
                PERFORM pg_sleep(0.02);
            END LOOP;
        END $$;
        {for_each_query("starql_stop(name)")}"""


def judge_run(query: str, settings: str, expected: list[Row], session: Session) -> str | None:
    session.run(settings)
    rows = timed(session.rows(f"SELECT * FROM starql_run({quote(query)})"))
    if "SELECT *" in query:
        rows = [(time, {name: row[name] for name in expected[0][1]}) for time, row in rows]
    return compare_rows(rows, expected)


def judge_table(table: str, last_close: float, expected: list[Row], session: Session) -> str | None:
    """A live query goes on past the data, where q4 has a row for each empty window."""
    rows = session.rows(
        f"""SELECT time, to_jsonb(r) - 'time' AS bindings FROM {table} AS r
            WHERE time <= to_timestamp({last_close}) ORDER BY time"""
    )
    return compare_rows(timed(rows), expected)


def judge_triples(session: Session) -> str | None:
    return difference("triples", session.value("SELECT count(*) FROM starql_export_rdf()"), TRIPLES)


def query_files(folder: Path) -> list[Path]:
    return [path for dialect in DIALECTS for path in sorted((folder / dialect).iterdir())]


def name_of(query: Path) -> str:
    return f"{query.parent.name}/{query.stem}"


def stored(suite: Path) -> Iterator[Case]:
    setups = {"pushed": create_stream() + pushes(suite), "mapped": include(MAPPED_TABLE)}
    yield Case("the mapped triples", setups["mapped"], judge_triples)
    for query in query_files(suite / "queries"):
        expected = expected_rows(suite, query.stem)
        for source, setup in setups.items():
            for mode, settings in SETTINGS.items():
                judge = partial(judge_run, read_text(query), settings, expected)
                yield Case(f"{name_of(query)} ({source}, {mode})", setup, judge)


def live(suite: Path) -> Iterator[Case]:
    tables = {f"{path.parent.name}_{path.stem}": path for path in query_files(suite / "queries")}
    registered = create_stream() + "".join(
        f"SELECT starql_register({quote(read_text(query))}, '{table}');"
        for table, query in tables.items()
    )
    for mode, replay in {"steps": with_steps(suite), "workers": with_workers(suite)}.items():
        for table, query in tables.items():
            last_close = read_answers(suite, query.stem)["windows"][-1]["close_ms"] / 1000
            judge = partial(judge_table, table, last_close, expected_rows(suite, query.stem))
            yield Case(f"{name_of(query)} (live, {mode})", registered + replay, judge)


def aligned(suite: Path) -> Iterator[Case]:
    setup = create_stream(ALIGNED_STREAM) + pushes(suite)
    for path in query_files(suite / "queries" / "aligned"):
        name, query = f"aligned/{name_of(path)}", read_text(path)
        rows = expected_rows(suite, ALIGNED_ANSWERS.get(name_of(path), path.stem))
        expected = appeared(rows) if "ISTREAM" in query else rows
        yield Case(name, setup, partial(judge_run, query, SETTINGS["serial"], expected))


def cases(suite: Path) -> Iterator[Case]:
    yield from stored(suite)
    yield from live(suite)
    yield from with_exclusions(aligned(suite), EXCLUSIONS)
