"""Prints checks, times and targets, and remembers those that failed."""

import statistics
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from database import Database, Program, Timing, data_set

FULL_DAYS = 300
MINUTES_PER_DAY = 1440
STATE_LIMIT = 32 << 20


class Timer(Protocol):
    def time(self, program: Program) -> Timing: ...


Subject = tuple[Timer, Program]


@dataclass
class Benchmark:
    days: int
    repetitions: int = 1
    chart: Path | None = None
    wrong: list[str] = field(default_factory=list)
    missed: list[str] = field(default_factory=list)

    def data(self, at_most_days: int | None = None) -> Database:
        return data_set(min(self.days, at_most_days or self.days) * MINUTES_PER_DAY)

    def sizes(self) -> list[int]:
        """A tenth of the days, a third, and all."""
        return sorted({max(1, self.days // divisor) for divisor in (10, 3, 1)})

    def scaled(self, full: int, at_least: int) -> int:
        """A size or duration in proportion to the days."""
        return max(at_least, full * self.days // FULL_DAYS)

    def check(self, claim: str, holds: bool) -> None:
        print(f"  {claim:<72}{'ok' if holds else 'WRONG'}")
        if not holds:
            self.wrong.append(claim)

    def check_same_rows(self, database: Database, name: str, *programs: Program) -> None:
        digests = {database.digest(program) for program in programs}
        labels = " = ".join(program.label for program in programs)
        self.check(f"{name}: {labels}", len(digests) == 1)

    def check_twin(self, database: Database, name: str, starql: Program, twin: Program) -> None:
        equal = database.differences(starql, twin) == 0
        self.check(f"{name}: {starql.label} = {twin.label}", equal)

    def time(self, name: str, *subjects: Subject) -> list[float]:
        """Prints and returns median seconds. The subjects take turns, so noise hits all alike."""
        rounds = [[db.time(program) for db, program in subjects] for _ in range(self.repetitions)]
        medians = []
        for index, (_, program) in enumerate(subjects):
            timings = [turns[index] for turns in rounds]
            seconds = [timing.seconds for timing in timings]
            medians.append(statistics.median(seconds))
            print(
                f"  {f'{name}: {program.label}':<46}{medians[-1]:8.3f} s"
                f"{timings[0].rows:>11,} rows   {min(seconds):.3f} to {max(seconds):.3f}"
            )
        return medians

    def ratio(self, claim: str, ratio: float, at_least: float = 0, at_most: float = 0) -> None:
        target = f"at least {at_least:g}" if at_least else f"at most {at_most:g}" if at_most else ""
        met = at_least <= ratio <= (at_most or ratio)
        self.target(claim, f"{ratio:8.2f} x", target, met)

    def linear(self, seconds: list[float]) -> None:
        """Takes a time for each of `sizes`."""
        sizes = self.sizes()
        per_day = (seconds[-1] / sizes[-1]) / (seconds[0] / sizes[0])
        self.ratio(f"time per day, {sizes[-1]} days / {sizes[0]}", per_day, at_most=1.2)

    def figure(self, claim: str, value: float, unit: str, under: float = 0) -> None:
        figure = f"{value:8,}" if isinstance(value, int) else f"{value:8.2f}"
        target = f"under {under:g} {unit}" if under else ""
        self.target(claim, f"{figure} {unit}", target, not under or value < under)

    def rate(self, claim: str, per_second: float, at_least: int = 0) -> None:
        target = f"at least {at_least / 1e6:g} M/s" if at_least else ""
        self.target(claim, f"{per_second / 1e6:8.2f} M/s", target, per_second >= at_least)

    def target(self, claim: str, figure: str, target: str, met: bool) -> None:
        verdict = f"{target:<18}{'met' if met else 'MISSED'}" if target else ""
        print(f"  {claim:<46}{figure:<14}{verdict}".rstrip())
        if not met:
            self.missed.append(f"{claim}: {figure.strip()}, {target}")

    def memory(self, database: Database, claim: str, query: str, settings: str = "") -> int:
        usage = database.usage(query, settings)
        self.target(
            f"{claim}: state, {usage.workers} workers",
            f"{usage.peak_state_bytes / (1 << 20):8.2f} MB",
            f"under {STATE_LIMIT >> 20} MB",
            usage.peak_state_bytes < STATE_LIMIT,
        )
        return usage.peak_state_bytes

    def against_sql(
        self, database: Database, name: str, starql: Program, twin: Program, at_least: float = 0
    ) -> None:
        self.check_twin(database, name, starql, twin)
        theirs, ours = self.time(name, (database, twin), (database, starql))
        self.ratio(f"{name}: SQL / {starql.label}", theirs / ours, at_least)

    def against_original(
        self, name: str, original: Subject, *others: Subject, at_most: float
    ) -> None:
        first, *rest = self.time(name, original, *others)
        for (_, program), seconds in zip(others, rest, strict=True):
            claim = f"{name}: {program.label} / {original[1].label}"
            self.ratio(claim, seconds / first, at_most=at_most)
