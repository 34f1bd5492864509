"""All the sockets of the adapter. It uses no proxy and follows no redirection."""

import socket
import time
from contextlib import closing
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import urlsplit, urlunsplit

LOOPBACK = "127.0.0.1"
LOCAL_HOSTS = ("localhost", LOOPBACK, "::1")
ANSWERS_PATH = "/answers.json"
RETRY_SECONDS = 0.1


class Network:
    """The benchmark chooses the addresses, so only this machine and `hosts` are contacted."""

    def __init__(self, hosts: list[str], patience: float) -> None:
        self.hosts = {*LOCAL_HOSTS, *(host.lower() for host in hosts)}
        self.patience = patience

    def connect(self, url: str) -> socket.socket:
        """Waits for the port to open."""
        parts = urlsplit(url)
        if parts.scheme != "http" or not parts.hostname:
            raise ValueError(f"<{url}> is not an http URL")
        if parts.hostname not in self.hosts:
            raise ValueError(f"<{url}> is not on localhost; see --allow-host")
        deadline = time.monotonic() + self.patience
        while True:
            try:
                return socket.create_connection((parts.hostname, parts.port or 80), self.patience)
            except ConnectionRefusedError:
                if time.monotonic() > deadline:
                    raise ConnectionRefusedError(f"nothing listens at <{url}>") from None
                time.sleep(RETRY_SECONDS)

    def fetch(self, url: str) -> bytes:
        parts = urlsplit(url)
        with closing(HTTPConnection(parts.netloc)) as connection:
            connection.sock = self.connect(url)
            try:
                connection.request("GET", urlunsplit(("", "", parts.path, parts.query, "")))
                response = connection.getresponse()
                if response.status != HTTPStatus.OK:
                    raise ValueError(f"<{url}> gave {response.status} {response.reason}")
                return response.read()
            except HTTPException as error:
                raise ValueError(f"<{url}> gave no HTTP response: {error!r}") from None


class AnswerHandler(BaseHTTPRequestHandler):
    server: "AnswerServer"
    timeout = 10

    def do_GET(self) -> None:
        if self.path != ANSWERS_PATH:
            self.send_error(HTTPStatus.NOT_FOUND)
            return
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(self.server.document)))
        self.end_headers()
        self.wfile.write(self.server.document)
        self.server.fetched = True


class AnswerServer(HTTPServer):
    """It listens from the start, so that a request that comes early waits for the answers."""

    def __init__(self, port: int) -> None:
        super().__init__((LOOPBACK, port), AnswerHandler)
        self.url = f"http://{LOOPBACK}:{self.server_port}{ANSWERS_PATH}"
        self.document = b""
        self.fetched = False

    def serve_once(self, document: bytes, patience: float) -> None:
        self.document = document
        deadline = time.monotonic() + patience
        while not self.fetched:
            self.timeout = deadline - time.monotonic()
            if self.timeout <= 0:
                raise TimeoutError(f"nobody fetched {self.url}")
            self.handle_request()
