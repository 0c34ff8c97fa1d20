import os

import pytest

from foreread.errors import ForereadError
from foreread.scratch import write_whole


def test_a_write_protected_file_is_not_replaced(tmp_path, monkeypatch):
    (path := tmp_path / "library.bib").write_bytes(b"old")
    monkeypatch.setattr(os, "access", lambda *_: False)  # no mode would stop root
    with pytest.raises(ForereadError, match="write-protected"):
        write_whole(path, b"new")
    assert path.read_bytes() == b"old"
