"""The manifest of a book's folder, .receipt.json: what the results were made from, so that a rerun can skip them."""

import hashlib
import json
import os
from contextlib import suppress
from functools import cache
from pathlib import Path

import msgspec

from emplot.analysis.record import CAST, MANIFEST, PLOT, RECORD, REPORT, relative_path, resolve_path
from emplot.analysis.settings import Settings, recorded_settings, setting_files, sha256_of
from emplot.corpus.source_book import SourceBook
from emplot.model.version import __version__
from emplot.storage.atomic import write_whole


class Manifest(msgspec.Struct, frozen=True):
    """The content of .receipt.json.

    `source` is the path from the folder to the book, `inputs` is from `hash_inputs`, and `results` are the hashes of
    the files that were written. `adopted` is true where the book has kept a folder of another name.
    """

    source: str = ""
    source_sha256: str | None = None
    inputs: str | None = None
    results: dict[str, str | None] = {}
    adopted: bool = False


def hash_inputs(book: SourceBook, settings: Settings, *, with_text: bool) -> str | None:
    """A hash of all that a book's files depend on. None if some of it can be read only once, as a pipe can."""
    values = recorded_settings(settings)
    if book.sha256 is None or any(values[name] is None for name in setting_files(settings)):
        return None
    # The file's name chooses the reader, and may give the title.
    parts = [book.file.name, book.sha256, values, with_text, __version__, _installation_hash()]
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()


def is_finished(folder: Path, inputs: str | None) -> bool:
    """Whether the folder holds the whole, undamaged result for these inputs."""
    manifest = read_manifest(folder)
    return (
        bool(inputs)
        and manifest.inputs == inputs
        and manifest.results == _result_hashes(folder)
        and (folder / CAST).exists()
    )


def write_manifest(folder: Path, book: SourceBook, inputs: str | None, *, adopted: bool = False) -> None:
    """Record the book and the hashes of its results. For a book from a pipe, the earlier source path stays."""
    source = read_manifest(folder).source if book.is_piped else relative_path(book.path, folder)
    manifest = Manifest(source, book.sha256, inputs, _result_hashes(folder) if inputs else {}, adopted)
    write_whole(folder / MANIFEST, json.dumps(msgspec.to_builtins(manifest), indent=2) + "\n")


def read_manifest(folder: Path) -> Manifest:
    """The folder's manifest. An empty one if the file is missing or damaged."""
    with suppress(OSError, ValueError, msgspec.ValidationError):
        return msgspec.convert(json.loads((folder / MANIFEST).read_bytes()), Manifest)
    return Manifest()


def source_of(folder: Path) -> Path | None:
    """The file that the folder was made from, which may be gone by now."""
    relative = read_manifest(folder).source
    return resolve_path(relative, folder) if relative else None


def _result_hashes(folder: Path) -> dict[str, str | None]:
    return {name: sha256_of(folder / name) for name in (PLOT, REPORT, RECORD)}


@cache
def _installation_hash() -> str:
    """A hash of emplot's own files: two installations from git can differ and still have one version number."""
    digest = hashlib.sha256()
    for folder, subfolders, files in os.walk(Path(__file__).parent.parent):
        subfolders[:] = sorted(set(subfolders) - {"__pycache__"})
        for name in sorted(files):
            digest.update(Path(folder, name).read_bytes())
    return digest.hexdigest()
