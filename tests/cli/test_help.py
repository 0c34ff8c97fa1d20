import os
import shutil
import subprocess
import sysconfig

import pytest
from click.shell_completion import BashComplete

from foreread.cli import main
from scripts import command_reference
from tests.conftest import _missing
from tests.examples import command_reached, commands_in


@pytest.mark.parametrize("context", list(command_reference.contexts()), ids=lambda one: one.command_path)
def test_every_help_has_an_example_that_the_command_accepts(context):
    examples = context.command.help.partition("Example")[2]
    reached = [f"{command_reached(arguments)} " for arguments in commands_in(examples)]
    assert any(command.startswith(f"{context.command_path} ") for command in reached)


def test_the_command_reference_is_what_the_help_says():
    written = command_reference.PAGE.read_text(encoding="utf-8")
    assert written == command_reference.reference(), "Run `python scripts/command_reference.py`."


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("rec", ["recommend"]),
        ("source add z", ["zotero"]),
        ("recommend --ex", ["--explore"]),
        ("export --format b", ["bibtex"]),
    ],
)
def test_bash_completes_commands_options_and_choices(typed, offered):
    if not (bash := shutil.which("bash")):
        _missing("needs `bash` on the PATH")
    script = f"""
        eval "$(_FOREREAD_COMPLETE=bash_source foreread)"
        COMP_WORDS=(foreread {typed}) COMP_CWORD={len(typed.split())}
        _foreread_completion foreread
        echo "${{COMPREPLY[@]}}"
    """
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    printed = subprocess.check_output([bash, "-c", script], env=os.environ | {"PATH": path}, encoding="utf-8")
    assert printed.split() == offered


@pytest.mark.parametrize("command", ["import", "import-ids", "taxonomy use", "classify", "restore"])
def test_a_command_that_takes_a_file_has_the_shell_complete_its_name(command):
    completion = BashComplete(main, {}, "foreread", "_FOREREAD_COMPLETE")
    assert [item.type for item in completion.get_completions(command.split(), "lib")] == ["file"]


def test_the_main_help_lists_every_command_with_its_whole_summary():
    context = next(command_reference.contexts())
    listing = context.get_help().partition("Libraries:")[2]
    assert "..." not in listing
    assert all(f"\n  {name} " in listing for name in context.command.commands)
