"""The folder that holds models and caches."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Literal, get_args

from platformdirs import user_data_path

PrivateFolder = Literal["cache", "answers", "exports"]
"""The folders that hold data from the user's books. Models may be shared."""


def home() -> Path:
    """Return `EMPLOT_HOME`, or else the user's data folder: a cache cleaner must not delete the paid-for answers in it.

    A private folder in it that others can enter is closed to them.
    """
    configured = os.environ.get("EMPLOT_HOME")
    folder = Path(configured).expanduser() if configured else user_data_path("emplot", appauthor=False)
    for private in (folder / name for name in get_args(PrivateFolder)):
        with suppress(OSError):
            if private.is_dir() and private.stat().st_mode & 0o077:
                private.chmod(0o700)
    return folder


def private_folder(name: PrivateFolder) -> Path:
    """Return a folder of the home, and create it so that only the user can enter it."""
    folder = home() / name
    with suppress(OSError):  # Whoever then cannot write there says so.
        folder.mkdir(0o700, parents=True, exist_ok=True)
    return folder
