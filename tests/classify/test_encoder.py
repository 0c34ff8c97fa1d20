import shutil
from unittest.mock import Mock

import numpy as np
import pytest
from huggingface_hub.errors import RemoteEntryNotFoundError

from foreread.classify.encoder import Encoder
from foreread.errors import ForereadError
from foreread.progress import reporting_to

TEXTS = ["Graph drawing", "Laying out networks", "A history of opera. " * 20, "", "Half a pair \ud800"]


@pytest.fixture
def encoder(model_folder, monkeypatch, tmp_path):
    monkeypatch.setenv("FOREREAD_CACHE", str(tmp_path / "cache"))
    return Encoder(str(model_folder))


def count_encoded(encoder, texts):
    reports = []
    with reporting_to(lambda _label, done, _total: reports.append(done)):
        encoder.vectors(texts)
    return reports[-1]


def test_vectors_have_unit_length_and_follow_meaning(encoder):
    vectors = encoder.vectors(TEXTS)
    np.testing.assert_allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-5)
    assert vectors[0] @ vectors[1] > vectors[0] @ vectors[2] + 0.2
    assert encoder.vectors([]).shape == (0, 384)


def test_a_vector_depends_neither_on_other_texts_nor_on_the_cache(encoder, tmp_path):
    together = encoder.vectors(TEXTS)
    np.testing.assert_array_equal(encoder.vectors(TEXTS), together)
    shutil.rmtree(tmp_path / "cache")
    np.testing.assert_array_equal(np.vstack([encoder.vectors([text]) for text in TEXTS]), together)


def test_each_text_is_encoded_once_and_an_interrupted_run_resumes(encoder):
    def interrupt(_label, done, total):
        if done == 2 != total:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), reporting_to(interrupt):
        encoder.vectors(TEXTS)
    assert count_encoded(encoder, TEXTS * 2) == len(TEXTS) - 2
    assert count_encoded(encoder, TEXTS) == 0


@pytest.mark.parametrize("network", [None, b"not a network"])
def test_a_folder_without_a_working_model_is_refused(model_folder, workspace, tmp_path, network):
    shutil.copy(model_folder / "tokenizer.json", tmp_path)
    if network:
        (tmp_path / "model.onnx").write_bytes(network)
    with pytest.raises(ForereadError, match="damaged" if network else "not a model"):
        workspace.use_classifier("semantic", model=tmp_path)
    assert workspace.classifier_name == "tfidf"


def test_a_named_model_without_an_8_bit_network_gives_its_plain_one(model_folder, monkeypatch, tmp_path):
    files = {"tokenizer.json": "tokenizer.json", "onnx/model.onnx": "onnx/model_quantized.onnx"}

    def download(_model, name):
        if name not in files:
            raise RemoteEntryNotFoundError(name, response=Mock(headers={}))
        (tmp_path / name).parent.mkdir(exist_ok=True)
        return shutil.copy(model_folder / files[name], tmp_path / name)

    monkeypatch.setattr("huggingface_hub.hf_hub_download", download)
    assert Encoder("publisher/another-model").vectors(["Graph drawing"]).shape == (1, 384)
