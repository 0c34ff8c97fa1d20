"""Choosing, training and running the taxonomy and the classifier."""

import logging
import os
from collections.abc import Sequence
from pathlib import Path

from scipy import sparse

from foreread.batches import in_turn, slices, tracked
from foreread.classify import chosen, labelled
from foreread.classify.classifier import (
    CLASSIFIERS,
    PAPERS_AT_ONCE,
    Classification,
    Classifier,
    Description,
    concept_weights,
    concepts_of,
)
from foreread.classify.encoder import DEFAULT_MODEL
from foreread.classify.labelled import Accuracy
from foreread.classify.papers import papers_in
from foreread.classify.vector_cache import user_cache_folder
from foreread.cluster import connected
from foreread.errors import InvalidValueError
from foreread.records import Paper
from foreread.store.choices import choose, read_choices, supplied, supply
from foreread.taxonomy import ccs
from foreread.taxonomy.load import texts_of, vocabulary_of
from foreread.taxonomy.tree import Taxonomy
from foreread.workspace.base import WorkspaceBase

logger = logging.getLogger(__name__)


class ConceptWorkspace(WorkspaceBase):
    @property
    def taxonomy(self) -> Taxonomy:
        return chosen.current_vocabulary(self.database, self.cache_folder).taxonomy

    @property
    def classifier_name(self) -> str:
        return chosen.settled_choices(self.database).classifier

    @property
    def classifier_key(self) -> str:
        """Changes whenever a paper's concepts or vector could."""
        return chosen.classifier_key(chosen.settled_choices(self.database))

    def use_taxonomy(self, source: str | Path, *more: str | Path, language: str = "en") -> Taxonomy:
        """Switch to `computing`, `acm-ccs`, or the concepts of SKOS files. Reads stay as they are."""
        language = language.partition("-")[0].lower()
        texts = texts_of([source, *more], user_cache_folder() / "taxonomies")
        vocabulary = vocabulary_of(texts, language)
        with self.database.transaction():
            supply(self.database, "taxonomy", texts)
            choose(self.database, language=language)
            chosen.keep_vocabulary(vocabulary, read_choices(self.database), self.cache_folder)
        if vocabulary.taxonomy.name == ccs.NAME:
            logger.info(ccs.TERMS)
        training = supplied(self.database, "training") or []
        if idle := len(training) - len(labelled.examples_in(vocabulary.taxonomy, training)):
            logger.warning(
                "%d training papers have no concept in this taxonomy; they are kept, unused.", idle
            )
        return vocabulary.taxonomy

    def use_classifier(self, name: str, *, model: str | Path | None = None) -> None:
        """Switch to `semantic` or `tfidf`. `model` is a folder, or a name on Hugging Face."""
        if name not in CLASSIFIERS:
            raise InvalidValueError(f"There is no classifier '{name}'; choose {' or '.join(CLASSIFIERS)}.")
        if name == "semantic":
            choose(self.database, **chosen.semantic_choice(str(model or DEFAULT_MODEL)))
        elif model:
            raise InvalidValueError(
                "The tfidf classifier has no model; leave the model out, or use semantic."
            )
        else:
            choose(self.database, classifier=name, model="", encoder_key="")

    def train_classifier(self, path: str | Path) -> int:
        """Teach both classifiers from labelled papers, in place of earlier ones. Returns their number."""
        papers = labelled.read_labelled(Path(path).expanduser())
        examples = labelled.checked_examples(self.taxonomy, papers)
        supply(self.database, "training", papers)
        self._classifier()
        return len(examples)

    def untrain_classifier(self) -> None:
        supply(self.database, "training", [])

    def test_classifier(self, path: str | Path) -> Accuracy:
        taxonomy = self.taxonomy
        examples = labelled.checked_examples(taxonomy, labelled.read_labelled(Path(path).expanduser()))
        trained_on = {title for title, *_ in supplied(self.database, "training") or []}
        if seen := sum(example.paper.title in trained_on for example in examples):
            logger.warning("The classifier was trained on %d of these papers, so this flatters it.", seen)
        weights = self.describe([example.paper for example in examples]).concepts
        return labelled.accuracy(taxonomy, examples, weights)

    def describe(self, papers: Sequence[Paper]) -> Description:
        return self._classifier().describe(papers)

    def classify(
        self, source: str | os.PathLike[str] | Sequence[Paper], *, cluster: str | None = None
    ) -> list[Classification]:
        """The concepts of the given papers, or of each paper in a file, in order. Stores no paper."""
        papers = papers_in(Path(source).expanduser()) if isinstance(source, str | os.PathLike) else source
        taxonomy, batches = self.taxonomy, [papers[part] for part in slices(len(papers), PAPERS_AT_ONCE)]
        with connected(cluster) as workers:
            parts = (workers or in_turn)(concept_weights, self._classifier(), batches)
            weights = sparse.vstack(
                list(tracked(parts, "Finding each paper's concepts", len(batches))), "csr"
            )
        return [
            Classification(paper.id or str(row + 1), paper.title, concepts_of(weights, row, taxonomy))
            for row, paper in enumerate(papers)
        ]

    def _classifier(self) -> Classifier:
        return chosen.current_classifier(self.database, self.cache_folder)
