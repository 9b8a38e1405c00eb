"""The folder that holds models and caches."""

import os
from contextlib import suppress
from pathlib import Path

from platformdirs import user_data_path

PRIVATE = ("cache", "answers")  # They hold the words of the user's books. Models may be shared.


def home() -> Path:
    """`EMPLOT_HOME`, or else the user's data folder: it holds paid-for answers, which a cache cleaner must not take.

    Its private folders are made, or closed to others if they were open, before anything can be put into them.
    """
    named = os.environ.get("EMPLOT_HOME")
    folder = Path(named).expanduser() if named else user_data_path("emplot", appauthor=False)
    for private in (folder / name for name in PRIVATE):
        with suppress(OSError):  # Whoever then cannot write there says so.
            private.mkdir(0o700, parents=True, exist_ok=True)
            if private.stat().st_mode & 0o077:
                private.chmod(0o700)
    return folder
