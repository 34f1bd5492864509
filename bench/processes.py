"""What the server's processes use, from Linux's /proc."""

import re
import time
from pathlib import Path

MEGABYTE = 1 << 20


def status_bytes(pid: int, field: str) -> int:
    status = Path(f"/proc/{pid}/status").read_text(encoding="utf-8")
    (kilobytes,) = re.findall(rf"^{field}:\s*(\d+) kB", status, re.MULTILINE)
    return int(kilobytes) << 10


def private_bytes(pid: int) -> int:
    """Resident memory without shared buffers and mapped files."""
    return status_bytes(pid, "RssAnon")


def resident_bytes(pid: int) -> int:
    """With the server's code, and every shared buffer that the process has touched."""
    return status_bytes(pid, "VmRSS")


class ProcessorMeter:
    """Measures from its construction. It reads schedstat, since stat counts in steps of 10 ms."""

    def __init__(self, *pids: int) -> None:
        self.files = [Path(f"/proc/{pid}/schedstat") for pid in pids]
        self.began = time.monotonic_ns()
        self.used_before = self.used()

    def used(self) -> int:
        return sum(int(file.read_bytes().split()[0]) for file in self.files)

    def percent_of_core(self) -> float:
        return 100 * (self.used() - self.used_before) / (time.monotonic_ns() - self.began)
