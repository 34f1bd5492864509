"""CityBench: the rows of the first full window, from pushed RDF and from mapped CSV files."""

import math
import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path

from case import Case, difference, judge_refusal, read_text, with_exclusions
from server import Session, quote
from sources import graph_iris, stream_iris
from suites import citybench
from suites.citybench import ALIGNED, CT, ORIGINAL, SAO, SSN, Property, Stream

# The suite's README has these counts for C-SPARQL and RSP-QL. A text is a SQLSTATE.
ROWS: dict[str, tuple[int | bool, int | str]] = {
    "Q1": (9, 9),
    "Q2": (8748, 8748),
    "Q3": (9, 0),
    "Q4": (0, 297),
    "Q5": (297, 0),
    "Q6": (9, 0),
    "Q7": (6, 0),
    "Q8": (13_932, 0),
    "Q9": (891, "42601"),
    "Q10": (9, 9),
    "Q10_5": (243, 243),
    "Q10_8": (6561, 6561),
    "Q11": (False, 9),
    "Q12": (0, "42601"),
}
ROWS["Q1_win_1"] = ROWS["Q1"]

EXCLUSIONS = {"the suite does not have its static graph": "Q1_[23]0MB"}

# The suite has no answers for the original texts, so only these may have no rows.
EMPTY_ORIGINALS = {
    "it misspells ct:hasLongitude": "location_parking_1",
    "no window has more than three rows": "Q12",
    "FROM NAMED alone leaves the sensors out of the default graph": "cqels/Q[589]",
}

FIRST_WINDOW = "to_timestamp(3), to_timestamp(3.001)"
LONGEST_RANGE = 20
"""In seconds."""

# By the class of the property. The generator gives ct:MeasureTime no value.
SQL_VALUES = {
    "AvgSpeed": "avgSpeed::float8",
    "VehicleCount": "vehicleCount::float8",
    "CongestionLevel": "coalesce(vehicleCount::float8 / nullif({length}, 0), -1)",
    "EstimatedTime": "coalesce({length} / nullif(avgSpeed::float8, 0), -1)",
    "API": f"greatest({', '.join(f'{name}::bigint' for name in citybench.POLLUTANTS)})",
    "ParkingVacancy": "totalspaces::bigint - vehiclecount::bigint",
    "Temperature": "tempm::float8",
    "WindSpeed": "wspdm::float8",
    "Humidity": "hum::bigint",
}
LONG_VALUES = {"API", "ParkingVacancy", "Humidity"}


def pushed(table: str, stream: Stream, rows: int = 6, frequency: int = 1) -> str:
    return f"SELECT starql_create_rdf_stream('{table}', {quote(stream.iri)});" + "".join(
        f"SELECT starql_push('{table}', {quote(stream.event(k, row))}, "
        f"to_timestamp({k / frequency}));"
        for k, row in enumerate(islice(stream.rows(), rows))
    )


def mapping(table: str, stream: Stream, measured: Property) -> str:
    target = f"""<{stream.observation("{k}", measured.kind)}> a <{SSN}Observation> ;
        <{SSN}observedBy> <{stream.sensor}> ; <{SSN}observedProperty> <{measured.iri}>"""
    columns = "k"
    if measured.kind in SQL_VALUES:
        datatype = "^^xsd:long" if measured.kind in LONG_VALUES else ""
        target += f" ; <{SAO}hasValue> {{value}}{datatype}"
        columns += f", {SQL_VALUES[measured.kind].format(length=measured.length)} AS value"
    elif measured.kind == "Location":
        target += f""" ; <{SSN}featureOfInterest> <{citybench.USER_CONTEXT}> ;
            <{SAO}hasValue> _:place{{k}} .
            _:place{{k}} <{CT}hasLatitude> {{latitude}} ; <{CT}hasLongitude> {{longitude}}"""
        columns += """, split_part(place, ',', 1)::float8 AS latitude,
            split_part(place, ',', 2)::float8 AS longitude"""
    arguments = f"{table}_{measured.kind}", f"{target} .", f"SELECT {columns} FROM {table}"
    return f"SELECT starql_add_mapping({', '.join(map(quote, arguments))});"


def mapped(table: str, stream: Stream) -> str:
    """The whole file is copied, and the k-th row from the start date is sent at second k."""
    names = list(next(stream.rows()))
    options, selected = "DELIMITER '|'", "true"
    for time in set(names).intersection(citybench.TIME_COLUMNS):
        options, selected = "HEADER", f"{time}::timestamp >= '{citybench.START}'"
    return f"""
        CREATE TEMP TABLE file (line serial, {", ".join(f"{name} text" for name in names)});
        \\copy file ({", ".join(names)}) FROM {quote(str(stream.file))} (FORMAT csv, {options})
        CREATE TABLE {table} AS
        SELECT to_timestamp(k) AS sent, * FROM (
            SELECT row_number() OVER (ORDER BY line) - 1 AS k, * FROM file WHERE {selected}) AS f;
        DROP TABLE file;
        ALTER TABLE {table} ADD PRIMARY KEY (k);
        CREATE INDEX ON {table} (sent);
        SELECT starql_create_stream('{table}', time_column => 'sent', iri => {quote(stream.iri)});
        {"".join(mapping(table, stream, measured) for measured in stream.properties)}"""


def setup_of(
    suite: Path, queries: Iterable[str], declare: Callable[[str, Stream], str], namespace: str
) -> str:
    """Queries name one file by several IRIs, and each of those is a stream or graph of its own."""
    text = "\n".join(queries)
    return "".join(
        f"SELECT starql_load_graph({quote(iri)}, {quote(citybench.graph(suite, iri, namespace))});"
        for iri in sorted(set(graph_iris(text)))
    ) + "".join(
        declare(f"stream{number}", Stream(suite, iri, namespace))
        for number, iri in enumerate(sorted(set(stream_iris(text))))
    )


def answer(query: str, session: Session) -> list[dict[str, object]]:
    rows = session.rows(f"SELECT bindings FROM starql_run({quote(query)}, {FIRST_WINDOW})")
    return [row["bindings"] for row in rows]


def wrong_value(suite: Path, query: str, rows: list[dict[str, object]]) -> str | None:
    """Where a query selects ?obIdN and ?vN, the value must be that observation's."""
    streams = [Stream(suite, iri) for iri in stream_iris(query)]
    values = {
        stream.observation(k, measured.kind): measured.value(row)
        for stream in streams
        for k, row in enumerate(islice(stream.rows(), 3))
        for measured in stream.properties
    }
    for row in rows:
        for name, value in row.items():
            if re.fullmatch(r"v\d", name):
                expected = values.get(str(row[f"obId{name[1]}"]))
                if not (isinstance(value, int | float) and math.isclose(value, expected or 0)):
                    return f"?{name} should be {expected} in {row}"
    return None


def judge_rows(suite: Path, query: str, expected: int | str, session: Session) -> str | None:
    if isinstance(expected, str):
        return judge_refusal(f"starql_run({quote(query)})", expected, session)
    rows = answer(query, session)
    if isinstance(expected, bool):
        return difference("answer", rows, [{"ask": expected}])
    return difference("rows", len(rows), expected) or wrong_value(suite, query, rows)


def judge_original(query: str, empty: bool, session: Session) -> str | None:
    """In the two seconds up to when all its windows are full."""
    bounds = f"to_timestamp({LONGEST_RANGE - 1}), to_timestamp({LONGEST_RANGE + 1})"
    rows = session.value(f"SELECT count(*) FROM starql_run({quote(query)}, {bounds})")
    return None if empty == (rows == 0) else f"expected {'no' if empty else 'some'} rows: {rows}"


def read_queries(suite: Path, folder: str) -> dict[str, str]:
    """By case name, as the benchmark hands them to an engine."""
    return {
        f"{folder}/{path.stem}": f"REGISTER QUERY {path.stem} AS " * folder.endswith("csparql")
        + read_text(path)
        for path in sorted((suite / "queries" / folder).iterdir())
    }


def aligned(suite: Path) -> Iterator[Case]:
    queries = read_queries(suite, "aligned/csparql") | read_queries(suite, "aligned/rspql")
    runnable = {name: query for name, query in queries.items() if Path(name).name in ROWS}
    for declare in (pushed, mapped):
        setup = setup_of(suite, runnable.values(), declare, ALIGNED)
        for name, query in runnable.items():
            expected = ROWS[Path(name).name]["rspql" in name]
            judge = partial(judge_rows, suite, query, expected)
            yield Case(f"{name} ({declare.__name__})", setup, judge)
    for name in sorted(queries.keys() - runnable.keys()):
        yield Case(name, setup, partial(judge_rows, suite, queries[name], ROWS["Q1"][1]))


def faster(suite: Path) -> Iterator[Case]:
    """Q12 asks for more than three rows in a window, which takes more than one a second."""
    name = "aligned/csparql/Q12"
    query = read_queries(suite, "aligned/csparql")[name]
    yield Case(
        f"{name} (two rows a second)",
        setup_of(suite, [query], partial(pushed, frequency=2), ALIGNED),
        lambda session: difference("rows", answer(query, session), [{"obCnt": 6}]),
    )


def original(suite: Path) -> Iterator[Case]:
    queries = read_queries(suite, "original/csparql") | read_queries(suite, "original/cqels")
    setup = setup_of(suite, queries.values(), partial(pushed, rows=LONGEST_RANGE + 1), ORIGINAL)
    for name, query in queries.items():
        empty = any(re.search(f"/({end})$", name) for end in EMPTY_ORIGINALS.values())
        yield Case(name, setup, partial(judge_original, query, empty))


def cases(suite: Path) -> Iterator[Case]:
    for read_cases in (aligned, faster, original):
        yield from with_exclusions(read_cases(suite), EXCLUSIONS)
