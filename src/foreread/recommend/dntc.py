"""The paper's content-based baseline (section 4.3)."""

from foreread.arrays import NOTHING
from foreread.corpus import Corpus
from foreread.recommend.method import Ranking, Reason, Request, explained
from foreread.settings import Settings
from foreread.trees.dntc import paper_trees, reader_trees
from foreread.trees.index import TreeIndex


def closeness_reason(distance: float) -> Reason:
    return Reason(f"Its concept tree is at distance {distance:.2f} from yours")


def _paper_index(corpus: Corpus) -> TreeIndex:
    return TreeIndex(corpus.derived(paper_trees))


class ClosestTrees:
    """Unread papers, by the distance between their tree and the reader's."""

    def __init__(self, corpus: Corpus, settings: Settings) -> None:
        self.corpus = corpus

    def rank(self, request: Request) -> Ranking:
        readers = request.readers
        papers, distances = self.corpus.derived(_paper_index).nearest(
            reader_trees(self.corpus, readers), request.top, barred=readers.matrix(), allowed=request.allowed
        )
        papers[readers.counts == 0] = NOTHING
        return explained(request, papers, -distances, lambda *at: [closeness_reason(distances[at])])
