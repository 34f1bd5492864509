"""A lasting connection through libpq, since psql cannot wait for a notification."""

import ctypes
import ctypes.util
import select
import sys
from ctypes import c_char_p, c_int, c_void_p

LIBPQ = ctypes.CDLL(ctypes.util.find_library("pq"))
SIGNATURES = {
    "PQconnectdb": (c_void_p, [c_char_p]),
    "PQerrorMessage": (c_char_p, [c_void_p]),
    "PQfinish": (None, [c_void_p]),
    "PQexec": (c_void_p, [c_void_p, c_char_p]),
    "PQresultStatus": (c_int, [c_void_p]),
    "PQntuples": (c_int, [c_void_p]),
    "PQgetvalue": (c_char_p, [c_void_p, c_int, c_int]),
    "PQclear": (None, [c_void_p]),
    "PQsocket": (c_int, [c_void_p]),
    "PQconsumeInput": (c_int, [c_void_p]),
    "PQnotifies": (c_void_p, [c_void_p]),
    "PQfreemem": (None, [c_void_p]),
}
for name, (result_type, argument_types) in SIGNATURES.items():
    getattr(LIBPQ, name).restype = result_type
    getattr(LIBPQ, name).argtypes = argument_types

COMMAND_OK, TUPLES_OK = 1, 2
NOTIFICATION_TIMEOUT = 30
SHOWN_CHARACTERS = 2000


class Session:
    """Any error ends the benchmark."""

    def __init__(self, database: str) -> None:
        self.connection = LIBPQ.PQconnectdb(f"dbname={database}".encode())
        self.pid = int(self.value("SELECT pg_backend_pid()"))

    def close(self) -> None:
        LIBPQ.PQfinish(self.connection)

    def run(self, statements: str) -> list[str]:
        """Returns the first column of the last statement, with NULL as the empty string."""
        result = LIBPQ.PQexec(self.connection, statements.encode())
        if LIBPQ.PQresultStatus(result) not in (COMMAND_OK, TUPLES_OK):
            error = LIBPQ.PQerrorMessage(self.connection).decode()
            sys.exit(f"{error}this failed:\n{statements[:SHOWN_CHARACTERS]}")
        rows = range(LIBPQ.PQntuples(result))
        column = [LIBPQ.PQgetvalue(result, row, 0).decode() for row in rows]
        LIBPQ.PQclear(result)
        return column

    def value(self, statements: str) -> str:
        (value,) = self.run(statements)
        return value

    def await_notification(self) -> None:
        while not (notification := LIBPQ.PQnotifies(self.connection)):
            socket = LIBPQ.PQsocket(self.connection)
            readable, _, _ = select.select([socket], [], [], NOTIFICATION_TIMEOUT)
            if not readable or not LIBPQ.PQconsumeInput(self.connection):
                sys.exit("no notification came")
        LIBPQ.PQfreemem(notification)
