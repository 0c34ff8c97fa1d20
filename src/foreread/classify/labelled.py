"""Papers that people have given concepts, for training and testing."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from scipy import sparse

from foreread.classify.classifier import Example, concepts_of
from foreread.errors import ForereadError, InvalidValueError
from foreread.records import Paper, Skipped
from foreread.taxonomy.tree import Taxonomy

Labelled = tuple[str, str, list[str]]
"""A title, an abstract and concept ids: the form in which training papers are stored, for any taxonomy."""

_SHAPE = 'each line needs a "title" and a list of "concepts" ids'

logger = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Accuracy:
    papers: int  # those labelled below the top level
    field_precision: float  # the share whose top concept lies in a second-level concept that they were given
    area_precision: float  # the same for top-level concepts
    without_concepts: int  # these count as wrong


def read_labelled(path: Path) -> list[Labelled]:
    from foreread.formats.files import open_text
    from foreread.formats.json_library import items_in

    with open_text(path) as file:
        items = [item if isinstance(item, Skipped) else _labelled(*item) for item in items_in(file.read())]
    found = [item for item in items if not isinstance(item, Skipped)]
    if not found:
        raise ForereadError(f"{path.name} has no labelled paper; in JSON Lines, {_SHAPE}.")
    report_skipped(item for item in items if isinstance(item, Skipped))
    return found


def report_skipped(skipped: Iterable[Skipped]) -> None:
    for item in skipped:
        logger.warning("Skipped %s: %s.", item.where, item.reason)


def _labelled(where: str, fields: object) -> Labelled | Skipped:
    from foreread.formats.json_values import list_in
    from foreread.formats.jsonl import paper_from_json

    if not isinstance(fields, dict):
        return Skipped(where, "not a JSON object")
    try:
        paper = paper_from_json(fields)
    except InvalidValueError as error:
        return Skipped(where, str(error))
    # The output of `classify --json` has objects where a plain file has ids.
    ids = [one.get("id") if isinstance(one, dict) else one for one in list_in(fields, "concepts")]
    if not ids or not all(isinstance(concept_id, str | int) for concept_id in ids):
        return Skipped(where, "no list of concept ids")
    return paper.title, paper.abstract, [str(concept_id).strip() for concept_id in ids]


def examples_in(taxonomy: Taxonomy, labelled: Iterable[Labelled]) -> list[Example]:
    """The papers that have a concept in this taxonomy."""
    examples = []
    for title, abstract, ids in labelled:
        concepts = {_concept(taxonomy, concept_id) for concept_id in ids}
        if known := sorted(concept for concept in concepts if concept is not None):
            examples.append(Example(Paper(title, abstract), tuple(known)))
    return examples


def checked_examples(taxonomy: Taxonomy, labelled: Sequence[Labelled]) -> list[Example]:
    """As `examples_in`, but the user hears of every id that means nothing here."""
    examples = examples_in(taxonomy, labelled)
    unknown = sorted({i for *_, ids in labelled for i in ids if _concept(taxonomy, i) is None})
    if not examples:
        raise ForereadError(
            f"No concept id in the file, such as '{unknown[0]}', is in {taxonomy.name}; "
            "choose their taxonomy first with `foreread taxonomy use`."
        )
    if unknown:
        message = "Ignored %d concept ids that are not in %s, such as '%s'; that leaves out %d papers."
        logger.warning(message, len(unknown), taxonomy.name, unknown[0], len(labelled) - len(examples))
    return examples


def _concept(taxonomy: Taxonomy, concept_id: str) -> int | None:
    """A dotted CCS id that lies deeper than the taxonomy goes counts for its nearest ancestor."""
    if concept_id in taxonomy.index:
        return taxonomy.index[concept_id]
    steps = concept_id.split(".")[:6]
    paths = (".".join(steps[:depth]) for depth in range(len(steps), 0, -1))
    return next(
        (c for path in paths if (c := taxonomy.index.get(path)) is not None and taxonomy.ccs[c]), None
    )


def accuracy(taxonomy: Taxonomy, examples: Sequence[Example], weights: sparse.csr_array) -> Accuracy:
    """How far the top concept in each row of `weights` agrees with that example's own."""
    areas = {concept for concept, parents in enumerate(taxonomy.parents) if not parents}
    fields = {concept for concept, parents in enumerate(taxonomy.parents) if areas.intersection(parents)}
    fields = fields or areas  # a flat list of concepts has only one level
    papers = in_field = in_area = without = 0
    for row, example in enumerate(examples):
        given = {above for concept in example.concepts for above in taxonomy.steps_up[concept]}
        if given & fields:
            found = concepts_of(weights, row, taxonomy)
            shared = given.intersection(taxonomy.steps_up[taxonomy.index[found[0].id]] if found else ())
            papers += 1
            in_field += bool(shared & fields)
            in_area += bool(shared & areas)
            without += not found
    if not papers:
        raise ForereadError(
            "These papers have only top-level concepts; testing needs labels below that level."
        )
    return Accuracy(papers, in_field / papers, in_area / papers, without)
