"""The manual's examples are true.

On every page, each `foreread` command in an `sh` or `console` block must be one that the command line
accepts, and each `python` block must compile. On the pages in RUN they are also run, in order, in a folder
with `library.bib` and `my-data-set/`, on a workspace with part of the demo's sample, against stand-ins.
"""

import re
import textwrap
from pathlib import Path

import pytest
from click.testing import CliRunner

from foreread import Workspace, formats
from foreread.cli import main
from foreread.demo import sample_entries
from tests.examples import command_reached, commands_in
from tests.libraries import write_data_set
from tests.stand_ins import field
from tests.stand_ins.fixtures import arxiv, clock, openalex, services, zotero  # noqa: F401

ROOT = Path(__file__).parents[1]
PAGES = [path.relative_to(ROOT).as_posix() for path in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]]
RUN = ["README.md", "docs/guide.md", "docs/python.md", "docs/method.md"]
NEVER_RUN = {"acm-ccs", "serve", "demo"}  # a download; the other two have tests of their own
_BLOCK = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)


def examples(page):
    """Compiled Python, and commands' arguments."""
    for language, text in _BLOCK.findall((ROOT / page).read_text(encoding="utf-8")):
        text = textwrap.dedent(text)
        if language == "python":
            yield compile(text, page, "exec")
        elif language == "sh":
            yield from commands_in(text)
        elif language == "console":
            yield from commands_in("\n".join(re.findall(r"^\$ (.*)", text.replace("\\\n", ""), re.MULTILINE)))


@pytest.mark.parametrize("page", sorted(PAGES))
def test_the_examples_are_well_formed(page):
    for example in examples(page):
        if isinstance(example, list):
            assert command_reached(example)


@pytest.fixture
def users_folder(tmp_path, monkeypatch, arxiv, openalex):  # noqa: F811
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("FOREREAD_WORKSPACE", str(tmp_path / "workspace"))
    library = field.fill(arxiv, openalex)
    sample = [entry for entry in sample_entries() if entry.reader < "simulated-040"]
    library += [entry for entry in sample if entry.reader == "me"]
    Path("library.bib").write_text(formats.write_library(library, "bibtex"), encoding="utf-8")
    Workspace().add((entry for entry in sample if entry.reader != "me"), source="sample")
    write_data_set(
        Path("my-data-set"),
        {entry.paper.id: {"title": entry.paper.title, "abstract": entry.paper.abstract} for entry in sample},
        [f"{entry.reader},{entry.paper.id},{entry.added}" for entry in sample],
    )


@pytest.mark.usefixtures("users_folder")
@pytest.mark.parametrize("page", RUN)
def test_the_examples_run(page):
    found = list(examples(page))
    assert found
    for example in found:
        if not isinstance(example, list):
            exec(example, {"__name__": "__main__"})
        elif NEVER_RUN.isdisjoint(example):
            result = CliRunner().invoke(main, example, catch_exceptions=False)
            assert result.exit_code == 0, f"{example}\n{result.output}"
