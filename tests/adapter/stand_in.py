"""The benchmark's side of the unifying interface, on loopback ports that the system chooses."""

import json
import socket
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from database import psql

ADAPTER = Path(__file__).resolve().parents[2] / "bench" / "adapter.py"
PATIENCE = 120
"""In seconds. It only keeps a broken test from hanging."""


class Files(HTTPServer):
    def __init__(self, host: str) -> None:
        super().__init__((host, 0), FileHandler)
        self.url = f"http://{host}:{self.server_port}"
        self.documents: dict[str, str] = {}
        self.requested: list[str] = []

    def add(self, path: str, document: str) -> str:
        self.documents[path] = document
        return self.url + path


class FileHandler(BaseHTTPRequestHandler):
    server: Files

    def do_GET(self) -> None:
        self.server.requested.append(self.path)
        self.send_response_only(200 if self.path in self.server.documents else 404)
        self.end_headers()
        self.wfile.write(self.server.documents.get(self.path, "").encode())


class Stream:
    """Its port is reserved at once, but refuses connections until `accept`."""

    def __init__(self, stack: ExitStack) -> None:
        self.stack = stack
        self.listener = stack.enter_context(socket.socket())
        self.listener.bind(("127.0.0.1", 0))
        self.listener.settimeout(PATIENCE)
        self.namespace = f"http://127.0.0.1:{self.listener.getsockname()[1]}/streams#"
        self.iri = f"{self.namespace}sensor"

    def accept(self) -> socket.socket:
        self.listener.listen()
        return self.stack.enter_context(self.listener.accept()[0])


class StandIn(ExitStack):
    def __init__(self) -> None:
        super().__init__()
        self.files = self.serve_files("127.0.0.1")

    def serve_files(self, host: str) -> Files:
        files = self.enter_context(Files(host))
        threading.Thread(target=files.serve_forever, args=[0.01]).start()
        self.callback(files.shutdown)
        return files

    def stream(self) -> Stream:
        return Stream(self)

    def start(self, configuration: object, benchmark: str, *options: str) -> None:
        """Starts the adapter. As upstream, strings have raw line ends and tabs, and escape `=`."""
        text = json.dumps(configuration)
        for escaped, sent in {r"\n": "\n", r"\r": "\r", r"\t": "\t", "=": r"\u003d"}.items():
            text = text.replace(escaped, sent)
        url = self.files.add("/configuration.json", text)
        command = [sys.executable, str(ADAPTER), benchmark, "--configuration", url, "--port=0"]
        command += [f"--silence={PATIENCE}", f"--patience={PATIENCE}", *options]
        self.adapter = self.enter_context(
            subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
        )
        self.callback(self.adapter.terminate)
        assert self.adapter.stdout
        self.answers_url = urlsplit(self.adapter.stdout.readline().strip())

    def await_triples(self, count: int) -> None:
        """Until the adapter has stored that many from its first stream."""
        deadline = time.monotonic() + PATIENCE
        database = f"starql_scratch_{self.adapter.pid}"
        while int(psql(database, "SELECT count(*) FROM stream0;")) < count:
            assert time.monotonic() < deadline, "the triples were not stored"

    def answers(self) -> list[dict[str, Any]]:
        assert self.answers_url.hostname == "127.0.0.1"
        with closing(HTTPConnection(self.answers_url.netloc, timeout=PATIENCE)) as connection:
            try:
                connection.request("GET", self.answers_url.path)
                answers: list[dict[str, Any]] = json.load(connection.getresponse())
            except ConnectionError:
                raise AssertionError(self.failure()) from None
        assert self.adapter.wait(PATIENCE) == 0
        return answers

    def failure(self) -> str:
        """What the adapter said as it gave up."""
        _, message = self.adapter.communicate(timeout=PATIENCE)
        assert self.adapter.returncode == 1 and "Traceback" not in message, message
        return message
