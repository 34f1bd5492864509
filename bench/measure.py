"""Runs the chosen sections of the benchmark. `bench/run` starts the server for them."""

import argparse
import os
import sys
from pathlib import Path

import historic
import lars
import limits
import live
import obda
import rsp
import translation
from benchmark import FULL_DAYS, Benchmark
from database import psql

GROUPS = {
    "historic": historic.SECTIONS,
    "limits": limits.SECTIONS,
    "live": live.SECTIONS,
    "obda": obda.SECTIONS,
    "rsp": rsp.SECTIONS,
    "lars": lars.SECTIONS,
    "translation": translation.SECTIONS,
}
SECTIONS = {name: section for group in GROUPS.values() for name, section in group.items()}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="bench/run")
    parser.add_argument("--days", type=int, default=FULL_DAYS)
    parser.add_argument("--repetitions", type=int)
    parser.add_argument("--chart", type=Path)
    parser.add_argument("--check-options", action="store_true", help=argparse.SUPPRESS)
    parser.add_argument("sections", nargs="*", metavar="SECTION")
    options = parser.parse_intermixed_args()
    if options.days < 1 or (options.repetitions is not None and options.repetitions < 1):
        parser.error("days and repetitions must be positive")
    options.sections = [
        section for name in options.sections or GROUPS for section in GROUPS.get(name, [name])
    ]
    if not set(options.sections) <= SECTIONS.keys():
        parser.error(f"the sections are {', '.join([*GROUPS, *SECTIONS])}")
    return options


def main() -> int:
    options = parse_arguments()
    if options.check_options:
        print(*options.sections)
        return 0
    bench = Benchmark(options.days, chart=options.chart)
    if (historic.SECTIONS | limits.SECTIONS).keys() & options.sections:
        readings = int(bench.data().value("SELECT count(*) FROM stream;"))
        print(f"{readings:,} readings over {bench.days} days")
    print(f"PostgreSQL {psql('postgres', 'SHOW server_version;').strip()}")
    print(f"{os.cpu_count()} cores; medians, then the spread of the runs")
    for name in options.sections:
        bench.repetitions = options.repetitions or (5 if name in limits.SECTIONS else 3)
        print(f"\n{name}, {bench.repetitions} runs")
        SECTIONS[name](bench)
    print(f"\n{len(bench.wrong)} checks failed, {len(bench.missed)} targets missed")
    for line in [*bench.wrong, *bench.missed]:
        print(f"  {line}")
    return int(bool(bench.wrong))


if __name__ == "__main__":
    sys.exit(main())
