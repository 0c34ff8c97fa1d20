"""A workspace in which every call has something to do, and the values that the calls name."""

import gzip
import json
import random
import shutil
from dataclasses import replace
from datetime import date, timedelta
from pathlib import Path

from benchmarks.datasets import DATA, workspace_of
from foreread import Entry, Paper, Workspace, formats
from foreread.classify.papers import papers_in

SIZES = {"small": 25, "large": 5000}  # papers in the library of `me`
_SMALL_WORKSPACE = 50
_DATA_SET = "acl-authors"
_PASSWORD = "a long enough password"


def prepare(size: str, folder: Path) -> dict[str, object]:
    """Fill `folder / "workspace"`, and write the files that calls read beside it."""
    chance = random.Random(0)
    papers = papers_in(DATA / "histories" / _DATA_SET)
    chance.shuffle(papers)
    if size == "large":
        source = workspace_of(_DATA_SET)
        source.database.close()
        workspace = Workspace(shutil.copytree(source.folder, folder / "workspace"))
    else:
        workspace, papers = Workspace(folder / "workspace"), papers[:_SMALL_WORKSPACE]
        workspace.add(map(Entry, papers), source="candidates", candidates=True)
        for number in range(5):
            workspace.add(_library(chance.sample(papers, 20), chance), source="lab", reader=f"lab{number}")

    library, others = _library(papers[: SIZES[size]], chance), papers[SIZES[size] :][:10]
    keyed = [replace(entry, key=str(key)) for key, entry in enumerate(_library(others, chance))]
    workspace.add(keyed, source="service", reader="bob", private=True)
    workspace.join(workspace.add_member("me"), _PASSWORD, shared=True)
    values = {
        "last_import": workspace.add(library, source="library").id,
        "entries": library,
        "papers": [entry.paper for entry in library],
        "held": library[0].paper.id,
        "twenty": [entry.paper.id for entry in library[:20]],
        "unread": others[0].id,
        "topic": workspace.concept("Machine learning").id,
        "steer": workspace.steer("dismiss", str(others[1].id)).id,
        "source": workspace.add_source("arxiv", "cs.HC").id,
        "password": _PASSWORD,
        "invitation": workspace.add_member("alice"),
        "token": workspace.create_token("me", "service"),
        "token_id": workspace.tokens("me")[0].id,
        "digest": workspace.digest(),
        "bib": folder / "library.bib",
        "labelled": folder / "labelled.jsonl",
        "backup": folder / "backup.zip",
        "out": folder / "out",
    }
    values["bib"].write_text(formats.write_library(library, "bibtex"), encoding="utf-8")
    with gzip.open(DATA / "labelled" / "ccs-papers.jsonl.gz", "rt", encoding="utf-8") as file:
        labelled = [json.loads(line) for line in file][: SIZES[size] // 25 + 10]
    values["labelled"].write_text("\n".join(map(json.dumps, labelled)), encoding="utf-8")
    workspace.refresh()
    workspace.backup(values["backup"])
    workspace.database.close()
    return values


def _library(papers: list[Paper], chance: random.Random) -> list[Entry]:
    return [
        Entry(
            paper,
            added=date(paper.year or 2020, 1, 1) + timedelta(chance.randrange(365)),
            tags=(f"tag{chance.randrange(20)}",),
            collections=(chance.choice(["Thesis", "Teaching", "Reviews"]),),
        )
        for paper in papers
    ]
