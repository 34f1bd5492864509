"""Runs the STARQL conformance suites through psql, against the server that PGHOST names.

Every case runs on the incremental engine, on the reference evaluator and in parallel.
"""

import argparse
import csv
import json
import math
import os
import re
import subprocess
import sys
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby
from pathlib import Path

HERE = Path(__file__).resolve().parent
DEFAULT_SUITES = HERE.parents[2] / "shared" / "suites"
DATABASE = "starql_conformance"
TOLERANCE = 1e-9

SETTINGS = {
    "serial": "SET starql.max_parallel_workers = 0;",
    "reference": "SET starql.max_parallel_workers = 0; SET starql.enable_incremental = off;",
    "parallel": "SET starql.max_parallel_workers = 2; SET starql.min_parallel_rows = 0;",
}

# The name of a case, and the reason why it is not run.
EXCLUDED: dict[str, str] = {}

RUN_QUERY = """
SET statement_timeout = '2min';
SELECT to_json(r) FROM starql_run(
    :'query', nullif(:'since', '')::timestamptz, nullif(:'until', '')::timestamptz) AS r;
"""


@dataclass(frozen=True)
class Case:
    name: str
    setup: Path
    """A psql script that runs in the directory of the suite."""
    query: Path
    expected: Path | str
    """A file of rows, or a SQLSTATE."""
    since: str = ""
    until: str = ""


def starql_cases(suite):
    with (suite / "index.tsv").open(encoding="utf-8", newline="") as index:
        for line in csv.DictReader(index, delimiter="\t"):
            query, expected = suite / line["query"], line["expected"]
            has_rows = expected.endswith(".jsonl")
            number, title = query.stem.split("_", 1)
            yield Case(
                f"starql/{Path(expected).stem if has_rows else number}_{title}",
                suite / line["setup"],
                query,
                suite / expected if has_rows else expected,
                line["since"],
                line["until"],
            )


def sport_cases(suite):
    for expected in sorted(suite.glob("expected/*.jsonl")):
        query = suite / f"{expected.stem}.txt"
        yield Case(f"sport/{query.stem}", HERE / "sport.sql", query, expected)


SUITES = {"sport": sport_cases, "starql": starql_cases}


def psql(script, *, database=DATABASE, directory=None, **variables):
    command = ["psql", "--no-psqlrc", "--quiet", "--no-align", "--tuples-only", database]
    variables |= {"ON_ERROR_STOP": "on", "VERBOSITY": "verbose"}
    command += [f"--set={name}={value}" for name, value in variables.items()]
    return subprocess.run(
        command, input=script, cwd=directory, capture_output=True, encoding="utf-8", check=False
    )


def load(setup, suite):
    """Makes the database anew, and returns what went wrong, if anything."""
    result = psql(
        f"DROP DATABASE IF EXISTS {DATABASE}; CREATE DATABASE {DATABASE};\n"
        f"\\connect {DATABASE}\nCREATE EXTENSION starql;\n\\include :setup\nANALYZE;",
        database="postgres",
        directory=suite,
        setup=setup,
    )
    return f"{setup.name} did not load: {result.stderr}" if result.returncode else None


def parse_rows(text):
    rows = [json.loads(line) for line in text.split("\n") if line]
    return [(datetime.fromisoformat(row["time"]), row["bindings"]) for row in rows]


def as_instant(value):
    is_instant = isinstance(value, str) and re.match(r"\d{4}-\d\d-\d\dT\d\d:", value)
    return datetime.fromisoformat(value) if is_instant else value


def same_value(left, right):
    if isinstance(left, bool) or isinstance(right, bool):
        return left is right
    if isinstance(left, int | float) and isinstance(right, int | float):
        return math.isclose(left, right, rel_tol=TOLERANCE)
    return as_instant(left) == as_instant(right)


def same_bindings(left, right):
    return left.keys() == right.keys() and all(same_value(left[key], right[key]) for key in left)


def compare_rows(actual, expected):
    """Describes how the rows differ, if they do. Within one time their order is free."""
    times = [time for time, _ in actual]
    if times != sorted(times):
        return "the rows are not in time order"
    unmatched = {}
    for time, bindings in expected:
        unmatched.setdefault(time, []).append(bindings)
    differences = []
    for time, bindings in actual:
        candidates = unmatched.get(time, [])
        match = next((i for i, row in enumerate(candidates) if same_bindings(row, bindings)), None)
        if match is None:
            differences.append((time, "unexpected", json.dumps(bindings)))
        else:
            del candidates[match]
    for time, rows in unmatched.items():
        differences += [(time, "missing", json.dumps(bindings)) for bindings in rows]
    if not differences:
        return None
    first = [f"{time} {kind} {row}" for time, kind, row in sorted(differences)[:4]]
    return "\n".join([f"{len(actual)} rows for {len(expected)}, first differences:", *first])


def judge(case, settings):
    """Returns what is wrong with the answer, if anything."""
    query = case.query.read_bytes().decode()
    result = psql(settings + RUN_QUERY, query=query, since=case.since, until=case.until)
    if isinstance(case.expected, str):
        if re.search(rf"ERROR:  {case.expected}:", result.stderr):
            return None
        return f"expected the error {case.expected}, got {result.stderr or 'none'}"
    if result.returncode:
        return result.stderr
    expected = case.expected.read_text(encoding="utf-8")
    return compare_rows(parse_rows(result.stdout), parse_rows(expected))


def run_cases(cases, suite, modes):
    """Yields whether each case passed in each mode."""
    for setup, group in groupby(sorted(cases, key=lambda c: c.setup), key=lambda c: c.setup):
        setup_fault = load(setup, suite)
        if setup_fault:
            report(suite.name, setup_fault)
        for case in group:
            for mode in modes:
                fault = setup_fault or judge(case, SETTINGS[mode])
                if fault and not setup_fault:
                    report(f"{case.name} ({mode})", fault)
                yield not fault


def report(name, fault):
    print(f"FAILED  {name}", *fault.splitlines(), sep="\n    ", flush=True)


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--require", action="store_true", help="fail if a suite is absent")
    parser.add_argument("--mode", action="append", choices=SETTINGS, help="default: all")
    parser.add_argument("pattern", nargs="?", default="", help="regular expression for case names")
    return parser.parse_args()


def main():
    options = parse_arguments()
    suites = Path(os.environ.get("STARQL_SUITES") or DEFAULT_SUITES).resolve()
    outcomes, skipped = [], 0
    for name, read_cases in SUITES.items():
        suite = suites / name
        if suite.is_dir():
            cases = [case for case in read_cases(suite) if re.search(options.pattern, case.name)]
            for case in cases:
                if case.name in EXCLUDED:
                    print(f"skipped {case.name}: {EXCLUDED[case.name]}")
                    skipped += 1
            included = [case for case in cases if case.name not in EXCLUDED]
            outcomes += run_cases(included, suite, options.mode or SETTINGS)
        elif options.require:
            report(name, f"{suite} is absent; set STARQL_SUITES")
            outcomes.append(False)
        else:
            print(f"skipped {name}: {suite} is absent")
            skipped += 1
    failed = outcomes.count(False)
    print(f"conformance: {len(outcomes) - failed} passed, {failed} failed, {skipped} skipped")
    return int(failed > 0)


if __name__ == "__main__":
    sys.exit(main())
