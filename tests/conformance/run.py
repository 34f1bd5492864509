"""Runs the conformance suites against the server that PGHOST names."""

import argparse
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

# For `suites` and `sources`, which the benchmark uses too.
sys.path.append(str(Path(__file__).resolve().parents[2] / "bench"))

import citybench
import csrbench
import lars
import ontologies
import ontop_examples
import r2rml
import rewriting
import sparql
import starql
from case import Case
from server import ServerError, Session, new_database
from suites import DIRECTORY

# The directory of each suite, and what reads its cases from there.
SUITES: dict[str, Callable[[Path], Iterable[Case]]] = {
    "citybench": citybench.cases,
    "csrbench": csrbench.cases,
    "lars": lars.cases,
    "ontologies": ontologies.cases,
    "ontop-examples": ontop_examples.cases,
    "r2rml": r2rml.cases,
    "rewriting": rewriting.cases,
    "sparql": sparql.cases,
    "sport": starql.sport_cases,
    "starql": starql.cases,
}


def report(name: str, fault: str) -> None:
    print(f"FAILED  {name}", *fault.splitlines()[:20], sep="\n    ", flush=True)


def outcome_of(case: Case, session: Session, suite: Path) -> str:
    try:
        fault = case.judge(session)
    except ServerError as error:
        fault = str(error)
    if fault:
        report(f"{suite.name}/{case.name}", fault)
        return "failed"
    if case.skipped_for:
        print(f"skipped {suite.name}/{case.name}: {case.skipped_for}")
        return "skipped"
    return "passed"


def run_cases(cases: Iterable[Case], suite: Path) -> Iterator[str]:
    """Yields the outcome of each."""
    by_setup: dict[str, list[Case]] = {}
    for case in cases:
        by_setup.setdefault(case.setup, []).append(case)
    for setup, group in by_setup.items():
        with new_database(suite) as session:
            try:
                session.run(setup)
            except ServerError as error:
                report(f"the setup of {suite.name}/{group[0].name}", str(error))
                yield from ["failed"] * len(group)
            else:
                yield from (outcome_of(case, session, suite) for case in group)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--require", action="store_true", help="fail if a suite is absent")
    parser.add_argument("pattern", nargs="?", default="", help="regular expression for SUITE/CASE")
    return parser.parse_args()


def main() -> int:
    options = parse_arguments()
    outcomes: Counter[str] = Counter()
    for name, read_cases in SUITES.items():
        suite = DIRECTORY / name
        if suite.is_dir():
            cases = [c for c in read_cases(suite) if re.search(options.pattern, f"{name}/{c.name}")]
            outcomes.update(run_cases(cases, suite))
        elif options.require:
            report(name, f"{suite} is absent; set STARQL_SUITES")
            outcomes["failed"] += 1
        else:
            print(f"skipped {name}: {suite} is absent")
            outcomes["skipped"] += 1
    counts = [f"{outcomes[outcome]} {outcome}" for outcome in ("passed", "failed", "skipped")]
    print("conformance:", ", ".join(counts))
    return int(outcomes["failed"] > 0)


if __name__ == "__main__":
    sys.exit(main())
