"""The real model on the built-in topics."""

import gzip
import json

import pytest

from foreread.records import Paper


@pytest.fixture
def semantic(workspace, model_folder):
    workspace.use_classifier("semantic", model=model_folder)
    return workspace


def test_a_title_alone_finds_its_topic(semantic):
    topics = {
        "Communication-efficient learning of deep networks from decentralized data": "federated-learning",
        "Denoising diffusion probabilistic models": "diffusion-models",
        "Coverage-based greybox fuzzing as Markov chain": "fuzzing",
    }
    found = semantic.classify([Paper(title) for title in topics])
    assert [paper.concepts[0].id for paper in found] == list(topics.values())


def test_a_biology_paper_gets_no_concept_but_keeps_its_vector(semantic):
    description = semantic.describe([Paper("Citrus peel extract eases colitis in mice")])
    assert description.concepts.nnz == 0
    assert description.vectors[0] @ description.vectors[0] == pytest.approx(1)


def test_half_of_the_development_titles_land_in_a_field_that_their_authors_chose(
    semantic, shared_data, labelled
):
    with gzip.open(shared_data / "labelled" / "ccs-papers.jsonl.gz") as lines:
        papers = [paper for paper in map(json.loads, lines) if int(paper["id"][1:]) % 2 == 0]
    accuracy = semantic.test_classifier(labelled({paper["title"]: paper["concepts"] for paper in papers}))
    assert accuracy.field_precision >= 0.5
    assert accuracy.without_concepts < 0.03 * accuracy.papers
