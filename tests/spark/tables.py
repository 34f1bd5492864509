"""Gives Spark the tables of a test's database, and runs translations over them."""

import json
import os
from pathlib import Path
from typing import Any

from pyspark.sql import SparkSession
from server import DATABASE, Session

TABLES = """
    SELECT relname AS name, oid::regclass::text AS sql, oid FROM pg_class
    WHERE relnamespace = 'public'::regnamespace AND relkind IN ('r', 'v')"""
INSTANT = "yyyy-MM-dd'T'HH:mm:ss.SSSSSSXXX"


def quoted(name: str) -> str:
    return "`" + name.replace("`", "``") + "`"


class Tables:
    """Over JDBC, or as Parquet files if there is a directory for them."""

    def __init__(self, spark: SparkSession, directory: Path | None = None) -> None:
        self.spark, self.directory = spark.newSession(), directory
        # No answer may depend on it, so it is neither UTC nor the zone of any stream.
        self.spark.conf.set("spark.sql.session.timeZone", "America/St_Johns")
        self.loaded: set[str] = set()

    def load(self, session: Session) -> None:
        reader = self.spark.read.format("jdbc").options(
            url=f"{os.environ['JDBC_SERVER']}/{DATABASE}",
            user=os.environ["JDBC_USER"],
            password=os.environ["JDBC_PASSWORD"],
            preferTimestampNTZ="true",
        )
        for table in session.rows(TABLES):
            if table["oid"] in self.loaded:
                continue
            rows = reader.option("dbtable", table["sql"]).load()
            if self.directory:
                path = str(self.directory / table["oid"])
                rows.write.parquet(path)
                rows = self.spark.read.parquet(path)
            rows.createOrReplaceTempView(quoted(table["name"]))
            self.loaded.add(table["oid"])

    def rows(self, select: str, session: Session) -> list[dict[str, Any]]:
        """As JSON has them, without their nulls."""
        self.load(session)
        as_json = f'to_json(struct(*), map("timestampFormat", "{INSTANT}"))'
        return [
            json.loads(text) for (text,) in self.spark.sql(select).selectExpr(as_json).collect()
        ]
