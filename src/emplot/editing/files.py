"""Reading and writing a folder's cast.toml and edits.toml, which the user may have open in a text editor."""

import tempfile
import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import Literal

from emplot.analysis.folder import write_result
from emplot.causality.edits.file import read_edits
from emplot.editing.toml_file import TomlFile
from emplot.files.decoding import read_text_file
from emplot.model.errors import InputError, OutputError
from emplot.narrative.corrections.reading import STRAIGHT_QUOTES, read_corrections

FileName = Literal["cast.toml", "edits.toml"]

TRIES = 5  # To write between two saves by somebody else.
_READERS: dict[FileName, Callable[[Path], object]] = {"cast.toml": read_corrections, "edits.toml": read_edits}


def read_file(folder: Path, name: FileName) -> TomlFile:
    """The file as it is now, empty if it is missing. A mistake raises the `InputError` that an analysis would."""
    path = folder / name
    if not _bytes_of(path):
        return TomlFile("")
    _READERS[name](path)
    content = read_text_file(path)
    try:
        return TomlFile(content)
    except tomllib.TOMLDecodeError:
        return TomlFile(content.translate(STRAIGHT_QUOTES))


def rewrite(folder: Path, name: FileName, edit: Callable[[TomlFile], None]) -> None:
    """Edit the file as it is now. It is replaced in one step, and only by one that emplot can read."""
    path = folder / name
    for _ in range(TRIES):
        before = _bytes_of(path)
        file = read_file(folder, name)
        edit(file)
        content = str(file)
        _check(content, path, _READERS[name])
        if _bytes_of(path) != before:
            continue
        if content.strip():
            write_result(path, content.replace("\n", "\r\n") if b"\r\n" in before else content)
        else:
            path.unlink(missing_ok=True)
        return
    raise OutputError(f"{path}: keeps changing, so the correction was not made. Try again.")


def _check(content: str, path: Path, read: Callable[[Path], object]) -> None:
    with tempfile.TemporaryDirectory(prefix="emplot-") as scratch:
        draft = Path(scratch, path.name)
        draft.write_text(content or "\n", encoding="utf-8")
        try:
            read(draft)
        except InputError as error:
            raise InputError(f"Nothing was changed. {str(error).replace(str(draft), path.name)}") from None


def _bytes_of(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return b""
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}). Check that you may open it.") from None
