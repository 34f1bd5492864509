"""The queries of the rewriting suite over random facts, against the answers of a chase."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from random import Random

from case import Case, load_document, read_text
from chase import Atom, Concept, Model, Query, Role, TBox, certain_answers, reachable
from server import Session, quote

INDIVIDUAL = "http://example.org/individual/"
INDIVIDUALS = 300
NEAR_MATCHES_PER_QUERY = 12
UNRELATED_FACTS = 40


def parse_query(text: str) -> Query:
    head, body = text.split("{")
    atoms: list[Atom] = []
    for subject, verb, target in re.findall(r"\?(\S+) (\S+) (\S+) \.", body):
        is_class = verb == "a"
        atoms.append((target[1:-1], subject) if is_class else (verb[1:-1], subject, target[1:]))
    return Query(re.findall(r"\?(\w+)", head), atoms)


class FactGenerator:
    """Facts that match the queries or nearly do, most of them only by inference."""

    def __init__(self, tbox: TBox, seed: str) -> None:
        self._tbox, self._random = tbox, Random(seed)
        self._roles = [
            Role(name, flag) for name in sorted(tbox.properties) for flag in (False, True)
        ]
        self._concepts: list[Concept] = [*sorted(tbox.classes), *self._roles]
        self._above = {it: reachable([it], tbox.superconcepts) for it in self._concepts}

    def facts(self, queries: list[Query]) -> list[Atom]:
        facts = [
            self._membership(self._random.choice(self._concepts), self._individual())
            for _ in range(UNRELATED_FACTS)
        ]
        for query in queries * NEAR_MATCHES_PER_QUERY:
            values = {name: self._individual() for atom in query.atoms for name in atom[1:]}
            care = self._random.choice([0.6, 0.9, 1.0])
            for name, *variables in query.atoms:
                facts.append(self._evidence(name, [values[it] for it in variables], care))
        return sorted(set(facts))

    def _evidence(self, name: str, individuals: list[str], care: float) -> Atom:
        """A fact that implies the atom or, with less `care`, maybe only a part of it."""
        is_careful = self._random.random() < care
        if len(individuals) == 1:
            return self._implying(name, individuals[0] if is_careful else self._individual())
        if not is_careful:
            end = self._random.randrange(2)
            return self._implying(Role(name, is_inverse=end == 1), individuals[end])
        below = [it for it in self._roles if Role(name) in reachable([it], self._tbox.superroles)]
        return pair(self._random.choice(below), *individuals)

    def _implying(self, concept: Concept, individual: str) -> Atom:
        below = [it for it in self._concepts if concept in self._above[it]]
        return self._membership(self._random.choice(below), individual)

    def _membership(self, concept: Concept, individual: str) -> Atom:
        if isinstance(concept, Role):
            return pair(concept, individual, self._individual())
        return (concept, individual)

    def _individual(self) -> str:
        return str(self._random.randrange(INDIVIDUALS))


def pair(role: Role, subject: str, target: str) -> Atom:
    return (role.property, target, subject) if role.is_inverse else (role.property, subject, target)


def triple(name: str, subject: str, target: str | None = None) -> str:
    if target is None:
        return f"<{INDIVIDUAL}{subject}> a <{name}> ."
    return f"<{INDIVIDUAL}{subject}> <{name}> <{INDIVIDUAL}{target}> ."


def add_mapping(name: str, columns: list[str], source: str) -> str:
    target = triple(name, *(f"{{{column}}}" for column in columns))
    return f"SELECT starql_add_mapping({quote(name)}, {quote(target)}, {quote(source)});\n"


def by_name(facts: list[Atom]) -> Iterator[tuple[str, list[str], str]]:
    """Each class or property, its columns, and its rows as VALUES."""
    for name in sorted({fact[0] for fact in facts}):
        rows = [fact[1:] for fact in facts if fact[0] == name]
        values = ", ".join(f"({', '.join(row)})" for row in rows)
        yield name, ["s", "o"][: len(rows[0])], f"VALUES {values}"


def in_keyed_tables(facts: list[Atom]) -> str:
    script = ""
    for number, (name, columns, values) in enumerate(by_name(facts)):
        listed = ", ".join(columns)
        script += f"CREATE TABLE t{number} ({listed}) AS {values};"
        script += f"ALTER TABLE t{number} ADD PRIMARY KEY ({listed});"
        script += add_mapping(name, columns, f"SELECT {listed} FROM t{number}")
    return script


def in_one_table(facts: list[Atom]) -> str:
    """Without a key, and with every row twice."""
    script = "CREATE TABLE facts (name text, s integer, o integer);"
    for name, columns, values in by_name(facts):
        script += f"INSERT INTO facts SELECT {quote(name)}, * FROM ({values}) AS v;" * 2
        script += add_mapping(name, columns, f"SELECT s, o FROM facts WHERE name = {quote(name)}")
    return script


def in_a_graph(facts: list[Atom]) -> str:
    turtle = "\n".join(triple(*fact) for fact in facts)
    return f"SELECT starql_load_graph('facts', {quote(turtle)});"


# Each gets facts from a seed of its own.
LAYOUTS: dict[str, Callable[[list[Atom]], str]] = {
    "keyed tables": in_keyed_tables,
    "one table": in_one_table,
    "graph": in_a_graph,
}


@dataclass
class Trial:
    path: Path
    tbox: TBox
    facts: list[Atom]

    @cached_property
    def query(self) -> Query:
        return parse_query(read_text(self.path))

    @cached_property
    def expected(self) -> set[tuple[str, ...]]:
        return certain_answers(self.tbox, self.facts, self.query)

    def needs_unnamed_individuals(self) -> bool:
        return Model(self.tbox, self.facts, depth=0).answers(self.query) != self.expected

    def judge(self, session: Session) -> str | None:
        rows = session.rows(f"SELECT bindings FROM starql_run({quote(read_text(self.path))})")
        actual = Counter(
            tuple(row["bindings"][name].removeprefix(INDIVIDUAL) for name in self.query.selected)
            for row in rows
        )
        expected = Counter(self.expected)
        if actual == expected:
            return None
        return f"missing: {sorted(expected - actual)}\nunexpected: {sorted(actual - expected)}"


def judge_facts(trials: list[Trial], _: Session) -> str | None:
    """Agreement shows little unless there are answers, and some that are hard to find."""
    if empty := [trial.path.stem for trial in trials if not trial.expected]:
        return f"no answers for {', '.join(empty)}"
    hard = sum(trial.needs_unnamed_individuals() for trial in trials)
    return None if 3 * hard >= len(trials) else f"only {hard} cases need unnamed individuals"


def cases(suite: Path) -> Iterator[Case]:
    trials = []
    for ontology in sorted(suite.glob("ontologies/*.owl")):
        tbox = TBox(ontology)
        paths = sorted(suite.glob(f"queries/{ontology.stem}-*.rq"))
        queries = [parse_query(read_text(path)) for path in paths]
        for layout, store in LAYOUTS.items():
            facts = FactGenerator(tbox, f"{ontology.stem} {layout}").facts(queries)
            setup = f"BEGIN; SELECT {load_document('ontology', ontology)}; {store(facts)} COMMIT;"
            for path in paths:
                trials.append(Trial(path, tbox, facts))
                yield Case(f"{path.stem} ({layout})", setup, trials[-1].judge)
    yield Case("the facts are demanding", "", partial(judge_facts, trials))
