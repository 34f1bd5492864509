"""Ontop's set-ups: row counts, the values of books and professors, and plans for NPD."""

import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from case import (
    Case,
    difference,
    is_ordered,
    judge_refusal,
    load_document,
    read_table,
    read_text,
    solutions,
    with_exclusions,
)
from ontologies import judge_ontology
from server import Session, include, quote
from suites.npd import npd_queries
from terms import XSD, Term, by_value, rows_difference, term_of, without_repeats

# Why a query does not give what Ontop expects, and which.
EXCLUSIONS = {
    "it calls a function of Ontop's own": r"""
        \w+Between\w* | ExtraDateExtractions | StatisticalAggregates""",
    "Ontop takes != of tagged strings for an error, unlike the W3C's open-eq tests": """
        RDFTermEqual1""",
    "Ontop appends a relative IRI to the base's fragment, unlike RFC 3986": """
        IRI8""",
    "Ontop casts a string with a fraction to an integer, which XPath refuses": """
        CastIntegerFromString[23]""",
    "Ontop keeps a number's trailing zeros in a string, which XPath drops": """
        CastStringFrom(Double|Decimal[12])""",
    "Ontop takes a number in GROUP_CONCAT for an error, and starql takes its text": """
        GroupConcat6""",
}

# Ontop keeps the database's spelling 12.6000, which the term 12.6 does not match. starql maps a
# value to its canonical form, as R2RML recommends.
ROWS_WITH_CANONICAL_FORMS = {"datatypes/decimal-2.rq": "1", "datatypes/decimal-3.rq": "1"}


def setup_of(scripts: list[Path], ontology: Path, mappings: Path) -> str:
    loads = f"SELECT {load_document('ontology', ontology)}, {load_document('mappings', mappings)};"
    return "".join(map(include, scripts)) + "RESET standard_conforming_strings;\n" + loads


def judge_rows(call: str, expected: str, session: Session) -> str | None:
    if expected == "SYNTAX_ERROR":
        return judge_refusal(call, "42601", session)
    rows = [row["bindings"] for row in session.rows(f"SELECT bindings FROM {call}")]
    if expected == "true":
        return difference("answer", rows, [{"ask": True}])
    return difference("rows", len(rows), int(expected))


def counting_case(query: Path, name: str, setup: str, expected: str) -> Case:
    call = f"starql_run({quote(read_text(query))})"
    return Case(name, setup, partial(judge_rows, call, expected))


def stockexchange(folder: Path) -> Iterator[Case]:
    for line in read_table(folder / "expected.tsv"):
        query = folder / line["query"]
        if not line["caveat"]:
            model = query.with_name("ontology.owl"), query.with_name("mapping.obda")
            name = f"stockexchange/{query.parent.name}/{query.stem}"
            rows = ROWS_WITH_CANONICAL_FORMS.get(line["query"], line["rows"])
            yield counting_case(query, name, setup_of([folder / "data.sql"], *model), rows)


def university(folder: Path) -> Iterator[Case]:
    setup = setup_of([folder / "data.sql"], folder / "ontology.ttl", folder / "mapping.obda")
    for line in read_table(folder / "expected.tsv"):
        query = folder / line["query"]
        expected = line["rows_with_existential_reasoning"] or line["rows"]
        yield counting_case(query, f"university/{query.stem}", setup, expected)


def term_from(text: str) -> Term:
    """From `<iri>`, `"text"@language` or `"text"^^xsd:type`."""
    if text.startswith("<"):
        return Term("uri", text[1:-1])
    value, _, suffix = text[1:].rpartition('"')
    mark = {"lang": suffix[1:]} if suffix[0] == "@" else {"datatype": suffix.replace("^^xsd:", XSD)}
    return term_of({"type": "literal", "value": value} | mark)


def judge_values(query: str, line: dict[str, str], session: Session) -> str | None:
    """Ontop spells numbers as PostgreSQL does, so they are compared by datatype and value."""
    actual = [{"v": by_value(row["v"])} for row in solutions(query, session) if "v" in row]
    expected = [{"v": by_value(term_from(text))} for text in json.loads(line["values_of_v"])]
    if line["compare"] == "set":
        actual, expected = without_repeats(actual), without_repeats(expected)
    return rows_difference(actual, expected, line["compare"] == "list" and is_ordered(query))


def valued_cases(folder: Path) -> Iterator[Case]:
    setup = setup_of([folder / "data.sql"], folder / "ontology.owl", folder / "mapping.obda")
    for line in read_table(folder / "expected.tsv"):
        query = folder / line["query"]
        judge = partial(judge_values, read_text(query), line)
        yield Case(f"{folder.name}/{query.stem}", setup, judge)


def judge_plan(query: str, session: Session) -> str | None:
    """The tables are empty, so a run shows only that PostgreSQL accepts the SQL."""
    plan = session.value(f"starql_explain({quote(query)}, format => 'json')::jsonb")
    if not plan["sql"]:
        return "the plan reads no table"
    rows = solutions(query, session)
    is_count_of_nothing = [[term.value for term in row.values()] for row in rows] == [["0"]]
    return None if is_count_of_nothing else difference("rows", rows, [])


def judge_mappings(count: int, session: Session) -> str | None:
    working = session.value("SELECT count(*) FROM starql.mappings WHERE error IS NULL")
    return difference("working mappings", working, count)


def npd(folder: Path) -> Iterator[Case]:
    scripts = [folder / "schema.sql", folder / "foreign-keys.sql"]
    setup = setup_of(scripts, folder / "ontology.owl", folder / "mapping.obda")
    yield Case("npd/mappings", setup, partial(judge_mappings, 1177))
    for name, query in npd_queries(folder).items():
        yield Case(f"npd/{name}", setup, partial(judge_plan, query))


def cases(suite: Path) -> Iterator[Case]:
    for path in sorted(suite.rglob("ontology.*")):
        yield Case(str(path.relative_to(suite)), "", partial(judge_ontology, path))
    for read_cases in (stockexchange, university, npd):
        yield from read_cases(suite / read_cases.__name__)
    for folder in ("books", "professors"):
        yield from with_exclusions(valued_cases(suite / folder), EXCLUSIONS)
