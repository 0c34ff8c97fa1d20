"""ACM CCS 2012, from either of its two official files or both."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from foreread.taxonomy.vocabulary import Node, Vocabulary, Wording

NAME = "acm-ccs"
TERMS = (
    "The ACM Computing Classification System is © ACM. It is free for education and research; "
    "for any other use, see https://www.acm.org/publications/class-2012."
)
_PROPER_NOUNS = "10011641"  # a branch of people and companies that only the first edition has
_SOME_AREAS = {"10002944", "10002951", "10010147"}
_MOST_PATHS = 16  # more than any real concept has; an altered file could double them at every level


def is_ccs(nodes: Iterable[Node]) -> bool:
    return {node.id for node in nodes if not node.parents} >= _SOME_AREAS


def joined(nodes: Sequence[Node]) -> list[Node]:
    """A strict tree with dotted ids: the current edition's if it is here, with the first one's synonyms."""
    synonyms = {node.id: node.wording.phrases for node in nodes}
    if any("." in node.id for node in nodes):
        labels = {node.id: node.wording.label for node in nodes if "." in node.id or not node.parents}
    else:
        labels = _unfolded(nodes)
    tree = []
    for path, label in sorted(labels.items()):
        parent, _, own_id = path.rpartition(".")
        if not path.startswith(_PROPER_NOUNS):
            wording = Wording(label, phrases=synonyms.get(own_id, ()))
            tree.append(Node(path, wording, (parent,) if parent in labels else (), ccs=path))
    return tree


def _unfolded(nodes: Sequence[Node]) -> dict[str, str]:
    """The label of every path from the top, as the current edition repeats a concept under each parent."""
    taxonomy = Vocabulary.of(NAME, nodes).taxonomy
    paths: defaultdict[int, list[str]] = defaultdict(list)
    for concept, (own_id, parents) in enumerate(zip(taxonomy.ids, taxonomy.parents, strict=True)):
        below = [f"{path}.{own_id}" for parent in parents for path in paths[parent]]
        paths[concept] = below[:_MOST_PATHS] or [own_id]
    return {path: taxonomy.labels[concept] for concept, found in paths.items() for path in found}
