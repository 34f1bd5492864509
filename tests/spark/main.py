"""The translations on Spark. `scripts/spark test` starts the cluster and the server."""

import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "conformance"))
sys.path.append(str(Path(__file__).resolve().parents[2] / "bench"))

import starql
from case import Case, difference, read_text
from py4j.protocol import Py4JJavaError
from pyspark.errors import PySparkException
from pyspark.sql import SparkSession
from run import run_cases
from server import ServerError, Session, include, new_database, quote
from suites import DIRECTORY
from tables import Tables

ROOT = Path(__file__).resolve().parents[2]
OWN_CASES = include(ROOT / "tests" / "translation.sql")
LONG_RUN = f"""\\cd {quote(str(ROOT / "bench"))}
    \\set minutes 10000
    \\include generate.sql
    \\include model.sql
    """


def on_spark(tables: Tables, call: str, session: Session) -> list[dict[str, object]]:
    try:
        return tables.rows(session.value(call), session)
    except (PySparkException, Py4JJavaError) as error:
        raise ServerError("", str(error)) from error


def in_suite(tables: Tables, run: starql.Run, session: Session) -> list[starql.Row]:
    return starql.as_bindings(
        on_spark(tables, run.call("starql_translate", "'spark'"), session), run
    )


def judge_registered(tables: Tables, name: str, session: Session) -> str | None:
    """The translation has the rows of the engine."""
    expected = starql.as_rows(session.rows(f"SELECT * FROM results.{name}_run()"))
    actual = starql.as_rows(on_spark(tables, f"starql_translate('{name}', 'spark')", session))
    return starql.compare_rows(actual, expected) if expected else "the case has no rows"


def own_cases(modes: dict[str, Tables]) -> Iterator[Case]:
    with new_database(ROOT) as session:
        session.run(OWN_CASES)
        names = [row["name"] for row in session.rows("SELECT name FROM starql.queries ORDER BY 1")]
    for name in names:
        for mode, tables in modes.items():
            yield Case(f"{name} ({mode})", OWN_CASES, partial(judge_registered, tables, name))


def judge_example(_: Session) -> str | None:
    example = ROOT / "examples" / "spark"
    output = subprocess.check_output([sys.executable, example / "run.py"], text=True)
    return difference("the output", output, read_text(example / "expected.out"))


def judge_lost_worker(tables: Tables, session: Session) -> str | None:
    """The worker dies with its executor and its files, once a stage has left rows there."""
    query = quote(read_text(ROOT / "bench" / "starql" / "monotonic.starql"))
    session.run(f"SET search_path = results, public; SELECT starql_register({query}, 'long');")
    tables.load(session)
    context = tables.spark.sparkContext
    tracker = context.statusTracker()

    def executors() -> int:
        return len(context._jsc.sc().statusTracker().getExecutorInfos())

    def is_sorting() -> bool:
        """Only the stages after a shuffle have more tasks than there are files."""
        stages = [tracker.getStageInfo(stage) for stage in tracker.getActiveStageIds()]
        return any(
            s and s.numTasks > 2 and 0 < s.numCompletedTasks < s.numTasks - 2 for s in stages
        )

    before = executors()
    tables.spark.conf.set("spark.sql.adaptive.coalescePartitions.enabled", "false")
    with ThreadPoolExecutor() as pool:
        verdict = pool.submit(judge_registered, tables, "long", session)
        while not is_sorting():
            if verdict.done():
                return verdict.result() or "the run ended before a worker could be stopped"
            time.sleep(0.01)
        os.killpg(int(os.environ["SPARK_WORKERS"].split()[0]), signal.SIGKILL)
        return verdict.result() or difference("executors", executors(), before - 1)


def main() -> int:
    pattern = sys.argv[1] if len(sys.argv) > 1 else ""
    outcomes: Counter[str] = Counter()

    def run(directory: Path, cases: Iterable[Case]) -> None:
        chosen = [case for case in cases if re.search(pattern, f"{directory.name}/{case.name}")]
        outcomes.update(run_cases(chosen, directory))

    # An application takes both workers, so this one must end before the next begins.
    run(ROOT / "examples", [Case("spark", "", judge_example)])
    spark = SparkSession.builder.getOrCreate()
    with tempfile.TemporaryDirectory() as directory:
        modes = {"Parquet": Tables(spark, Path(directory)), "JDBC": Tables(spark)}
        evaluators = {mode: partial(in_suite, tables) for mode, tables in modes.items()}
        for name, read_cases in (("starql", starql.cases), ("sport", starql.sport_cases)):
            if (DIRECTORY / name).is_dir():
                run(DIRECTORY / name, read_cases(DIRECTORY / name, evaluators))
            else:
                print(f"skipped {name}: {DIRECTORY / name} is absent")
                outcomes["skipped"] += 1
        run(ROOT / "tests", own_cases(modes))
        judge = partial(judge_lost_worker, modes["Parquet"])
        run(ROOT / "tests", [Case("lost worker", LONG_RUN, judge)])
    print(
        ", ".join(f"{outcomes[outcome]} {outcome}" for outcome in ("passed", "failed", "skipped"))
    )
    return int(outcomes["failed"] > 0)


if __name__ == "__main__":
    sys.exit(main())
