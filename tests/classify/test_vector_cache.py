import pytest

from foreread.classify.vector_cache import VectorCache

VECTORS = {f"text {n}": f"vector {n} ".encode() * 50 for n in range(40)}


@pytest.fixture
def cache(monkeypatch, tmp_path):
    monkeypatch.setenv("FOREREAD_CACHE", str(tmp_path / "cache"))
    return VectorCache("one")


def test_vectors_are_kept_for_their_own_encoder(cache):
    cache.put(VECTORS)
    assert VectorCache("one").get([*VECTORS, "another text"]) == VECTORS
    assert VectorCache("two").get(VECTORS) == {}


@pytest.mark.parametrize(
    "damage",
    [
        lambda content: b"not a database" * 100,
        lambda content: content[: len(content) // 2],
        lambda content: content.replace(b"vector 7 ", b"vector 8 "),
        lambda content: content.replace(b"checksum", b"checksun"),
        lambda content: content.replace(b"CREATE", b"\xff\xfeEATE"),
    ],
)
def test_a_damaged_cache_gives_no_wrong_vector_and_mends(cache, damage):
    cache.put(VECTORS)
    cache.path.write_bytes(damage(cache.path.read_bytes()))
    assert cache.get(VECTORS).items() < VECTORS.items()
    cache.put(VECTORS)
    assert cache.get(VECTORS) == VECTORS


def test_a_cache_that_cannot_be_written_is_reported_once(cache, tmp_path, caplog):
    (tmp_path / "cache").touch()
    cache.put(VECTORS)
    assert cache.get(VECTORS) == {}
    assert caplog.text.count("FOREREAD_CACHE") == 1
