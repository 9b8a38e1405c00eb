"""Arrays that are slow to compute, kept on disk up to a size."""

import hashlib
import io
import os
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
        write_whole(path, packed.getvalue())
        _trim(path.parent)
    return arrays


def _trim(folder: Path) -> None:
    """Delete what was used longest ago, beyond `EMPLOT_CACHE_MB`."""
    named = os.environ.get("EMPLOT_CACHE_MB", "")
    room = (int(named) if named.isdecimal() else DEFAULT_LIMIT_MB) * 1_000_000
    files = [(path.stat(), path) for path in folder.glob("*.npz")]
    for status, path in sorted(files, key=lambda file: -file[0].st_mtime):
        room -= status.st_size
        if room < 0:
            path.unlink(missing_ok=True)
