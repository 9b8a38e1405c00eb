"""Finding out before any long work what would make it fail."""

import os
from collections.abc import Callable, Mapping
from dataclasses import fields, replace
from pathlib import Path
from typing import TypeVar

from emplot.analysis.settings import Settings, check_language, llm_source, setting_files
from emplot.causality.edits.file import read_edits
from emplot.causality.llm.source import check_ready
from emplot.model.arguments import ArgumentError, check_argument
from emplot.model.errors import ModelError
from emplot.model.text import Chapter, Page, Text
from emplot.narrative.affect.file import read_norms
from emplot.narrative.corrections.reading import read_corrections
from emplot.narrative.kinds import read_kinds

D = TypeVar("D", Text, Chapter, Page)


def check_settings(settings: Settings) -> None:
    """Raise what every book would raise with these settings."""
    check_corrections(settings)
    _try_reading(settings, {"norms": read_norms, "kinds": read_kinds})
    if source := llm_source(settings):
        check_ready(source)
    if os.environ.get("EMPLOT_DEVICE") == "cuda":
        import ctranslate2

        if not ctranslate2.get_cuda_device_count():
            raise ModelError("No NVIDIA GPU with a working driver was found. Run with --device cpu.")


def validate_text(text: Text) -> Text:
    """A user's own `Text` in plain types, with chapters and pages that lie inside it, in order."""
    if isinstance(text.language, str):
        check_language(text.language)
    text = _checked_fields("Text", text)
    chapters = tuple(_checked_fields(f"Text.chapters[{n}]", chapter) for n, chapter in enumerate(text.chapters))
    pages = tuple(_checked_fields(f"Text.pages[{n}]", page) for n, page in enumerate(text.pages))
    offsets = {"chapters": [x for c in chapters for x in (c.start, c.end)], "pages": [page.start for page in pages]}
    for name, found in offsets.items():
        if (bounded := [0, *found, len(text.content)]) != sorted(bounded):
            raise ArgumentError(f"`Text.{name}` must be in order, and within its {len(text.content):,} characters.")
    return replace(text, chapters=chapters, pages=pages)


def _checked_fields(name: str, value: D) -> D:
    plain = {x.name: check_argument(f"{name}.{x.name}", getattr(value, x.name), x.type) for x in fields(value)}
    return replace(value, **plain)


def check_corrections(settings: Settings) -> None:
    """Raise `InputError` if the settings' cast.toml or edits.toml has a mistake."""
    _try_reading(settings, {"cast": read_corrections, "edits": read_edits})


def _try_reading(settings: Settings, readers: Mapping[str, Callable[[Path], object]]) -> None:
    for name, path in setting_files(settings).items():
        if name in readers and not path.is_fifo():  # A pipe can be read only once.
            readers[name](path)
