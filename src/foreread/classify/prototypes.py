"""What the semantic classifier compares papers with: one prototype for each wording of a concept."""

from collections import Counter
from collections.abc import Sequence
from itertools import islice

import numpy as np
from scipy import sparse

from foreread.arrays import Floats, unit_rows
from foreread.classify.classifier import batches
from foreread.classify.encoder import Encoder
from foreread.classify.term_space import TermSpace
from foreread.classify.terms import terms
from foreread.records import Paper
from foreread.taxonomy.vocabulary import Vocabulary, Wording

LABEL_SHARE = 0.5  # in a prototype's vector, where the whole wording and the example titles count 1 each
PARENT_SHARE = 0.3
TERM_SHARE = 0.75  # of the TF-IDF cosine in a likeness, where the encoder's counts 1
ENOUGH_TERMS = 40  # for the TF-IDF cosine to count in full
NEAREST = 10  # the prototypes by which one's crowding is measured

# Some encoders put even these close together, so their mean cosine is taken for zero.
_UNRELATED = (
    "Glacier retreat in the southern Andes",
    "A history of baroque opera",
    "Antibiotic resistance in hospital wards",
    "Register allocation for optimizing compilers",
    "Inflation and the labor market",
    "Prime numbers in arithmetic progressions",
    "Nesting behavior of sea turtles",
    "Fatigue cracks in welded steel",
)


class Prototypes:
    def __init__(self, vocabulary: Vocabulary, encoder: Encoder) -> None:
        worded = [*enumerate(vocabulary.wordings), *vocabulary.borrowed]
        vectors = _vectors([wording for _, wording in worded], encoder)
        # "Evaluation" means little until one knows what it stands under.
        parents = [(vocabulary.taxonomy.parents[concept] or (concept,))[0] for concept, _ in worded]
        vectors = unit_rows(vectors + PARENT_SHARE * vectors[parents])

        headings = vocabulary.headings
        kept = sorted((concept, row) for row, (concept, _) in enumerate(worded) if concept not in headings)
        self.concepts, rows = np.array(kept).T  # each prototype's concept, ascending
        self._vectors = vectors[rows]
        bags = [Counter(terms(_all_words(worded[row][1]))) for row in rows]
        self._space = TermSpace(bags)
        # One shared word gives a high cosine with a bare label, and shows little.
        trust = np.sqrt(np.minimum([len(bag) / ENOUGH_TERMS for bag in bags], 1))
        self._terms = (sparse.diags_array(trust) @ self._space.vectors(bags)).T.tocsr()
        unrelated = encoder.vectors(_UNRELATED).astype(np.float64)
        self._zero = (unrelated @ unrelated.T)[np.triu_indices(len(unrelated), 1)].mean()

    def __len__(self) -> int:
        return len(self.concepts)

    def likeness(self, papers: Sequence[Paper], vectors: Floats) -> Floats:
        """Papers × prototypes: a weighted sum of the encoder's cosine and the TF-IDF cosine."""
        bags = (Counter(terms(paper.title) * 2 + terms(paper.abstract)) for paper in papers)
        shared_terms: Floats = (self._space.vectors(bags) @ self._terms).toarray()
        return self._cosines(vectors) + TERM_SHARE * shared_terms

    def crowding(self) -> Floats:
        """How much closer than is usual each prototype lies to its nearest others."""
        count = min(NEAREST + 1, len(self))  # the nearest of all is itself
        parts = (self._cosines(self._vectors[batch]) for batch in batches(len(self), len(self)))
        closeness = np.concatenate([np.partition(part, -count)[:, -count:].mean(axis=1) for part in parts])
        return np.asarray(closeness - closeness.mean())

    def _cosines(self, vectors: Floats) -> Floats:
        return np.asarray((vectors @ self._vectors.T - self._zero) / (1 - self._zero))


def _vectors(wordings: Sequence[Wording], encoder: Encoder) -> Floats:
    groups = [(wording.label, _as_prose(wording), *wording.examples) for wording in wordings]
    encoded = iter(encoder.vectors([text for group in groups for text in group]).astype(np.float64))
    vectors = []
    for group in groups:
        label, whole, *examples = islice(encoded, len(group))
        vectors.append(LABEL_SHARE * label + whole + unit_rows(sum(examples, np.zeros_like(label))))
    return unit_rows(np.array(vectors))


def _as_prose(wording: Wording) -> str:
    return f"{wording.label}. {wording.description} {', '.join(wording.phrases)}".strip(". ")


def _all_words(wording: Wording) -> str:
    return "\n".join([wording.label, wording.label, wording.description, *wording.phrases, *wording.examples])
