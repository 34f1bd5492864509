"""What the module of a suite gives to the runner, and how it reads the files of the suite."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from server import ServerError, Session, quote
from terms import Row, row_of


@dataclass(frozen=True)
class Case:
    name: str
    """Unique within its suite."""
    setup: str
    """A psql script that runs in the suite's directory. Cases with the same share a database."""
    judge: Callable[[Session], str | None]
    """Says what is wrong, if anything. A `ServerError` that it lets through is a failure too."""
    skipped_for: str = ""
    """Why the case counts as skipped. It is judged all the same, to show that the reason holds."""


def excluded(case: Case, reason: str) -> Case:
    """Skips a case that is not expected to pass. It fails if it does, or if starql breaks down."""

    def judge(session: Session) -> str | None:
        try:
            return None if case.judge(session) else "it passes, and need not be excluded"
        except ServerError as error:
            return str(error) if error.sqlstate in ("", "XX000") else None

    return replace(case, judge=judge, skipped_for=reason)


def with_exclusions(cases: Iterable[Case], reasons: dict[str, str]) -> Iterator[Case]:
    """`reasons` has a verbose regular expression for the ends of the names that each excludes."""
    for case in cases:
        found = (why for why, end in reasons.items() if re.search(f"/({end})$", case.name, re.X))
        reason = next(found, None)
        yield excluded(case, reason) if reason else case


def read_text(path: Path) -> str:
    """Keeps line ends and a byte order mark as they are."""
    return path.read_bytes().decode()


def read_table(path: Path) -> list[dict[str, str]]:
    """The lines of a tab-separated file with a header."""
    with path.open(encoding="utf-8", newline="") as table:
        return list(csv.DictReader(table, delimiter="\t"))


def load_document(kind: str, path: Path) -> str:
    """The call that loads a file as an `ontology`, `graph` or `mappings`, under its name."""
    return f"starql_load_{kind}({quote(path.name)}, {quote(path.read_bytes())})"


def solutions(query: str, session: Session) -> list[Row]:
    rows = session.rows(f"SELECT bindings FROM starql_run({quote(query)}, terms => true)")
    return [row_of(row["bindings"]) for row in rows]


def is_ordered(query: str) -> bool:
    """Whether a SPARQL query has an ORDER BY outside its subqueries."""
    return re.search(r"ORDER\s+BY[^}]*$", query, re.I) is not None


def difference(what: str, actual: object, expected: object) -> str | None:
    return None if actual == expected else f"{what}: expected {expected}, got {actual}"


def judge_refusal(call: str, sqlstate: str, session: Session, mentioning: str = "") -> str | None:
    try:
        session.run(f"SELECT {call};")
    except ServerError as error:
        return None if error.sqlstate == sqlstate and mentioning in str(error) else str(error)
    return f"expected the error {sqlstate}, got none"
