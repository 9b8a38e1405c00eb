"""What a user can choose about the analysis of a book."""

import hashlib
import re
from dataclasses import dataclass, fields
from os import PathLike
from pathlib import Path

from emplot.causality.llm.source import CONCURRENCY, LlmSource, parse_source
from emplot.model.arguments import check_argument
from emplot.model.errors import InputError
from emplot.model.plot import SettingValue
from emplot.model.text import LANGUAGE_NAMES, LanguageCode
from emplot.reading.formats import booknlp

FILES = ("cast", "edits", "scenes", "norms", "kinds", "booknlp")
_OF_ONE_BOOK = ("title", "scenes", "edits", "booknlp")


@dataclass(frozen=True, slots=True, kw_only=True)
class Settings:
    """The options of `emplot analyze`. What is left at None is detected, or has a default.

    Attributes:
        language: The book's language code, as `--lang`.
        title: Replaces the title that the file gives.
        author: Replaces the author that the file gives.
        narrator: The name of a first-person narrator.
        verbatim: Analyse the file's text as it is, without removing front matter, notes or line breaks.
        chapters: The chapters to analyse, counted from 1: "3", "3-5" or "1,4-6".
        min_scene_words: The least length of a scene.
        causal: False leaves out the events and their links.
        events: The most events that the book may have.
        bonds: Forbid a link between two STAC classes that have no bond.
        llm: The language model to ask, as `--llm` names it.
        concurrency: How many requests that model is sent at once.
        cast: The path of a cast.toml, with corrections of the characters.
        edits: The path of an edits.toml, with corrections of events, links and scenes.
        scenes: The path of a file with your own scene boundaries.
        norms: The path of a table with your own ratings of valence and arousal.
        kinds: The path of a file with your own kinds of action.
        booknlp: The path of BookNLP's output, whose characters replace emplot's own.
    """

    language: LanguageCode | None = None
    title: str | None = None
    author: str | None = None
    narrator: str | None = None
    verbatim: bool = False
    chapters: str | None = None
    min_scene_words: int | None = None
    causal: bool = True
    events: int | None = None
    bonds: bool = False
    llm: str | None = None
    concurrency: int = CONCURRENCY
    cast: str | PathLike[str] | None = None
    edits: str | PathLike[str] | None = None
    scenes: str | PathLike[str] | None = None
    norms: str | PathLike[str] | None = None
    kinds: str | PathLike[str] | None = None
    booknlp: str | PathLike[str] | None = None

    def __post_init__(self) -> None:
        if isinstance(self.language, str):
            check_language(self.language)
        for field in fields(self):
            object.__setattr__(self, field.name, check_argument(field.name, getattr(self, field.name), field.type))
        if self.chapters is not None and not re.search(r"\d", self.chapters):
            raise InputError(f'{self.chapters!r} is no choice of chapters. Count them from 1: "3", "3-5" or "1,4-6".')
        if self.events is not None and self.events < 1:
            raise InputError(f"A book cannot have at most {self.events} events. Choose 1 or more.")
        if self.min_scene_words is not None and self.min_scene_words < 0:
            raise InputError(f"A scene cannot have at least {self.min_scene_words} words. Choose 0 or more.")
        if self.concurrency < 1:
            raise InputError(f"A model cannot be sent {self.concurrency} requests at once. Choose 1 or more.")
        if llm_source(self) and not self.causal:
            raise InputError("A language model always makes the causal graph. Leave out --llm or --no-causal.")


def check_language(language: str) -> None:
    if language not in LANGUAGE_NAMES:
        raise InputError(f"emplot does not read the language {language!r}. Choose {' or '.join(LANGUAGE_NAMES)}.")


def single_book_setting(settings: Settings) -> str | None:
    """The name of a setting that is given and cannot hold for several books."""
    return next((name for name in _OF_ONE_BOOK if getattr(settings, name)), None)


def llm_source(settings: Settings) -> LlmSource | None:
    """The language model or batch folder that the settings name, if any."""
    return None if settings.llm is None else parse_source(settings.llm, settings.concurrency)


def setting_files(settings: Settings) -> dict[str, Path]:
    """The files that the settings name, by the name of the setting."""
    return {name: Path(path).expanduser() for name in FILES if (path := getattr(settings, name)) is not None}


def recorded_settings(settings: Settings) -> dict[str, SettingValue]:
    """The settings as a result keeps them: with no path, so a file is known by the hash of its content."""
    values = {field.name: getattr(settings, field.name) for field in fields(settings)}
    del values["concurrency"]
    if source := llm_source(settings):
        values["llm"] = source.label
    return values | {name: sha256_of(path) for name, path in setting_files(settings).items()}


def sha256_of(path: Path) -> str | None:
    """The hash of a file, or of all files of a run of BookNLP. None for a pipe, which can be read only once."""
    try:
        if booknlp.is_run(path):
            return hashlib.sha256(" ".join(map(_digest, booknlp.files_of_run(path))).encode()).hexdigest()
        return _digest(path) if path.is_file() else None
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}). Check that you may open it.") from None


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
