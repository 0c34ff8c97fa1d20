"""The concepts of SKOS files. All schemes in them join in one hierarchy."""

import logging
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from itertools import product

from foreread.errors import ForereadError
from foreread.taxonomy.rdf import Statement, statements
from foreread.taxonomy.vocabulary import MAX_ANCESTORS, TOO_MANY_ANCESTORS, Node, Wording

_SKOS = "http://www.w3.org/2004/02/skos/core#"
_SKOS_XL = "http://www.w3.org/2008/05/skos-xl#"
_TYPE = "http://www.w3.org/1999/02/22-rdf-syntax-ns#type"
_RDFS_LABEL = "http://www.w3.org/2000/01/rdf-schema#label"
_NAMES = ("prefLabel", "altLabel", "hiddenLabel")
_NOTES = ("definition", "scopeNote")
_DEPRECATED = re.compile(r"[#/]deprecated$")  # OWL's property, or a publisher's own of that name

logger = logging.getLogger(__name__)


class _Graph:
    """The statements that matter, by concept."""

    def __init__(self, files: Mapping[str, str]) -> None:
        self.concepts: set[str] = set()
        self.deprecated: set[str] = set()
        self.broader: defaultdict[str, set[str]] = defaultdict(set)
        self.texts: defaultdict[tuple[str, str], list[Statement]] = defaultdict(list)
        self._label_links: list[Statement] = []
        for name, text in files.items():
            for statement in statements(name, text):
                self._add(statement)
        for concept, predicate, label, _ in self._label_links:
            self.texts[concept, predicate.removeprefix(_SKOS_XL)] += self.texts[label, "literalForm"]

    def _add(self, statement: Statement) -> None:
        subject, predicate, value, _ = statement
        term = predicate.removeprefix(_SKOS)
        if predicate == _TYPE and value == f"{_SKOS}Concept":
            self.concepts.add(subject)
        elif term in ("broader", "narrower"):
            child, parent = (subject, value) if term == "broader" else (value, subject)
            self.broader[child].add(parent)
            self.concepts |= {child, parent}
        elif term in ("topConceptOf", "hasTopConcept"):
            self.concepts.add(subject if term == "topConceptOf" else value)
        elif term in _NAMES + _NOTES or predicate in (_RDFS_LABEL, f"{_SKOS_XL}literalForm"):
            self.texts[subject, term.rpartition("#")[2]].append(statement)
        elif predicate.startswith(_SKOS_XL):
            self._label_links.append(statement)
        elif _DEPRECATED.search(predicate) and value in ("true", "1"):
            self.deprecated.add(subject)

    def said(self, concept: str, kind: str, languages: Iterable[str]) -> list[str]:
        found = self.texts.get((concept, kind), ())
        texts = (sorted(s.value for s in found if s.language == language) for language in languages)
        return [tidy for group in texts for text in group if (tidy := " ".join(text.split()))]

    def kept_parents(self, concept: str, kept: Mapping[str, object]) -> tuple[str, ...]:
        """A concept under one that is left out moves up to that one's parents."""
        parents: list[str] = []
        seen: set[str] = set()
        waiting = [concept]
        while waiting:
            for parent in self.broader.get(waiting.pop(), set()) - seen:
                seen.add(parent)
                (parents if parent in kept else waiting).append(parent)
            if len(seen) > MAX_ANCESTORS:
                raise ForereadError(f"{concept} {TOO_MANY_ANCESTORS}")
        return tuple(sorted(parents))


def read_skos(files: Mapping[str, str], language: str = "en") -> list[Node]:
    """The concepts in the named texts, labelled in `language` where they can be."""
    names, graph = ", ".join(files), _Graph(files)
    current = sorted(graph.concepts - graph.deprecated)
    usage = Counter(
        label.language
        for concept in current
        for kind in ("prefLabel", "label")
        for label in graph.texts.get((concept, kind), ())
    )
    by_preference = list(dict.fromkeys([language, "", "en", *(name for name, _ in usage.most_common())]))
    wordings = {c: wording for c in current if (wording := _wording(graph, c, by_preference))}
    if not wordings:
        raise ForereadError(
            f"{names} has no SKOS concept with a label; give a SKOS file in RDF/XML or Turtle."
        )
    if not usage[language] and not usage[""]:
        logger.warning("%s has no labels in '%s'; it has %s.", names, language, ", ".join(sorted(usage)))
    if left_out := len(graph.concepts) - len(wordings):
        unlabelled = len(current) - len(wordings)
        logger.info("Left out %d deprecated and %d unlabelled concepts.", left_out - unlabelled, unlabelled)
    return [Node(c, wording, graph.kept_parents(c, wordings)) for c, wording in wordings.items()]


def _wording(graph: _Graph, concept: str, by_preference: list[str]) -> Wording | None:
    for kind, language in product(("prefLabel", "label"), by_preference):
        if labels := graph.said(concept, kind, [language]):
            break
    else:
        return None
    useful = ["en", "", language]  # most papers are in English, whatever the language of the labels
    synonyms = dict.fromkeys(text for kind in _NAMES for text in graph.said(concept, kind, useful))
    synonyms.pop(labels[0], None)
    notes = [text for kind in _NOTES for text in graph.said(concept, kind, useful)]
    return Wording(labels[0], notes[0] if notes else "", tuple(synonyms))
