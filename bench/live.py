"""The sections on live queries. `bench/run` describes them."""

import itertools
import random
import statistics
import time
from collections.abc import Sequence
from contextlib import closing
from datetime import UTC, datetime, timedelta

from benchmark import MINUTES_PER_DAY, Benchmark
from feed import DATABASE, LAUNCHER, WORKER, Feed, new_feed
from processes import MEGABYTE, ProcessorMeter, private_bytes
from programs import SERIAL, query_text, with_window
from session import Session

# About 7,000 readings.
BATCH_STEPS = 360
BACKLOG_DAYS = 110
BACKLOG_RATE = 1_000_000
# 10 million readings.
MEMORY_DAYS = 352
FAST_POLL_MS = 10
DEFAULT_POLL_SECONDS = 0.1

# 1,000 readings a second, less the missing ones.
REAL_TIME_SENSORS = 202
REAL_TIME_PERIOD = timedelta(milliseconds=200)
MIXED_QUERIES = ("monotonic", "local_peak", "sliding_max", "sliding_avg")


def write_at_full_speed(feed: Feed, seconds: float) -> tuple[int, list[int]]:
    """Returns the readings a second, and how many were not yet taken in after each commit.

    With a day in each transaction, the writer is about as fast as a binary COPY.
    """
    lags = []
    began = time.monotonic()
    while time.monotonic() - began < seconds:
        feed.write(MINUTES_PER_DAY)
        lags.append(feed.readings - int(feed.status("coalesce(min(rows_in), 0)")))
    return round(feed.readings / (time.monotonic() - began)), lags


def keep_up(bench: Benchmark) -> None:
    seconds = bench.scaled(10, at_least=1)
    with new_feed() as feed:
        alone, _ = write_at_full_speed(feed, seconds)
    with new_feed() as feed:
        feed.register("monotonic", query_text("monotonic"))
        feed.start("monotonic")
        feed.wait_for("state = 'running'")
        followed, lags = write_at_full_speed(feed, seconds)
        last_commit = time.monotonic()
        feed.wait_until_current()
        drained = time.monotonic() - last_commit
        feed.stop_and_check(bench, "monotonic")
    bench.figure(f"readings in {seconds} s: writer alone", alone, "/s")
    bench.figure(f"readings in {seconds} s: with monotonic live", followed, "/s")
    bench.ratio("with monotonic live / alone", followed / alone)
    bench.figure("lag in readings: largest", max(lags), "")
    bench.figure("lag in readings: at the last commit", lags[-1], "")
    bench.figure("from the last commit to the last result", drained, "s", under=1)


def seconds_of(session: Session, statements: str) -> float:
    began = time.monotonic()
    session.run(statements)
    return time.monotonic() - began


def serial_seconds(select: str) -> float:
    """In a new session, as a worker is."""
    with closing(Session(DATABASE)) as session:
        session.run(f"LOAD 'starql'; {SERIAL}")
        return seconds_of(session, select)


def backlog(bench: Benchmark) -> None:
    reading, inserting, live, transactions = [], [], [], []
    with new_feed() as feed:
        feed.write(bench.scaled(BACKLOG_DAYS, at_least=1) * MINUTES_PER_DAY)
        feed.session.run("VACUUM ANALYZE stream")
        feed.session.run("CHECKPOINT")
        for turn in range(1, bench.repetitions + 1):
            name = f"monotonic_{turn}"
            feed.register(name, query_text("monotonic"))
            feed.session.run(f"CREATE TABLE {name}_twin (LIKE {name} INCLUDING ALL)")
            reading.append(serial_seconds(f"SELECT count(bindings) FROM starql_run('{name}')"))
            inserting.append(serial_seconds(f"INSERT INTO {name}_twin SELECT * FROM {name}_run()"))
            began = time.monotonic()
            feed.start(name)
            feed.wait_until_current()
            live.append(time.monotonic() - began)
            feed.stop_and_check(bench, f"run {turn}")
            transactions.append(feed.transactions(name))

    def rate(label: str, seconds: list[float], at_least: int = 0) -> None:
        claim = f"{label}, {min(seconds):.2f} to {max(seconds):.2f} s"
        bench.rate(claim, feed.readings / statistics.median(seconds), at_least)

    rate("serial starql_run", reading)
    rate("serial run into a table", inserting)
    rate("live", live, BACKLOG_RATE)
    bench.ratio("live / into a table", statistics.median(live) / statistics.median(inserting))
    bench.figure("live: transactions", statistics.median_low(transactions), "")


def commit_to_rows(writer: Session, listener: Session, select: str) -> tuple[float, bool]:
    """Milliseconds until the listener is notified and has looked, and whether it saw rows."""
    began = time.monotonic()
    writer.run("COMMIT")
    listener.await_notification()
    seen = bool(listener.run(select))
    return 1000 * (time.monotonic() - began), seen


def latency(bench: Benchmark) -> None:
    """With sliding_max, which has rows at every pulse. The writer's commit is part of the time."""
    pulses = bench.scaled(600, at_least=100)
    pauses = random.Random(1)

    def begin_out_of_phase() -> None:
        time.sleep(pauses.uniform(0, FAST_POLL_MS / 1000))
        feed.session.run("BEGIN")

    plain, live = [], []
    with new_feed() as feed, closing(Session(DATABASE)) as listener:
        feed.register("sliding_max", query_text("sliding_max"), f"{FAST_POLL_MS} ms")
        feed.session.run("CREATE TABLE plain (LIKE sliding_max INCLUDING ALL)")
        feed.write(BATCH_STEPS)
        feed.start("sliding_max")
        feed.wait_until_current()
        listener.run("LISTEN sliding_max; LISTEN plain")
        for _ in range(pulses):
            pulse = feed.time_of(feed.steps - 1)
            rows = f"SELECT * FROM sliding_max WHERE time = '{pulse}'"
            begin_out_of_phase()
            feed.write(1)
            live.append(commit_to_rows(feed.session, listener, rows))
            begin_out_of_phase()
            feed.session.run(f"INSERT INTO plain {rows}; NOTIFY plain")
            copied = f"SELECT * FROM plain WHERE time = '{pulse}'"
            plain.append(commit_to_rows(feed.session, listener, copied))
        feed.stop_and_check(bench, "sliding_max")
    visible = all(seen for _, seen in [*live, *plain])
    bench.check(f"the rows of {pulses} pulses are visible when notified", visible)
    for label, samples, median, tail in (("plain NOTIFY", plain, 0, 0), ("live", live, 20, 100)):
        percentiles = statistics.quantiles([ms for ms, _ in samples], n=100, method="inclusive")
        bench.figure(f"{label}: median", percentiles[49], "ms", under=median)
        bench.figure(f"{label}: 99th percentile", percentiles[98], "ms", under=tail)


def register_mix(feed: Feed, count: int) -> list[str]:
    """No two queries are the same. Windows are 1 to 7 seconds long and slide by 1 or 2."""
    names = []
    variants = itertools.product(range(1, 8), (1, 2), MIXED_QUERIES)
    for length, slide, query in itertools.islice(variants, count):
        names.append(f"{query}_{length}_{slide}")
        feed.register(names[-1], with_window(query_text(query), f"{length}s", f"{slide}s"))
    return names


def quarters(samples: Sequence[float]) -> tuple[float, float]:
    """The medians of the first and the last."""
    size = len(samples) // 4
    return statistics.median(samples[:size]), statistics.median(samples[-size:])


def fifty(bench: Benchmark) -> None:
    """The lag is read just before each step, so it is at least the 0.2 s between readings."""
    seconds = bench.scaled(20, at_least=8)
    lags = []
    with new_feed(REAL_TIME_SENSORS, REAL_TIME_PERIOD) as feed:
        names = register_mix(feed, 50)
        feed.origin = datetime.now(UTC).replace(microsecond=0) + timedelta(seconds=2)
        feed.start(*names)
        feed.wait_for("state = 'running'")
        workers = feed.pids(WORKER)
        time.sleep(max(0, feed.origin.timestamp() - time.time()))
        meter = ProcessorMeter(*workers)
        while feed.steps * feed.period < timedelta(seconds=seconds):
            feed.write(1)
            time.sleep(max(0, feed.time_of(feed.steps).timestamp() - time.time()))
            lags.append(feed.lag())
        share = meter.percent_of_core()
        feed.stop_and_check(bench, f"{len(names)} queries")
        historic = serial_seconds(";".join(f"SELECT count(q) FROM {n}_run() AS q" for n in names))
    first, last = quarters(lags)
    bench.figure(f"readings in {seconds} s", round(feed.readings / seconds), "/s")
    bench.figure("lag of the slowest: largest", max(lags), "s", under=1)
    bench.figure("lag of the slowest: first quarter", first, "s")
    bench.figure("lag of the slowest: last quarter", last, "s")
    bench.ratio("lag, last quarter / first", last / first, at_most=1.2)
    bench.figure("share of a core: serial historic runs", 100 * historic / seconds, "%")
    bench.figure(f"share of a core: {len(workers)} workers", share, "%")


def memory(bench: Benchmark) -> None:
    steps = bench.scaled(MEMORY_DAYS, at_least=8) * MINUTES_PER_DAY
    state, resident = [], []
    with new_feed() as feed:
        feed.register("monotonic", query_text("monotonic"), f"{FAST_POLL_MS} ms")
        feed.write(BATCH_STEPS)
        feed.start("monotonic")
        feed.wait_until_current()
        worker = int(feed.status("min(pid)"))
        while feed.steps < steps:
            feed.write(BATCH_STEPS)
            state.append(int(feed.status("min(state_bytes)")) / MEGABYTE)
            resident.append(private_bytes(worker) / MEGABYTE)
        feed.stop_and_check(bench, "monotonic")
        bench.figure("live: transactions", feed.transactions("monotonic"), "")
        bench.memory(feed.database, "historic run", "monotonic", SERIAL)
    for label, samples in (("state", state), ("private memory", resident)):
        first, last = quarters(samples)
        bench.figure(f"{label}: largest", max(samples), "MB")
        bench.figure(f"{label}: first quarter", first, "MB")
        bench.figure(f"{label}: last quarter", last, "MB")
        bench.ratio(f"{label}, last quarter / first", last / first, at_most=1.1)


def idle_shares(bench: Benchmark, feed: Feed, label: str) -> None:
    """Beside a client that asks for the newest reading as often as a worker does."""
    ours = ProcessorMeter(*feed.pids(WORKER, LAUNCHER))
    polling = ProcessorMeter(feed.session.pid)
    for _ in range(round(bench.scaled(10, at_least=1) / DEFAULT_POLL_SECONDS)):
        feed.session.run("SELECT max(timestamp) FROM stream")
        time.sleep(DEFAULT_POLL_SECONDS)
    bench.figure(f"{label}: polling client", polling.percent_of_core(), "%")
    bench.figure(f"{label}: starql", ours.percent_of_core(), "%", under=1)


def idle(bench: Benchmark) -> None:
    """The idle timeout is shortened, rather than waited for."""
    for count, label in ((1, "1 query"), (50, "50 queries")):
        with new_feed(REAL_TIME_SENSORS, REAL_TIME_PERIOD) as feed:
            names = register_mix(feed, count)
            feed.origin = datetime.now(UTC).replace(microsecond=0) - timedelta(minutes=1)
            feed.write(timedelta(seconds=10) // feed.period)
            feed.start(*names)
            feed.wait_until_current()
            idle_shares(bench, feed, f"{label}, before the timeout")
            feed.set_idle_timeout("1 second")
            feed.wait_for("lag < '1 second'")
            idle_shares(bench, feed, f"{label}, after the timeout")
            feed.stop_and_check(bench, label)


SECTIONS = {
    "keep-up": keep_up,
    "backlog": backlog,
    "latency": latency,
    "fifty": fifty,
    "memory": memory,
    "idle": idle,
}
