"""Writing a file whole or not at all."""

import os
import secrets
from contextlib import suppress
from pathlib import Path

from emplot.model.errors import OutputError


def write_whole(path: Path, content: str | bytes) -> None:
    """Replace the file in one step, so that an interruption leaves the old one. Text is UTF-8, line ends untouched."""
    data = content.encode() if isinstance(content, str) else content
    target = Path(os.path.realpath(path))  # A link stays a link.
    draft = target.parent / f".{target.name[:48]}.{secrets.token_hex(4)}.part"
    try:
        if _is_stream(path):
            with path.open("ab") as file:
                file.write(data)
            return
        target.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise OutputError(f"{path}: cannot be written ({error.strerror}). Choose another place.") from None
    finally:
        with suppress(OSError):
            draft.unlink()


def _is_stream(path: Path) -> bool:
    """A pipe or a device must not be replaced, nor the file that a shell has opened as standard output."""
    opened = path.as_posix().startswith(("/dev/stdout", "/dev/stderr", "/dev/fd/"))
    return opened or (path.exists() and not path.is_file() and not path.is_dir())
