"""Talks through psql to the server that PGHOST names."""

import json
import os
import re
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

DATABASE = "starql_conformance"
PSQL = ["psql", "--no-psqlrc", "--quiet", "--no-align", "--tuples-only", "--set=VERBOSITY=verbose"]
END_OF_REPLY = "-- end of reply --"


class ServerError(Exception):
    """A statement failed. The text is all that psql said."""

    def __init__(self, sqlstate: str, messages: str) -> None:
        super().__init__(messages)
        self.sqlstate = sqlstate


@dataclass(frozen=True)
class Reply:
    output: str
    messages: str
    """Warnings and notices."""


def quote(value: str | bytes) -> str:
    """An SQL constant: text of no fixed type, or bytea."""
    if isinstance(value, bytes):
        return f"'\\x{value.hex()}'::bytea"
    return "'" + value.replace("'", "''") + "'"


def include(path: Path) -> str:
    """The psql command that runs a file."""
    return f"\\include {quote(str(path))}\n"


class Session:
    """One connection, so that the server parses the model once for many queries."""

    def __init__(self, commands: IO[bytes], output: IO[bytes], messages: IO[bytes]) -> None:
        self._commands, self._output, self._messages = commands, output, messages

    def run(self, script: str) -> Reply:
        """Runs all of a psql script, and then raises the first error, if there was one."""
        with tempfile.NamedTemporaryFile() as file:
            Path(file.name).write_bytes(script.encode())
            self._commands.write(f"{include(Path(file.name))}\\echo {END_OF_REPLY}\n".encode())
            self._commands.flush()
            lines = []
            while (line := self._output.readline().decode()) not in ("", END_OF_REPLY + "\n"):
                lines.append(line)
            messages = self._messages.read().decode(errors="replace")
            messages = re.sub(rf"psql:{re.escape(file.name)}:\d+: ", "", messages)
        if error := re.search(r"^(?:psql:.*: )?(?:ERROR:  (\w{5}):|error: )", messages, re.M):
            raise ServerError(error[1] or "", messages)
        if not line:
            raise ServerError("", f"psql has ended: {messages}")
        return Reply("".join(lines), messages)

    def rows(self, select: str) -> list[dict[str, Any]]:
        """The rows of a SELECT, as JSON has them."""
        output = self.run(f"SELECT to_json(r.*) FROM ({select}) AS r;").output
        return [json.loads(line) for line in output.split("\n") if line]

    def value(self, expression: str) -> Any:
        return self.rows(f"SELECT ({expression}) AS value")[0]["value"]


@contextmanager
def new_database(directory: Path) -> Iterator[Session]:
    """A session in an empty database with the extension. psql reads files from `directory`."""
    # Messages go to a file, which cannot fill up as a pipe does while the output is awaited.
    with (
        tempfile.NamedTemporaryFile() as log,
        Path(log.name).open("rb") as messages,
        subprocess.Popen(
            [*PSQL, "postgres"],
            cwd=directory,
            env=os.environ | {"PGCLIENTENCODING": "UTF8"},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=log,
        ) as psql,
    ):
        assert psql.stdin and psql.stdout
        session = Session(psql.stdin, psql.stdout, messages)
        session.run(
            f"DROP DATABASE IF EXISTS {DATABASE}; CREATE DATABASE {DATABASE};\n"
            f"\\connect {DATABASE}\n"
            "CREATE EXTENSION starql; SET statement_timeout = '2min';"
        )
        yield session
