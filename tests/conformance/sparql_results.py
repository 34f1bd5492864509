"""The expected results of the W3C's SPARQL tests. Raptor reads those in RDF, not starql."""

import json
import subprocess
from collections import defaultdict
from pathlib import Path
from xml.etree import ElementTree

from terms import XSD, Row, Term, row_of, term_of

RESULTS = "{http://www.w3.org/2005/sparql-results#}"
RESULT_SET = "http://www.w3.org/2001/sw/DataAccess/tests/result-set#"
XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"


def answer(value: str) -> list[Row]:
    """The rows of an ASK."""
    return [{"ask": Term("literal", value.strip(), XSD + "boolean")}]


def read_xml(path: Path) -> list[Row]:
    def term(element: ElementTree.Element) -> Term:
        fields = {"type": element.tag.removeprefix(RESULTS), "value": element.text or ""}
        return term_of(fields | element.attrib | {"lang": element.get(XML_LANG, "")})

    root = ElementTree.parse(path).getroot()
    if boolean := root.findtext(RESULTS + "boolean"):
        return answer(boolean)
    return [
        {binding.attrib["name"]: term(binding[0]) for binding in result}
        for result in root.iter(RESULTS + "result")
    ]


def read_json(path: Path) -> list[Row]:
    document = json.loads(path.read_bytes())
    if "boolean" in document:
        return answer(json.dumps(document["boolean"]))
    return [row_of(bindings) for bindings in document["results"]["bindings"]]


def read_triples(path: Path, base: str) -> list[Row]:
    syntax = "rdfxml" if path.suffix == ".rdf" else "turtle"
    command = ["rapper", "--quiet", "--input", syntax, "--input-uri", base, str(path)]
    command += ["--output", "json-triples", "--output-uri", "-"]
    output = subprocess.run(command, capture_output=True, check=True).stdout
    return [row_of(triple) for triple in json.loads(output)["triples"]]


def solutions_in(triples: list[Row]) -> list[Row]:
    """The rows of a result set that is written in RDF."""
    nodes: defaultdict[Term, defaultdict[str, list[Term]]] = defaultdict(lambda: defaultdict(list))
    for triple in triples:
        name = triple["predicate"].value.removeprefix(RESULT_SET)
        nodes[triple["subject"]][name].append(triple["object"])
    if booleans := [term for node in nodes.values() for term in node["boolean"]]:
        return answer(booleans[0].value)
    solutions = [term for node in nodes.values() for term in node["solution"]]
    solutions.sort(key=lambda solution: [int(index.value) for index in nodes[solution]["index"]])
    return [
        {nodes[it]["variable"][0].value: nodes[it]["value"][0] for it in nodes[solution]["binding"]}
        for solution in solutions
    ]


def read_result(path: Path, base: str, is_graph: bool) -> list[Row]:
    """The rows as starql_run names them."""
    if path.suffix in (".srx", ".srj"):
        return read_xml(path) if path.suffix == ".srx" else read_json(path)
    triples = read_triples(path, base)
    return triples if is_graph else solutions_in(triples)
