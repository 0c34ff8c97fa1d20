"""Small libraries and data sets for the tests of importing, and a view of all that a workspace holds."""

import json
from datetime import date

from foreread import Entry, Paper
from foreread.store.rows import digest

TITLE = "Sparse attention for long documents"


def paper(title=TITLE, author="Author, A.", year=2020, **fields):
    return Paper(title, authors=(author,) if author else (), year=year, **fields)


def entry(title=TITLE, *, added=None, key=None, tags=(), collections=(), reader=None, **fields):
    added = added and date.fromisoformat(added)
    return Entry(paper(title, **fields), "", key, reader, added, tuple(tags), tuple(collections))


def write_data_set(folder, papers, reads):
    """`papers` maps ids to titles or to fields; `reads` is the rows of reads.csv, or its whole text."""
    folder.mkdir(exist_ok=True)
    fields = [{"id": id_, **({"title": one} if isinstance(one, str) else one)} for id_, one in papers.items()]
    (folder / "papers.jsonl").write_text("".join(json.dumps(one) + "\n" for one in fields), encoding="utf-8")
    text = reads if isinstance(reads, str) else "\n".join(["user,paper,time", *reads]) + "\n"
    (folder / "reads.csv").write_text(text, encoding="utf-8")
    return folder


def reads(workspace):
    sql = """SELECT name, id, added FROM reads JOIN readers ON readers.key = reader
        JOIN papers ON papers.key = paper ORDER BY 1, 2, 3"""
    return workspace.database.execute(sql).fetchall()


def papers(workspace, condition="1"):
    """The papers in order of id. Checks their digests on the way."""
    rows = workspace.database.execute(
        f"SELECT id, digest FROM papers WHERE {condition} ORDER BY id"
    ).fetchall()
    found = workspace.papers(paper_id for paper_id, _ in rows)
    assert [digest(one) for one in found] == [stored for _, stored in rows]
    return found


def revisions(workspace):
    sql = "SELECT name, revision FROM revisions UNION ALL SELECT 'reader ' || name, revision FROM readers"
    return dict(workspace.database.execute(sql))


def everything(workspace):
    return list(workspace.database.connection.iterdump())
