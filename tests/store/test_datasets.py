import gzip

import pytest

from foreread import ForereadError
from tests.libraries import TITLE, entry, everything, papers, reads, write_data_set

PAPERS = {"1": {"title": TITLE, "year": 2020}, "2": "Soil erosion in river deltas"}
READS = ["7,1,2020-03-14", "7,1,2021-01-01", "8,2,"]
EXPECTED = [("7", "1", "2020-03-14"), ("7", "1", "2021-01-01"), ("8", "2", None)]


@pytest.fixture
def load(workspace, tmp_path):
    return lambda papers=PAPERS, reads=READS, name="set", **options: workspace.import_(
        write_data_set(tmp_path / name, papers, reads), **options
    )


def test_ids_are_kept_and_a_second_post_counts(workspace, load):
    report = load()
    assert (report.entries, report.added, report.reads, report.undated, report.readers) == (2, 2, 3, 1, 2)
    assert reads(workspace) == EXPECTED


def test_repeating_it_changes_nothing(workspace, load):
    load()
    before = everything(workspace)
    assert load(name="copy").id is None
    assert everything(workspace) == before


def test_a_later_edition_adds_only_what_is_new(workspace, load):
    load()
    later = load(PAPERS | {"3": "New"}, [*READS, "7,3,2022"], "later")
    assert reads(workspace) == sorted([*EXPECTED, ("7", "3", "2022-01-01")])
    workspace.undo_import(later.id)
    assert reads(workspace) == EXPECTED


def test_further_reads_of_the_same_papers_go_to_the_same_readers(workspace, load):
    load()
    load(reads=["7,2,2023"], name="further")
    assert reads(workspace) == sorted([*EXPECTED, ("7", "2", "2023-01-01")])


def test_its_reads_are_not_taken_for_a_library(workspace, tmp_path):
    with pytest.raises(ForereadError, match="import its folder"):
        workspace.import_(write_data_set(tmp_path, PAPERS, READS) / "reads.csv")


def test_its_papers_are_never_merged_with_each_other(workspace, load):
    same = {"title": TITLE, "year": 2020, "doi": "10.1000/a"}
    load({"a": same, "b": same}, ["alice,a,"])
    workspace.add([entry(doi="10.1000/a")], source="file")
    assert [one.id for one in papers(workspace)] == ["a", "b"]
    assert workspace.recommend(method="dntc").papers == []


def test_two_data_sets_that_number_alike_are_not_confused(workspace, load, caplog):
    load()
    load({"1": "Quantum error correction"}, ["7,1,"], "second")
    load({"1": "Quantum error correction", "5": "More"}, ["7,1,", "7,5,"], "second")
    assert reads(workspace) == sorted([*EXPECTED, ("7~2", "1~2", None), ("7~2", "5", None)], key=str)
    assert "'7~2'" in caplog.text and "'1~2'" in caplog.text


def test_a_library_paper_takes_the_data_sets_id_and_answers_to_its_old_one(workspace, load):
    workspace.add([entry(abstract="From the library.")], source="file")
    (before,) = papers(workspace)
    report = load()
    assert [(one.id, one.abstract) for one in workspace.papers([before.id])] == [("1", "From the library.")]
    workspace.undo_import(report.id)
    assert papers(workspace) == [before]


@pytest.mark.parametrize(
    "text",
    [
        "User;Paper;Time\n7;1;14.03.2020\n7;1;2021\n8;2;\n",
        "Reads of the lab\n\npaper\treader\tdate\n1\t7\t14/03/2020 09:30\n1\t7\t01/01/2021\n2\t8\tNA\n",
        '\ufeffuser, paper, time\r\n"7", 1, 2020-03-14T23:59:00Z\r\n\r\n7, 1, "Jan 1, 2021"\r\n8, 2\r\n',
    ],
)
def test_reads_as_people_save_them(workspace, load, text):
    assert load(reads=text).skipped == []
    assert reads(workspace) == EXPECTED


def test_each_bad_read_is_named_and_costs_no_other(workspace, load):
    report = load(reads=["7,9,2020", ",1,2020", "7,1,someday", *READS])
    assert [skip.where for skip in report.skipped] == [f"reads.csv line {line}" for line in (2, 3, 4)]
    assert report.entries == report.added + report.merged + 3
    assert reads(workspace) == EXPECTED


@pytest.mark.parametrize(
    ("papers_", "reads_", "cause"),
    [
        (PAPERS, ["7,1,03/04/2020"], "ambiguous"),
        (PAPERS, ["7,x,2020"], "no usable read .*unknown paper 'x'"),
        (PAPERS, "7,1,2020\n", "no header row"),
        (PAPERS, "user,paper,when\n7,1,2020\n", "no column 'time'"),
        ({"1": ""}, READS, "no usable paper .*no title"),
    ],
)
def test_a_data_set_that_cannot_be_used_says_why_and_leaves_nothing(workspace, load, papers_, reads_, cause):
    before = everything(workspace)
    with pytest.raises(ForereadError, match=cause):
        load(papers_, reads_)
    assert everything(workspace) == before
    assert load().added == 2


def test_a_gzip_bomb_is_refused(workspace, tmp_path, monkeypatch):
    monkeypatch.setattr("foreread.formats.streams.MAX_FILE_BYTES", 1000)
    (tmp_path / "papers.jsonl.gz").write_bytes(gzip.compress(b"\n" * 10**6))
    with pytest.raises(ForereadError, match="unpacks to over"):
        workspace.import_(tmp_path, candidates=True)


def test_a_real_data_set_arrives_whole(workspace, shared_data):
    report = workspace.import_(shared_data / "histories" / "csindex")
    assert (report.added, report.readers, len(reads(workspace)), report.skipped) == (7377, 1362, 14256, [])


def test_a_data_sets_publication_dates_explain_each_other(workspace, load):
    load(
        {"1": {"title": TITLE, "published": "03/04/2019"}, "2": {"title": "Other", "published": "17/05/2019"}}
    )
    assert [str(one.published) for one in papers(workspace)] == ["2019-04-03", "2019-05-17"]


def test_papers_saved_as_an_array_are_refused_with_the_cure(workspace, tmp_path):
    folder = write_data_set(tmp_path / "set", PAPERS, READS)
    (folder / "papers.jsonl").write_text(
        '[\n{"id": 1, "title": "A"},\n{"id": 2, "title": "B"}\n]', encoding="utf-8"
    )
    with pytest.raises(ForereadError, match="one paper a line"):
        workspace.import_(folder)
