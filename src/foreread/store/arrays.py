"""Named arrays in one file of the cache, with a stamp that says what produced them."""

import tempfile
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Arrays = dict[str, NDArray[Any]]


def save_arrays(path: Path, stamp: str, arrays: Mapping[str, Any]) -> None:
    """Readers see the old file or the new one, never a part."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        draft = Path(folder) / path.name
        np.savez(draft, allow_pickle=False, stamp=stamp, **arrays)
        draft.replace(path)


def load_arrays(path: Path, stamp: str) -> Arrays | None:
    """None for a file that is missing, fails its checksums or has another stamp: it is made again."""
    try:
        with path.open("rb") as file, np.load(file, allow_pickle=False) as stored:
            return dict(stored) if stored["stamp"] == stamp else None
    except (OSError, ValueError, KeyError, EOFError, NotImplementedError, zipfile.BadZipFile):
        return None
