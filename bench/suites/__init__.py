"""Outside test sets, as the benchmark and the conformance runners both read them."""

import os
from pathlib import Path

DEFAULT = Path(__file__).resolve().parents[3] / "shared" / "suites"
DIRECTORY = Path(os.environ.get("STARQL_SUITES") or DEFAULT).resolve()


def is_missing(suite: Path) -> bool:
    if not suite.is_dir():
        print(f"  skipped: there is no {suite}")
    return not suite.is_dir()
