"""The sections on CSRBench and CityBench. `bench/run` describes them."""

import itertools
import statistics
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime, timedelta

from benchmark import Benchmark
from database import Database, Program, digest_of, quote, scratch_database
from feed import WORKER, LiveQueries
from processes import MEGABYTE, ProcessorMeter, private_bytes, resident_bytes
from programs import SERIAL
from session import Session
from sources import graph_iris, stream_iris
from suites import DIRECTORY, citybench, csrbench, is_missing

CSRBENCH = DIRECTORY / "csrbench"
CITYBENCH = DIRECTORY / "citybench"

# Of CSRBench's 34 seconds and 15,188 triples.
STORED_COPIES = 1000
PUSHED_COPIES = 100
TRIPLES_PER_ROW = 8
STORED_RATE = 1_000_000
PUSHED_RATE = 100_000

CITY_RANGE_SECONDS = 3
WORKER_MEGABYTES = 100

# In each copy, the year in the names of observations and results is another.
YEAR = 2004
REPEAT = f"""
    INSERT INTO observations
    SELECT time + copy * interval '34 s', replace(name, '_{YEAR}_', format('_%s_', {YEAR} + copy)),
           kind, property, sensor, sampled, value, unit
    FROM observations, generate_series(1, :copies - 1) AS copy ORDER BY 1;
    VACUUM ANALYZE observations;"""

Q5_SECONDS = 5
Q5_BY_HAND = f"""
    SELECT time + step * interval '1 s' AS time,
           'http://knoesis.wright.edu/ssw/System_' || sensor AS sensor,
           'http://knoesis.wright.edu/ssw/Observation_' || name AS obs
    FROM observations, generate_series(1, {Q5_SECONDS}) AS step
    WHERE property = 'AirTemperature' AND value > 80 ORDER BY 1"""
Q5_COLUMNS = ("time", "sensor", "obs")


def q5() -> str:
    return (CSRBENCH / "queries" / "rspql" / "q5.rspql").read_text(encoding="utf-8")


@contextmanager
def observations(copies: int) -> Iterator[Database]:
    with scratch_database() as database:
        database.run(
            f"""\\cd {quote(str(CSRBENCH))}
                \\i {quote(str(csrbench.MAPPED_TABLE))}
                \\set copies {copies}
                {REPEAT}"""
        )
        yield database


def csr_stored(bench: Benchmark) -> None:
    """The mapping gives each observation's instant too, which is not counted."""
    if is_missing(CSRBENCH):
        return
    with observations(bench.scaled(STORED_COPIES, at_least=10)) as database:
        triples = TRIPLES_PER_ROW * int(database.value("SELECT count(*) FROM observations;"))
        database.run(f"SELECT starql_register({quote(q5())});")
        programs = [
            Program("SQL", Q5_BY_HAND, Q5_COLUMNS),
            Program("starql", "SELECT * FROM q5_run()", Q5_COLUMNS),
            Program("one process", "SELECT * FROM q5_run()", Q5_COLUMNS, SERIAL),
        ]
        bench.check_same_rows(database, f"q5 over {triples:,} triples", *programs)
        times = bench.time("q5", *((database, program) for program in programs))
    for program, seconds, at_least in zip(programs, times, (0, STORED_RATE, 0), strict=True):
        bench.rate(f"triples: {program.label}", triples / seconds, at_least)


def create_rdf_stream(session: Session, name: str, iri: str) -> None:
    """Only its rows move its watermark."""
    session.run(f"SELECT starql_create_rdf_stream('{name}', '{iri}', '0', '1 day')")


def push(stream: str, document: str, at: datetime) -> str:
    return f"SELECT starql_push('{stream}', {quote(document)}, '{at}')"


def end_streams(live: LiveQueries, at: datetime, *streams: str) -> None:
    """Waits for the results before `at`, where a triple that no query matches is pushed."""
    for stream in streams:
        live.session.run(push(stream, "<urn:stream> a <urn:Ended> .", at))
    live.wait_for(f"watermark >= '{at}'")


@contextmanager
def weather_stream() -> Iterator[LiveQueries]:
    with scratch_database() as database, closing(Session(database.name)) as session:
        create_rdf_stream(session, "weather", csrbench.STREAM)
        session.run("CHECKPOINT")
        yield LiveQueries(database, session, origin=datetime.fromtimestamp(0, UTC))


def push_rate(live: LiveQueries, pushes: list[str]) -> float:
    """Triples a second, up to the last result of a started query."""
    began = time.monotonic()
    triples = sum(int(live.session.value(statement)) for statement in pushes)
    if live.started:
        end_streams(live, live.origin + timedelta(seconds=len(pushes) + Q5_SECONDS), "weather")
    return triples / (time.monotonic() - began)


def csr_pushed(bench: Benchmark) -> None:
    """Each second's Turtle document is a transaction."""
    if is_missing(CSRBENCH):
        return
    copies = bench.scaled(PUSHED_COPIES, at_least=2)
    with observations(copies) as database:
        expected = database.value(digest_of(Q5_BY_HAND))
    documents = itertools.product(range(YEAR, YEAR + copies), csrbench.events(CSRBENCH))
    pushes = [
        push("weather", event.replace(f"_{YEAR}_", f"_{year}_"), datetime.fromtimestamp(k, UTC))
        for k, (year, event) in enumerate(documents)
    ]
    alone, followed, digests = [], [], set()
    for _ in range(bench.repetitions):
        with weather_stream() as live:
            alone.append(push_rate(live, pushes))
        with weather_stream() as live:
            live.register("q5", q5())
            live.start("q5")
            live.wait_for("state = 'running'")
            followed.append(push_rate(live, pushes))
            digests.add(live.digest("(SELECT time, sensor #>> '{}', obs FROM q5) AS q5"))
    rows = int(expected.split("|")[0])
    bench.check(f"q5 over {len(pushes):,} pushes: {rows:,} live rows = SQL", digests == {expected})
    bench.rate("triples: pushes alone", statistics.median(alone))
    bench.rate("triples: with q5 live", statistics.median(followed), PUSHED_RATE)
    bench.ratio("with q5 live / alone", statistics.median(followed) / statistics.median(alone))


class CityReplay:
    """Copies of Q1 over its two traffic streams, which send their rows in real time."""

    def __init__(self, live: LiveQueries, copies: int) -> None:
        query = (CITYBENCH / "queries/aligned/csparql/Q1.txt").read_text(encoding="utf-8")
        self.live = live
        self.streams = {
            f"traffic{number}": citybench.Stream(CITYBENCH, iri)
            for number, iri in enumerate(stream_iris(query), 1)
        }
        self.names = [f"q1_{number}" for number in range(copies)]
        self.lags: list[float] = []
        self.memory: list[tuple[int, int]] = []
        for iri in graph_iris(query):
            document = quote(citybench.graph(CITYBENCH, iri))
            live.session.run(f"SELECT starql_load_graph('{iri}', {document})")
        for name, stream in self.streams.items():
            create_rdf_stream(live.session, name, stream.iri)
        for name in self.names:
            live.register(name, f"REGISTER QUERY {name} AS {query}")

    def run(self, frequency: int, seconds: int) -> float:
        """Returns the workers' share of a core."""
        live = self.live
        live.origin = datetime.now(UTC).replace(microsecond=0) + timedelta(seconds=3)
        live.start(*self.names)
        live.wait_for("state = 'running'")
        workers = live.pids(WORKER)
        rows = {name: itertools.cycle(stream.rows()) for name, stream in self.streams.items()}
        time.sleep(max(0, live.origin.timestamp() - time.time()))
        meter = ProcessorMeter(*workers)
        for k in range(frequency * seconds):
            at = live.origin + timedelta(seconds=k / frequency)
            time.sleep(max(0, at.timestamp() - time.time()))
            if k % frequency == 0:
                self.lags.append(live.lag())
                self.sample_memory(workers)
            for name, stream in self.streams.items():
                live.session.run(push(name, stream.event(k, next(rows[name])), at))
        share = meter.percent_of_core()
        end_streams(live, live.origin + timedelta(seconds=seconds + CITY_RANGE_SECONDS), *rows)
        self.sample_memory(workers)
        return share

    def sample_memory(self, workers: list[int]) -> None:
        self.memory += [(private_bytes(pid), resident_bytes(pid)) for pid in workers]

    def answered(self, name: str, sent: int) -> int:
        """How many of the observations of congestion that were sent are in the results."""
        return sum(
            len(
                {stream.observation(k, "CongestionLevel") for k in range(sent)}.intersection(
                    self.live.session.run(f"SELECT DISTINCT obid{number} FROM {name}")
                )
            )
            for number, stream in enumerate(self.streams.values(), 1)
        )


def city(bench: Benchmark, label: str, frequency: int, copies: int) -> None:
    """Q1 pairs the observations of its streams, so a window has the square of their number."""
    seconds = bench.scaled(10, at_least=CITY_RANGE_SECONDS)
    sent = frequency * seconds
    windows = range(1, seconds + CITY_RANGE_SECONDS)
    pairs = sum(
        (frequency * (min(close, seconds) - max(close - CITY_RANGE_SECONDS, 0))) ** 2
        for close in windows
    )
    with scratch_database() as database, closing(Session(database.name)) as session:
        replay = CityReplay(LiveQueries(database, session), copies)
        share = replay.run(frequency, seconds)
        answered = sum(replay.answered(name, sent) for name in replay.names)
        digests = {replay.live.digest(name) for name in replay.names}
        historic = Program("historic", "SELECT * FROM q1_0_run()", ("time",), SERIAL)
        same = digests == {database.digest(historic)} and digests.pop().startswith(f"{pairs}|")
        bench.check(f"{label}: {pairs:,} live rows = historic rows", same)
        timing = database.time(historic)
    completeness = 100 * answered / (2 * sent * copies)
    bench.target("completeness", f"{completeness:8.2f} %", "100 %", completeness == 100)
    bench.figure("lag of the slowest: largest", max(replay.lags), "s")
    bench.figure("share of a core: one serial historic run", 100 * timing.seconds / seconds, "%")
    bench.figure("share of a core: workers", share, "%")
    private, resident = (max(sizes) / MEGABYTE for sizes in zip(*replay.memory, strict=True))
    bench.figure("largest worker: private memory", private, "MB", under=WORKER_MEGABYTES)
    bench.figure("largest worker: resident, with shared buffers", resident, "MB")


def city_rate(bench: Benchmark) -> None:
    if not is_missing(CITYBENCH):
        city(bench, "200 rows a second in all", frequency=100, copies=1)
        print()
        city(bench, "200 rows a second on each stream", frequency=200, copies=1)


def city_copies(bench: Benchmark) -> None:
    if not is_missing(CITYBENCH):
        city(bench, "one query", frequency=1, copies=1)
        print()
        city(bench, "each of 50 copies", frequency=1, copies=50)


SECTIONS = {
    "csr-stored": csr_stored,
    "csr-pushed": csr_pushed,
    "city-rate": city_rate,
    "city-copies": city_copies,
}
