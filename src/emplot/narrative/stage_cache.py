"""Keeping what the narrative stages find before any correction, so that a rerun after one is quick."""

from collections.abc import Callable, Sequence
from typing import TypeVar, get_args

import numpy as np

from emplot.language import models
from emplot.model.story import Speech, SpeechKind
from emplot.model.text import Text
from emplot.narrative.story import Cast
from emplot.storage.cache import Arrays, cached, cached_value, code_fingerprint

T = TypeVar("T")

_CODE = ("language/**/*.py", "language/**/*.txt", "narrative/**/*.py", "weights/*.*z", "weights/cast/*")
_KINDS: tuple[SpeechKind, ...] = get_args(SpeechKind)


def remembered(kind: str, text: Text, compute: Callable[[], Arrays], *settings: object) -> Arrays:
    """What `compute` gives, or gave for the same text, settings, models and code."""
    return cached(kind, _key(text, settings), compute)


def remembered_value(kind: str, text: Text, shape: type[T], compute: Callable[[], T], *settings: object) -> T:
    """The same for a value that has a form in JSON."""
    return cached_value(kind, _key(text, settings), shape, compute)


def remembered_speech(text: Text, find: Callable[[], Sequence[Speech]]) -> tuple[Speech, ...]:
    def compute() -> Arrays:
        return {"spans": np.array([(span.start, span.end, _KINDS.index(span.kind)) for span in find()], np.int64)}

    spans = remembered("speech", text, compute)["spans"].tolist()
    return tuple(Speech(start, end, _KINDS[kind]) for start, end, kind in spans)


def remembered_cast(text: Text, narrator: str | None, find: Callable[[], Cast]) -> Cast:
    return remembered_value("cast", text, Cast, find, narrator)


def remembered_model_cast(text: Text, said: object, apply: Callable[[], Cast | None]) -> Cast | None:
    return remembered_value("model", text, tuple[Cast | None], lambda: (apply(),), said)[0]


def remembered_starts(text: Text, settings: object, find: Callable[[], Sequence[int]]) -> list[int]:
    starts: list[int] = remembered("scenes", text, lambda: {"starts": np.array(find())}, settings)["starts"].tolist()
    return starts


def _key(text: Text, settings: object) -> str:
    key = (code_fingerprint(*_CODE), models.versions(text.language), text.chapters, settings)
    return f"{key} {text.language} {text.content}"
