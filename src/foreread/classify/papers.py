"""The papers in a file that is classified without being imported."""

from dataclasses import replace
from pathlib import Path

from foreread.classify.labelled import report_skipped
from foreread.records import Entry, Paper, Skipped


def papers_in(path: Path) -> list[Paper]:
    """In order. A paper without an id of its own goes by its key in the source or its DOI."""
    from foreread.formats import read_library

    if path.is_dir():
        path = next(path.glob("papers.jsonl*"), path)
    items = read_library(path)
    report_skipped(item for item in items if isinstance(item, Skipped))
    entries = [item for item in items if isinstance(item, Entry)]
    return [replace(e.paper, id=e.paper.id or e.key or e.paper.doi) for e in entries]
