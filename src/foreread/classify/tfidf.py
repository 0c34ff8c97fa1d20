"""The classifier of Al Alshaikh, Uchyigit and Evans (KDIR 2017): the three closest concepts by TF-IDF."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np
from scipy import sparse

from foreread.arrays import NOTHING, sparse_rows
from foreread.classify.classifier import Description, Example, batches, strongest
from foreread.classify.term_space import Bag, TermSpace
from foreread.classify.terms import terms
from foreread.records import Paper
from foreread.taxonomy.tree import Taxonomy
from foreread.taxonomy.vocabulary import Vocabulary


class TfidfClassifier:
    """A concept's vector is that of its own text, plus, once trained, that of its training papers.

    A concept without training papers takes those of its nearest ancestor that has some. Otherwise, labels
    that stop high in the taxonomy would make those few concepts every paper's best three.
    """

    def __init__(self, vocabulary: Vocabulary, examples: Sequence[Example] = ()) -> None:
        own = [Counter(terms(_text(vocabulary, concept))) for concept in range(len(vocabulary.taxonomy))]
        learnt: defaultdict[int, Bag] = defaultdict(Counter)
        for example in examples:
            bag = Counter(terms(example.paper.text))
            for concept in example.concepts:
                learnt[concept].update(bag)
        self._space = TermSpace([*own, *learnt.values()])
        own_vectors, learnt_vectors = self._space.vectors(own), self._space.vectors(learnt.values())
        self._documents = sparse.vstack([own_vectors, learnt_vectors]).T.tocsr()

        # The sums are never built, as each would repeat its ancestor's many terms.
        teachers = _teachers(vocabulary.taxonomy, list(learnt))
        parts = sparse.hstack([sparse.eye_array(len(own)), teachers]).tocsr()
        overlap = (own_vectors @ learnt_vectors.T).multiply(teachers).sum(axis=1)
        lengths = np.sqrt(parts @ self._documents.power(2).sum(axis=0) + 2 * overlap)
        scales = 1 / np.maximum(lengths, 1e-12)
        scales[list(vocabulary.headings)] = 0
        self._sums = (sparse.diags_array(scales) @ parts).T.tocsr()

    def describe(self, papers: Sequence[Paper]) -> Description:
        parts = []
        for batch in batches(len(papers), self._sums.shape[0]):
            vectors = self._space.vectors(Counter(terms(paper.text)) for paper in papers[batch])
            parts.append(strongest((vectors @ self._documents).toarray() @ self._sums))
        return Description(sparse.vstack(parts, "csr"), None)


def _text(vocabulary: Vocabulary, concept: int) -> str:
    """The label, path and synonyms, and any description and example titles."""
    wording, taxonomy = vocabulary.wordings[concept], vocabulary.taxonomy
    path = [taxonomy.labels[ancestor] for ancestor in taxonomy.steps_up[concept]]
    return "\n".join([*path, *wording.phrases, wording.description, *wording.examples])


def _teachers(taxonomy: Taxonomy, taught: list[int]) -> sparse.csr_array:
    """Concepts × taught concepts: a one at the nearest that is the concept itself or lies above it."""
    column = {concept: place for place, concept in enumerate(taught)}
    nearest = [
        min(
            ((steps, column[above]) for above, steps in reached.items() if above in column),
            default=(0, NOTHING),
        )
        for reached in taxonomy.steps_up
    ]
    return sparse_rows(np.array(nearest)[:, 1:], len(taught))
