"""Caching the results for the uncorrected story, so that a rerun after a correction need not build that story."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from emplot.analysis.settings import Settings, recorded_settings, setting_files
from emplot.model.text import Text
from emplot.narrative.stage_cache import cached_stage_value
from emplot.storage.cache import code_fingerprint

T = TypeVar("T")

# What the results depend on besides the narrative stages.
_PACKAGES = ("analysis", "causality", "files", "network", "reading", "world")
_CODE = (*(f"{package}/**/*.py" for package in _PACKAGES), "weights/**/*.*")


def cached_result(kind: str, text: Text, settings: Settings, shape: type[T], find: Callable[[], T]) -> T:
    """The cached result of `find`, a value of the type `shape`.

    Nothing is cached that depends on a language model's answers, or on a file that can be read only once.
    """
    decisive = replace(settings, cast=None, edits=None, author=None)
    if settings.llm or any(path.is_fifo() for path in setting_files(decisive).values()):
        return find()
    return cached_stage_value(
        kind, text, shape, find, recorded_settings(decisive), text.title, code_fingerprint(*_CODE)
    )
