import pytest

from foreread.formats import read_library


@pytest.fixture(scope="session")
def read(tmp_path_factory):
    """Read a library from text or bytes. The file has no extension to go by."""
    path = tmp_path_factory.mktemp("formats") / "library"

    def read(content):
        path.write_bytes(content.encode("utf-8") if isinstance(content, str) else content)
        return read_library(path)

    return read
