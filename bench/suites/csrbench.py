"""CSRBench's weather stream (Dell'Aglio, Calbimonte, Balduini, Corcho and Della Valle, 2013)."""

from pathlib import Path

STREAM = "http://ex.org/streams/test"
MAPPED_TABLE = Path(__file__).resolve().with_suffix(".sql")
"""A psql script, to be run in the suite's directory."""


def events(suite: Path) -> list[str]:
    """Turtle documents. The k-th is stamped k seconds after the Unix epoch."""
    return [path.read_text(encoding="utf-8") for path in sorted(suite.glob("data/data_*.ttl"))]
