"""The default classifier: a sentence encoder, joined with TF-IDF and the hierarchy.

The constants here and in `prototypes` were chosen on development papers; docs/concepts.md has the method.
"""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from foreread.arrays import Floats, Ints, ends_of, sparse_rows
from foreread.classify.classifier import Description, Example, batches, strongest
from foreread.classify.encoder import Encoder
from foreread.classify.prototypes import TERM_SHARE, Prototypes
from foreread.records import Paper
from foreread.taxonomy.tree import Taxonomy
from foreread.taxonomy.vocabulary import Vocabulary

LEAST_LIKENESS = 0.4  # a paper less like every prototype than this is outside the taxonomy
LEAST_SHARE_OF_BEST = 0.7  # for a second or third concept
CROWDING_PENALTY = 0.25  # a prototype amid many others would otherwise be every paper's runner-up
FIELD_TEMPERATURE = 0.08
FIELD_SHARE = 0.05
TRAINED_SHARE = 0.15
RIDGE = 1.0


class SemanticClassifier:
    def __init__(self, vocabulary: Vocabulary, encoder: Encoder, examples: Sequence[Example] = ()) -> None:
        self._encoder = encoder
        self._taxonomy = vocabulary.taxonomy
        self._prototypes = Prototypes(vocabulary, encoder)
        self._penalties = CROWDING_PENALTY * self._prototypes.crowding()
        self._fields = np.unique(_fields(self._taxonomy)[self._prototypes.concepts], return_inverse=True)[1]
        self._learnt = self._ridge_head(examples) if examples else None

    def describe(self, papers: Sequence[Paper]) -> Description:
        vectors = self._encoder.vectors([paper.text for paper in papers])
        parts = [
            strongest(self._weights(papers[batch], vectors[batch].astype(np.float64)))
            for batch in batches(len(papers), len(self._prototypes))
        ]
        return Description(sparse.vstack(parts, "csr"), vectors)

    def _weights(self, papers: Sequence[Paper], vectors: Floats) -> Floats:
        """Papers × concepts; zero for those that a paper must not get."""
        likeness = self._prototypes.likeness(papers, vectors)
        if self._learnt is not None:
            likeness += TRAINED_SHARE * vectors @ self._learnt
        scores = likeness - self._penalties
        scores += FIELD_SHARE * self._field_evidence(scores)
        weak = scores < LEAST_SHARE_OF_BEST * scores.max(axis=1, keepdims=True)
        scores[weak | (likeness.max(axis=1, keepdims=True) < LEAST_LIKENESS)] = 0

        concepts, starts = np.unique(self._prototypes.concepts, return_index=True)
        weights = np.zeros((len(papers), len(self._taxonomy)))
        weights[:, concepts] = np.maximum.reduceat(scores, starts, axis=1) / (1 + TERM_SHARE)
        return weights

    def _field_evidence(self, scores: Floats) -> Floats:
        """The log odds of each prototype's field against the likeliest: several fair matches beat a fluke."""
        odds = np.exp((scores - scores.max(axis=1, keepdims=True)) / FIELD_TEMPERATURE)
        by_field = odds @ sparse_rows(self._fields[:, None], self._fields.max() + 1)
        return np.asarray(np.log(by_field / by_field.max(axis=1, keepdims=True))[:, self._fields])

    def _ridge_head(self, examples: Sequence[Example]) -> Floats:
        """Dimensions × prototypes: predicts how much of a prototype's path a paper's labels share."""
        vectors = self._encoder.vectors([example.paper.text for example in examples]).astype(np.float64)
        counts = np.array([len(example.concepts) for example in examples])
        given = [concept for example in examples for concept in example.concepts]
        shape = (len(examples), len(self._taxonomy))
        labels = sparse.csr_array((np.repeat(1 / counts, counts), given, ends_of(counts)), shape)
        paths = self._taxonomy.propagation(1)
        gram = vectors.T @ vectors + RIDGE * np.eye(vectors.shape[1])
        return np.asarray(
            np.linalg.solve(gram, vectors.T @ (labels @ paths)) @ paths[self._prototypes.concepts].T
        )


def _fields(taxonomy: Taxonomy) -> Ints:
    """The second-level concept that each one is drawn under; the first two levels stand for themselves."""
    fields: list[int] = []
    for concept, parents in enumerate(taxonomy.parents):
        fields.append(fields[parents[0]] if parents and taxonomy.parents[parents[0]] else concept)
    return np.array(fields)
