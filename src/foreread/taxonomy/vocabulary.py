"""A taxonomy together with the words that tell its concepts apart."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import astuple, dataclass, replace
from graphlib import CycleError, TopologicalSorter
from typing import Any, Self

from foreread.errors import ForereadError
from foreread.taxonomy.tree import Taxonomy

MAX_CONCEPTS = 50_000
MAX_ANCESTORS = 200
TOO_MANY_ANCESTORS = f"has more than the limit of {MAX_ANCESTORS} concepts above it; flatten the hierarchy."


@dataclass(frozen=True, slots=True)
class Wording:
    """What a source says of one concept."""

    label: str
    description: str = ""
    phrases: tuple[str, ...] = ()  # synonyms and key phrases
    examples: tuple[str, ...] = ()  # titles


@dataclass(frozen=True, slots=True)
class Node:
    """A concept as its source gives it, before the concepts are numbered."""

    id: str
    wording: Wording
    parents: tuple[str, ...] = ()
    ccs: str | None = None


@dataclass(frozen=True)
class Vocabulary:
    taxonomy: Taxonomy
    wordings: tuple[Wording, ...]  # one a concept
    borrowed: tuple[tuple[int, Wording], ...] = ()  # built-in topics, each with the concept it points to

    @classmethod
    def of(cls, name: str, nodes: Iterable[Node]) -> Self:
        """Number the nodes, parents first and otherwise in the order given."""
        by_id = {node.id: node for node in nodes}
        if len(by_id) > MAX_CONCEPTS:
            raise ForereadError(f"{name} has more than the limit of {MAX_CONCEPTS:,} concepts; use a part.")
        ordered = _parents_first(name, by_id)
        index = {node.id: concept for concept, node in enumerate(ordered)}
        taxonomy = Taxonomy(
            name,
            ids=tuple(index),
            labels=tuple(node.wording.label for node in ordered),
            parents=tuple(tuple(index[parent] for parent in node.parents) for node in ordered),
            ccs=tuple(node.ccs for node in ordered),
        )
        return cls(taxonomy, tuple(node.wording for node in ordered))

    def borrowing(self, topics: Iterable[Node]) -> Self:
        index = self.taxonomy.index
        return replace(self, borrowed=tuple((index[t.ccs], t.wording) for t in topics if t.ccs in index))

    @property
    def headings(self) -> set[int]:
        """Concepts that only group others with example titles. No paper gets one.

        A heading's few general words are somewhat like every paper beneath it, and would crowd out topics.
        """
        topics = {concept for concept, wording in enumerate(self.wordings) if wording.examples}
        return {above for topic in topics for above in self.taxonomy.steps_up[topic]} - topics

    def to_json(self) -> bytes:
        return json.dumps(astuple(self)).encode()

    @classmethod
    def from_json(cls, content: bytes) -> Self:
        (name, ids, labels, parents, ccs), wordings, borrowed = json.loads(content)
        return cls(
            Taxonomy(name, tuple(ids), tuple(labels), tuple(map(tuple, parents)), tuple(ccs)),
            tuple(map(_wording, wordings)),
            tuple((concept, _wording(wording)) for concept, wording in borrowed),
        )


def _wording(values: list[Any]) -> Wording:
    label, description, phrases, examples = values
    return Wording(label, description, tuple(phrases), tuple(examples))


def _parents_first(name: str, nodes: Mapping[str, Node]) -> list[Node]:
    try:
        order = list(TopologicalSorter({node.id: node.parents for node in nodes.values()}).static_order())
    except CycleError as error:
        cycle = " > ".join(nodes[concept_id].wording.label for concept_id in error.args[1][:10])
        raise ForereadError(f"{name} has a cycle ({cycle}); remove one of those broader links.") from error
    lineage: dict[str, set[str]] = {}
    for concept_id in order:
        lineage[concept_id] = {concept_id}.union(*(lineage[parent] for parent in nodes[concept_id].parents))
        if len(lineage[concept_id]) > MAX_ANCESTORS + 1:
            raise ForereadError(f"'{nodes[concept_id].wording.label}' in {name} {TOO_MANY_ANCESTORS}")
    return sorted(nodes.values(), key=lambda node: len(lineage[node.id]))
