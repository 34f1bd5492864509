"""RDF terms, and the comparison of rows of them up to the labels of blank nodes."""

import itertools
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal, InvalidOperation

XSD = "http://www.w3.org/2001/XMLSchema#"
NUMERIC = {XSD + name for name in ("integer", "decimal", "float", "double")}
SIGNIFICANT_DIGITS = 15


@dataclass(frozen=True, order=True)
class Term:
    kind: str
    """`uri`, `bnode` or `literal`."""
    value: str
    datatype: str = ""
    """Empty for a string."""
    language: str = ""

    def __repr__(self) -> str:
        if self.kind != "literal":
            return f"<{self.value}>" if self.kind == "uri" else f"_:{self.value}"
        datatype = self.datatype and "^^" + self.datatype.replace(XSD, "xsd:")
        return f'"{self.value}"{datatype}{self.language and "@" + self.language}'


Row = dict[str, Term]


def term_of(fields: dict[str, str]) -> Term:
    """From the JSON object of SPARQL's results, or of RDF/JSON."""
    datatype = fields.get("datatype", "")
    language = fields.get("xml:lang") or fields.get("lang", "")
    return Term(
        fields["type"],
        fields["value"],
        "" if datatype == XSD + "string" else datatype,
        language.lower(),
    )


def row_of(bindings: dict[str, dict[str, str]]) -> Row:
    return {name: term_of(fields) for name, fields in bindings.items()}


def by_value(term: Term) -> Term:
    """One spelling for each number, since the standard leaves that of a computed one open."""
    if term.datatype not in NUMERIC:
        return term
    try:
        number = Decimal(term.value)
    except InvalidOperation:
        return term
    if term.datatype != XSD + "integer":
        number = Decimal(f"{number:.{SIGNIFICANT_DIGITS}g}").normalize()
    return replace(term, value=f"{number:f}")


def converted(rows: Iterable[Row], convert: Callable[[Term], Term]) -> list[Row]:
    return [{name: convert(term) for name, term in row.items()} for row in rows]


def without_repeats(rows: Iterable[Row]) -> list[Row]:
    return list({frozenset(row.items()): row for row in rows}.values())


def isomorphic(actual: Sequence[Row], expected: Sequence[Row], ordered: bool = False) -> bool:
    """Whether some renaming of blank nodes makes the rows equal, as multisets or as lists."""
    if ordered:
        actual, expected = _numbered(actual), _numbered(expected)
    ours, theirs = _blank_nodes(actual), _blank_nodes(expected)

    def extends(pairs: list[tuple[Term, Term]]) -> bool:
        if _masked(actual, [a for a, _ in pairs]) != _masked(expected, [b for _, b in pairs]):
            return False
        free = theirs - {b for _, b in pairs}
        next_ours = min(ours - {a for a, _ in pairs}, default=None)
        if next_ours is None:
            return not free
        return any(extends([*pairs, (next_ours, candidate)]) for candidate in sorted(free))

    return extends([])


def _numbered(rows: Sequence[Row]) -> list[Row]:
    return [row | {"": Term("literal", str(index))} for index, row in enumerate(rows)]


def _blank_nodes(rows: Sequence[Row]) -> set[Term]:
    terms = itertools.chain.from_iterable(row.values() for row in rows)
    return {term for term in terms if term.kind == "bnode"}


def _masked(rows: Sequence[Row], named: list[Term]) -> Counter[frozenset[tuple[str, Term]]]:
    """The rows, with each blank node in `named` known by its place there, and the rest alike."""

    def mask(term: Term) -> Term:
        if term.kind != "bnode":
            return term
        return Term("bnode", str(named.index(term)) if term in named else "")

    return Counter(frozenset(row.items()) for row in converted(rows, mask))


def rows_difference(actual: Sequence[Row], expected: Sequence[Row], ordered: bool) -> str | None:
    if isomorphic(actual, expected, ordered):
        return None
    missing = [f"missing {row}" for row in expected if row not in actual]
    extra = [f"extra   {row}" for row in actual if row not in expected]
    shown = missing[:8] + extra[:8] or [f"got {row}" for row in actual]
    return "\n".join([f"expected {len(expected)} rows, got {len(actual)}", *shown])
