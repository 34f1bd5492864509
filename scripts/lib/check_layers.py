"""Checks that includes point up the list of layers, and that two libraries stay where they are."""

import re
import sys
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

# A layer may include those of a lower rank. Layers of one rank may be in any order, but in one.
RANKS = {
    "base": 0,
    "rdf": 1,
    "syntax": 2,
    "ontology": 3,
    "sql": 3,
    "mapping": 3,
    "algebra": 4,
    "engine": 5,
    "pg": 6,
}
INCLUDE = re.compile(r'\s*#\s*include\s*([<"])([^>"]+)[>"]')
# Every other server header needs one of these first.
SERVER_ROOTS = {"postgres.h", "postgres_fe.h", "c.h"}


def includes(file: Path) -> Iterator[tuple[int, str, bool]]:
    """Yields the line, the header and whether it is in quotes."""
    for number, line in enumerate(file.read_text(encoding="utf-8").splitlines(), start=1):
        if match := INCLUDE.match(line):
            yield number, match[2], match[1] == '"'


def fault(file: Path, layer: str, header: str, *, quoted: bool, ours: bool) -> str | None:
    # An .ipp file is a part of the .cpp files that include it.
    if (header.startswith("boost/spirit/") or header.endswith(".ipp")) and file.suffix == ".hpp":
        return "Spirit X3 belongs in .cpp files"
    if ours:
        used = header.split("/")[0]
        return f"{layer} may not include {used}" if RANKS.get(used, 0) > RANKS[layer] else None
    if layer != "pg" and (quoted or header in SERVER_ROOTS):
        return f"{header} is no path under src, and only src/pg includes the server's headers"
    return None


def faults(sources: Path) -> Iterator[str]:
    uses: dict[str, set[str]] = {layer: set() for layer in RANKS}
    for file in sorted(sources.rglob("*.[chi]pp")):
        layer = file.relative_to(sources).parts[0]
        if layer not in RANKS:
            yield f"{file}: is in no layer"
            continue
        for number, header, quoted in includes(file):
            ours = (sources / header).is_file()
            if message := fault(file, layer, header, quoted=quoted, ours=ours):
                yield f"{file}:{number}: {message}"
            elif ours:
                uses[layer] |= {header.split("/")[0]} - {layer}
    try:
        TopologicalSorter(uses).prepare()
    except CycleError as error:
        yield f"layers include each other: {', '.join(error.args[1])}"


if __name__ == "__main__":
    sys.exit("\n".join(faults(Path(sys.argv[1]))) or None)
