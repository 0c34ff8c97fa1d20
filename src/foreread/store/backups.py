"""A whole workspace as one zip file: the database and the settings. The cache is left out."""

import os
import zlib
from contextlib import closing
from pathlib import Path
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from foreread.errors import ForereadError
from foreread.formats.streams import unpacking_limit
from foreread.scratch import scratch_beside
from foreread.store.database import Database

_REVISION_GAP = 1_000_000  # more than a busy workspace can add while it is being restored


def write(database: Database, settings_file: Path, path: Path) -> None:
    """The file appears whole or not at all, and only its owner can read it."""
    if path.is_dir() or not path.parent.is_dir():
        raise ForereadError(f"Cannot write {path}; name a file in a folder that exists, like backup.zip.")
    if path.exists() and not _is_backup(path, database):
        raise ForereadError(f"{path} exists and is not a backup; choose another name.")
    with scratch_beside(path) as scratch:
        copy, packed = scratch / "copy", scratch / "packed"
        database.execute("VACUUM INTO ?", str(copy))
        packed.touch(mode=0o600)
        with ZipFile(packed, "w", ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive:
            archive.write(copy, database.path.name)
            if settings_file.exists():
                archive.write(settings_file, settings_file.name)
        with packed.open("rb+") as file:
            os.fsync(file.fileno())
        packed.replace(path)


def restore(database: Database, settings_file: Path, path: Path, *, replace: bool) -> None:
    if not _is_backup(path, database):
        raise ForereadError(f"{path} is not a foreread backup; give a file that `foreread backup` wrote.")
    if not replace and database.value("SELECT 1 FROM papers UNION ALL SELECT 1 FROM readers"):
        raise ForereadError("This workspace is not empty; restore into a new one, or pass --replace.")
    with scratch_beside(database.path) as scratch:
        copy_file, settings = _unpack(path, [database.path.name, settings_file.name], scratch)
        with closing(_open_copy(copy_file, path)) as copy:
            # No cache or running server may take the restored state for one that it has seen.
            ahead = database.value("SELECT max(revision) FROM revisions") + _REVISION_GAP
            with copy.transaction():
                copy.execute("UPDATE revisions SET revision = revision + ?", ahead)
                copy.execute("UPDATE readers SET revision = revision + ?", ahead)
            copy.connection.backup(database.connection)
        if settings.exists():
            settings.replace(settings_file)
        else:
            settings_file.unlink(missing_ok=True)


def _is_backup(path: Path, database: Database) -> bool:
    try:
        with ZipFile(path) as archive:
            return database.path.name in archive.namelist()
    except (BadZipFile, FileNotFoundError):
        return False


def _unpack(path: Path, names: list[str], folder: Path) -> list[Path]:
    with ZipFile(path) as archive:
        members = [member for member in archive.infolist() if member.filename in names]
        if sum(member.file_size for member in members) > unpacking_limit(path):
            raise ForereadError(f"{path} unpacks to far more than a backup of its size can; use another.")
        try:
            archive.extractall(folder, members)
        except (BadZipFile, zlib.error, EOFError, RuntimeError) as error:
            raise ForereadError(f"{path} is damaged ({error}); use another backup.") from error
    return [folder / name for name in names]


def _open_copy(file: Path, backup: Path) -> Database:
    """The unpacked database, checked and brought up to this release's format."""
    try:
        if not file.stat().st_size:
            raise ForereadError(f"{file} is empty; use another backup.")
        copy = Database(file)
        copy.check()
    except ForereadError as error:
        raise ForereadError(str(error).replace(str(file), f"The database in {backup}")) from error
    return copy
