import math
from collections import Counter

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from foreread.classify.classifier import Example
from foreread.classify.terms import terms
from foreread.classify.tfidf import TfidfClassifier
from foreread.records import Paper
from foreread.taxonomy.load import vocabulary_of
from tests.taxonomy.samples import NATURE

VOCABULARY = vocabulary_of({"nature": NATURE}, "en")
WORDS = [
    "astronomy",
    "planets",
    "moons",
    "supernovae",
    "biology",
    "songbirds",
    "genes",
    "nests",
    "orbits",
    "the",
]
papers = st.lists(st.sampled_from(WORDS), min_size=1, max_size=8).map(lambda words: Paper(" ".join(words)))
examples = st.builds(Example, papers, st.sets(st.integers(0, 6), min_size=1, max_size=2).map(tuple))


def plain_cosines(paper, training):
    """The method as docs/concepts.md states it, with no thought for speed."""

    def path(concept):
        parents = VOCABULARY.taxonomy.parents[concept]
        return [concept, *(path(parents[0]) if parents else [])]

    def unit(vector):
        length = math.hypot(*vector.values())
        return Counter({term: weight / length for term, weight in vector.items()})

    def vector(text):
        counts = Counter(term for term in terms(text) if term in frequency)
        idf = {term: 1 + math.log((1 + len(documents)) / (1 + frequency[term])) for term in counts}
        return unit({term: (1 + math.log(count)) * idf[term] for term, count in counts.items()})

    labels, wordings = VOCABULARY.taxonomy.labels, VOCABULARY.wordings
    own = [". ".join([*(labels[above] for above in path(c)), *wordings[c].phrases]) for c in range(7)]
    taught = {concept for example in training for concept in example.concepts}
    learnt = {c: ". ".join(e.paper.text for e in training if c in e.concepts) for c in taught}
    documents = [*own, *learnt.values()]
    frequency = Counter(term for document in documents for term in set(terms(document)))
    nearest = [next((learnt[above] for above in path(c) if above in learnt), "") for c in range(7)]
    concepts = [unit(vector(own[c]) + vector(nearest[c])) for c in range(7)]
    return np.array(
        [sum(w * concept[term] for term, w in vector(paper.text).items()) for concept in concepts]
    )


@given(papers, st.lists(examples, max_size=4))
def test_a_paper_keeps_its_three_highest_cosines_but_no_zero(paper, training):
    cosines = plain_cosines(paper, training)
    found = TfidfClassifier(VOCABULARY, training).describe([paper]).concepts
    np.testing.assert_allclose(found.data, cosines[found.indices])
    np.testing.assert_allclose(sorted(found.data), sorted(cosines[cosines > 0])[-3:])
