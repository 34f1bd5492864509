"""The LARS suite: the answer streams at each evaluation time, stored and live."""

import csv
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any

from case import Case, difference, read_text
from server import Session, quote
from starql import SETTINGS

Line = dict[str, str]
Constant = int | str
Atom = tuple[int, str, tuple[Constant, ...]]
"""A point, a predicate and its arguments."""
Answers = dict[int, dict[int, list[Atom]]]
"""For each evaluation time, the atoms under each number of an answer stream."""


def read_lines(path: Path) -> list[Line]:
    return list(csv.DictReader(read_text(path).splitlines())) if path.exists() else []


def arguments_of(line: Line) -> tuple[Constant, ...]:
    values = (line[f"a{position}"] for position in range(1, 5))
    return tuple(int(value) if value.isdigit() else value for value in values if value)


@dataclass(frozen=True)
class Table:
    """The rows of one predicate."""

    name: str
    lines: list[Line]

    @property
    def is_stream(self) -> bool:
        return "time" in self.lines[0]

    @property
    def columns(self) -> dict[str, str]:
        """The type of each argument."""
        return {
            f"a{position}": "bigint" if isinstance(value, int) else "text"
            for position, value in enumerate(arguments_of(self.lines[0]), 1)
        }

    def create(self) -> str:
        columns = self.columns | ({"time": "bigint", "seq": "bigint"} if self.is_stream else {})
        script = f'CREATE TABLE "{self.name}" ({", ".join(map(" ".join, columns.items()))});\n'
        if self.is_stream:
            script += f"""SELECT starql_create_stream('{self.name}', time_column => 'time',
                                                      order_column => 'seq');\n"""
        return script

    def insert(self, point: int | None = None) -> str:
        """All rows, or those of one point."""
        names = [*self.columns, *(("time", "seq") if self.is_stream else ())]
        return "".join(
            f'INSERT INTO "{self.name}" VALUES ({", ".join(quote(line[n]) for n in names)});\n'
            for line in self.lines
            if point is None or int(line["time"]) == point
        )

    def directive(self) -> str:
        keyword = "#stream" if self.is_stream else "#background"
        columns = ", ".join(self.columns)
        return f"{keyword} {self.name}/{len(self.columns)} = {self.name}({columns}).\n"


def read_tables(path: Path) -> list[Table]:
    lines = read_lines(path)
    names = sorted({line["pred"] for line in lines})
    return [Table(name, [line for line in lines if line["pred"] == name]) for name in names]


def expected_answers(folder: Path) -> Answers:
    answers: Answers = {}
    for line in read_lines(folder / "expected.csv"):
        atoms = answers.setdefault(int(line["eval_time"]), {}).setdefault(int(line["answer"]), [])
        if line["pred"]:
            atoms.append((int(line["atom_time"]), line["pred"], arguments_of(line)))
    return answers


def answers_in(rows: list[dict[str, Any]]) -> Answers:
    answers: Answers = {}
    for row in rows:
        time, bindings = int(datetime.fromisoformat(row["time"]).timestamp()), row["bindings"]
        atoms = answers.setdefault(time, {}).setdefault(bindings["answer"], [])
        if bindings.get("predicate"):
            atoms.append((bindings["at"], bindings["predicate"], tuple(bindings["args"])))
    return answers


def without_numbers(answers: Answers, time: int) -> Counter[str]:
    """No row at all stands for one answer stream with no atom, and the number 0 for none."""
    numbered = answers.get(time, {1: []})
    return Counter(str(sorted(map(str, atoms))) if n else "none" for n, atoms in numbered.items())


def judge(script: str, select: str, expected: Answers, session: Session) -> str | None:
    session.run(script)
    actual = answers_in(session.rows(select))
    faults = (
        difference(f"at {time}", without_numbers(actual, time), without_numbers(expected, time))
        for time in sorted(actual.keys() | expected.keys())
    )
    return "\n".join(filter(None, faults)) or None


def replay(program: str, streams: list[Table], timeline: range) -> str:
    return f"SELECT starql_register({quote(program)}, 'answers');\n" + "".join(
        "".join(stream.insert(point) for stream in streams)
        + f"SELECT starql_step('answers', to_timestamp({point + 1}));\n"
        for point in timeline
    )


def cases_of(folder: Path) -> Iterator[Case]:
    (run,) = read_lines(folder / "run.csv")
    first, last = int(run["timeline_from"]), int(run["timeline_to"])
    since, until = f"to_timestamp({run['eval_from']})", f"to_timestamp({run['eval_to']} + 1)"
    streams, background = read_tables(folder / "stream.csv"), read_tables(folder / "background.csv")
    expected = expected_answers(folder)

    program = "".join(table.directive() for table in streams + background)
    program += f"#timeline {first}..{last}.\n{read_text(folder / 'program.lars')}"
    setup = "".join(table.create() for table in streams + background)
    setup += "".join(table.insert() for table in background)

    stored = setup + "".join(stream.insert() for stream in streams) + "ANALYZE;"
    text = quote(f"#visible {run['visible']}.\n{program}")
    for mode, settings in SETTINGS.items():
        select = f"SELECT * FROM starql_run({text}, {since}, {until})"
        yield Case(f"{folder.name} ({mode})", stored, partial(judge, settings, select, expected))
    if run["visible"] == "past":
        steps = replay(program, streams, range(first, last + 1))
        select = f"""SELECT time, to_jsonb(answers) AS bindings FROM answers
                     WHERE time >= {since} AND time < {until}"""
        yield Case(f"{folder.name} (live)", setup, partial(judge, steps, select, expected))


def cases(suite: Path) -> Iterator[Case]:
    for program in sorted(suite.glob("*/program.lars")):
        yield from cases_of(program.parent)
