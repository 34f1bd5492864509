"""Finds the streams and graphs of an RSP-QL, C-SPARQL or CQELS query.

They have to exist before starql can take the query.
"""

import re

IRI = r"<[^<>\"{}|^`\\\s]*>"
STRING = "|".join(rf"{mark}(?:\\.|[^\\])*?{mark}" for mark in ('"""', "'''", '"', "'"))
NAME = rf"{IRI}|[\w.-]*:(?:[\w.:-]*[\w:-])?"
WORD_START = r"(?<![\w?$:#/-])"


def code_of(query: str) -> str:
    """With blanks in place of comments and strings."""
    return re.sub(
        rf"({IRI})|{STRING}|#[^\r\n]*", lambda found: found[1] or " " * len(found[0]), query
    )


def find_iris(pattern: str, query: str) -> list[str]:
    code = code_of(query)
    prefixes = dict(re.findall(rf"\bPREFIX\s+([\w.-]*):\s*({IRI})", code, re.IGNORECASE))

    def expand(name: str) -> str:
        if name.startswith("<"):
            return name[1:-1]
        prefix, _, local = name.partition(":")
        if prefix not in prefixes:
            raise ValueError(f"the query does not declare the prefix of {name}")
        return f"{prefixes[prefix][1:-1]}{local}"

    return [expand(name) for name in re.findall(WORD_START + pattern, code, re.IGNORECASE)]


def stream_iris(query: str) -> list[str]:
    return find_iris(rf"(?:STREAM|ON)\b\s*({NAME})\s*\[", query)


def graph_iris(query: str) -> list[str]:
    return find_iris(rf"FROM\b\s*(?:NAMED\b\s*)?({NAME})", query)
