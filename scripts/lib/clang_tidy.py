"""Runs clang-tidy on a compilation database, except on files that passed with the same input.

The input is the linter's version and configuration, the command, and the contents of every file
read. It does not mention where the checkout is, so clones share a cache.
"""

import argparse
import functools
import hashlib
import json
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
# The first version that does not match its checks against system headers: five times as fast.
CLANG_TIDY = "clang-tidy-22"
CACHE_SECONDS = 30 * 24 * 3600


def run(*command: str | Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, capture_output=True, text=True, check=False)


@functools.cache
def content_hash(path: str | Path) -> str:
    return hashlib.sha256(Path(path).read_bytes()).hexdigest()


def files_read(database: Path, jobs: int) -> dict[Path, list[str]]:
    """What compiling each source reads. A source that cannot be preprocessed is left out."""
    scan = run(
        "clang-scan-deps-22",
        f"--compilation-database={database}",
        "--format=experimental-full",
        "-j",
        str(jobs),
    )
    return {
        Path(command["input-file"]).resolve(): command["file-deps"]
        for unit in json.loads(scan.stdout)["translation-units"]
        for command in unit["commands"]
    }


def input_hash(version: str, command: str, source: Path, dependencies: list[str]) -> str:
    configurations = [
        str(folder / ".clang-tidy")
        for folder in source.resolve().parents
        if folder.is_relative_to(ROOT) and (folder / ".clang-tidy").exists()
    ]
    contents = [content_hash(path) for path in [*configurations, *dependencies]]
    text = "\n".join([version, command.replace(str(ROOT), "."), *contents])
    return hashlib.sha256(text.encode()).hexdigest()


def tidy(build: Path, source: Path, record: Path | None) -> str:
    """Returns the findings, and creates `record` if there are none."""
    result = run(CLANG_TIDY, "--quiet", "-p", build, source)
    if result.returncode != 0:
        return result.stdout or result.stderr or f"{source}: {CLANG_TIDY} was killed\n"
    if record:
        record.touch()
    return ""


def forget_unused(cache: Path) -> None:
    for record in cache.iterdir():
        if record.stat().st_mtime < time.time() - CACHE_SECONDS:
            record.unlink()


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True, help="has compile_commands.json")
    parser.add_argument("--cache", type=Path, required=True)
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("sources", type=Path, nargs="*", help="default: all")
    return parser.parse_args()


def main() -> int:
    options = parse_arguments()
    options.cache.mkdir(parents=True, exist_ok=True)
    database = options.build / "compile_commands.json"
    commands = {
        Path(entry["file"]).resolve(): entry["command"]
        for entry in json.loads(database.read_text())
    }
    sources = options.sources or sorted(commands)
    dependencies = files_read(database, options.jobs)
    version = run(CLANG_TIDY, "--version").stdout.splitlines()[0]

    pending: dict[Path, Path | None] = {}
    for source in sources:
        record = None
        if source in dependencies:
            name = input_hash(version, commands[source], source, dependencies[source])
            record = options.cache / name
        if record and record.exists():
            record.touch()
        else:
            pending[source] = record
    forget_unused(options.cache)
    print(f"{len(pending)} of {len(sources)} files to check", flush=True)

    failed = False
    pool = ThreadPoolExecutor(options.jobs)
    try:
        checks = [pool.submit(tidy, options.build, *item) for item in pending.items()]
        for check in as_completed(checks):
            print(check.result(), end="", flush=True)
            failed |= bool(check.result())
    finally:
        pool.shutdown(cancel_futures=True)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
