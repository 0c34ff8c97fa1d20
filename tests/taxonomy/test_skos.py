import gzip
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from foreread.errors import ForereadError
from foreread.taxonomy import rdf, vocabulary
from foreread.taxonomy.load import texts_of, vocabulary_of
from foreread.taxonomy.vocabulary import Vocabulary, Wording
from tests.taxonomy.samples import NATURE, PREFIXES, iri, rdf_xml, xml_concept


def read(text, language="en"):
    return vocabulary_of({"sample": text}, language)


def parents_by_label(found):
    labels = found.taxonomy.labels
    return {labels[c]: {labels[p] for p in parents} for c, parents in enumerate(found.taxonomy.parents)}


def test_schemes_join_and_a_concept_keeps_all_its_parents():
    found = read(f"""{PREFIXES}
        :one skos:hasTopConcept :a . :b skos:topConceptOf :two .
        :a skos:prefLabel "A"; skos:narrower :c . :b skos:prefLabel "B" .
        :c skos:prefLabel "C"; skos:broader :b . :one skos:prefLabel "A scheme" .""")
    assert parents_by_label(found) == {"A": set(), "B": set(), "C": {"A", "B"}}


def test_children_of_deprecated_and_unlabelled_concepts_move_up(caplog):
    caplog.set_level("INFO", "foreread")
    found = read(f"""{PREFIXES}
        :a skos:prefLabel "A" . :old skos:prefLabel "Old"; owl:deprecated true; skos:broader :a .
        :bare skos:broader :old . :c skos:prefLabel "C"; skos:broader :bare; owl:deprecated false .""")
    assert parents_by_label(found) == {"A": set(), "C": {"A"}}
    assert "1 deprecated and 1 unlabelled" in caplog.text


def test_labels_come_in_the_chosen_language_and_english_ones_still_help():
    text = f"""{PREFIXES} :a a skos:Concept; skos:prefLabel "Vögel"@de, "Birds"@en-GB, "Oiseaux"@fr ."""
    assert read(text).wordings == (Wording("Birds"),)
    assert read(text, "de").wordings == (Wording("Vögel", phrases=("Birds",)),)


def test_a_taxonomy_without_english_keeps_its_labels_synonyms_and_definitions(caplog):
    text = f"""{PREFIXES} :a a skos:Concept; skos:prefLabel "Vögel"@de; skos:altLabel "Federvieh"@de;
        skos:definition "Tiere mit Federn"@de ."""
    assert read(text).wordings == (Wording("Vögel", "Tiere mit Federn", ("Federvieh",)),)
    assert "it has de" in caplog.text


def test_skos_xl_labels_count():
    text = f"""{PREFIXES} :a a skos:Concept; xl:prefLabel :label . :label xl:literalForm "Birds"@en ."""
    assert read(text).taxonomy.labels == ("Birds",)


def test_rdf_xml_may_use_entities_and_relative_ids():
    body = xml_concept("&ex;a", "R&amp;D") + xml_concept("#b", "B", '<skos:broader rdf:resource="&ex;a"/>')
    found = read(rdf_xml(body, '<!ENTITY site "http://example.org"><!ENTITY ex "&site;/">'))
    assert found.taxonomy.ids == (iri("a"), "b")
    assert parents_by_label(found) == {"R&D": set(), "B": {"R&D"}}


def test_turtle_may_start_with_an_address():
    text = '<urn:a> a <http://www.w3.org/2004/02/skos/core#Concept>; <http://www.w3.org/2004/02/skos/core#prefLabel> "A" .'  # noqa: E501
    assert read(text).taxonomy.labels == ("A",)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, encoding, pack):
    text = rdf_xml(xml_concept("a", "Vögel")).replace('"1.0"', f'"1.0" encoding="{encoding[:6].strip("-")}"')
    (tmp_path / "saved.txt").write_bytes(pack(text.replace("\n", "\r\n").encode(encoding)))
    assert vocabulary_of(texts_of([tmp_path / "saved.txt"], tmp_path), "en").taxonomy.labels == ("Vögel",)


LAUGHS = '<!ENTITY e0 "ha">' + "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
CHAIN = "".join(f':c{n} skos:prefLabel "C"; skos:broader :c{n + 1} . ' for n in range(300))
REFUSED = {
    "no SKOS concept": "",
    "no SKOS concept with a label": f"{PREFIXES} :a a skos:Concept .",
    "not valid RDF/XML or Turtle": "title,year\nA paper,2020",
    "not valid RDF/XML": rdf_xml("<skos:Concept>"),
    r"cycle \(. > . > .\)": f'{PREFIXES} :a skos:prefLabel "A"; skos:broader :b . :b skos:prefLabel "B"; skos:broader :a .',  # noqa: E501
    "characters for an entity": rdf_xml(xml_concept("a", "&e12;"), LAUGHS),
    "external entities": rdf_xml(xml_concept("a", "&far;"), '<!ENTITY far SYSTEM "other.xml">'),
    "nested deeper": rdf_xml("<skos:Concept><skos:narrower>" * 60 + "</skos:narrower></skos:Concept>" * 60),
    "limit of 100 triple terms": f"{PREFIXES} :a :b {'<<( :a :b ' * 200}:c{' )>>' * 200} .",
    "concepts above it": PREFIXES + CHAIN,
    "c0 has more than the limit": PREFIXES
    + CHAIN.replace('skos:prefLabel "C"; ', "")
    + ':c0 skos:prefLabel "C" .',
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_bad_file_gets_one_line_that_names_the_cause(cause):
    with pytest.raises(ForereadError, match=cause) as refusal:
        read(REFUSED[cause])
    assert "\n" not in str(refusal.value)


def test_sizes_are_limited(monkeypatch):
    monkeypatch.setattr(rdf, "MAX_CHARACTERS", 2000)
    monkeypatch.setattr(vocabulary, "MAX_CONCEPTS", 6)
    with pytest.raises(ForereadError, match="larger than the limit"):
        read(NATURE * 5)
    with pytest.raises(ForereadError, match="once its entities are written out"):
        read(rdf_xml(xml_concept("a", "&e;" * 10), f'<!ENTITY e "{"x" * 500}">'))
    with pytest.raises(ForereadError, match="limit of 6 concepts"):
        read(NATURE)


@given(st.sets(st.tuples(st.integers(0, 9), st.integers(0, 9))), st.permutations("abcdefghij"))
def test_any_hierarchy_is_numbered_parents_first_and_survives_the_cache(pairs, names):
    links = {(names[child], names[parent]) for child, parent in pairs if parent < child}
    text = PREFIXES + "".join(f':{name} a skos:Concept; skos:prefLabel "{name}" . ' for name in names)
    found = read(text + "".join(f":{child} skos:broader :{parent} . " for child, parent in links))
    assert {(child, p) for child, parents in parents_by_label(found).items() for p in parents} == links
    assert all(parent < c for c, parents in enumerate(found.taxonomy.parents) for parent in parents)
    assert Vocabulary.from_json(found.to_json()) == found


@given(st.sampled_from([NATURE, rdf_xml(xml_concept("a", "A"))]), st.integers(0, 600), st.text(max_size=4))
def test_a_damaged_file_is_read_or_refused(text, place, noise):
    with suppress(ForereadError):
        assert all(read(text[:place] + noise + text[place + 2 :]).taxonomy.labels)


@pytest.mark.parametrize(
    ("file", "concepts", "label"), [("physh.ttl", 3917, "Excitons"), ("uat.rdf", 2275, "Quasars")]
)
def test_real_thesauri_load(shared_data, tmp_path, file, concepts, label):
    taxonomy = vocabulary_of(texts_of([shared_data / "taxonomies" / file], tmp_path), "en").taxonomy
    assert len(taxonomy) == concepts
    assert taxonomy.parents[taxonomy.labels.index(label)]
    assert sum(len(parents) > 1 for parents in taxonomy.parents) > 300
