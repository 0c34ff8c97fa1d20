"""A reader's neighbours, their community-centric tree, and the core readers closest to it."""

from scipy import sparse

from foreread.arrays import NOTHING, Floats, Ints, sparse_rows
from foreread.corpus import Corpus, Histories
from foreread.trees import kernels
from foreread.trees.dntc import reader_trees
from foreread.trees.index import TreeIndex


class Communities:
    """Readers are rows of the corpus; a row of them is padded with NOTHING."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._trees = reader_trees(corpus, corpus.histories)
        self._index = TreeIndex(self._trees)

    def neighbours(self, readers: Histories, h: int) -> tuple[Ints, Floats]:
        """The h other readers closest to each, and their distances. Without a read, one has and is none."""
        corpus = self._corpus
        themselves = sparse_rows(corpus.rows_of(readers)[:, None], len(corpus.histories))
        neighbours, distances = self._index.nearest(
            reader_trees(corpus, readers),
            min(h, max(len(corpus.histories), 1)),
            barred=themselves,
            allowed=corpus.histories.counts > 0,
        )
        neighbours[readers.counts == 0] = NOTHING
        return neighbours, distances

    def centric_trees(self, neighbours: Ints) -> sparse.csr_array:
        """The mean of each community's trees."""
        sizes = (neighbours != NOTHING).sum(axis=1, keepdims=True)
        shares = (neighbours != NOTHING) / sizes.clip(min=1)
        return sparse_rows(neighbours, self._index.size, shares) @ self._trees

    def core(self, neighbours: Ints, k: int) -> Ints:
        """The k of each community who are closest to its centric tree."""
        index = self._index
        return kernels.nearest_to_mean(
            neighbours, index.trees, index.concept_count, min(k, neighbours.shape[1])
        )
