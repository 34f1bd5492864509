"""The STARQL suites: each query incrementally, on the reference evaluator and in parallel."""

import json
import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any

from case import Case, read_table, read_text
from server import ServerError, Session, include, quote

TOLERANCE = 1e-9

SETTINGS = {
    "serial": "SET starql.max_parallel_workers = 0; SET starql.enable_incremental = on;",
    "reference": "SET starql.max_parallel_workers = 0; SET starql.enable_incremental = off;",
    "parallel": "SET starql.max_parallel_workers = 2; SET starql.enable_incremental = on;"
    "SET starql.min_parallel_rows = 0;",
}

Bindings = dict[str, Any]
Row = tuple[datetime, Bindings]


@dataclass(frozen=True)
class Run:
    query: Path
    expected: Path | str
    """A file of rows, or a SQLSTATE."""
    since: str = ""
    until: str = ""


def cases(suite: Path) -> Iterator[Case]:
    for line in read_table(suite / "index.tsv"):
        query, expected = suite / line["query"], line["expected"]
        has_rows = expected.endswith(".jsonl")
        number, title = query.stem.split("_", 1)
        yield from in_each_mode(
            f"{Path(expected).stem if has_rows else number}_{title}",
            suite / line["setup"],
            Run(query, suite / expected if has_rows else expected, line["since"], line["until"]),
        )


def sport_cases(suite: Path) -> Iterator[Case]:
    setup = Path(__file__).resolve().with_name("sport.sql")
    for expected in sorted(suite.glob("expected/*.jsonl")):
        yield from in_each_mode(expected.stem, setup, Run(suite / f"{expected.stem}.txt", expected))


def in_each_mode(name: str, setup: Path, run: Run) -> Iterator[Case]:
    for mode, settings in SETTINGS.items():
        yield Case(f"{name} ({mode})", include(setup) + "ANALYZE;", partial(judge, run, settings))


def timed(rows: Iterable[dict[str, Any]]) -> list[Row]:
    return [(datetime.fromisoformat(row["time"]), row["bindings"]) for row in rows]


def as_instant(value: Any) -> Any:
    is_instant = isinstance(value, str) and re.match(r"\d{4}-\d\d-\d\dT\d\d:", value)
    return datetime.fromisoformat(value) if is_instant else value


def same_value(left: Any, right: Any) -> bool:
    if isinstance(left, bool) or isinstance(right, bool):
        return left is right
    if isinstance(left, int | float) and isinstance(right, int | float):
        return math.isclose(left, right, rel_tol=TOLERANCE)
    return bool(as_instant(left) == as_instant(right))


def same_bindings(left: Bindings, right: Bindings) -> bool:
    return left.keys() == right.keys() and all(same_value(left[key], right[key]) for key in left)


def compare_rows(actual: list[Row], expected: list[Row]) -> str | None:
    """Describes how the rows differ, if they do. Within one time their order is free."""
    times = [time for time, _ in actual]
    if times != sorted(times):
        return "the rows are not in time order"
    unmatched: dict[datetime, list[Bindings]] = {}
    for time, bindings in expected:
        unmatched.setdefault(time, []).append(bindings)
    differences = []
    for time, bindings in actual:
        candidates = unmatched.get(time, [])
        match = next((i for i, row in enumerate(candidates) if same_bindings(row, bindings)), None)
        if match is None:
            differences.append((time, "unexpected", json.dumps(bindings)))
        else:
            del candidates[match]
    for time, rows in unmatched.items():
        differences += [(time, "missing", json.dumps(bindings)) for bindings in rows]
    if not differences:
        return None
    first = [f"{time} {kind} {row}" for time, kind, row in sorted(differences)[:4]]
    return "\n".join([f"{len(actual)} rows for {len(expected)}, first differences:", *first])


def judge(run: Run, settings: str, session: Session) -> str | None:
    session.run(settings)
    bounds = ", ".join(quote(bound) if bound else "NULL" for bound in (run.since, run.until))
    try:
        rows = session.rows(f"SELECT * FROM starql_run({quote(read_text(run.query))}, {bounds})")
    except ServerError as error:
        return None if error.sqlstate == run.expected else str(error)
    if isinstance(run.expected, str):
        return f"expected the error {run.expected}, got none"
    expected = [json.loads(line) for line in read_text(run.expected).split("\n") if line]
    return compare_rows(timed(rows), timed(expected))
