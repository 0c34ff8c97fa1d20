"""The paper's method, with and without its community-centric tree (sections 3.2 and 3.3)."""

from foreread.arrays import NOTHING, Ints, sparse_rows
from foreread.corpus import Corpus, Histories
from foreread.recommend.dntc import closeness_reason
from foreread.recommend.method import Ranking, Reason, Request, explained, unentered_concepts
from foreread.settings import Settings
from foreread.trees import kernels
from foreread.trees.community import Communities
from foreread.trees.dntc import paper_trees, reader_trees


def _kernel_rows(corpus: Corpus) -> tuple[kernels.Rows, kernels.Rows]:
    return kernels.rows(corpus.reads), kernels.rows(corpus.derived(paper_trees))


class Neighbours:
    """The papers of the closest readers: the common ones by their count, the rest by distance."""

    members_are = "closest readers"

    def __init__(self, corpus: Corpus, settings: Settings) -> None:
        self.corpus = corpus
        self.settings = settings

    @property
    def communities(self) -> Communities:
        return self.corpus.derived(Communities)

    def members(self, readers: Histories) -> Ints:
        return self.communities.neighbours(readers, self.settings.neighbours_h)[0]

    def rank(self, request: Request) -> Ranking:
        return self.rank_among(self.members(request.readers), request)

    def rank_among(self, members: Ints, request: Request) -> Ranking:
        corpus = self.corpus
        held, trees = corpus.derived(_kernel_rows)
        own, targets = request.readers.matrix(), reader_trees(corpus, request.readers)
        papers, counts, distances = kernels.most_held(
            members,
            held,
            kernels.rows(own),
            request.allowed.copy(),
            kernels.rows(targets),
            trees,
            len(corpus.taxonomy),
            request.top,
        )

        def why(reader: int, place: int) -> list[Reason]:
            size = (members[reader] != NOTHING).sum()
            read_by = Reason(f"Read by {counts[reader, place]} of your {size} {self.members_are}")
            return [read_by, closeness_reason(distances[reader, place])]

        # The whole part of a score is the count; its fraction falls with the distance.
        return explained(request, papers, counts + 1 / (2 + distances), why)


class CommunityCentric(Neighbours):
    """The same ranking, over the k neighbours who are closest to the community's own tree."""

    members_are = "core readers"

    def members(self, readers: Histories) -> Ints:
        neighbours, _ = self.communities.neighbours(readers, self.settings.h)
        return self.communities.core(neighbours, self.settings.k)

    def forecast(self, readers: Histories, top: int) -> tuple[Ints, None]:
        """The concepts that the h closest readers have read most."""
        corpus, (neighbours, _) = self.corpus, self.communities.neighbours(readers, self.settings.h)
        reads = sparse_rows(neighbours, len(corpus.histories)) @ corpus.reads @ corpus.carries
        return unentered_concepts(corpus, readers, reads.toarray(), top), None
