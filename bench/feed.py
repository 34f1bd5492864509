"""A database whose stream is written while live queries follow it."""

import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime, timedelta

from benchmark import MINUTES_PER_DAY, Benchmark
from database import Database, digest_of, psql, quote
from session import Session

DATABASE = "bench_live"
ORIGIN = datetime(2020, 1, 1, tzinfo=UTC)
WORKER, LAUNCHER = "starql worker", "starql launcher"
SAMPLE_STEPS = MINUTES_PER_DAY
WAIT_SECONDS = 60
# An idle query takes in the rows that no pulse needs this seldom.
COUNT_SECONDS = 12


class LiveQueries:
    """Those of one database. They start at `origin`."""

    def __init__(self, database: Database, session: Session, origin: datetime = ORIGIN) -> None:
        self.database = database
        self.session = session
        self.origin = origin
        self.started: list[str] = []

    def register(self, name: str, query: str, poll_interval: str = "") -> None:
        self.session.run(f"SELECT starql_register({quote(query)}, '{name}')")
        if poll_interval:
            self.session.run(f"SELECT starql_alter_query('{name}', '{poll_interval}')")

    def start(self, *names: str) -> None:
        self.session.run(
            ";".join(f"SELECT starql_start('{name}', '{self.origin}')" for name in names)
        )
        self.started += names

    def status(self, aggregate: str) -> str:
        """Of the started queries."""
        return self.session.value(
            f"SELECT {aggregate} FROM starql.query_status WHERE state <> 'stopped'"
        )

    def holds_within(self, seconds: float, condition: str) -> bool:
        """Waits until the status of every started query meets the condition."""
        deadline = time.monotonic() + seconds
        while self.status(f"bool_and(({condition}) IS TRUE)") != "t":
            if time.monotonic() > deadline:
                return False
            time.sleep(0.01)
        return True

    def wait_for(self, condition: str) -> None:
        if not self.holds_within(WAIT_SECONDS, condition):
            statuses = self.database.run("SELECT * FROM starql.query_status;")
            sys.exit(f"{statuses}waited in vain for {condition}")

    def lag(self) -> float:
        """Of the slowest, in seconds. A query has no watermark before its first rows."""
        lag = f"coalesce(lag, clock_timestamp() - '{self.origin}')"
        return float(self.status(f"extract(epoch FROM max({lag}))"))

    def pids(self, *backend_types: str) -> list[int]:
        types = ", ".join(map(quote, backend_types))
        pids = self.session.run(f"SELECT pid FROM pg_stat_activity WHERE backend_type IN ({types})")
        return [int(pid) for pid in pids]

    def digest(self, relation: str) -> str:
        return self.session.value(digest_of(f"SELECT * FROM {relation}"))


class Feed(LiveQueries):
    """In each step every sensor has a reading, but for the 1% that are missing.

    There is no lateness, so each step makes those before it final.
    """

    def __init__(self, session: Session, sensors: int, period: timedelta) -> None:
        super().__init__(Database(DATABASE), session)
        self.sensors = sensors
        self.period = period
        self.steps = 0
        self.readings = 0
        self.step_sizes = [
            int(size)
            for size in session.run("SELECT count(*) FROM sample GROUP BY step ORDER BY step")
        ]
        # Readings from the past would be late once the watermark went by the clock.
        self.set_idle_timeout("1 day")

    def set_idle_timeout(self, timeout: str) -> None:
        self.session.run(
            f"SELECT starql_create_stream('stream', lateness => '0', idle_timeout => '{timeout}')"
        )

    def time_of(self, step: int) -> datetime:
        return self.origin + step * self.period

    def write(self, steps: int) -> None:
        """Appends that many steps, in one statement for each pass over the sample."""
        end = self.steps + steps
        while self.steps < end:
            first = self.steps % SAMPLE_STEPS
            until = min(first + end - self.steps, SAMPLE_STEPS)
            shift = self.steps - first
            self.session.run(
                f"""INSERT INTO stream
                    SELECT obs + {shift * self.sensors},
                           timestamptz '{self.time_of(shift)}' + elapsed, sensor, value
                    FROM sample WHERE step >= {first} AND step < {until}"""
            )
            self.steps += until - first
            self.readings += sum(self.step_sizes[first:until])

    def wait_until_current(self) -> None:
        self.wait_for(f"state = 'running' AND watermark >= '{self.time_of(self.steps - 1)}'")

    def transactions(self, name: str) -> int:
        """Those that wrote to the result table."""
        return int(self.session.value(f"SELECT count(DISTINCT xmin::text) FROM {name}"))

    def stop_and_check(self, bench: Benchmark, label: str) -> None:
        """Stops the started queries, once they are current, and checks all that they did."""
        self.wait_until_current()
        until = self.status("min(watermark)")
        final = int(self.session.value(f"SELECT count(*) FROM stream WHERE timestamp < '{until}'"))
        counted = self.holds_within(COUNT_SECONDS, f"rows_in = {final}")
        bench.check(f"{label}: rows_in = the {final:,} readings before the watermark", counted)

        names, self.started = self.started, []
        self.session.run(";".join(f"SELECT starql_stop('{name}')" for name in names))
        live = [self.digest(name) for name in names]
        historic = [self.digest(f"{name}_run('{self.origin}', '{until}')") for name in names]
        rows = [int(digest.split("|")[0]) for digest in live]
        bench.check(
            f"{label}: {sum(rows):,} live rows = historic rows", live == historic and all(rows)
        )


@contextmanager
def new_feed(sensors: int = 20, period: timedelta = timedelta(minutes=1)) -> Iterator[Feed]:
    """The stream is empty, and a checkpoint is just over."""
    psql(
        "postgres",
        f"""SET client_min_messages = warning;
            DROP DATABASE IF EXISTS {DATABASE};
            CREATE DATABASE {DATABASE};
            \\connect {DATABASE}
            SET client_min_messages = warning;
            \\set minutes {SAMPLE_STEPS}
            \\set sensors {sensors}
            \\set period {period // timedelta(microseconds=1)}::bigint
            \\i generate.sql
            \\i sample.sql
            \\i model.sql
            CHECKPOINT;""",
    )
    with closing(Session(DATABASE)) as session:
        yield Feed(session, sensors, period)
    psql("postgres", f"DROP DATABASE {DATABASE};")
