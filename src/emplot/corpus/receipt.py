"""The note in a book's folder that says which book it holds and what it was made from, so that a rerun can skip it."""

import hashlib
import json
import os
from contextlib import suppress
from functools import cache
from pathlib import Path

import msgspec

from emplot.analysis.folder import CAST, PLOT, REPORT
from emplot.analysis.settings import Settings, files_of, recorded, sha256_of
from emplot.model.version import __version__
from emplot.storage.atomic import write_whole

RECEIPT = ".receipt.json"


class Receipt(msgspec.Struct, frozen=True):
    """`source` leads from the folder to the book. `inputs` is None from the first write until the last."""

    source: str = ""
    source_sha256: str | None = None
    inputs: str | None = None
    sizes: dict[str, int] = {}


def inputs_of(source: Path, settings: Settings, *, with_text: bool) -> str | None:
    """A hash of all that a book's files depend on. None if some of it can be read only once, as a pipe can."""
    book, values = sha256_of(source), recorded(settings)
    if book is None or any(values[name] is None for name in files_of(settings)):
        return None
    # The file's name chooses the reader, and may give the title.
    parts = [source.name, book, values, with_text, __version__, _installation()]
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()


def is_finished(folder: Path, inputs: str | None) -> bool:
    """Whether the folder holds the whole result for these inputs."""
    receipt = read_receipt(folder)
    return bool(inputs) and (receipt.inputs, receipt.sizes) == (inputs, _sizes(folder)) and (folder / CAST).exists()


def write_receipt(folder: Path, source: Path, inputs: str | None) -> None:
    try:
        # Relative, so that a corpus and its results can move together, and say little about their owner's disk.
        way = Path(os.path.relpath(source.resolve(), folder.resolve()))
    except ValueError:  # They lie on two drives.
        way = source.resolve()
    sha256 = sha256_of(source)
    receipt = Receipt(way.as_posix() if sha256 else "", sha256, inputs, _sizes(folder) if inputs else {})
    write_whole(folder / RECEIPT, json.dumps(msgspec.to_builtins(receipt), indent=2) + "\n")


def read_receipt(folder: Path) -> Receipt:
    with suppress(OSError, ValueError, msgspec.ValidationError):
        return msgspec.convert(json.loads((folder / RECEIPT).read_bytes()), Receipt)
    return Receipt()


def source_of(folder: Path) -> Path | None:
    """The file that the folder was made from, which may be gone by now."""
    way = read_receipt(folder).source
    return (folder.resolve() / way).resolve() if way else None


def _sizes(folder: Path) -> dict[str, int]:
    return {name: (folder / name).stat().st_size for name in (PLOT, REPORT) if (folder / name).is_file()}


@cache
def _installation() -> str:
    """A hash of emplot's own files: two installations from git can differ and still have one version number."""
    files = sorted(Path(__file__).parent.parent.rglob("*"))
    hashes = [sha256_of(file) for file in files if file.is_file() and "__pycache__" not in file.parts]
    return hashlib.sha256(str(hashes).encode()).hexdigest()
