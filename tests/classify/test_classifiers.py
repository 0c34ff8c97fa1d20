"""What holds for both classifiers."""

import numpy as np
import pytest

from foreread.errors import ForereadError
from foreread.records import Paper
from tests.taxonomy.samples import iri

PAPERS = [
    Paper("Supernovae and massive stars"),
    Paper("Songbirds", "How birds learn."),
    Paper("Tax law reform"),
]


def labels(workspace, title):
    return [concept.label for concept in workspace.classify([Paper(title)])[0].concepts]


def test_papers_get_their_closest_concepts_and_a_far_one_gets_none(either):
    found = either.classify(PAPERS)
    assert [[concept.label for concept in paper.concepts[:1]] for paper in found] == [
        ["Stars"],
        ["Birds"],
        [],
    ]
    for paper in found:
        weights = [concept.weight for concept in paper.concepts]
        assert weights == sorted((weight for weight in weights if weight > 0), reverse=True)[:3]


def test_concepts_depend_on_the_paper_alone(either):
    alone = [either.describe([paper]).concepts.toarray() for paper in PAPERS]
    np.testing.assert_allclose(either.describe(PAPERS).concepts.toarray(), np.vstack(alone), atol=1e-12)


def test_only_the_semantic_classifier_gives_vectors_even_for_no_papers(either):
    description = either.describe([])
    assert description.concepts.shape == (0, 7)
    assert (description.vectors is None) == (either.classifier_name == "tfidf")


def test_training_teaches_new_words_and_can_be_undone(either, labelled):
    title = "Kestrel surveys by the Harrow team"
    untrained = labels(either, title), either.classifier_key
    assert "Stars" not in untrained[0]
    taught = {f"Kestrel surveys by the Harrow team, part {n}": [iri("stars")] for n in range(20)}
    assert either.train_classifier(labelled(taught | {"Finches": [iri("birds")]})) == 21
    assert labels(either, title)[0] == "Stars"
    assert labels(either, "Songbirds")[0] == "Birds"
    assert either.classifier_key != untrained[1]
    either.untrain_classifier()
    assert (labels(either, title), either.classifier_key) == untrained


def test_field_precision_leaves_out_top_level_labels_and_counts_no_concept_as_wrong(nature, labelled):
    given = {
        "Moons": "planets",
        "Supernovae": "moons",
        "Songbirds": "stars",
        "Tax law": "genes",
        "Genes": "life",
    }
    accuracy = nature.test_classifier(labelled({title: [iri(name)] for title, name in given.items()}))
    assert (accuracy.papers, accuracy.without_concepts) == (4, 1)
    assert (accuracy.field_precision, accuracy.area_precision) == (0.25, 0.5)


def test_unusable_training_papers_are_reported(nature, labelled, caplog):
    file = labelled({"Moons": [iri("moons")], "Comets": [iri("comets")], "Bare": [], "": [iri("moons")]})
    assert nature.train_classifier(file) == 1
    assert all(
        part in caplog.text for part in ("line 3: no list of concept", "line 4: no title", iri("comets"))
    )
    nature.test_classifier(file)
    assert "trained on 1 of these" in caplog.text
    with pytest.raises(ForereadError, match="choose their taxonomy first"):
        nature.train_classifier(labelled({"Comets": ["10010147.10010257"]}))
    with pytest.raises(ForereadError, match="no labelled paper"):
        nature.train_classifier(labelled({}))


def test_deep_ccs_labels_train_the_built_in_topics_of_their_field(workspace, labelled):
    workspace.train_classifier(labelled({"Zorblax": ["10003120.10003145.10003146.10010892"]}))
    [paper] = workspace.classify([Paper("Zorblax")])
    assert [concept.ccs[:17] for concept in paper.concepts] == ["10003120.10003145"] * 3
    assert not any(concept.id[0].isdigit() for concept in paper.concepts)
