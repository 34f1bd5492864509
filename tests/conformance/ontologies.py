"""Real ontologies in four syntaxes: each loads, and leaves out only what lies outside OWL 2 QL."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from case import Case, difference, judge_refusal, load_document, read_text
from server import Session, quote

BAD_BYTE = "saref-3.1.1-bad-utf8.ttl"
NOT_RDF = {"owlxml", "functional"}

# From the suite's README.
TRIPLES = {
    "sosa.ttl": 345,
    "sosa.rdf": 326,
    "ssn.ttl": 520,
    "ssn.rdf": 520,
    "ssn-system.ttl": 339,
    "saref-3.1.1.rdf": 902,
    "Brick.ttl": 15153,
    "univ-bench-original.owl": 307,
    "univ-bench-dllitea.owl": 276,
    "LUBM-ex-20.owl": 553,
    "university-complete.ttl": 63,
}

# An axiom outside OWL 2 QL has one of these: a construct that the profile lacks, or one in a place
# where the profile does not allow it.
OUTSIDE_QL = re.compile(
    r"Functional|Transitive|PropertyChain|HasKey|DLSafeRule|SameIndividual|Negative|Union|OneOf"
    r"|AllValuesFrom|Cardinality|HasValue|HasSelf|DatatypeRestriction"
    r"|^(EquivalentClasses|DisjointClasses|ClassAssertion)\(.*(Intersection|Some|Complement)"
    r"|^SubClassOf\(Object(Intersection|SomeValuesFrom)|SomeValuesFrom\(\S+ Object"
)


def judge_ontology(path: Path, session: Session) -> str | None:
    """Also as text, where it must give the same count."""
    from_bytes = session.value(load_document("ontology", path))
    name = quote(path.name)
    from_text = session.value(f"starql_load_ontology({name}, {quote(read_text(path))})")
    ignored = session.rows(f"SELECT axiom FROM starql.ignored_axioms WHERE ontology = {name}")
    names = session.value("SELECT count(*) FROM starql.vocabulary")
    session.value(f"starql_drop('ontology', {name})")
    if names == 0:
        return "it has no class or property"
    wrongly = [row["axiom"] for row in ignored if not OUTSIDE_QL.search(row["axiom"])]
    return difference("axioms", from_text, from_bytes) or difference("ignored", wrongly, [])


def judge_graph(path: Path, session: Session) -> str | None:
    return difference("triples", session.value(load_document("graph", path)), TRIPLES[path.name])


def judge_imports(paths: list[Path], expected: list[int], session: Session) -> str | None:
    """`expected` says how many imports are missing after each of the documents."""
    session.run("BEGIN;")
    try:
        missing = []
        for path in paths:
            session.value(load_document("ontology", path))
            missing.append(
                session.value("SELECT count(*) FROM starql.ontologies, unnest(missing_imports)")
            )
    finally:
        session.run("ROLLBACK;")
    return difference("missing imports", missing, expected)


def cases(suite: Path) -> Iterator[Case]:
    for path in sorted(path for path in suite.glob("*/*") if path.suffix):
        as_ontology, as_graph = f"{path.name} (ontology)", f"{path.name} (graph)"
        if path.name == BAD_BYTE:
            for name, kind in ((as_ontology, "ontology"), (as_graph, "graph")):
                call = load_document(kind, path)
                yield Case(name, "", partial(judge_refusal, call, "42601", mentioning="line 47"))
            continue
        yield Case(as_ontology, "", partial(judge_ontology, path))
        if path.parent.name in NOT_RDF:
            yield Case(as_graph, "", partial(judge_refusal, load_document("graph", path), "22023"))
        else:
            yield Case(as_graph, "", partial(judge_graph, path))
    ssn = [suite / "ssn" / name for name in ("ssn-system.ttl", "ssn.rdf", "sosa.ttl")]
    yield Case("imports of SSN", "", partial(judge_imports, ssn, [1, 1, 0]))
    yield Case(
        "imports of RO", "", partial(judge_imports, [suite / "functional/ro-edit.owl"], [18])
    )
