import shutil
import subprocess
import sys

import pytest

from foreread import Workspace
from foreread.classify import chosen
from foreread.errors import ForereadError
from foreread.records import Entry, Paper
from tests.taxonomy.samples import iri


def forget_what_this_process_made():
    chosen._vocabularies.clear()
    chosen._classifiers.clear()


def test_a_new_workspace_without_the_model_says_so_once_and_keeps_to_tfidf(workspace, caplog):
    assert workspace.classifier_name == Workspace(workspace.folder).classifier_name == "tfidf"
    assert caplog.text.count("classifier use semantic") == 1


def test_a_new_workspace_with_the_model_is_semantic(workspace, model_folder, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(model_folder.parents[2]))
    assert workspace.classifier_name == "semantic"


def test_a_model_that_changes_or_goes_is_an_error_and_never_a_silent_switch(nature, model_folder, tmp_path):
    folder = shutil.copytree(model_folder, tmp_path / "model", ignore=shutil.ignore_patterns("model.onnx"))
    nature.use_classifier("semantic", model=folder)
    forget_what_this_process_made()
    with (folder / "tokenizer.json").open("ab") as file:
        file.write(b" ")
    with pytest.raises(ForereadError, match="has changed"):
        nature.describe([Paper("Moons")])
    shutil.rmtree(folder)
    with pytest.raises(ForereadError, match="not a model"):
        nature.describe([Paper("Moons")])


def test_another_process_sees_a_choice_without_loading_anything_heavy(nature):
    script = (
        "import sys, foreread; w = foreread.Workspace(sys.argv[1]); print(w.taxonomy.name, w.classifier_key, "
        "*{'sklearn', 'onnxruntime', 'huggingface_hub', 'pyoxigraph', 'httpx'} & set(sys.modules))"
    )
    expected = ["nature.ttl", nature.classifier_key]
    assert (
        subprocess.check_output([sys.executable, "-c", script, nature.folder], text=True).split() == expected
    )


def test_changing_the_taxonomy_is_noticed_and_loses_no_read(nature):
    nature.add([Entry(Paper("Moons of Jupiter"))], source="test")
    before = nature.classifier_key, nature.library("me")
    Workspace(nature.folder).use_taxonomy("computing")
    assert nature.taxonomy.name == "computing"
    assert nature.classifier_key != before[0]
    assert nature.library("me") == before[1]


def test_a_backup_restores_the_taxonomy_and_the_training_without_their_files(nature, labelled, tmp_path):
    nature.train_classifier(labelled({"Kestrels": [iri("birds")]}))
    nature.backup(tmp_path / "backup.zip")
    (tmp_path / "nature.ttl").unlink()
    (tmp_path / "labelled.jsonl").unlink()
    forget_what_this_process_made()
    restored = Workspace(tmp_path / "restored")
    restored.restore(tmp_path / "backup.zip")
    assert restored.classify([Paper("Kestrels")])[0].concepts[0].label == "Birds"


def test_a_damaged_cache_is_made_again(nature):
    taxonomy = nature.taxonomy
    (nature.cache_folder / "vocabulary.npz").write_bytes(b"damaged")
    forget_what_this_process_made()
    assert nature.taxonomy == taxonomy
