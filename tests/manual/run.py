"""Runs the examples of the manual against the server that PGHOST names, and checks its links.

The arguments are pages; the default is all. Each page has a database of its own: an empty one if
the page creates the extension, and else the one that the tutorial leaves. Its blocks are taken in
order, by their language:

    sql                      is run by psql, from the checkout, and must not fail
    output                   is what the last statement of the sql before it prints; if that
                             follows <!-- eventually -->, it is repeated until it does
    starql, sparql, prolog   must pass starql_validate
"""

import difflib
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TUTORIAL = ROOT / "docs/tutorial.md"
REFERENCE = ROOT / "docs/reference.md"
BLOCK = re.compile(r"^(<!-- eventually -->\n)?```(\w*)\n(.*?)^```$", re.M | re.S)
PATIENCE_SECONDS = 120
# What Grafana puts in the place of its macros and variables.
GRAFANA = {
    "$__timeFrom()": "'2024-03-01T08:00:00Z'",
    "$__timeTo()": "'2024-03-01T09:00:00Z'",
    "$__timeFilter(time)": "time BETWEEN '2024-03-01T08:00:00Z' AND '2024-03-01T09:00:00Z'",
    "${probe:sqlstring}": "'http://example.org/plant#probe1'",
}
PUBLIC_NAMES = """
    SELECT proname FROM pg_proc WHERE proname LIKE 'starql\\_%'
    UNION SELECT relname FROM pg_class
          WHERE relnamespace = 'starql'::regnamespace AND relkind = 'v' AND relacl IS NOT NULL
    UNION SELECT substr(name, 8) FROM pg_settings WHERE name LIKE 'starql.%'"""


class ExampleError(Exception):
    pass


def psql(database: str, script: str, *options: str) -> str:
    command = ["psql", "--no-psqlrc", "--quiet", "--set=ON_ERROR_STOP=1", *options, database]
    done = subprocess.run(command, input=script, text=True, capture_output=True, cwd=ROOT)
    if done.returncode != 0:
        raise ExampleError(f"{script}{done.stderr}")
    return done.stdout


def values(database: str, script: str, *options: str) -> list[str]:
    return psql(database, script, "--no-align", "--tuples-only", *options).splitlines()


def last_table(database: str, script: str) -> list[str]:
    for macro, value in GRAFANA.items():
        script = script.replace(macro, value)
    tables = re.split(r"^\(\d+ rows?\)\n\n", psql(database, script), flags=re.M)
    return [line.rstrip() for table in tables[-2:-1] for line in table.splitlines()]


def run_blocks(text: str, database: str) -> None:
    script, printed, patience = "", [], 0
    for eventually, language, body in BLOCK.findall(text):
        if language == "sql":
            script, printed = body, last_table(database, body)
            patience = PATIENCE_SECONDS if eventually else 0
        elif language == "output":
            deadline = time.monotonic() + patience
            while printed != body.splitlines() and time.monotonic() < deadline:
                time.sleep(0.2)
                printed = last_table(database, script)
            if difference := list(difflib.unified_diff(body.splitlines(), printed, lineterm="")):
                raise ExampleError(script + "\n".join(difference))
        elif language in ("starql", "sparql", "prolog"):
            check = "SELECT message FROM starql_validate(:'query') WHERE severity = 'error'"
            if errors := values(database, check, f"--set=query={body}"):
                raise ExampleError(body + errors[0])


def anchors_of(page: Path) -> set[str]:
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text()), re.M)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken_links(page: Path) -> Iterator[str]:
    prose = re.sub(r"`[^`]*`", "", BLOCK.sub("", page.read_text()))
    for path, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors_of(target)):
            yield f"{path}#{anchor}"


def check_page(page: Path, tutorial: str) -> None:
    text = page.read_text()
    database = f"manual_{page.stem.lower()}"
    template = "template0" if "CREATE EXTENSION starql;" in text else tutorial
    psql("postgres", f'CREATE DATABASE "{database}" TEMPLATE {template}')
    run_blocks(text, database)
    if links := list(broken_links(page)):
        raise ExampleError(f"links that lead nowhere: {links}")
    if page == REFERENCE:
        names = values(database, f"LOAD 'starql'; {PUBLIC_NAMES}")
        if missing := [name for name in names if not re.search(rf"\b{name}\b", text)]:
            raise ExampleError(f"not in the reference: {missing}")


def main() -> int:
    everything = [TUTORIAL, ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    pages = dict.fromkeys([ROOT / name for name in sys.argv[1:]] or everything)
    roles = set(values("postgres", "SELECT rolname FROM pg_roles"))
    failures = 0
    for page in pages:
        try:
            check_page(page, f"manual_{TUTORIAL.stem}")
        except ExampleError as error:
            print(f"{page.relative_to(ROOT)}: {error}\n")
            failures += 1
    for name in values("postgres", "SELECT datname FROM pg_database WHERE datname ~ '^manual_'"):
        psql("postgres", f'DROP DATABASE "{name}" WITH (FORCE)')
    for role in set(values("postgres", "SELECT rolname FROM pg_roles")) - roles:
        psql("postgres", f'DROP ROLE "{role}"')
    return failures


if __name__ == "__main__":
    sys.exit(main())
