import pytest

from foreread.classify.labelled import read_labelled
from foreread.errors import ForereadError

LINE = '{"title": "Kestrels", "concepts": ["birds"]}'


@pytest.mark.parametrize(
    "text", [f"[\n  {LINE}\n]", f"# checked by hand\n{LINE}\n", '{"title": "Kestrels", "concepts": "birds"}']
)
def test_labelled_papers_saved_in_any_usual_way(tmp_path, caplog, text):
    (tmp_path / "file").write_text(text, encoding="utf-8")
    assert (read_labelled(tmp_path / "file"), caplog.text) == ([("Kestrels", "", ["birds"])], "")


@pytest.mark.parametrize("text", ["", "7", "null", "[7]", "title,concepts\nKestrels,birds"])
def test_a_file_without_any_says_what_a_line_needs(tmp_path, text):
    (tmp_path / "file").write_text(text, encoding="utf-8")
    with pytest.raises(ForereadError, match="each line needs"):
        read_labelled(tmp_path / "file")
