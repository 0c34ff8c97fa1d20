"""arXiv's categories, and those that suit a reader."""

import difflib
import tomllib
from collections import defaultdict
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from foreread.errors import InvalidValueError
from foreread.taxonomy.tree import Taxonomy

MOST_SUGGESTED = 3
_LEAST_SHARE = 0.2  # of the best category's weight
_OWN_GROUPS = ("cs", "econ", "eess", "math", "q-bio", "q-fin", "stat")  # the rest is physics
_UP_A_LEVEL = 0.4


def category_named(name: str) -> str:
    """arXiv's spelling of a category, or of a whole archive."""
    known: dict[str, str] = {}
    for archive, suffixes in _tables()["archives"].items():
        known |= {one.lower(): one for one in (archive, *(f"{archive}.{end}" for end in suffixes.split()))}
    wanted = name.strip().lower()
    if wanted not in known:
        guesses = [known[guess] for guess in difflib.get_close_matches(wanted[:40], known)]
        cure = f"did you mean {' or '.join(guesses)}?" if guesses else "give one such as cs.HC or hep-th."
        raise InvalidValueError(f"arXiv has no category {name[:40]!r}; {cure}")
    return known[wanted]


def set_of(category: str) -> str:
    """The category's name in OAI-PMH, such as cs:cs:AI."""
    archive = category.partition(".")[0]
    return f"{archive if archive in _OWN_GROUPS else 'physics'}:{category.replace('.', ':')}"


def suggest(taxonomy: Taxonomy, weights: NDArray[np.float64]) -> list[str]:
    """The categories where most of a reader's concept weights lie, best first."""
    scores = (_by_ccs if any(taxonomy.ccs) else _by_keywords)(taxonomy, weights)
    best = sorted(scores, key=lambda category: -scores[category])[:MOST_SUGGESTED]
    return [category for category in best if scores[category] > _LEAST_SHARE * scores[best[0]]]


def _by_ccs(taxonomy: Taxonomy, weights: NDArray[np.float64]) -> dict[str, float]:
    homes = {str(concept): category for category, ids in _tables()["ccs"].items() for concept in ids}
    scores: dict[str, float] = defaultdict(float)
    for concept in np.flatnonzero(weights):
        upward = reversed((taxonomy.ccs[concept] or "").split("."))
        if category := next((homes[step] for step in upward if step in homes), None):
            scores[category] += weights[concept]
    return scores


def _by_keywords(taxonomy: Taxonomy, weights: NDArray[np.float64]) -> dict[str, float]:
    """Each word of a concept's label, or of an ancestor's, is split between the categories that use it."""
    from foreread.classify.terms import terms

    users = defaultdict(list)
    for category, keywords in _tables()["keywords"].items():
        for term in set(terms(keywords)):
            users[term].append(category)
    tree = weights @ taxonomy.propagation(_UP_A_LEVEL)
    scores: dict[str, float] = defaultdict(float)
    for concept in np.flatnonzero(tree):
        for term in terms(taxonomy.labels[concept]):
            for category in users[term]:
                scores[category] += tree[concept] / len(users[term])
    return scores


@cache
def _tables() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
