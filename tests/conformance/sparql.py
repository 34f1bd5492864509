"""The W3C's SPARQL 1.0 and 1.1 tests of syntax, evaluation and entailment."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from urllib.parse import urljoin

from case import Case, is_ordered, read_table, read_text, solutions, with_exclusions
from server import Session, quote
from sparql_results import read_result
from terms import Row, by_value, converted, rows_difference, without_repeats

# Why a test does not pass, and which.
EXCLUSIONS = {
    "it asks for the inferred hierarchy of classes or properties, not about instances": """
        paper-sparqldl-(Q1|Q1-rdfs|Q4) | rdfs05 | rdfs11 | sparqldl-0[23]""",
}

BASE = "http://example.org/suite/"
NOT_THERE = re.compile(r"42704 .*|0A000 function <.*> is not supported")


@dataclass(frozen=True)
class Test:
    suite: Path
    fields: dict[str, str]
    """A line of the suite's index."""

    @property
    def kind(self) -> str:
        if "Syntax" in self.fields["kind"]:
            return "syntax"
        return "entailment" if self.fields["regimes"] else "evaluation"

    @property
    def name(self) -> str:
        approval = "approved" if self.fields["approval"] == "Approved" else "unapproved"
        return f"{approval}/{self.kind}/{self.fields['group']}/{self.fields['id']}"

    @cached_property
    def text(self) -> str:
        return read_text(self.suite / self.fields["query"])

    @cached_property
    def files_in_query(self) -> list[str]:
        names = re.findall(r"^FROM (?:NAMED )?<(.*?)>", self.text, re.M)
        return [urljoin(self.fields["query"], name) for name in names]

    def based(self, text: str) -> str:
        return f"BASE <{BASE}{self.fields['query']}> {text}"

    def with_dataset(self) -> str:
        """Unless a query says otherwise, every graph is both named and in the default graph."""
        has_graphs = self.fields["graph_data"] or re.search(r"\bGRAPH\s", self.text, re.I)
        if self.files_in_query or not has_graphs:
            return self.text
        clauses = [f"FROM <{BASE}{file}> " for file in self.fields["data"].split()]
        clauses += [f"FROM NAMED <{BASE}{file}> " for file in self.fields["graph_data"].split()]
        start = re.search(r"^[^#\n]*?(?=\bWHERE\b|\{)", self.text, re.I | re.M)
        assert start, f"{self.name} has no pattern"
        return f"{self.text[: start.end()]} {''.join(clauses)}{self.text[start.end() :]}"

    def loads(self) -> str:
        """A query sees the axioms of an ontology as triples only if it is a graph too."""
        kinds = ["ontology"] if self.kind == "entailment" else []
        if not kinds or re.search(r"\b(owl|rdfs):\w", self.text):
            kinds.append("graph")
        listed = f"{self.fields['data']} {self.fields['graph_data']}".split()
        script = ""
        for file in sorted({*listed, *self.files_in_query}):
            iri, document = quote(BASE + file), quote((self.suite / file).read_bytes())
            for kind in kinds:
                script += f"SELECT starql_load_{kind}({iri}, {document}, base => {iri});"
        return script

    def difference(self, actual: list[Row], expected: list[Row]) -> str | None:
        if self.fields["cardinality"] == "lax":
            actual, expected = without_repeats(actual), without_repeats(expected)
        if re.search(r"\bAS\s+\?", self.text, re.I):
            actual, expected = converted(actual, by_value), converted(expected, by_value)
        return rows_difference(actual, expected, is_ordered(self.text))

    def judge_syntax(self, session: Session) -> str | None:
        """A valid query may name a function or a graph that is not there."""
        is_valid = self.fields["kind"].startswith("Positive")
        dialect = "auto" if is_valid else "sparql"
        rows = session.rows(f"""
            SELECT sqlstate || ' ' || message AS error
            FROM starql_validate({quote(self.based(self.text))}, dialect => '{dialect}')
            WHERE severity = 'error'""")
        errors = [row["error"] for row in rows]
        if is_valid:
            is_right = all(map(NOT_THERE.fullmatch, errors))
        else:
            is_right = [error[:5] for error in errors] == ["42601"]
        return None if is_right else f"errors: {errors}"

    def judge_result(self, session: Session) -> str | None:
        result = self.fields["result"]
        is_graph = self.fields["form"] == "CONSTRUCT"
        expected = read_result(self.suite / result, BASE + result, is_graph)
        query = self.based(self.with_dataset())
        try:
            session.run("BEGIN;" + self.loads())
            for incremental in ("on", "off"):
                session.run(f"SET LOCAL starql.enable_incremental = {incremental};")
                if fault := self.difference(solutions(query, session), expected):
                    return f"with enable_incremental = {incremental}: {fault}"
        finally:
            session.run("ROLLBACK;")
        return None

    def case(self) -> Case:
        return Case(
            self.name, "", self.judge_syntax if self.kind == "syntax" else self.judge_result
        )


def cases(suite: Path) -> Iterator[Case]:
    tests = (Test(suite, fields) for fields in read_table(suite / "index.tsv"))
    return with_exclusions((test.case() for test in tests), EXCLUSIONS)
