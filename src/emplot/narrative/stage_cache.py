"""The stage cache: results of the narrative stages before any correction, so that a rerun after one is quick."""

from collections.abc import Callable, Sequence
from typing import TypeVar, get_args

import numpy as np

from emplot.language import models
from emplot.model.story import Speech, SpeechKind
from emplot.model.text import Text
from emplot.narrative.story import Cast
from emplot.storage.cache import Arrays, cached, cached_value, code_fingerprint

T = TypeVar("T")

_PACKAGES = ("language", "model", "narrative", "storage")
_CODE = (*(f"{package}/**/*.py" for package in _PACKAGES), "language/**/*.txt", "weights/*.*z", "weights/cast/*")
_KINDS: tuple[SpeechKind, ...] = get_args(SpeechKind)


def cached_stage(kind: str, text: Text, compute: Callable[[], Arrays], *settings: object) -> Arrays:
    """The arrays that `compute` gives, or gave earlier for the same text, settings, models and code."""
    return cached(kind, _key(text, settings), compute)


def cached_stage_value(kind: str, text: Text, shape: type[T], compute: Callable[[], T], *settings: object) -> T:
    """Like `cached_stage`, for a value of the type `shape`, which is stored as JSON."""
    return cached_value(kind, _key(text, settings), shape, compute)


def cached_speech(text: Text, find: Callable[[], Sequence[Speech]]) -> tuple[Speech, ...]:
    def compute() -> Arrays:
        return {"spans": np.array([(span.start, span.end, _KINDS.index(span.kind)) for span in find()], np.int64)}

    spans = cached_stage("speech", text, compute)["spans"].tolist()
    return tuple(Speech(start, end, _KINDS[kind]) for start, end, kind in spans)


def cached_cast(text: Text, narrator: str | None, find: Callable[[], Cast]) -> Cast:
    return cached_stage_value("cast", text, Cast, find, narrator)


def cached_model_cast(text: Text, said: object, apply: Callable[[], Cast | None]) -> Cast | None:
    return cached_stage_value("model", text, tuple[Cast | None], lambda: (apply(),), said)[0]


def cached_scene_starts(text: Text, settings: object, find: Callable[[], Sequence[int]]) -> list[int]:
    starts: list[int] = cached_stage("scenes", text, lambda: {"starts": np.array(find())}, settings)["starts"].tolist()
    return starts


def _key(text: Text, settings: object) -> str:
    key = (code_fingerprint(*_CODE), models.versions(text.language), text.chapters, settings)
    return f"{key} {text.language} {text.content}"
