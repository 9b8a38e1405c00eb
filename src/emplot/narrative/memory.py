"""Keeping what the narrative stages find before any correction, so that a rerun after one is quick."""

import hashlib
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import TypeVar, get_args

import msgspec
import numpy as np

from emplot.language import models
from emplot.model.story import Speech, SpeechKind
from emplot.model.text import Text
from emplot.narrative.story import Cast
from emplot.storage.cache import Arrays, cached

T = TypeVar("T")

_CODE = ("language/**/*.py", "language/words/*/*.txt", "narrative/**/*.py", "weights/*.*z", "weights/cast/*")
_KINDS: tuple[SpeechKind, ...] = get_args(SpeechKind)


def remembered(kind: str, text: Text, compute: Callable[[], Arrays], *settings: object) -> Arrays:
    """What `compute` gives, or gave for the same text, settings, models and code."""
    key = (code_fingerprint(*_CODE), models.versions(text.language), text.chapters, settings)
    return cached(kind, f"{key} {text.language} {text.content}", compute)


def remembered_value(kind: str, text: Text, shape: type[T], compute: Callable[[], T], *settings: object) -> T:
    """The same for a value that has a form in JSON."""
    stored = remembered(
        kind, text, lambda: {"json": np.frombuffer(msgspec.json.encode(compute()), np.uint8)}, *settings
    )
    return msgspec.json.decode(stored["json"].tobytes(), type=shape)


def remembered_speech(text: Text, find: Callable[[], Sequence[Speech]]) -> tuple[Speech, ...]:
    def compute() -> Arrays:
        return {"spans": np.array([(span.start, span.end, _KINDS.index(span.kind)) for span in find()], np.int64)}

    spans = remembered("speech", text, compute)["spans"].tolist()
    return tuple(Speech(start, end, _KINDS[kind]) for start, end, kind in spans)


def remembered_cast(text: Text, narrator: str | None, find: Callable[[], Cast]) -> Cast:
    stored = remembered("cast", text, lambda: {"cast": np.frombuffer(msgspec.json.encode(find()), np.uint8)}, narrator)
    return msgspec.json.decode(stored["cast"].tobytes(), type=Cast)


def remembered_model_cast(text: Text, said: object, apply: Callable[[], Cast | None]) -> Cast | None:
    stored = remembered("model", text, lambda: {"cast": np.frombuffer(msgspec.json.encode(apply()), np.uint8)}, said)
    cast: Cast | None = msgspec.json.decode(stored["cast"].tobytes(), type=Cast | None)
    return cast


def remembered_starts(text: Text, settings: object, find: Callable[[], Sequence[int]]) -> list[int]:
    starts: list[int] = remembered("scenes", text, lambda: {"starts": np.array(find())}, settings)["starts"].tolist()
    return starts


@cache
def code_fingerprint(*patterns: str) -> str:
    """Of the package's code, word lists and weights that match the patterns."""
    package, digest = Path(__file__).parent.parent, hashlib.sha256()
    for pattern in patterns:
        for path in sorted(package.glob(pattern)):
            digest.update(path.read_bytes())
    return digest.hexdigest()
