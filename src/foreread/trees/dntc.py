"""Dynamic normalised trees of concepts. A tree is a sparse row with a weight for each concept."""

from scipy import sparse

from foreread.corpus import Corpus, Histories


def paper_trees(corpus: Corpus) -> sparse.csr_array:
    """Each paper's concepts, with α of every weight passed up at each step."""
    return corpus.content.concepts @ corpus.taxonomy.propagation(corpus.alpha)


def reader_trees(corpus: Corpus, readers: Histories) -> sparse.csr_array:
    """The mean of the trees of each reader's papers."""
    return readers.shares() @ corpus.derived(paper_trees)
