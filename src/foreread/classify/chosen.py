"""The taxonomy and the classifier that a workspace's choices stand for, each made once."""

import hashlib
import logging
from pathlib import Path
from typing import TypeVar

import numpy as np

from foreread.classify.classifier import VERSION, Classifier
from foreread.classify.encoder import DEFAULT_MODEL, Encoder
from foreread.classify.labelled import examples_in
from foreread.classify.semantic import SemanticClassifier
from foreread.classify.tfidf import TfidfClassifier
from foreread.errors import ForereadError
from foreread.store.arrays import load_arrays, save_arrays
from foreread.store.choices import Choices, choose, read_choices, supplied
from foreread.store.database import Database
from foreread.taxonomy import computing
from foreread.taxonomy.load import vocabulary_of
from foreread.taxonomy.vocabulary import Vocabulary

T = TypeVar("T")

logger = logging.getLogger(__name__)

# The last of each that this process made, with its key. A key covers all content, so workspaces can share.
_vocabularies: dict[str, Vocabulary] = {}
_classifiers: dict[str, Classifier] = {}


def settled_choices(database: Database) -> Choices:
    """A new workspace takes `semantic` if it can get the model, and keeps what it took."""
    if not read_choices(database).classifier:
        try:
            default = semantic_choice(DEFAULT_MODEL)
        except ForereadError:
            logger.warning(
                "Cannot get the text model from Hugging Face, so this workspace uses the less accurate tfidf "
                "classifier. Once online, run `foreread classifier use semantic`."
            )
            default = {"classifier": "tfidf"}
        with database.transaction():
            if not read_choices(database).classifier:
                choose(database, **default)
    return read_choices(database)


def semantic_choice(model: str) -> dict[str, str]:
    encoder = Encoder(model)
    encoder.check()
    return {"classifier": "semantic", "model": encoder.model, "encoder_key": encoder.key}


def classifier_key(choices: Choices) -> str:
    return _key(_vocabulary_key(choices), choices.classifier, choices.encoder_key, choices.training)


def current_vocabulary(database: Database, cache: Path) -> Vocabulary:
    with database.transaction(write=False):
        choices = read_choices(database)
        key, path = _vocabulary_key(choices), cache / "vocabulary.npz"
        if known := _vocabularies.get(key):
            return known
        if arrays := load_arrays(path, key):
            return _remember(_vocabularies, key, Vocabulary.from_json(arrays["json"].tobytes()))
        vocabulary = vocabulary_of(supplied(database, "taxonomy") or {}, choices.language)
        keep_vocabulary(vocabulary, choices, cache)
        return vocabulary


def keep_vocabulary(vocabulary: Vocabulary, choices: Choices, cache: Path) -> None:
    key = _vocabulary_key(choices)
    save_arrays(cache / "vocabulary.npz", key, {"json": np.frombuffer(vocabulary.to_json(), np.uint8)})
    _remember(_vocabularies, key, vocabulary)


def current_classifier(database: Database, cache: Path) -> Classifier:
    settled_choices(database)
    with database.transaction(write=False):
        choices = read_choices(database)
        key = classifier_key(choices)
        if known := _classifiers.get(key):
            return known
        vocabulary, training = current_vocabulary(database, cache), supplied(database, "training") or []
    examples = examples_in(vocabulary.taxonomy, training)
    if choices.classifier == "tfidf":
        return _remember(_classifiers, key, TfidfClassifier(vocabulary, examples))
    encoder = Encoder(choices.model)
    if encoder.key != choices.encoder_key:
        raise ForereadError(
            f"The model {choices.model} has changed since this workspace chose it; to classify every paper "
            f"anew with it, run `foreread classifier use semantic --model {choices.model}`."
        )
    return _remember(_classifiers, key, SemanticClassifier(vocabulary, encoder, examples))


def _vocabulary_key(choices: Choices) -> str:
    return _key(str(VERSION), computing.digest(), choices.taxonomy, choices.language)


def _key(*parts: str) -> str:
    return hashlib.sha256("\n".join(parts).encode()).hexdigest()[:20]


def _remember(memory: dict[str, T], key: str, value: T) -> T:
    memory.clear()
    memory[key] = value
    return value
