"""Concepts as people name them."""

import difflib
from collections.abc import Iterable

import numpy as np

from foreread.arrays import Mask
from foreread.errors import InvalidValueError, NotFoundError
from foreread.taxonomy.tree import Taxonomy


def concept_named(taxonomy: Taxonomy, name: str) -> int:
    """The concept with that id, or else with that label in any letter case."""
    if name in taxonomy.index:
        return taxonomy.index[name]
    wanted = name.strip().casefold()
    labels = [label.casefold() for label in taxonomy.labels]
    matches = [concept for concept, label in enumerate(labels) if label == wanted]
    if len(matches) == 1:
        return matches[0]
    if matches:
        ids = ", ".join(taxonomy.ids[concept] for concept in matches)
        raise InvalidValueError(f"Several concepts are called {name!r}; give one of their ids: {ids}.")
    near = [label for label in labels if wanted in label] or difflib.get_close_matches(wanted[:100], labels)
    hint = (
        f"; did you mean {' or '.join(map(repr, near[:4]))}?" if near else "; give a concept's label or id."
    )
    raise NotFoundError(f"There is no concept {name!r}{hint}")


def beneath(taxonomy: Taxonomy, concepts: Iterable[int]) -> Mask:
    """Those concepts and all their descendants."""
    chosen = set(concepts)
    return np.array([not chosen.isdisjoint(reached) for reached in taxonomy.steps_up])
