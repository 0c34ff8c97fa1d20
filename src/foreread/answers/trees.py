"""Profiles and communities."""

from collections.abc import Iterator

from scipy import sparse

from foreread.answers.view import View
from foreread.arrays import NOTHING
from foreread.results import Community, Neighbour, Profile
from foreread.taxonomy.tree import Taxonomy
from foreread.trees.dntc import reader_trees

_READERS_AT_ONCE = 2000


def profiles(view: View) -> Iterator[Profile]:
    readers = view.readers
    trees = _named(view.corpus.taxonomy, reader_trees(view.corpus, readers))
    return map(Profile, readers.names, readers.counts.tolist(), trees)


def communities(view: View) -> Iterator[Community]:
    from foreread.trees.community import Communities

    corpus, settings = view.corpus, view.settings
    finder, names = corpus.derived(Communities), corpus.histories.names
    for start in range(0, len(view.readers), _READERS_AT_ONCE):
        readers = view.readers[start : start + _READERS_AT_ONCE]
        closest, distances = finder.neighbours(readers, settings.h)
        cores, trees = (
            finder.core(closest, settings.k),
            _named(corpus.taxonomy, finder.centric_trees(closest)),
        )
        for row, tree in enumerate(trees):
            pairs = zip(closest[row].tolist(), distances[row].tolist(), strict=True)
            neighbours = [Neighbour(names[other], distance) for other, distance in pairs if other != NOTHING]
            core = [names[other] for other in cores[row] if other != NOTHING]
            yield Community(readers.names[row], neighbours, core, tree)


def _named(taxonomy: Taxonomy, trees: sparse.csr_array) -> Iterator[dict[str, float]]:
    """Each tree by concept id, heaviest first."""
    for start, stop in zip(trees.indptr, trees.indptr[1:], strict=False):
        nodes = zip(trees.indices[start:stop].tolist(), trees.data[start:stop].tolist(), strict=True)
        heaviest_first = sorted(nodes, key=lambda node: (-node[1], node[0]))
        yield {taxonomy.ids[concept]: weight for concept, weight in heaviest_first if weight}
