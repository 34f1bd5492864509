"""The sections on the output of starql_translate. `bench/run` describes them."""

import json
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from benchmark import Benchmark
from database import HERE, Database, Program, Timing, quote
from historic import TWINS
from programs import baseline, query_text, typed

QUERIES = ("monotonic", "sliding_max")
SPARK_TABLES = {
    "sensor": "id int, assemblypart int, name string, type string",
    "stream": "obs bigint, timestamp timestamp, sensor int, value double",
}

Request = Callable[[dict[str, Any]], Any]


def translated(database: Database, name: str, target: str, label: str) -> Program:
    select = database.run(f"SELECT starql_translate({quote(query_text(name))}, '{target}');")
    return replace(typed(database, name), label=label, select=select)


def plain_sql(bench: Benchmark) -> None:
    data = bench.data()
    for name in QUERIES:
        ours = translated(data, name, "postgresql", "translation")
        bench.check_same_rows(data, name, typed(data, name), ours)
        bench.against_original(name, (data, baseline(TWINS[name][0])), (data, ours), at_most=3)
        print()


@contextmanager
def spark_session() -> Iterator[Request]:
    command = [f"{HERE.parent}/scripts/spark", "run", "python", f"{HERE}/spark_job.py"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as job:

        def request(message: dict[str, Any]) -> Any:
            assert job.stdin and job.stdout
            print(json.dumps(message), file=job.stdin, flush=True)
            return json.loads(job.stdout.readline())

        yield request


class ParquetFiles:
    """A copy of a data set."""

    def __init__(self, request: Request, database: Database, directory: Path) -> None:
        self.request, self.directory = request, directory / database.name
        self.directory.mkdir()
        for table in SPARK_TABLES:
            database.run(f"\\copy {table} TO {quote(str(self.directory / table))} CSV")

    def run(self, select: str) -> Any:
        return self.request(
            {"directory": str(self.directory), "tables": SPARK_TABLES, "select": select}
        )

    def time(self, program: Program) -> Timing:
        """It forms every row, in order, and sends it nowhere."""
        reply = self.run(program.select)
        return Timing(reply["seconds"], reply["digest"][0])


def digest_of(database: Database, program: Program) -> list[int]:
    """As spark_job.py has it."""
    value = "round(value * 100)::bigint" if "value" in program.columns else "1"
    terms = f"extract(epoch FROM time)::bigint % 99991 * right(x, 3)::bigint * {value}"
    line = database.value(f"SELECT count(*), sum({terms}) FROM ({program.select}) AS q;")
    return [int(field) for field in line.split("|")]


def spark(bench: Benchmark) -> None:
    sizes = bench.sizes()
    with tempfile.TemporaryDirectory() as directory, spark_session() as request:
        copies = {days: ParquetFiles(request, bench.data(days), Path(directory)) for days in sizes}
        for name in QUERIES:
            subjects = []
            for days, files in copies.items():
                data = bench.data(days)
                program = translated(data, name, "spark", f"Spark, {days} days")
                same = files.run(program.select)["digest"] == digest_of(data, typed(data, name))
                bench.check(f"{name}, {days} days: Spark = typed", same)
                subjects.append((files, program))
            bench.linear(bench.time(name, *subjects))
            print()


SECTIONS = {"plain-sql": plain_sql, "spark": spark}
