from zipfile import ZipFile

import pytest

from foreread import ForereadError, Workspace
from tests.libraries import entry, everything, revisions


@pytest.fixture
def backup(workspace, tmp_path):
    """Taken while another connection is halfway through a write."""
    workspace.add([entry(tags=["t"])], source="file", reader="alice", private=True)
    workspace.database.execute("INSERT INTO choices VALUES ('name', x'00ff')")
    workspace.settings_file.write_text("h = 30\n", encoding="utf-8")
    writer = Workspace(workspace.folder)
    writer.database.execute("BEGIN IMMEDIATE")
    writer.add([entry("Not committed")], source="file")
    workspace.backup(tmp_path / "backup.zip")
    writer.database.execute("ROLLBACK")
    return tmp_path / "backup.zip"


def without_revisions(workspace):
    workspace.database.execute("UPDATE revisions SET revision = 0")
    workspace.database.execute("UPDATE readers SET revision = 0")
    return sorted(everything(workspace))


def test_a_backup_restores_every_row_and_the_settings(workspace, backup, tmp_path):
    restored = Workspace(tmp_path / "restored")
    restored.restore(backup)
    assert without_revisions(restored) == without_revisions(workspace)
    assert restored.settings.h == 30
    assert restored.database.value("PRAGMA journal_mode") == "wal"


def test_replacing_must_be_asked_for_and_is_noticed_by_open_workspaces(workspace, backup):
    workspace.add([entry("Later")], source="file")
    watcher = Workspace(workspace.folder)
    seen = max(revisions(watcher).values())
    with pytest.raises(ForereadError, match="--replace"):
        workspace.restore(backup)
    workspace.restore(backup, replace=True)
    assert [reader.name for reader in watcher.readers()] == ["alice"]
    assert min(revisions(watcher).values()) > seen


@pytest.mark.parametrize("harm", ["cut short", "flipped bytes", "not a database", "empty database"])
def test_a_bad_backup_is_named_and_changes_nothing(workspace, backup, harm):
    content = backup.read_bytes()
    if harm.endswith("database"):
        with ZipFile(backup, "w") as archive:
            archive.writestr("foreread.sqlite", "text " * 99 if harm == "not a database" else "")
    else:
        backup.write_bytes(content[:500] + (b"" if harm == "cut short" else bytes(50) + content[550:]))
    before = everything(workspace)
    with pytest.raises(ForereadError, match=r"backup\.zip is"):
        workspace.restore(backup, replace=True)
    assert everything(workspace) == before


def test_a_backup_overwrites_only_another_backup(workspace, backup):
    workspace.backup(backup)
    with pytest.raises(ForereadError, match="is not a backup"):
        workspace.backup(workspace.database.path)
