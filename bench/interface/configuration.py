"""The queries of the benchmark's configuration."""

import json
import re
from dataclasses import dataclass
from typing import Any

from sources import IRI, code_of, stream_iris

OUTPUT_OPERATORS = ("RStream", "IStream", "DStream")


@dataclass(frozen=True)
class Query:
    key: str
    text: str


def window_clause(number: int, window: dict[str, Any]) -> str:
    if "windowSize" in window:
        extent = f"ELEMENTS {int(window['windowSize'])} STEP 1"
    else:
        extent = f"RANGE PT{window['size'] / 1000:.3f}S STEP PT{window['stepSize'] / 1000:.3f}S"
    return f"FROM NAMED WINDOW <w{number}> ON <{window['streamURL']}> [{extent}]\n"


def from_neutral_form(neutral: dict[str, Any]) -> Query:
    """Writes RSP-QL: the static query, with the sources and the window patterns put in."""
    key, text = neutral["queryId"], neutral["staticSparqlQuery"]
    windows, patterns = neutral["windows"], neutral["windowSparqlQueries"]
    parts = re.match(
        rf"(?:\s|{IRI}|PREFIX\s+[\w.-]*:|BASE)*(?P<head>(?:SELECT|ASK)\b[^{{]*?)(?:\bWHERE\s*)?{{",
        code_of(text),
        re.IGNORECASE,
    )
    if not parts:
        raise ValueError(f"the staticSparqlQuery of {key} is neither a SELECT nor an ASK")
    if len(windows) != len(patterns):
        raise ValueError(f"{key} has {len(windows)} windows, but {len(patterns)} patterns")
    if neutral["outputOperator"] not in OUTPUT_OPERATORS:
        raise ValueError(f"the outputOperator of {key} is none of {', '.join(OUTPUT_OPERATORS)}")
    head, sources = parts.span("head")
    pieces = [
        f"{text[:head]}\nREGISTER {neutral['outputOperator']} <query> AS\n{text[head:sources]}\n",
        *(f"FROM <{iri}>\n" for iri in neutral.get("staticKnowledge", [])),
        *(window_clause(number, window) for number, window in enumerate(windows)),
        "WHERE {\n",
        *(f"WINDOW <w{number}> {pattern}\n" for number, pattern in enumerate(patterns)),
        text[parts.end() :],
    ]
    return Query(key, "".join(pieces))


def read_configuration(document: str) -> list[Query]:
    """The benchmark leaves line ends and tabs unescaped in its strings."""
    try:
        configuration = json.loads(document, strict=False)
        queries = [Query(key, text) for key, text in configuration.get("queries", {}).items()]
        queries += map(from_neutral_form, configuration.get("queriesUnsupported", []))
        without_stream = [query.key for query in queries if not stream_iris(query.text)]
    except KeyError as error:
        raise ValueError(f"the configuration lacks {error}") from None
    except (AttributeError, TypeError, json.JSONDecodeError) as error:
        raise ValueError(f"the configuration is malformed: {error}") from None
    if not queries:
        raise ValueError("the configuration has no query")
    if without_stream:
        raise ValueError(f"query {without_stream[0]} names no stream")
    return queries
