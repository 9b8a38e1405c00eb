"""A disk cache, of limited size, for arrays and values that are slow to compute."""

import hashlib
import io
import os
import sqlite3
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

import diskcache
import msgspec
import numpy as np
from numpy.typing import NDArray

from emplot.storage.home import home, private_folder

T = TypeVar("T")
Arrays = dict[str, NDArray[Any]]

DEFAULT_LIMIT_MB = 2000  # About thirty novels.
BUSY_SECONDS = 5  # After that, computing is likely to be quicker than waiting for another process.

_CACHE_ERRORS = (OSError, ValueError, EOFError, zipfile.BadZipFile, sqlite3.Error, diskcache.Timeout)


def cached(kind: str, key: str, compute: Callable[[], Arrays]) -> Arrays:
    """The arrays stored under the key, computed if need be. A damaged or unwritable cache only costs time."""
    name = f"{kind}-{hashlib.sha256(key.encode(errors='replace')).hexdigest()[:32]}"
    with suppress(*_CACHE_ERRORS), _open_cache() as cache:
        if stored := cache.get(name):
            return dict(np.load(io.BytesIO(stored)))
    arrays = compute()
    packed = io.BytesIO()
    np.savez(packed, allow_pickle=False, **arrays)
    with suppress(*_CACHE_ERRORS), _open_cache() as cache:
        if packed.tell() <= cache.size_limit:
            cache.set(name, packed.getvalue())
        else:
            cache.cull()
    return arrays


def cached_value(kind: str, key: str, shape: type[T], compute: Callable[[], T]) -> T:
    """Like `cached`, for a value of the type `shape`, stored as JSON. One with a lone surrogate is never stored."""
    computed: list[T] = []

    def encoded() -> Arrays:
        computed.append(compute())
        return {"json": np.frombuffer(msgspec.json.encode(computed[0]), np.uint8)}

    try:
        return msgspec.json.decode(cached(kind, key, encoded)["json"].tobytes(), type=shape)
    except UnicodeEncodeError:
        if not computed:
            raise
        return computed[0]


@lru_cache
def code_fingerprint(*patterns: str) -> str:
    """A hash of the package's files that match the glob patterns, so that a cache key changes with code and weights."""
    package, digest = Path(__file__).parent.parent, hashlib.sha256()
    for pattern in patterns:
        for path in sorted(package.glob(pattern)):
            digest.update(path.read_bytes())
    return digest.hexdigest()


def cache_bytes() -> int:
    """The size of the cache on disk."""
    with suppress(OSError):
        return sum(file.stat().st_size for file in (home() / "cache").rglob("*") if file.is_file())
    return 0


class _BytesOnly(diskcache.Disk):  # type: ignore[misc]
    """DiskCache would unpickle an entry that asks for it, and so run whatever was put there."""

    def fetch(self, mode: int, filename: str | None, value: object, read: bool) -> object:
        return None if mode == diskcache.core.MODE_PICKLE else super().fetch(mode, filename, value, read)


@contextmanager
def _open_cache() -> Iterator[Any]:
    folder, limit_mb = private_folder("cache"), os.environ.get("EMPLOT_CACHE_MB", "")
    database = folder / diskcache.core.DBNAME
    if not database.exists():
        _cache_in.cache_clear()
    try:
        with _cache_in(folder, (int(limit_mb) if limit_mb.isdecimal() else DEFAULT_LIMIT_MB) * 1_000_000) as cache:
            yield cache
    except sqlite3.DatabaseError as error:
        _cache_in.cache_clear()
        if getattr(error, "sqlite_errorname", "") in ("SQLITE_NOTADB", "SQLITE_CORRUPT"):
            database.unlink()
        raise


@lru_cache(maxsize=1)
def _cache_in(folder: Path, limit: int) -> Any:
    database = folder / diskcache.core.DBNAME
    if not database.exists() or not database.stat().st_size:
        _delete_unlisted(folder)
    return diskcache.Cache(
        folder,
        timeout=BUSY_SECONDS,
        disk=_BytesOnly,
        size_limit=limit,
        eviction_policy="least-recently-used",
        # The usual journal and memory mapping do not work where several computers share a home.
        sqlite_journal_mode="truncate",
        sqlite_mmap_size=0,
        sqlite_synchronous=0,  # Waiting for the disk would take longer than reading an entry.
    )


def _delete_unlisted(folder: Path) -> None:
    """Without a database to list them, entries would stay for ever: those of a damaged one, and version 0.1's."""
    for path in [*folder.glob("??/??/*.val"), *folder.glob(f"*-{'[0-9a-f]' * 32}.npz"), *folder.glob(".*.part")]:
        path.unlink(missing_ok=True)
