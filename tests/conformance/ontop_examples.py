"""Ontop's set-ups: the row counts of stockexchange and university, and plans for NPD."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from case import Case, difference, judge_refusal, load_document, read_table, read_text
from ontologies import judge_ontology
from server import Session, include, quote

# The queries that need more of SPARQL than starql has, as patterns. Each must be refused.
UNSUPPORTED = {
    "STR": """stockexchange/filters/(boolean-(and|or|nested-[123])|string-n?eq)
            | stockexchange/datatypes/boolean-3[ef]""",
    "langMatches": "stockexchange/filters/literal-langmatch",
    "LIMIT or OFFSET": """stockexchange/modifiers/
            ((slice|limit|offset)-test | limit0-offsetn | limitn-offset0)""",
    "ORDER BY": """stockexchange/modifiers/(orderby(|desc|combined|literal)-test | slice-orderby)
            | npd/(02|03|04|05|09|10|31)""",
    "OPTIONAL": "university/prof_course | npd/(13|14)",
    "UNION or nested groups": "npd/(06|11|12|24|30)",
    "aggregates": "npd/(15|16|17|18|19|20|21)",
}

# Ontop keeps the database's spelling 12.6000, which the term 12.6 does not match. starql maps a
# value to its canonical form, as R2RML recommends.
ROWS_WITH_CANONICAL_FORMS = {"datatypes/decimal-2.rq": "1", "datatypes/decimal-3.rq": "1"}

# For the parameters of NPD's templates, by the type of the column that they name.
SAMPLE_VALUES = {"date": "2001-02-03", "varchar": "STATOIL", "text": "STATOIL"}
SAMPLE_NUMBER = "7"


def setup_of(scripts: list[Path], ontology: Path, mappings: Path) -> str:
    loads = f"SELECT {load_document('ontology', ontology)}, {load_document('mappings', mappings)};"
    return "".join(map(include, scripts)) + "RESET standard_conforming_strings;\n" + loads


def case_of(name: str, setup: str, call: str, judge: Callable[[Session], str | None]) -> Case:
    for feature, pattern in UNSUPPORTED.items():
        if re.fullmatch(pattern, name, re.VERBOSE):
            return Case(name, setup, partial(judge_refusal, call, "0A000"), f"it needs {feature}")
    return Case(name, setup, judge)


def judge_rows(call: str, expected: str, session: Session) -> str | None:
    if expected == "SYNTAX_ERROR":
        return judge_refusal(call, "42601", session)
    rows = [row["bindings"] for row in session.rows(f"SELECT bindings FROM {call}")]
    if expected == "true":
        return difference("answer", rows, [{"ask": True}])
    return difference("rows", len(rows), int(expected))


def counting_case(query: Path, name: str, setup: str, expected: str) -> Case:
    call = f"starql_run({quote(read_text(query))})"
    return case_of(name, setup, call, partial(judge_rows, call, expected))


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


def instance_of(template: str, schema: str) -> str:
    def value(parameter: re.Match[str]) -> str:
        table, column = parameter.groups()
        definition = re.search(rf'TABLE "{table}" \([^;]*?"{column}" ([a-z]+)', schema)
        assert definition, f"the schema has no column {table}.{column}"
        return SAMPLE_VALUES.get(definition[1], SAMPLE_NUMBER)

    return re.sub(r"\$\{\d+:(\w+)\.(\w+):\w+\}", value, template)


def judge_plan(query: str, session: Session) -> str | None:
    """The tables are empty, so a run shows only that PostgreSQL accepts the SQL."""
    plan = session.value(f"starql_explain({quote(query)}, format => 'json')::jsonb")
    if not plan["sql"]:
        return "the plan reads no table"
    return difference("rows", session.rows(f"SELECT * FROM starql_run({quote(query)})"), [])


def judge_mappings(count: int, session: Session) -> str | None:
    working = session.value("SELECT count(*) FROM starql.mappings WHERE error IS NULL")
    return difference("working mappings", working, count)


def npd(folder: Path) -> Iterator[Case]:
    scripts = [folder / "schema.sql", folder / "foreign-keys.sql"]
    setup = setup_of(scripts, folder / "ontology.owl", folder / "mapping.obda")
    yield Case("npd/mappings", setup, partial(judge_mappings, 1177))
    for template in sorted(folder.glob("query-templates/*.rq")):
        query = instance_of(read_text(template), read_text(scripts[0]))
        call = f"starql_explain({quote(query)})"
        yield case_of(f"npd/{template.stem}", setup, call, partial(judge_plan, query))


def cases(suite: Path) -> Iterator[Case]:
    for path in sorted(suite.rglob("ontology.*")):
        yield Case(str(path.relative_to(suite)), "", partial(judge_ontology, path))
    for read_cases in (stockexchange, university, npd):
        yield from read_cases(suite / read_cases.__name__)
