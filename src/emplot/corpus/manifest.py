"""The note in a book's folder that says which file its results were made from, so that a rerun can skip it."""

import hashlib
import json
from contextlib import suppress
from functools import cache
from pathlib import Path

import msgspec

from emplot.analysis.record import CAST, PLOT, RECEIPT, RECORD, REPORT, end_of, way_to
from emplot.analysis.settings import Settings, files_of, recorded, sha256_of
from emplot.corpus.source_book import SourceBook
from emplot.model.version import __version__
from emplot.storage.atomic import write_whole


class Manifest(msgspec.Struct, frozen=True):
    """`source` leads from the folder to the book, and `results` are the hashes of the files that were written.

    `adopted` is true where the book has kept its folder under a name that the call did not ask for.
    """

    source: str = ""
    source_sha256: str | None = None
    inputs: str | None = None
    results: dict[str, str | None] = {}
    adopted: bool = False


def hash_inputs(book: SourceBook, settings: Settings, *, with_text: bool) -> str | None:
    """A hash of all that a book's files depend on. None if some of it can be read only once, as a pipe can."""
    values = recorded(settings)
    if book.sha256 is None or any(values[name] is None for name in files_of(settings)):
        return None
    # The file's name chooses the reader, and may give the title.
    parts = [book.file.name, book.sha256, values, with_text, __version__, _installation()]
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()


def is_finished(folder: Path, inputs: str | None) -> bool:
    """Whether the folder holds the whole, undamaged result for these inputs."""
    receipt = read_manifest(folder)
    return bool(inputs) and receipt.inputs == inputs and receipt.results == _hashes(folder) and (folder / CAST).exists()


def write_manifest(folder: Path, book: SourceBook, inputs: str | None, *, adopted: bool = False) -> None:
    """A book from a pipe leaves the way to the file that the folder was made from before."""
    way = read_manifest(folder).source if book.is_piped else way_to(book.path, folder)
    receipt = Manifest(way, book.sha256, inputs, _hashes(folder) if inputs else {}, adopted)
    write_whole(folder / RECEIPT, json.dumps(msgspec.to_builtins(receipt), indent=2) + "\n")


def read_manifest(folder: Path) -> Manifest:
    with suppress(OSError, ValueError, msgspec.ValidationError):
        return msgspec.convert(json.loads((folder / RECEIPT).read_bytes()), Manifest)
    return Manifest()


def source_of(folder: Path) -> Path | None:
    """The file that the folder was made from, which may be gone by now."""
    way = read_manifest(folder).source
    return end_of(way, folder) if way else None


def _hashes(folder: Path) -> dict[str, str | None]:
    return {name: sha256_of(folder / name) for name in (PLOT, REPORT, RECORD)}


@cache
def _installation() -> str:
    """A hash of emplot's own files: two installations from git can differ and still have one version number."""
    files = sorted(Path(__file__).parent.parent.rglob("*"))
    hashes = [sha256_of(file) for file in files if file.is_file() and "__pycache__" not in file.parts]
    return hashlib.sha256(str(hashes).encode()).hexdigest()
