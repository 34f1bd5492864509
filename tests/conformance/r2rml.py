"""The W3C R2RML test cases, through starql_export_rdf."""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

from case import Case, read_table, read_text
from server import ServerError, Session, include, quote
from terms import Row, Term, isomorphic, without_repeats

BASE = "http://example.com/base/"
TERM = re.compile(r'<[^>]*>|_:\S+|"(?:[^"\\]|\\.)*"(?:@[\w-]+|\^\^<[^>]*>)?')
FAULTY_ROWS = {"R2RMLTC0019b", "R2RMLTC0020b"}


def quads_of(lines: Iterable[str]) -> list[Row]:
    """Terms keep their spelling, which is compared too."""

    def term(text: str) -> Term:
        return Term("bnode" if text.startswith("_:") else "literal", text)

    quads = (TERM.findall(line) for line in lines if not line.startswith("#"))
    return [{str(at): term(text) for at, text in enumerate(quad)} for quad in quads if quad]


def load(mapping: Path, session: Session) -> None:
    session.value(f"starql_load_mappings('case', {quote(mapping.read_bytes())}, base => '{BASE}')")


def export(session: Session) -> list[str]:
    return [row["quad"] for row in session.rows("SELECT starql_export_rdf() AS quad")]


def judge_quads(mapping: Path, expected: Path, session: Session) -> str | None:
    load(mapping, session)
    lines = export(session)
    if isomorphic(quads_of(lines), without_repeats(quads_of(read_text(expected).splitlines()))):
        return None
    return "\n".join([f"differs from {expected.name}:", *lines])


def judge_error(mapping: Path, in_rows: bool, session: Session) -> str | None:
    """A faulty mapping is refused with its name and a line, a faulty row with its mapping."""
    try:
        load(mapping, session)
        if in_rows:
            export(session)
    except ServerError as error:
        state, place = ("22", "yields") if in_rows else ("42", "at line")
        named = f'mapping "{BASE}' in str(error) and place in str(error)
        return None if named and error.sqlstate.startswith(state) else f"wrong error: {error}"
    return "no error"


def cases(suite: Path) -> Iterator[Case]:
    for row in read_table(suite / "index.tsv"):
        mapping = suite / row["mapping"]
        if row["expected"] == "ERROR":
            judge = partial(judge_error, mapping, row["id"] in FAULTY_ROWS)
        else:
            judge = partial(judge_quads, mapping, suite / row["expected"])
        yield Case(row["id"], include(suite / row["database"]), judge)
