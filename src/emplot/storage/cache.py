"""Arrays that are slow to compute, kept on disk up to a size."""

import hashlib
import io
import os
import time
import zipfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from emplot.model.errors import OutputError
from emplot.storage.atomic import write_whole
from emplot.storage.home import home

Arrays = dict[str, NDArray[Any]]

DEFAULT_LIMIT_MB = 2000  # About thirty novels.
TRIMS_PER_FILLING = 50
ABANDONED_SECONDS = 3600

_until_trim: dict[Path, int] = {}  # Bytes, by folder.


def cached(kind: str, key: str, compute: Callable[[], Arrays]) -> Arrays:
    """The arrays stored under the key, computed if need be. A damaged or unwritable cache only costs time."""
    path = home() / "cache" / f"{kind}-{hashlib.sha256(key.encode(errors='replace')).hexdigest()[:32]}.npz"
    with suppress(OSError, ValueError, EOFError, zipfile.BadZipFile), path.open("rb") as file:
        arrays = dict(np.load(file))
        with suppress(OSError):
            path.touch()
        return arrays
    arrays = compute()
    packed = io.BytesIO()
    np.savez(packed, allow_pickle=False, **arrays)
    with suppress(OutputError, OSError):
        _keep(path, packed.getvalue())
    return arrays


def _keep(path: Path, content: bytes) -> None:
    """Trimming looks at every file, which after each of many short texts would cost more than parsing them."""
    named = os.environ.get("EMPLOT_CACHE_MB", "")
    limit = (int(named) if named.isdecimal() else DEFAULT_LIMIT_MB) * 1_000_000
    if len(content) <= limit:
        write_whole(path, content)
    _until_trim[path.parent] = _until_trim.get(path.parent, 0) - len(content)
    if _until_trim[path.parent] < 0:
        _until_trim[path.parent] = limit // TRIMS_PER_FILLING
        _trim(path.parent, limit)


def _trim(folder: Path, room: int) -> None:
    """Delete what was used longest ago until the rest fits, and what a killed process left half written."""
    for draft in folder.glob(".*.part"):
        if time.time() - draft.stat().st_mtime > ABANDONED_SECONDS:
            draft.unlink(missing_ok=True)
    files = [(path.stat(), path) for path in folder.glob("*.npz")]
    for status, path in sorted(files, key=lambda file: -file[0].st_mtime):
        room -= status.st_size
        if room < 0:
            path.unlink(missing_ok=True)
