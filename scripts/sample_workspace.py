"""Make a small workspace that uses every table: `python scripts/sample_workspace.py FOLDER`.

Later releases must open it. For each release, run this at the released commit with the folder
tests/store/released/VERSION, and commit the result. tests/store/test_sample_workspace.py opens a copy of
every folder there with the newest code, and checks that all of this is still in it. So only ever add to
what this script stores. It needs no network and no model.
"""

import json
import shutil
import sys
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory

from foreread import Entry, Paper, Workspace
from foreread.sources.source import Author, CitingWork
from foreread.store import sources

PASSWORD = "a sample password"
TAXONOMY = """
@prefix : <http://example.org/> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
:sky a skos:Concept; skos:prefLabel "Astronomy"@en .
:moons skos:broader :sky; skos:prefLabel "Moons"@en .
:stars skos:broader :sky; skos:prefLabel "Stars"@en .
:life a skos:Concept; skos:prefLabel "Biology"@en .
:birds skos:broader :life; skos:prefLabel "Birds"@en .
"""
MOONS = Paper("Icy moons, à la carte", "On moons.", authors=("Author, A.",), year=2020, doi="10.5555/moons")
CANDIDATES = [Paper(f"A survey of {topic}", year=2024, id=topic) for topic in ("birds", "moons", "stars")]


def make(folder: Path) -> None:
    workspace = Workspace(folder)
    workspace.settings_file.write_text("top = 7\n", encoding="utf-8")
    _choose_concepts(workspace)
    _add_libraries(workspace)
    workspace.join(workspace.add_member("alice"), PASSWORD, shared=True)
    _follow_sources(workspace)
    workspace.steer("save", "stars", reader="alice")
    workspace.steer("mute", "Birds", reader="alice")
    workspace.digest("alice")
    workspace.create_token("alice", "feed", "a feed reader")

    workspace.database.close()
    shutil.rmtree(workspace.cache_folder)
    for lock in folder.glob("*.lock"):
        lock.unlink()


def _choose_concepts(workspace: Workspace) -> None:
    workspace.use_classifier("tfidf")
    with TemporaryDirectory() as scratch:
        taxonomy, labelled = Path(scratch, "nature.ttl"), Path(scratch, "labelled.jsonl")
        taxonomy.write_text(TAXONOMY, encoding="utf-8")
        example = {"title": "Finches and sparrows", "concepts": ["http://example.org/birds"]}
        labelled.write_text(json.dumps(example), encoding="utf-8")
        workspace.use_taxonomy(taxonomy)
        workspace.train_classifier(labelled)


def _add_libraries(workspace: Workspace) -> None:
    workspace.add(map(Entry, CANDIDATES), source="proceedings.bib", candidates=True)
    # Bob's private copy comes first, so that the paper has a former id once alice shares hers.
    secret = Paper("Unpublished notes on stars", year=2023)
    workspace.add([Entry(MOONS), Entry(secret)], source="bob.ris", reader="bob", private=True)
    read = Entry(MOONS, key="moons20", added=date(2021, 3, 4), tags=("ice",), collections=("Thesis",))
    workspace.add([read], source="alice.bib", reader="alice")


def _follow_sources(workspace: Workspace) -> None:
    """As an update would leave them."""
    community = workspace.add_source("openalex", "community", reader="alice", budget=12)
    work = CitingWork("W2", date(2022, 5, 6), 3, [Author("A1", "Author, B.", None)], ["W1"])
    sources.save_citing_works(workspace.database, community.id, [work])
    sources.save_state(workspace.database, community.id, {"asked": ["W1"]})
    sources.save_outcome(workspace.database, community.id, None)


if __name__ == "__main__":
    if len(sys.argv) != 2 or Path(sys.argv[1]).exists():
        sys.exit("Name a folder that does not exist yet.")
    make(Path(sys.argv[1]))
