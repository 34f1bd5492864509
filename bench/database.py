"""The benchmark's data sets, and the one way in which everything is run and timed on them."""

import functools
import json
import os
import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
PREFIX = "http://example.org/ssn#"
TOLERANCE = 1e-9


@dataclass(frozen=True)
class Program:
    """One SELECT, with what must run before it in the same session."""

    label: str
    select: str
    columns: tuple[str, ...]
    settings: str = ""
    """Not timed."""
    preparation: str = ""
    """Timed with the SELECT."""


@dataclass(frozen=True)
class Timing:
    seconds: float
    rows: int


@dataclass(frozen=True)
class Usage:
    workers: int
    peak_state_bytes: int


def quote(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def digest_of(select: str) -> str:
    """Selects "rows|sum of their hashes", which is equal for equal rows, in any order."""
    digest = "concat(count(*), '|', sum(hashtextextended(q::text, 0)))"
    return f"SELECT {digest} FROM ({select}) AS q;"


def counting(program: Program) -> str:
    """Selects "rows|their number". Every column is counted, so that the planner can drop none."""
    counts = ", ".join(f"count({column})" for column in program.columns)
    return f"SELECT 'rows', {counts} FROM ({program.select}) AS q;"


def output_of(command: list[str], script: str, place: str) -> str:
    """Ends the benchmark if the script fails."""
    result = subprocess.run(
        command, input=script, cwd=HERE, stdout=subprocess.PIPE, encoding="utf-8", check=False
    )
    if result.returncode != 0:
        sys.exit(f"this failed in {place}:\n{script}")
    return result.stdout


def psql(database: str, script: str) -> str:
    command = ["psql", "--no-psqlrc", "--quiet", "--no-align", "--tuples-only"]
    command += ["--set=ON_ERROR_STOP=on", database]
    # \timing is translated.
    return output_of(["env", "LC_ALL=C", *command], script, database)


class Database:
    def __init__(self, name: str) -> None:
        self.name = name

    def run(self, script: str) -> str:
        return psql(self.name, script)

    def value(self, script: str) -> str:
        """The last line that the script prints."""
        return self.run(script).splitlines()[-1]

    def warm(self) -> None:
        """Reads the readings and their time index into the server's cache."""
        self.run(
            """SELECT pg_prewarm(oid) FROM pg_class
               WHERE relname IN ('stream', 'stream_timestamp_idx');"""
        )

    def register(self, query: str) -> str:
        """Returns the call of the query's typed function."""
        name = self.value(f"SELECT 'query_' || md5({quote(query)});")
        self.run(
            f"SET search_path = results, public; SELECT starql_register({quote(query)}, '{name}');"
        )
        return f"results.{name}_run()"

    def time(self, program: Program) -> Timing:
        """Runs in a new session."""
        output = self.run(
            f"LOAD 'starql';\n{program.settings}\n\\timing on\n{program.preparation}\n"
            f"{counting(program)}"
        )
        milliseconds = sum(map(float, re.findall(r"^Time: ([\d.]+) ms", output, re.MULTILINE)))
        (rows,) = re.findall(r"^rows\|(\d+)", output, re.MULTILINE)
        return Timing(milliseconds / 1000, int(rows))

    def digest(self, program: Program) -> str:
        return self.value(f"{program.settings}\n{program.preparation}\n{digest_of(program.select)}")

    def differences(self, starql: Program, twin: Program) -> int:
        """Counts the (time, sensor) pairs that are not once on each side, with equal values."""
        has_value = "value" in twin.columns
        if "bindings" in starql.columns:
            sensor, value = "bindings->>'x'", "(bindings->>'value')::float8"
        else:
            sensor, value = "x", "value"
        return int(
            self.value(f"""{starql.settings}\n{twin.settings}\n{twin.preparation}
                SELECT count(*) FROM (
                    SELECT FROM (
                        SELECT 1, time, {sensor}, {value if has_value else 0}
                        FROM ({starql.select}) AS q
                        UNION ALL
                        SELECT 2, pulse, '{PREFIX}' || name, {"value" if has_value else 0}
                        FROM ({twin.select}) AS q
                    ) AS both_sides (side, time, sensor, value)
                    GROUP BY time, sensor
                    HAVING count(*) <> 2 OR sum(side) <> 3 OR count(value) <> 2
                        OR max(value) - min(value) > {TOLERANCE} * greatest(1, abs(max(value)))
                ) AS different;""")
        )

    def usage(self, query: str, settings: str = "") -> Usage:
        explain = f"SELECT starql_explain({quote(query)}, run => true, format => 'json');"
        report = json.loads(self.run(f"{settings}\n{explain}"))
        return Usage(report["workers_launched"], report["peak_state_bytes"])


@contextmanager
def scratch_database() -> Iterator[Database]:
    """Empty but for the extension, and dropped afterwards."""
    database = Database(f"starql_scratch_{os.getpid()}")
    psql("postgres", f"CREATE DATABASE {database.name};")
    try:
        database.run(f"ALTER DATABASE {database.name} SET client_min_messages = error;")
        database.run("CREATE EXTENSION starql;")
        yield database
    finally:
        psql("postgres", f"DROP DATABASE {database.name} WITH (FORCE);")


def prepared(name: str, script: str, template: str = "template1") -> Database:
    """Makes the data with `script` unless the cluster has it, and loads the model over it."""
    if not psql("postgres", f"SELECT 1 FROM pg_database WHERE datname = '{name}';"):
        print(f"  (generating {name})", file=sys.stderr, flush=True)
        # Only a complete data set gets its name.
        psql(
            "postgres",
            f"""SET client_min_messages = warning;
                DROP DATABASE IF EXISTS bench_incomplete;
                CREATE DATABASE bench_incomplete TEMPLATE {template} STRATEGY file_copy;
                \\connect bench_incomplete
                SET client_min_messages = warning;
                DROP EXTENSION IF EXISTS starql CASCADE;
                {script}
                \\connect postgres
                ALTER DATABASE bench_incomplete RENAME TO {name};
                CHECKPOINT;""",
        )
    database = Database(name)
    database.run("\\i model.sql\nCREATE EXTENSION IF NOT EXISTS pg_prewarm;")
    database.warm()
    return database


@functools.cache
def data_set(minutes: int, sensors: int = 20, jitter: bool = False) -> Database:
    return prepared(
        f"bench_{sensors}_sensors_{minutes}_minutes{'_jittered' if jitter else ''}",
        f"""\\set minutes {minutes}
            \\set sensors {sensors}
            \\set jitter {jitter}
            \\i generate.sql""",
    )


@functools.cache
def variant_of(original: Database, variant: str) -> Database:
    """A copy, changed by a script in `variants`."""
    script = f"\\i variants/{variant}.sql\nVACUUM (FREEZE, ANALYZE);"
    return prepared(f"{original.name}_{variant}", script, template=original.name)
