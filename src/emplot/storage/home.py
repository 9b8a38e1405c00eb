"""The folder that holds models and caches."""

import os
from pathlib import Path

from platformdirs import user_data_path


def home() -> Path:
    """`EMPLOT_HOME`, or else the user's data folder: it holds paid-for answers, which a cache cleaner must not take."""
    named = os.environ.get("EMPLOT_HOME")
    return Path(named).expanduser() if named else user_data_path("emplot", appauthor=False)
