"""Takes N-Triples from the benchmark's sockets and gives them a time.

Stream time is in microseconds from the first arrival, where the first window opens.
"""

import select
import socket
import time
from collections.abc import Iterator
from typing import Protocol

TICK_SECONDS = 0.01
# Nothing marks the end of an event, but its blank nodes must be in one push. So the lines of a
# stream are kept together until it pauses for this long, or a tick has passed.
PAUSE_SECONDS = 0.001
RECEIVE_BYTES = 1 << 20


def microseconds() -> int:
    return time.monotonic_ns() // 1000


class Clock(Protocol):
    def stamp(self) -> int:
        """The time of what has just arrived."""

    def watermark(self) -> int:
        """No later stamp is before it."""


class ArrivalClock:
    def __init__(self) -> None:
        self.origin: int | None = None

    def stamp(self) -> int:
        now = microseconds()
        self.origin = self.origin or now
        return now - self.origin

    def watermark(self) -> int:
        return microseconds() - self.origin if self.origin else 0


class BurstClock:
    """Numbers the bursts, since they are meant to lie on the borders of windows but drift late.

    Half an interval of silence ends a burst.
    """

    def __init__(self, milliseconds: int) -> None:
        self.interval = 1000 * milliseconds
        self.burst = -1
        self.last_arrival: int | None = None

    def stamp(self) -> int:
        stamp = self.watermark()
        self.burst, self.last_arrival = stamp // self.interval, microseconds()
        return stamp

    def watermark(self) -> int:
        ended = not self.last_arrival or microseconds() - self.last_arrival > self.interval / 2
        return (self.burst + ended) * self.interval


class Receiver:
    def __init__(self, sockets: dict[str, socket.socket], silence: float, patience: float) -> None:
        self.open = {connection: iri for iri, connection in sockets.items()}
        self.unfinished = dict.fromkeys(sockets, b"")
        self.silence = silence
        self.deadline = time.monotonic() + patience

    def arrivals(self) -> Iterator[list[tuple[str, str]]]:
        """The whole lines of each stream, once a tick, until all are closed or silent."""
        while self.open:
            if self.receive(TICK_SECONDS):
                end_of_tick = time.monotonic() + TICK_SECONDS
                while time.monotonic() < end_of_tick and self.receive(PAUSE_SECONDS):
                    pass
            elif time.monotonic() > self.deadline:
                break
            yield list(self.take_lines())
        yield [(iri, rest.decode()) for iri, rest in self.unfinished.items() if rest.strip()]

    def receive(self, timeout: float) -> bool:
        readable, _, _ = select.select(self.open, [], [], timeout)
        for connection in readable:
            if data := connection.recv(RECEIVE_BYTES):
                self.unfinished[self.open[connection]] += data
                self.deadline = time.monotonic() + self.silence
            else:
                del self.open[connection]
        return bool(readable)

    def take_lines(self) -> Iterator[tuple[str, str]]:
        for iri, data in self.unfinished.items():
            lines, _, self.unfinished[iri] = data.rpartition(b"\n")
            if lines.strip():
                yield iri, lines.decode()
