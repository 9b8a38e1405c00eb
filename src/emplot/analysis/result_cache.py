"""Keeping in the cache what is found in the uncorrected story, so that a rerun after a correction can do without it."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from emplot.analysis.settings import Settings, files_of, recorded
from emplot.model.text import Text
from emplot.narrative.stage_cache import remembered_value
from emplot.storage.cache import code_fingerprint

T = TypeVar("T")

# What the findings depend on besides the narrative stages.
_PACKAGES = ("analysis", "causality", "files", "model", "network", "reading", "storage", "world")
_CODE = (*(f"{package}/**/*.py" for package in _PACKAGES), "weights/**/*.*")


def remembered_finding(kind: str, text: Text, settings: Settings, shape: type[T], find: Callable[[], T]) -> T:
    """Nothing is kept that depends on a language model's answers, or on a file that can be read only once."""
    decisive = replace(settings, cast=None, edits=None, author=None)
    if settings.llm or any(path.is_fifo() for path in files_of(decisive).values()):
        return find()
    return remembered_value(kind, text, shape, find, recorded(decisive), text.title, code_fingerprint(*_CODE))
