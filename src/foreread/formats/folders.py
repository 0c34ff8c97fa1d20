"""What a path given to `import` stands for."""

import os
from collections.abc import Iterable
from pathlib import Path

from foreread.errors import ForereadError, NotFoundError
from foreread.formats import bibsonomy, dataset
from foreread.formats.streams import find_file
from foreread.records import Entry, Read, Skipped


def locate(given: str | os.PathLike[str]) -> Path:
    """A library file, or a folder to pass to `read_folder`."""
    path = Path(given).expanduser()
    if str(given).lower() == "zotero" and not path.exists():
        from foreread.formats.zotero_db import find_database

        return find_database()
    if not path.exists():
        raise NotFoundError(f"There is no file or folder {path}; check the path.")
    if path.name.removesuffix(".gz") == "reads.csv" and find_file(path.parent, "papers.jsonl"):
        raise ForereadError(f"{path} is half of a data set; import its folder instead.")
    return zotero if (zotero := path / "zotero.sqlite").is_file() else path


def read_folder(
    folder: Path, selection: bibsonomy.Selection, *, with_reads: bool
) -> tuple[Iterable[Entry | Skipped], Iterable[Read | Skipped]]:
    """The papers and the reads of a data set or a dump, as streams."""
    if bibsonomy.is_dump(folder):
        dump = bibsonomy.Dump(folder, selection)
        return dump.papers(), dump.reads() if with_reads else ()
    papers, reads = find_file(folder, "papers.jsonl"), find_file(folder, "reads.csv")
    if papers is None:
        raise ForereadError(
            f"{folder} is neither a data set (papers.jsonl and reads.csv) nor a BibSonomy dump "
            "(tas and bibtex); to import the library files in a folder, name them."
        )
    if not with_reads:
        return dataset.read_papers(papers), ()
    if reads is None:
        raise ForereadError(f"{folder} has no reads.csv; add one, or import the papers with --candidates.")
    return dataset.read_papers(papers), dataset.read_reads(reads)
