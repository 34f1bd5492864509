"""starql's side of the interface.

Windows are evaluated by adjacent calls of `starql_run` as the watermark advances. A live query's
result table would hold SQL values, and the benchmarks ask for RDF terms with their datatypes.
"""

import json
from collections.abc import Iterator
from dataclasses import dataclass

from database import quote
from processes import MEGABYTE, resident_bytes
from session import Session
from sources import stream_iris

from interface.configuration import Query

Term = dict[str, str]
"""As in the SPARQL 1.1 JSON results format."""


@dataclass(frozen=True)
class Evaluation:
    key: str
    columns: list[str]
    """In the order of the projection, and in lower case, as are the keys of the rows."""
    rows: list[dict[str, Term]]


def instant(microseconds: int | None) -> str:
    return "NULL" if microseconds is None else f"'epoch'::timestamptz + '{microseconds} us'"


class Engine:
    def __init__(self, session: Session) -> None:
        self.session = session
        self.streams: dict[str, str] = {}
        """Their names, by IRI."""
        self.queries: dict[str, tuple[str, list[str]]] = {}
        """Their keys and columns, by name."""
        self.evaluated = 0

    def load_graph(self, name: str, document: bytes) -> None:
        base = quote(name) if ":" in name else "NULL"
        content = f"'\\x{document.hex()}'::bytea"
        self.session.run(f"SELECT starql_load_graph({quote(name)}, {content}, base => {base})")

    def register(self, queries: list[Query]) -> None:
        for iri in dict.fromkeys(iri for query in queries for iri in stream_iris(query.text)):
            name = self.streams[iri] = f"stream{len(self.streams)}"
            self.session.run(f"SELECT starql_create_rdf_stream('{name}', {quote(iri)})")
        for number, query in enumerate(queries):
            name = f"query{number}"
            self.session.run(f"SELECT starql_register({quote(query.text)}, '{name}')")
            columns = self.session.run(
                f"""SELECT attname FROM pg_attribute
                    WHERE attrelid = '{name}'::regclass AND attnum > 1 ORDER BY attnum"""
            )
            self.queries[name] = query.key, columns
        # Plans are made now, and not when the first event has come.
        self.session.run("SELECT starql_explain(name) FROM starql.queries")

    def push(self, stream: str, triples: str, at: int) -> None:
        arguments = f"'{self.streams[stream]}', {quote(triples)}, {instant(at)}, 'ntriples'"
        self.session.run(f"SELECT starql_push({arguments})")

    def evaluate(self, until: int | None) -> Iterator[Evaluation]:
        """The further windows that have rows. With no `until`, all that overlap the data."""
        if until is not None and until <= self.evaluated:
            return
        bounds = f"{instant(self.evaluated)}, {instant(until)}"
        self.evaluated = until or self.evaluated
        for name, (key, columns) in self.queries.items():
            for answer in self.session.run(
                f"""SELECT json_agg(bindings) FROM starql_run('{name}', {bounds}, terms => true)
                    GROUP BY time ORDER BY time"""
            ):
                rows = [{v.lower(): term for v, term in row.items()} for row in json.loads(answer)]
                yield Evaluation(key, columns, rows)

    def megabytes(self) -> float:
        return resident_bytes(self.session.pid) / MEGABYTE
