"""The sections on historic runs. `bench/run` describes them."""

from dataclasses import replace

from benchmark import MINUTES_PER_DAY, Benchmark
from database import data_set
from programs import (
    SERIAL,
    TWO_PROCESSES,
    baseline,
    query_names,
    query_text,
    typed,
    untyped,
    with_window,
)

REFERENCE_DAYS = 2
PAPER_DAYS = 10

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
    sizes = bench.sizes()
    subjects = [(bench.data(days), untyped(f"{days} days", query, SERIAL)) for days in sizes]
    bench.linear(bench.time("monotonic", *subjects))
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
