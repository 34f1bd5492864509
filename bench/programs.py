"""The benchmark's queries and their SQL twins, as programs to time."""

import re

from database import HERE, Database, Program, quote

SERIAL = "SET starql.max_parallel_workers = 0;"
TWO_PROCESSES = "SET starql.max_parallel_workers = 1;"


def query_text(name: str, folder: str = "starql") -> str:
    return (HERE / folder / f"{name}.starql").read_text(encoding="utf-8")


def query_names(folder: str) -> list[str]:
    return sorted(file.stem for file in (HERE / folder).glob("*.starql"))


def with_window(query: str, window_range: str, slide: str) -> str:
    return re.sub(r"\[NOW - \w+, NOW\] -> \w+", f"[NOW - {window_range}, NOW] -> {slide}", query)


def value_columns(name: str) -> tuple[str, ...]:
    return ("value",) if name.startswith("sliding") else ()


def untyped(label: str, query: str, settings: str = "") -> Program:
    select = f"SELECT * FROM starql_run({quote(query)})"
    return Program(label, select, ("time", "bindings"), settings)


def typed(database: Database, name: str, label: str = "typed", query: str = "") -> Program:
    """The function of the query `name`, or of a variation with the same columns."""
    select = f"SELECT * FROM {database.register(query or query_text(name))}"
    return Program(label, select, ("time", "x", *value_columns(name)))


def baseline(name: str, settings: str = "") -> Program:
    """The statement after the comment "Result" is the SELECT."""
    text = (HERE / "sql" / f"{name}.sql").read_text(encoding="utf-8")
    preparation, result = re.split(r"^-- Result.*$", text, flags=re.MULTILINE)
    columns = ("pulse", "name", *value_columns(name))
    return Program(f"{name}.sql", result.split(";\n")[0], columns, settings, preparation)
