import re
import tomllib

import pytest

from foreread.taxonomy import computing
from foreread.taxonomy.load import texts_of, vocabulary_of

NODES = computing.nodes()
TOPICS = [node for node in NODES if node.wording.examples]


@pytest.fixture(scope="module")
def taxonomy():
    return vocabulary_of({}, "en").taxonomy


def field_of(node):
    return ".".join(node.ccs.split(".")[:2])


def test_there_are_13_areas_84_fields_and_at_least_600_topics():
    areas = {node.id for node in NODES if not node.parents}
    fields = {node.id for node in NODES if areas.intersection(node.parents)}
    assert (len(areas), len(fields)) == (13, 84)
    assert len(TOPICS) == len(NODES) - 13 - 84 >= 600
    assert {field_of(topic) for topic in TOPICS} == fields


def test_ids_and_topic_labels_are_unique():
    assert len({node.id for node in NODES}) == len(NODES)
    assert len({topic.wording.label.casefold() for topic in TOPICS}) == len(TOPICS)


def test_every_topic_is_fully_worded():
    for topic in TOPICS:
        assert re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", topic.id)
        assert len(topic.wording.description.split()) >= 10, topic.id
        assert len(topic.wording.phrases) >= 5, topic.id
        assert len(topic.wording.examples) >= 3, topic.id


def test_a_topic_points_to_a_ccs_concept_in_its_own_field(taxonomy):
    for topic in TOPICS:
        assert taxonomy.index[field_of(topic)] in taxonomy.steps_up[taxonomy.index[topic.id]], topic.id


def test_every_file_is_marked_model_written():
    for file in computing.AREA_FILES:
        assert tomllib.loads(file.read_text(encoding="utf-8"))["written_by"] == "model"


def test_areas_fields_and_pointers_agree_with_the_standard(shared_data, tmp_path):
    standard = vocabulary_of(texts_of([shared_data / "taxonomies" / "acm-ccs-2012.xml"], tmp_path), "en")
    labels = dict(zip(standard.taxonomy.ids, standard.taxonomy.labels, strict=True))
    assert {node.ccs for node in NODES} <= set(labels)
    upper = {concept_id: label for concept_id, label in labels.items() if concept_id.count(".") < 2}
    assert {node.id: node.wording.label for node in NODES if not node.wording.examples} == upper
