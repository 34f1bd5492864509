"""The STARQL suites: incrementally, on the reference evaluator, in parallel and as plain SQL."""

import json
import math
import re
from collections.abc import Callable, Iterable, Iterator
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

    def expected_rows(self) -> list[Row]:
        lines = [] if isinstance(self.expected, str) else read_text(self.expected).split("\n")
        return timed(json.loads(line) for line in lines if line)

    def call(self, function: str, *others: str) -> str:
        """Of a function that takes the query, the others, and then since and until."""
        bounds = [quote(bound) if bound else "NULL" for bound in (self.since, self.until)]
        return f"{function}({', '.join([quote(read_text(self.query)), *others, *bounds])})"


Evaluator = Callable[[Run, Session], list[Row]]
Evaluators = dict[str, Evaluator]


def in_engine(settings: str, run: Run, session: Session) -> list[Row]:
    session.run(settings)
    return timed(session.rows(f"SELECT * FROM {run.call('starql_run')}"))


def as_rows(rows: Iterable[dict[str, Any]]) -> list[Row]:
    """Those of a result table."""
    return [
        (
            datetime.fromisoformat(row["time"]),
            {name: value for name, value in row.items() if name != "time" and value is not None},
        )
        for row in rows
    ]


def as_bindings(rows: Iterable[dict[str, Any]], run: Run) -> list[Row]:
    """Those of a translation, whose columns are the variables in lower case."""
    names = {name.lower(): name for _, bindings in run.expected_rows() for name in bindings}
    return [
        (time, {names.get(name, name): value for name, value in columns.items()})
        for time, columns in as_rows(rows)
    ]


def as_plain_sql(run: Run, session: Session) -> list[Row]:
    select = session.value(run.call("starql_translate", "'postgresql'"))
    session.run("SET jit = off;")
    return as_bindings(session.rows(select), run)


IN_POSTGRESQL: Evaluators = {
    **{mode: partial(in_engine, settings) for mode, settings in SETTINGS.items()},
    "translated": as_plain_sql,
}


def cases(suite: Path, evaluators: Evaluators = IN_POSTGRESQL) -> Iterator[Case]:
    for line in read_table(suite / "index.tsv"):
        query, expected = suite / line["query"], line["expected"]
        has_rows = expected.endswith(".jsonl")
        number, title = query.stem.split("_", 1)
        yield from for_each(
            evaluators,
            f"{Path(expected).stem if has_rows else number}_{title}",
            suite / line["setup"],
            Run(query, suite / expected if has_rows else expected, line["since"], line["until"]),
        )


def sport_cases(suite: Path, evaluators: Evaluators = IN_POSTGRESQL) -> Iterator[Case]:
    setup = Path(__file__).resolve().with_name("sport.sql")
    for expected in sorted(suite.glob("expected/*.jsonl")):
        run = Run(suite / f"{expected.stem}.txt", expected)
        yield from for_each(evaluators, expected.stem, setup, run)


def for_each(evaluators: Evaluators, name: str, setup: Path, run: Run) -> Iterator[Case]:
    for mode, evaluate in evaluators.items():
        yield Case(f"{name} ({mode})", include(setup) + "ANALYZE;", partial(judge, run, evaluate))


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


def judge(run: Run, evaluate: Evaluator, session: Session) -> str | None:
    try:
        rows = evaluate(run, session)
    except ServerError as error:
        return None if error.sqlstate == run.expected else str(error)
    if isinstance(run.expected, str):
        return f"expected the error {run.expected}, got none"
    return compare_rows(rows, run.expected_rows())
