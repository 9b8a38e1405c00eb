"""The bytes of a file or of standard input, unpacked if they are gzipped."""

import gzip
import io
import sys
import zlib
from pathlib import Path

from emplot.files import limits
from emplot.model.errors import InputError

STDIN = Path("-")


def source_name(path: Path) -> str:
    """What an error message calls the file."""
    return "standard input" if path == STDIN else str(path)


def read_bytes(path: Path) -> bytes:
    """The content of the file, or of standard input for "-". Raises `InputError` if it is unreadable or too large."""
    source = source_name(path)
    if path.is_dir():
        raise InputError(f"{source}: this is a folder. Name a file in it.")
    try:
        if path == STDIN:
            data = sys.stdin.buffer.read(limits.MOST_BYTES + 1)
        else:
            limits.check_size(path.stat().st_size, source)
            with path.open("rb") as file:
                data = file.read(limits.MOST_BYTES + 1)
    except (FileNotFoundError, NotADirectoryError):
        raise InputError(f"{source}: no such file. Check the name and the folder.") from None
    except OSError as error:
        raise InputError(f"{source}: cannot be read ({error.strerror}). Check that you may open it.") from None
    limits.check_size(len(data), source)
    return _gunzip(data, source) if data.startswith(b"\x1f\x8b") else data


def _gunzip(data: bytes, source: str) -> bytes:
    try:
        with gzip.GzipFile(fileobj=io.BytesIO(data)) as file:
            unpacked = file.read(limits.MOST_BYTES + 1)
    except (OSError, EOFError, zlib.error):
        raise InputError(f"{source}: the gzip archive is broken or cut short. Download or pack it again.") from None
    limits.check_size(len(unpacked), source)
    return unpacked
