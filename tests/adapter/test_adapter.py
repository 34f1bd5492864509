"""bench/adapter.py against a stand-in for the benchmark, on the server that PGHOST names."""

import tempfile
import time
import unittest
from itertools import pairwise
from pathlib import Path
from typing import Any

from stand_in import StandIn

XSD = "http://www.w3.org/2001/XMLSchema#"
INTERVAL_MS = 100
READING = "{ ?obs <urn:by> ?sensor ; <urn:value> ?value }"
ROADS_TURTLE = '<urn:north> a <urn:Road> ; <urn:name> "Nørre Allé"@da .'
ROADS_XML = """<?xml version="1.0"?>
    <rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="urn:">
      <Road rdf:about="urn:south"><name>Ring 2</name></Road>
    </rdf:RDF>"""

Answer = tuple[str, list[list[str]]]


def double(value: str) -> str:
    return f'"{value}"^^{XSD}double'


def reading(name: str, sensor: str, value: str) -> bytes:
    return (
        f"<urn:{name}> <urn:by> <urn:{sensor}> .\n"
        f'<urn:{name}> <urn:value> "{value}"^^<{XSD}double> .\r\n'
    ).encode()


def rows_of(records: list[dict[str, Any]]) -> list[Answer]:
    return [
        (r["queryId"], sorted(row["variableValuesAsString"] for row in r["variableBindings"]))
        for r in records
    ]


def neutral(key: str, static: str, *windows: tuple[dict[str, Any], str], **more: Any) -> object:
    query = {
        "queryId": key,
        "outputOperator": "RStream",
        "staticSparqlQuery": static,
        "staticKnowledge": [],
        "windows": [window for window, _ in windows],
        "windowSparqlQueries": [pattern for _, pattern in windows],
    }
    return {"queriesUnsupported": [query | more]}


class AdapterTest(unittest.TestCase):
    def setUp(self) -> None:
        self.benchmark = self.enterContext(StandIn())
        self.stream = self.benchmark.stream()

    def count_query(self, sources: str = "") -> object:
        window = f"FROM STREAM <{self.stream.iri}> [RANGE 1h TUMBLING]"
        return {"queries": {"Q12-1": f"SELECT (COUNT(*) AS ?n) {sources} {window} {{ ?s ?p ?o }}"}}


class CsrBench(AdapterTest):
    BURSTS = (
        reading("a", "s1", "8.05E1") + reading("b", "s2", "9.0E1"),
        reading("c", "s1", "1.0E1"),
        reading("d", "s2", "1.0E2"),
    )

    def replay(self, configuration: object) -> list[Answer]:
        """The pause after a burst begins when it is stored, so no delay can merge two."""
        self.benchmark.start(configuration, "csrbench", f"--interval={INTERVAL_MS}")
        with self.stream.accept() as connection:
            triples = 0
            for burst in self.BURSTS:
                connection.sendall(burst)
                triples += burst.count(b"\n")
                self.benchmark.await_triples(triples)
                time.sleep(INTERVAL_MS / 1000)
        records = self.benchmark.answers()
        for earlier, later in pairwise(records):
            self.assertNotEqual(earlier["timestamp"] // 1000, later["timestamp"] // 1000)
        return rows_of(records)

    def test_columns_have_the_order_of_the_oracle(self) -> None:
        query = f"""PREFIX s: <{self.stream.namespace}>\r
            REGISTER RSTREAM <q3> AS\tSELECT * # FROM <urn:a-comment>
            FROM NAMED WINDOW <w> ON s:sensor [RANGE PT0.2S STEP PT0.1S]
            WHERE {{ WINDOW <w> {READING} FILTER (?value >= 90) }}"""
        b, d = ["urn:s2", "urn:b", double("9.0E1")], ["urn:s2", "urn:d", double("1.0E2")]
        expected = [("q3", [b]), ("q3", [d]), ("q3", [d])]
        self.assertEqual(self.replay({"queries": {"q3": query}}), expected)

    def test_averages_have_two_digits_to_spare(self) -> None:
        query = f"""REGISTER QUERY q4 AS SELECT (AVG(?value) AS ?avg)
            FROM STREAM <{self.stream.iri}> [RANGE 100ms STEP 100ms]
            WHERE {{ {READING} FILTER (?value > 80) }}"""
        averages = [double("85.2500"), f'"0"^^{XSD}integer', double("100.000")]
        expected = [("q4", [[average]]) for average in averages]
        self.assertEqual(self.replay({"queries": {"q4": query}}), expected)

    def test_neutral_form_with_each_output_operator(self) -> None:
        a, b, c, d = ([f"urn:s{1 + n % 2}", f"urn:{name}"] for n, name in enumerate("abcd"))
        window = {"streamURL": self.stream.iri, "size": 200, "stepSize": 100}
        for operator, expected in {
            "RStream": [[a, c, b], [c, d], [d]],
            "IStream": [[a, c, b], [d]],
            "DStream": [[a, b], [c]],
        }.items():
            with self.subTest(operator):
                static = "SELECT ?obs ?sensor WHERE {}"
                configuration = neutral("q5", static, (window, READING), outputOperator=operator)
                self.assertEqual(self.replay(configuration), [("q5", rows) for rows in expected])


class CityBench(AdapterTest):
    """Windows are so long that the times of arrival do not matter."""

    def setUp(self) -> None:
        super().setUp()
        self.other = self.benchmark.stream()
        self.turtle = self.benchmark.files.add("/roads.n3", ROADS_TURTLE)
        self.xml = self.benchmark.files.add("/roads.rdf", ROADS_XML)

    def replay(self, configuration: object, *options: str) -> list[Answer]:
        """One event is cut inside a character, and the other lacks its last line end."""
        self.benchmark.start(configuration, "citybench", *options)
        with self.stream.accept() as first, self.other.accept() as second:
            event = reading("a", "north", "5.0E-1") + reading("ø", "nowhere", "1.0E0")
            cut = event.index("ø".encode()) + 1
            first.sendall(event[:cut])
            self.benchmark.await_triples(2)
            first.sendall(event[cut:])
            second.sendall(b'<urn:b> <urn:by> <urn:south> .\n<urn:b> <urn:value> "it\'s \\\\" .')
        records = self.benchmark.answers()
        self.assertTrue(all(record["memoryConsumptionInMB"] > 1 for record in records))
        return rows_of(records)

    def test_csparql_with_copies_and_static_graphs(self) -> None:
        query = f"""REGISTER QUERY Q1 AS select ?obs ?value ?name ?unbound
            from <{self.turtle}> FROM <{self.xml}>
            from stream <{self.stream.iri}> [range 1h step 1h]
            from stream <{self.other.iri}> [range 1h step 1h]
            where {{ ?sensor a <urn:Road> ; <urn:name> ?name . {READING} }}"""
        rows = [
            ["urn:a", double("5.0E-1"), '"Nørre Allé"@da', ""],
            ["urn:b", f'"it\'s \\"^^{XSD}string', f'"Ring 2"^^{XSD}string', ""],
        ]
        answers = self.replay({"queries": {"Q1-4f2a-11": query, "Q1-9c0e-12": query}})
        self.assertEqual(answers, [("Q1", rows)] * 2)
        requested = ["/configuration.json", "/roads.n3", "/roads.rdf"]
        self.assertEqual(self.benchmark.files.requested, requested)

    def test_rspql_with_the_observation_in_its_column(self) -> None:
        query = f"""REGISTER RSTREAM <q4> AS SELECT ?obId2 ?sensor ?obs ?road
            FROM <{self.turtle}>
            FROM NAMED WINDOW <w1> ON <{self.stream.iri}> [RANGE PT1H STEP PT1H]
            FROM NAMED WINDOW <w2> ON <{self.other.iri}> [RANGE PT1H STEP PT1H]
            WHERE {{ ?sensor a <urn:Road> WINDOW <w1> {READING}
                     WINDOW <w2> {{ ?obId2 <urn:by> ?road }} }}"""
        row = ["urn:north", "urn:a", "urn:south", "urn:b"]
        self.assertEqual(self.replay({"queries": {"q4-0": query}}), [("Q4", [row])])

    def test_cqels_with_a_graph_from_a_file(self) -> None:
        query = f"""select ?obs ?second from named <roads> where {{
            graph<roads>{{ ?sensor a <urn:Road> }}
            stream <{self.stream.iri}> [range 1h slide 1h] {READING}
            stream <{self.other.iri}> [range 1h slide 1h] {{ ?second <urn:by> [] }} }}"""
        file = Path(self.enterContext(tempfile.TemporaryDirectory())) / "roads.n3"
        file.write_text(ROADS_TURTLE, encoding="utf-8")
        answers = self.replay({"queries": {"Q10_5-1": query}}, "--graph", "roads", str(file))
        self.assertEqual(answers, [("Q10_5", [["urn:a", "urn:b"]])])

    def test_neutral_form_with_a_count_window(self) -> None:
        hour = 3_600_000
        configuration = neutral(
            "Q1-1",
            "PREFIX u: <urn:>\nselect ?obs ?second # where {\nwhere {\n?sensor a u:Road.\n}\n",
            ({"streamURL": self.stream.iri, "size": hour, "stepSize": hour}, READING),
            ({"streamURL": self.other.iri, "windowSize": 2}, "{ ?second u:by ?road }\n"),
            staticKnowledge=[self.turtle],
        )
        self.assertEqual(self.replay(configuration), [("Q1", [["urn:a", "urn:b"]])])

    def test_silence_ends_a_run_whose_only_answer_is_empty(self) -> None:
        query = f"SELECT ?s FROM STREAM <{self.stream.iri}> [RANGE 1h TUMBLING] {{ ?s a ?class }}"
        self.benchmark.start({"queries": {"Q7-1": query}}, "citybench", "--silence=0.1")
        self.stream.accept().sendall(reading("a", "north", "1"))
        self.assertEqual(rows_of(self.benchmark.answers()), [("Q7", [])])


class Faults(AdapterTest):
    def test_another_host_must_be_allowed(self) -> None:
        elsewhere = self.benchmark.serve_files("127.0.0.2")
        configuration = self.count_query(f"FROM <{elsewhere.add('/roads.n3', ROADS_TURTLE)}>")
        self.benchmark.start(configuration, "citybench")
        self.assertIn("is not on localhost", self.benchmark.failure())
        self.assertEqual(elsewhere.requested, [])

        self.benchmark.start(configuration, "citybench", "--allow-host=127.0.0.2")
        with self.stream.accept() as connection:
            connection.sendall(reading("a", "north", "1"))
        self.assertEqual(rows_of(self.benchmark.answers()), [("Q12", [[f'"4"^^{XSD}integer']])])

    def test_wrong_configurations(self) -> None:
        window = {"streamURL": self.stream.iri, "windowSize": 1}
        for configuration, message in [
            ([], "the configuration is malformed"),
            ({"queries": {}}, "has no query"),
            ({"queries": {"q": "ASK {}"}}, "names no stream"),
            ({"queriesUnsupported": [{"queryId": "q"}]}, "lacks 'staticSparqlQuery'"),
            (neutral("q", "ASK {}", (window, "{}"), windows=[]), "0 windows, but 1 patterns"),
            (neutral("q", "ASK {}", (window, "{ ?s }")), "expected"),
            (self.count_query(f"FROM <{self.benchmark.files.url}/absent.n3>"), "gave 404"),
            (self.count_query("FROM <roads>"), "is not an http URL"),
        ]:
            with self.subTest(message):
                self.benchmark.start(configuration, "citybench")
                self.assertIn(message, self.benchmark.failure())

    def test_a_stream_in_turtle(self) -> None:
        self.benchmark.start(self.count_query(), "citybench")
        self.stream.accept().sendall(b"@prefix u: <urn:> .\n")
        self.assertIn("line 1", self.benchmark.failure())
