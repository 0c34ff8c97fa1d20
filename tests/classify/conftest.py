import json

import pytest

from tests.taxonomy.samples import NATURE


@pytest.fixture
def nature(workspace, tmp_path):
    """A workspace with a taxonomy of seven concepts."""
    (tmp_path / "nature.ttl").write_text(NATURE, encoding="utf-8")
    workspace.use_taxonomy(tmp_path / "nature.ttl")
    return workspace


@pytest.fixture(params=["tfidf", "semantic"])
def either(request, nature):
    """That workspace under each classifier."""
    model = request.getfixturevalue("model_folder") if request.param == "semantic" else None
    nature.use_classifier(request.param, model=model)
    return nature


@pytest.fixture
def labelled(tmp_path):
    """Save titles with their concept ids, and return the file."""

    def save(concepts_by_title):
        lines = [json.dumps({"title": title, "concepts": ids}) for title, ids in concepts_by_title.items()]
        (tmp_path / "labelled.jsonl").write_text("\n".join(lines), encoding="utf-8")
        return tmp_path / "labelled.jsonl"

    return save
