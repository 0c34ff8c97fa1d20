"""Named arrays in one file of the cache, with a stamp that says what produced them."""

import zipfile
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from foreread.scratch import scratch_beside

Arrays = dict[str, NDArray[Any]]


def save_arrays(path: Path, stamp: str, arrays: Mapping[str, Any]) -> None:
    """Readers see the old file or the new one, never a part."""
    path.parent.mkdir(parents=True, exist_ok=True)
    # The cache may be deleted at any moment.
    with suppress(FileNotFoundError), scratch_beside(path) as scratch:
        draft = scratch / path.name
        draft.touch(mode=0o600)
        np.savez(draft, allow_pickle=False, stamp=stamp, **arrays)
        with suppress(PermissionError):  # Windows refuses while another process reads the old file
            draft.replace(path)


def load_arrays(path: Path, stamp: str) -> Arrays | None:
    """None for a file that is missing, fails its checksums or has another stamp: it is made again."""
    try:
        with path.open("rb") as file, np.load(file, allow_pickle=False) as stored:
            return dict(stored) if stored["stamp"] == stamp else None
    except (OSError, ValueError, KeyError, EOFError, NotImplementedError, zipfile.BadZipFile):
        return None
