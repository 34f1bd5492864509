"""Certain answers under OWL 2 QL, by a bounded chase. It shares nothing with starql.

It reads only the part of RDF/XML and of OWL that the rewriting suite uses, and refuses the rest.
Disjointness is left out, as it is when starql answers a query.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, TypeVar
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

RDF = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}"
RDFS = "{http://www.w3.org/2000/01/rdf-schema#}"
OWL = "{http://www.w3.org/2002/07/owl#}"
XML_BASE = "{http://www.w3.org/XML/1998/namespace}base"
THING = "http://www.w3.org/2002/07/owl#Thing"
WITHOUT_EFFECT = {RDFS + "label", RDFS + "comment", OWL + "disjointWith"}


class Role(NamedTuple):
    property: str
    is_inverse: bool = False

    def inverted(self) -> "Role":
        return Role(self.property, not self.is_inverse)


# A class, or a role that stands for its subjects.
Concept = str | Role
# A class and its member, or a property, its subject and its object. In a query they are variables.
Atom = tuple[str, ...]
Node = TypeVar("Node", bound=Hashable)


@dataclass(frozen=True)
class Query:
    selected: list[str]
    atoms: list[Atom]
    """Each but the first shares a variable with an earlier one."""


def reachable(starts: Iterable[Node], edges: Mapping[Node, list[Node]]) -> list[Node]:
    found = list(dict.fromkeys(starts))
    for node in found:
        found += [other for other in dict.fromkeys(edges.get(node, [])) if other not in found]
    return found


def child(node: Element, tag: str) -> Element:
    (only,) = node.findall(tag)
    return only


class TBox:
    def __init__(self, path: Path) -> None:
        self.classes: set[str] = set()
        self.properties: set[str] = set()
        self.superconcepts: dict[Concept, list[Concept]] = defaultdict(list)
        self.superroles: dict[Role, list[Role]] = defaultdict(list)
        self.successors: dict[Concept, list[tuple[Role, str]]] = defaultdict(list)
        root = ElementTree.parse(path).getroot()
        self._base = root.attrib[XML_BASE]
        for node in root:
            if node.tag == OWL + "Restriction":
                role, filler = self._restriction(node)
                assert filler == THING, "a qualified restriction is no subclass in OWL 2 QL"
                self._include(role, child(node, RDFS + "subClassOf"))
            elif node.tag not in (OWL + "Ontology", OWL + "AnnotationProperty"):
                self._read_entity(node)

    def _read_entity(self, node: Element) -> str:
        name = self._resolve(node.get(RDF + "about") or "#" + node.attrib[RDF + "ID"])
        {OWL + "Class": self.classes, OWL + "ObjectProperty": self.properties}[node.tag].add(name)
        for arc in node:
            if arc.tag not in WITHOUT_EFFECT:
                self._read_axiom(name, arc)
        return name

    def _read_axiom(self, subject: str, arc: Element) -> None:
        role = Role(subject)
        if arc.tag == RDFS + "subClassOf":
            self._include(subject, arc)
        elif arc.tag == OWL + "equivalentClass":
            self._include(subject, arc)
            self.superconcepts[self._name_in(arc)].append(subject)
        elif arc.tag == RDFS + "domain":
            self._include(role, arc)
        elif arc.tag == RDFS + "range":
            self._include(role.inverted(), arc)
        elif arc.tag == RDFS + "subPropertyOf":
            self._include_role(role, Role(self._name_in(arc)))
        elif arc.tag == OWL + "inverseOf":
            inverse = Role(self._name_in(arc), is_inverse=True)
            self._include_role(role, inverse)
            self._include_role(inverse, role)
        else:
            raise ValueError(f"the chase does not know {arc.tag}")

    def _include(self, sub: Concept, arc: Element) -> None:
        if (restriction := arc.find(OWL + "Restriction")) is not None:
            role, filler = self._restriction(restriction)
            self.successors[sub].append((role, filler))
            self.superconcepts[sub].append(role)
        elif arc.find(f"*/{OWL}complementOf") is None:
            self.superconcepts[sub].append(self._name_in(arc))

    def _restriction(self, node: Element) -> tuple[Role, str]:
        arc = child(node, OWL + "onProperty")
        inverse = arc.find(f"*/{OWL}inverseOf")
        role = Role(self._name_in(arc if inverse is None else inverse), inverse is not None)
        return role, self._name_in(child(node, OWL + "someValuesFrom"))

    def _include_role(self, sub: Role, sup: Role) -> None:
        for below, above in ((sub, sup), (sub.inverted(), sup.inverted())):
            self.superroles[below].append(above)
            self.superconcepts[below].append(above)

    def _name_in(self, arc: Element) -> str:
        reference = arc.get(RDF + "resource")
        return self._resolve(reference) if reference else self._read_entity(arc[0])

    def _resolve(self, reference: str) -> str:
        return self._base + reference if reference.startswith("#") else reference


class Model:
    """The facts and their consequences, with unnamed individuals up to `depth` steps away."""

    def __init__(self, tbox: TBox, facts: Iterable[Atom], depth: int) -> None:
        self._tbox = tbox
        self._concepts: dict[str, set[Concept]] = defaultdict(set)
        self._neighbours: dict[tuple[str, Role], set[str]] = defaultdict(set)
        for name, *individuals in facts:
            if len(individuals) == 1:
                self._classify(individuals[0], name)
            else:
                self._link(individuals[0], Role(name), individuals[1])
        self._named = set(self._concepts)
        level = list(self._named)
        for _ in range(depth):
            level = [new for parent in level for new in self._add_successors(parent)]

    def answers(self, query: Query) -> set[tuple[str, ...]]:
        start = query.atoms[0][1]
        matches = [{start: individual} for individual in self._concepts]
        for atom in query.atoms:
            matches = [longer for match in matches for longer in self._extend(match, atom)]
        rows = {tuple(match[variable] for variable in query.selected) for match in matches}
        return {row for row in rows if self._named.issuperset(row)}

    def _extend(self, match: dict[str, str], atom: Atom) -> Iterator[dict[str, str]]:
        if len(atom) == 2:
            if atom[0] in self._concepts[match[atom[1]]]:
                yield match
            return
        role, known, other = Role(atom[0]), atom[1], atom[2]
        if known not in match:
            role, known, other = role.inverted(), other, known
        for neighbour in self._neighbours[match[known], role]:
            if match.get(other, neighbour) == neighbour:
                yield match | {other: neighbour}

    def _classify(self, individual: str, concept: Concept) -> None:
        self._concepts[individual].update(reachable([concept, THING], self._tbox.superconcepts))

    def _link(self, subject: str, role: Role, target: str) -> None:
        self._classify(subject, role)
        self._classify(target, role.inverted())
        for above in reachable([role], self._tbox.superroles):
            self._neighbours[subject, above].add(target)
            self._neighbours[target, above.inverted()].add(subject)

    def _add_successors(self, parent: str) -> Iterator[str]:
        promised = {
            it for concept in self._concepts[parent] for it in self._tbox.successors[concept]
        }
        for number, (role, filler) in enumerate(promised):
            successor = f"{parent} {number}"
            self._link(parent, role, successor)
            self._classify(successor, filler)
            yield successor


def certain_answers(tbox: TBox, facts: Iterable[Atom], query: Query) -> set[tuple[str, ...]]:
    """The query is connected, so a match goes one step deeper at most per unselected variable."""
    unselected = {variable for atom in query.atoms for variable in atom[1:]} - set(query.selected)
    return Model(tbox, facts, len(unselected)).answers(query)
