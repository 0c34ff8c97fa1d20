"""Room to make a file beside its place, so that it can be moved there whole."""

import errno
import os
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from foreread.errors import ForereadError, InvalidValueError

_PREFIX = ".foreread-unfinished-"
_ABANDONED_SECONDS = 24 * 3600  # a younger one may belong to a process that is still at work
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


@contextmanager
def scratch_beside(path: Path) -> Iterator[Path]:
    """A private folder that lasts for the block. Those that killed processes left there are cleared away."""
    for folder in path.parent.glob(f"{_PREFIX}*"):
        with suppress(OSError):
            if time.time() - folder.stat().st_mtime > _ABANDONED_SECONDS:
                shutil.rmtree(folder)
    try:
        with TemporaryDirectory(dir=path.parent, prefix=_PREFIX, ignore_cleanup_errors=True) as scratch:
            yield Path(scratch)
    except OSError as error:
        if error.errno not in _NO_ROOM:
            raise
        raise ForereadError(f"Cannot write {path} ({error.strerror}); free some space and retry.") from error


def write_whole(path: Path, content: bytes) -> None:
    """Write a file that the user named. A failure leaves the old one, and no reader sees a part."""
    path = path.expanduser()
    if path.exists() and not path.is_file():  # a pipe or a device cannot be replaced
        path.write_bytes(content)
        return
    path = path.resolve()
    if not path.parent.is_dir():
        raise InvalidValueError(f"There is no folder {path.parent}; make it, or choose another place.")
    if path.exists() and not os.access(path, os.W_OK):  # replacing it would not ask
        raise InvalidValueError(f"{path} is write-protected; choose another name.")
    with scratch_beside(path) as scratch:
        draft = scratch / path.name
        draft.write_bytes(content)
        if path.exists():
            draft.chmod(path.stat().st_mode)
        draft.replace(path)
