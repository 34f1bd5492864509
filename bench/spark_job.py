"""The side of translation.py that runs in Spark. It answers each line of JSON with another."""

import json
import sys
import time
from pathlib import Path

from pyspark.sql import Observation, SparkSession, functions


def use_tables(spark: SparkSession, directory: Path, tables: dict[str, str]) -> None:
    """Each is a CSV file at first."""
    for table, schema in tables.items():
        files = directory / f"{table}.parquet"
        if not files.exists():
            spark.read.csv(str(directory / table), schema).write.parquet(str(files))
        spark.read.parquet(str(files)).createOrReplaceTempView(table)


def timed(spark: SparkSession, select: str) -> dict[str, object]:
    began = time.monotonic()
    rows = spark.sql(select)
    value = "CAST(round(value * 100) AS bigint)" if "value" in rows.columns else "1"
    terms = f"unix_seconds(time) % 99991 * CAST(right(x, 3) AS bigint) * {value}"
    digest = Observation()
    observed = rows.observe(
        digest,
        functions.expr("count(*) AS count"),
        functions.expr(f"sum(CAST({terms} AS decimal(38, 0))) AS sum"),
    )
    observed.write.format("noop").mode("overwrite").save()
    seconds = time.monotonic() - began
    return {"seconds": seconds, "digest": [int(digest.get[name]) for name in ("count", "sum")]}


def main() -> None:
    spark = SparkSession.builder.getOrCreate()
    for line in sys.stdin:
        request = json.loads(line)
        use_tables(spark, Path(request["directory"]), request["tables"])
        print(json.dumps(timed(spark, request["select"])), flush=True)


if __name__ == "__main__":
    main()
