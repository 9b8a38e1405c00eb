"""Writing to a file that the user names, as with `-o`, without destroying what is the user's.

emplot notes the hash of all that it writes in this way. It can thus tell its own table from one that somebody has
written or edited, also after the file has moved.
"""

import hashlib
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path

from emplot.model.errors import OutputError, TargetTaken
from emplot.output.plot_json import FILE_NAME
from emplot.storage.atomic import is_stream, write_whole
from emplot.storage.home import private_folder

_READ_BY_A_RERUN = ("cast.toml", "edits.toml", "meta.json")
_BESIDE_A_RESULT = ("report.html", "cast.toml", ".receipt.json", ".book.json")


def write_targets(contents: Mapping[Path, str | bytes], is_own: Callable[[Path], bool] = lambda file: False) -> None:
    """Write the files, or none if one is the user's. `is_own` recognises emplot's files of this kind."""
    encoded = {file: data.encode() if isinstance(data, str) else data for file, data in contents.items()}
    for file, data in encoded.items():
        if file.name.casefold() in _READ_BY_A_RERUN and file.with_name(FILE_NAME).exists():
            raise TargetTaken(f"{file}: would be read as part of that book's result. Name another file.")
        if _holds_other_than(file, data) and (_is_result(file) or not (is_export(file) or is_own(file))):
            what = "a book's result" if _is_result(file) else "not known as emplot's own, and may be your work"
            raise TargetTaken(f"{file}: is {what}, so it is not replaced. Name another file, or delete this one.")
    for file, data in encoded.items():
        write_whole(file, data)
        with suppress(OutputError):  # Without the marker, the file is only protected more than it need be.
            write_whole(_export_marker(hashlib.sha256(data).hexdigest()), b"")


def is_export(file: Path) -> bool:
    """Whether `write_targets` wrote these very bytes."""
    with suppress(OSError), file.open("rb") as opened:
        return _export_marker(hashlib.file_digest(opened, "sha256").hexdigest()).exists()
    return False


def _export_marker(sha256: str) -> Path:
    return private_folder("exports") / sha256


def _holds_other_than(file: Path, data: bytes) -> bool:
    try:
        if is_stream(file) or not file.is_file() or not (size := file.stat().st_size):
            return False
        return size != len(data) or file.read_bytes() != data
    except OSError as error:
        raise OutputError(f"{file}: cannot be read ({error.strerror}). Name another file.") from None


def _is_result(file: Path) -> bool:
    """Whether this is a book's own plot.json. An export as JSON has the same bytes, so the files beside it decide."""
    real = file.resolve()
    beside = [real.with_name(name) for name in _BESIDE_A_RESULT]
    return real.name.casefold() == FILE_NAME and any(other.exists() and not is_export(other) for other in beside)
