"""The sections of the benchmark. `bench/run` starts the server for them and describes them."""

import argparse
import os
import re
import statistics
import sys
from dataclasses import dataclass, field, replace

from database import HERE, Database, Program, data_set, quote

MINUTES_PER_DAY = 1440
REFERENCE_DAYS = 2
PAPER_DAYS = 10
STATE_LIMIT = 32 << 20

SERIAL = "SET starql.max_parallel_workers = 0;"
TWO_PROCESSES = "SET starql.max_parallel_workers = 1;"
PARALLEL = "SET starql.min_parallel_rows = 0;"
REFERENCE = SERIAL + "SET starql.enable_incremental = off;"
# The transaction ends with the session, which takes the index away again.
COVERING_INDEX = 'BEGIN; CREATE INDEX ON stream (sensor, "timestamp") INCLUDE (value);'

# Each query's expert SQL, and how many times faster its typed function must be.
TWINS = {
    "monotonic": ("monotonic_c_expert", 8),
    "local_peak": ("local_peak", 8),
    "sliding_max": ("sliding_max", 4),
    "sliding_avg": ("sliding_avg", 4),
}
SPELLINGS_WITH_OTHER_ROWS = {"filtered", "tolerance"}


def query_text(name: str, folder: str = "starql") -> str:
    return (HERE / folder / f"{name}.starql").read_text(encoding="utf-8")


def query_names(folder: str) -> list[str]:
    return sorted(file.stem for file in (HERE / folder).glob("*.starql"))


def with_window(query: str, window_range: str, slide: str) -> str:
    return re.sub(r"\[NOW - \w+, NOW\] -> \w+", f"[NOW - {window_range}, NOW] -> {slide}", query)


def value_columns(name: str) -> tuple[str, ...]:
    return ("value",) if name.startswith("sliding") else ()


def untyped(label: str, query: str, settings: str = "") -> Program:
    select = f"SELECT * FROM starql_run({quote(query)})"
    return Program(label, select, ("time", "bindings"), settings)


def typed(database: Database, name: str, label: str = "typed", query: str = "") -> Program:
    """The function of the query `name`, or of a variation with the same columns."""
    select = f"SELECT * FROM {database.register(query or query_text(name))}"
    return Program(label, select, ("time", "x", *value_columns(name)))


def baseline(name: str, settings: str = "") -> Program:
    """The statement after the comment "Result" is the SELECT."""
    text = (HERE / "sql" / f"{name}.sql").read_text(encoding="utf-8")
    preparation, result = re.split(r"^-- Result.*$", text, flags=re.MULTILINE)
    columns = ("pulse", "name", *value_columns(name))
    return Program(f"{name}.sql", result.split(";\n")[0], columns, settings, preparation)


Subject = tuple[Database, Program]


@dataclass
class Benchmark:
    days: int
    repetitions: int
    wrong: list[str] = field(default_factory=list)
    missed: list[str] = field(default_factory=list)

    def data(self, at_most_days: int | None = None) -> Database:
        return data_set(min(self.days, at_most_days or self.days) * MINUTES_PER_DAY)

    def check(self, claim: str, holds: bool) -> None:
        print(f"  {claim:<72}{'ok' if holds else 'WRONG'}")
        if not holds:
            self.wrong.append(claim)

    def check_same_rows(self, database: Database, name: str, *programs: Program) -> None:
        digests = {database.digest(program) for program in programs}
        labels = " = ".join(program.label for program in programs)
        self.check(f"{name}: {labels}", len(digests) == 1)

    def check_twin(self, database: Database, name: str, starql: Program, twin: Program) -> None:
        equal = database.differences(starql, twin) == 0
        self.check(f"{name}: {starql.label} = {twin.label}", equal)

    def time(self, name: str, *subjects: Subject) -> list[float]:
        """Prints and returns median seconds. The subjects take turns, so noise hits all alike."""
        rounds = [[db.time(program) for db, program in subjects] for _ in range(self.repetitions)]
        medians = []
        for index, (_, program) in enumerate(subjects):
            timings = [turns[index] for turns in rounds]
            seconds = [timing.seconds for timing in timings]
            medians.append(statistics.median(seconds))
            print(
                f"  {f'{name}: {program.label}':<46}{medians[-1]:8.3f} s"
                f"{timings[0].rows:>11,} rows   {min(seconds):.3f} to {max(seconds):.3f}"
            )
        return medians

    def ratio(self, claim: str, ratio: float, at_least: float = 0, at_most: float = 0) -> None:
        target = f"at least {at_least:g}" if at_least else f"at most {at_most:g}" if at_most else ""
        met = at_least <= ratio <= (at_most or ratio)
        self.target(claim, f"{ratio:8.2f} x", target, met)

    def target(self, claim: str, figure: str, target: str, met: bool) -> None:
        verdict = f"{target:<16}{'met' if met else 'MISSED'}" if target else ""
        print(f"  {claim:<46}{figure:<14}{verdict}".rstrip())
        if not met:
            self.missed.append(f"{claim}: {figure.strip()}, {target}")

    def memory(self, database: Database, claim: str, query: str, settings: str = "") -> int:
        usage = database.usage(query, settings)
        self.target(
            f"{claim}: state, {usage.workers} workers",
            f"{usage.peak_state_bytes / (1 << 20):8.2f} MB",
            f"under {STATE_LIMIT >> 20} MB",
            usage.peak_state_bytes < STATE_LIMIT,
        )
        return usage.peak_state_bytes

    def against_sql(
        self, database: Database, name: str, starql: Program, twin: Program, at_least: float = 0
    ) -> None:
        self.check_twin(database, name, starql, twin)
        theirs, ours = self.time(name, (database, twin), (database, starql))
        self.ratio(f"{name}: SQL / {starql.label}", theirs / ours, at_least)

    def against_original(
        self, name: str, original: Subject, *others: Subject, at_most: float
    ) -> None:
        first, *rest = self.time(name, original, *others)
        for (_, program), seconds in zip(others, rest, strict=True):
            claim = f"{name}: {program.label} / {original[1].label}"
            self.ratio(claim, seconds / first, at_most=at_most)


def rows(bench: Benchmark) -> None:
    small, full = bench.data(REFERENCE_DAYS), bench.data()
    for name in query_names("starql"):
        query = query_text(name)
        serial, parallel = untyped("serial", query, SERIAL), untyped("parallel", query, PARALLEL)
        reference = untyped("reference", query, REFERENCE)
        short = f"{name}, {min(bench.days, REFERENCE_DAYS)} days"
        bench.check_same_rows(small, short, reference, serial, parallel)
        if name in TWINS:
            bench.check_twin(small, short, serial, baseline(TWINS[name][0]))
        workers = full.usage(query, PARALLEL).workers
        bench.check_same_rows(full, name, serial, replace(parallel, label=f"{workers} workers"))


def headline(bench: Benchmark) -> None:
    data, query = bench.data(), query_text("monotonic")
    expert = baseline("monotonic_c_expert")
    bench.against_sql(data, "monotonic", untyped("starql_run", query), expert, at_least=6)
    bench.memory(data, "monotonic", query)

    print()
    one, two = untyped("one process", query, SERIAL), untyped("two processes", query, TWO_PROCESSES)
    serial, parallel = bench.time("monotonic", (data, one), (data, two))
    bench.ratio("monotonic: one process / two", serial / parallel, at_least=1.5)
    bench.memory(data, "monotonic", query, SERIAL)
    bench.memory(data, "monotonic", query, TWO_PROCESSES)

    print()
    six, eight = (untyped(name, query_text(name)) for name in ("paper_6", "paper_8"))
    bench.check_same_rows(data, "the paper", six, eight)
    bench.against_original("the paper", (data, six), (data, eight), at_most=1.2)


def growth(bench: Benchmark) -> None:
    """Serial, since a small run would get no workers."""
    query = query_text("monotonic")
    sizes = sorted({max(1, bench.days // divisor) for divisor in (10, 3, 1)})
    subjects = [(bench.data(days), untyped(f"{days} days", query, SERIAL)) for days in sizes]
    seconds = bench.time("monotonic", *subjects)
    per_day = (seconds[-1] / sizes[-1]) / (seconds[0] / sizes[0])
    bench.ratio(f"time per day, {sizes[-1]} days / {sizes[0]}", per_day, at_most=1.2)
    state = [bench.memory(data, program.label, query, SERIAL) for data, program in subjects]
    bench.ratio(f"state, {sizes[-1]} days / {sizes[0]}", state[-1] / max(1, state[0]), at_most=1.1)


def typed_output(bench: Benchmark) -> None:
    data = bench.data()
    for name, (twin, at_least) in TWINS.items():
        bench.against_sql(data, name, typed(data, name), baseline(twin), at_least)
        bench.memory(data, name, query_text(name))
        print()


def window_range(bench: Benchmark) -> None:
    """A pulse every 20 minutes still reads every row, and sets the size of the output aside."""
    data = bench.data()
    for name in TWINS:
        for slide, at_most in (("1m", 0), ("20m", 1.5)):
            short, long = (
                typed(data, name, span, with_window(query_text(name), span, slide))
                for span in ("20m", "24h")
            )
            label = f"{name} every {slide}"
            bench.against_original(label, (data, short), (data, long), at_most=at_most)
        bench.memory(data, f"{name}, 24h", with_window(query_text(name), "24h", "1m"))
        print()


def spellings(bench: Benchmark) -> None:
    data = bench.data()
    original = typed(data, "monotonic", "original")
    others = [
        typed(data, "monotonic", name, query_text(name, "spellings"))
        for name in query_names("spellings")
    ]
    equivalent = [other for other in others if other.label not in SPELLINGS_WITH_OTHER_ROWS]
    bench.check_same_rows(data, "monotonic", original, *equivalent)
    subjects = [(data, other) for other in others]
    bench.against_original("monotonic", (data, original), *subjects, at_most=1.5)


def shapes(bench: Benchmark) -> None:
    minutes = bench.days * MINUTES_PER_DAY
    data = {
        "original": bench.data(),
        "20,000 sensors": data_set(max(1, minutes // 1000), sensors=20_000),
        "jitter": data_set(minutes, jitter=True),
    }
    for name in TWINS:
        subjects = [(database, typed(database, name, label)) for label, database in data.items()]
        bench.against_original(name, *subjects, at_most=3)
        print()


def baselines(bench: Benchmark) -> None:
    small, full = bench.data(PAPER_DAYS), bench.data()
    short = f"{min(bench.days, PAPER_DAYS)} days"
    for method in ("monotonic_a_join", "monotonic_b_plpgsql"):
        bench.against_sql(small, short, typed(small, "monotonic"), baseline(method))
        print()
    indexed = replace(baseline("monotonic_c_expert_indexed", COVERING_INDEX), label="indexed SQL")
    bench.against_sql(full, "monotonic", typed(full, "monotonic"), indexed)


SECTIONS = {
    "rows": rows,
    "headline": headline,
    "growth": growth,
    "typed": typed_output,
    "range": window_range,
    "spellings": spellings,
    "shapes": shapes,
    "baselines": baselines,
}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="bench/run")
    parser.add_argument("--days", type=int, default=300)
    parser.add_argument("--repetitions", type=int, default=3)
    parser.add_argument("--check-options", action="store_true", help=argparse.SUPPRESS)
    parser.add_argument("sections", nargs="*", metavar="SECTION")
    options = parser.parse_intermixed_args()
    if min(options.days, options.repetitions) < 1:
        parser.error("days and repetitions must be positive")
    if not set(options.sections) <= SECTIONS.keys():
        parser.error(f"the sections are {', '.join(SECTIONS)}")
    return options


def main() -> int:
    options = parse_arguments()
    if options.check_options:
        return 0
    bench = Benchmark(options.days, options.repetitions)
    facts = bench.data().value("SELECT count(*), current_setting('server_version') FROM stream;")
    readings, version = facts.split("|")
    print(f"{int(readings):,} readings over {bench.days} days; PostgreSQL {version}")
    print(f"{os.cpu_count()} cores; medians of {bench.repetitions} runs, then their spread")
    for name in options.sections or SECTIONS:
        print(f"\n{name}")
        SECTIONS[name](bench)
    print(f"\n{len(bench.wrong)} checks failed, {len(bench.missed)} targets missed")
    for line in [*bench.wrong, *bench.missed]:
        print(f"  {line}")
    return int(bool(bench.wrong))


if __name__ == "__main__":
    sys.exit(main())
