"""A taxonomy's shape, which is all that the models need of it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse


@dataclass(frozen=True)
class Taxonomy:
    """Concepts are numbered so that each comes after all of its parents."""

    name: str
    ids: tuple[str, ...]
    labels: tuple[str, ...]
    parents: tuple[tuple[int, ...], ...]  # none for a top concept; a concept is drawn under its first
    ccs: tuple[str | None, ...]  # the nearest dotted CCS id

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def index(self) -> dict[str, int]:
        return {concept_id: concept for concept, concept_id in enumerate(self.ids)}

    @cached_property
    def steps_up(self) -> tuple[dict[int, int], ...]:
        """For each concept, itself and every ancestor, with the fewest steps up to it."""
        steps: list[dict[int, int]] = []
        for concept, parents in enumerate(self.parents):
            reached = {concept: 0}
            for parent in parents:
                for ancestor, count in steps[parent].items():
                    reached[ancestor] = min(count + 1, reached.get(ancestor, count + 1))
            steps.append(reached)
        return tuple(steps)

    def propagation(self, alpha: float) -> sparse.csr_array:
        """Concepts × concepts: each ancestor's share of a weight, α to the power of the steps."""
        ends = np.cumsum([0, *map(len, self.steps_up)])
        ancestors = [ancestor for reached in self.steps_up for ancestor in reached]
        shares = [float(alpha) ** steps for reached in self.steps_up for steps in reached.values()]
        return sparse.csr_array((shares, ancestors, ends), shape=(len(self), len(self)))
