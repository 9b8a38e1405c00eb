"""Writing a file whole or not at all."""

import os
import secrets
import shutil
import stat
from contextlib import suppress
from functools import partial
from pathlib import Path

from emplot.model.errors import OutputError

DRAFTS = f".*.{'[0-9a-f]' * 8}.part"
"""The pattern of what a killed process may leave half written."""


def write_whole(path: Path, content: str | bytes, *, private: bool = False) -> None:
    """Replace the file in one step, so that an interruption leaves the old one. Text is UTF-8, line ends untouched.

    A `private` file can be read by its owner alone. Any other keeps the permissions of the one that it replaces.
    """
    data = content.encode() if isinstance(content, str) else content
    target = Path(os.path.realpath(path))  # A link stays a link.
    partial_file = target.parent / f".{target.name[:48]}.{secrets.token_hex(4)}.part"
    try:
        if is_stream(path):
            with path.open("ab") as file:
                file.write(data)
            return
        target.parent.mkdir(parents=True, exist_ok=True)
        replacing = target.is_file()
        with open(partial_file, "xb", opener=partial(os.open, mode=0o600 if private or replacing else 0o666)) as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if replacing and not private:
            _copy_permissions(target, partial_file)
        partial_file.replace(target)
    except OSError as error:
        raise OutputError(f"{path}: cannot be written ({error.strerror}). Choose another place.") from None
    finally:
        with suppress(OSError):
            partial_file.unlink()


def is_private(path: Path) -> bool:
    """Whether the file exists and is closed to all but its owner."""
    with suppress(OSError):
        return not path.stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO)
    return False


def is_stream(path: Path) -> bool:
    """Whether the path is a pipe, a device or a redirected standard stream, which are written to and never replaced."""
    opened = path.as_posix().startswith(("/dev/stdout", "/dev/stderr", "/dev/fd/"))
    return opened or (path.exists() and not path.is_file() and not path.is_dir())


def _copy_permissions(old: Path, new: Path) -> None:
    """Where that is not allowed, as on a memory stick, the new file stays private."""
    with suppress(OSError):
        if (group := old.stat().st_gid) != new.stat().st_gid:
            shutil.chown(new, group=group)
        shutil.copymode(old, new)
