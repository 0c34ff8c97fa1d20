"""The default classifier: a sentence encoder, joined with TF-IDF and the hierarchy."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from scipy import sparse

from foreread.arrays import unit_rows
from foreread.classify.classifier import Description, Example, batches, strongest
from foreread.classify.encoder import Encoder
from foreread.classify.term_space import TermSpace
from foreread.classify.terms import terms
from foreread.records import Paper
from foreread.taxonomy.vocabulary import Vocabulary


class SemanticClassifier:
    def __init__(self, vocabulary: Vocabulary, encoder: Encoder, examples: Sequence[Example] = ()) -> None:
        self._encoder = encoder
        texts = [f"{w.label}. {w.description} {', '.join(w.phrases)}".strip() for w in vocabulary.wordings]
        self._vectors = unit_rows(encoder.vectors(texts))
        bags = [Counter(terms(text)) for text in texts]
        self._space = TermSpace(bags)
        self._terms = self._space.vectors(bags).T.tocsr()

    def describe(self, papers: Sequence[Paper]) -> Description:
        vectors = self._encoder.vectors([paper.text for paper in papers])
        parts = []
        for batch in batches(len(papers), len(self._vectors)):
            words = self._space.vectors(Counter(terms(paper.text)) for paper in papers[batch])
            scores = vectors[batch].astype(np.float64) @ self._vectors.T + (words @ self._terms).toarray()
            parts.append(strongest(scores / 2))
        return Description(sparse.vstack(parts, "csr"), vectors)
