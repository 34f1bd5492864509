"""Runs the query of examples/plant on Spark: over JDBC, and then over Parquet files.

`scripts/spark example` starts what it needs.
"""

import os
import tempfile

from pyspark.sql import SparkSession

TABLES = ("sensors", "readings")
SERVER = {
    "url": f"{os.environ['JDBC_SERVER']}/plant",
    "user": os.environ["JDBC_USER"],
    "password": os.environ["JDBC_PASSWORD"],
    "preferTimestampNTZ": "true",
}

spark = SparkSession.builder.config("spark.sql.session.timeZone", "UTC").getOrCreate()

translate = "SELECT starql_translate('rising', 'spark', since => '2024-03-01 08:20+00')"
(select,) = spark.read.format("jdbc").options(**SERVER, query=translate).load().first()

print("Over JDBC:")
for table in TABLES:
    spark.read.format("jdbc").options(**SERVER, dbtable=table).load().createTempView(table)
spark.sql(select).orderBy("time", "sensor").show(truncate=False)

print("Over Parquet files, with no server:")
with tempfile.TemporaryDirectory() as directory:
    for table in TABLES:
        spark.table(table).write.parquet(f"{directory}/{table}")
        spark.read.parquet(f"{directory}/{table}").createOrReplaceTempView(table)
    spark.sql(select).orderBy("time", "sensor").show(truncate=False)
