"""A copy of a data set in DuckDB's own storage, run through its command line."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from database import HERE, Database, Program, Timing, counting, output_of, quote
from programs import value_columns

THREADS = 2


class Duck:
    def __init__(self, file: Path) -> None:
        self.file = file

    def run(self, script: str) -> str:
        program = os.environ.get("DUCKDB", "duckdb")
        command = [program, "-no-init", "-bail", "-list", "-noheader", str(self.file)]
        return output_of(command, f"SET threads = {THREADS};\n{script}", "DuckDB")

    def value(self, script: str) -> str:
        return self.run(script).splitlines()[-1]

    def time(self, program: Program) -> Timing:
        """The second of two runs, since the first brings the data into DuckDB's cache."""
        output = self.run(f"{counting(program)}\n.timer on\n{counting(program)}")
        (seconds,) = re.findall(r"^Run Time \(s\): real ([\d.]+)", output, re.MULTILINE)
        return Timing(float(seconds), int(re.findall(r"^rows\|(\d+)", output, re.MULTILINE)[-1]))


def expert(name: str, minutes: int = 20) -> Program:
    """`minutes` is the range of a sliding aggregate."""
    file = "sliding" if value_columns(name) else name
    text = (HERE / "duckdb" / f"{file}.sql").read_text(encoding="utf-8")
    select = text.format(aggregate=name.removeprefix("sliding_"), minutes=minutes)
    return Program("DuckDB", select, ("pulse", "name", *value_columns(name)))


@contextmanager
def copy_of(database: Database) -> Iterator[Duck]:
    with TemporaryDirectory() as directory:
        stream, sensor = (quote(f"{directory}/{table}.csv") for table in ("stream", "sensor"))
        readings = """SELECT obs, "timestamp" AT TIME ZONE 'UTC', sensor, value FROM stream"""
        database.run(f"\\copy ({readings}) TO {stream} csv\n\\copy sensor TO {sensor} csv")
        duck = Duck(Path(directory) / "bench.duckdb")
        duck.run(
            f"""CREATE TABLE stream (obs bigint, "timestamp" timestamp, sensor int, value double);
                CREATE TABLE sensor (id int, assemblypart int, name text, type text);
                COPY stream FROM {stream} (HEADER false);
                COPY sensor FROM {sensor} (HEADER false);
                CHECKPOINT;"""
        )
        yield duck
