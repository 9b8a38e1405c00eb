"""The cast that the first release listed in its requests to a language model.

Answers are stored by their request, and the cast is found otherwise today. So a folder that has such answers goes on
listing that cast, until its text or what the user says of its characters changes.
"""

import hashlib
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import msgspec

from emplot.analysis.record import PROMPT_CAST, BookFolder
from emplot.model.errors import InputError
from emplot.model.plot import SettingValue
from emplot.model.story import Character, Mention
from emplot.output import plot_json

_DECISIVE = ("llm", "cast", "narrator", "booknlp")


class PromptCast(msgspec.Struct, frozen=True):
    """`inputs` is a hash of the text and the settings for which it holds."""

    inputs: str
    characters: tuple[Character, ...]
    mentions: tuple[Mention, ...]


def prompt_cast_for(folder: Path, content: str, settings: Mapping[str, SettingValue]) -> PromptCast | None:
    """That of the folder, if it holds for this text and these recorded settings."""
    found = released_prompt_cast(folder)
    with suppress(OSError, ValueError, RecursionError, msgspec.DecodeError):
        found = found or msgspec.json.decode((folder / PROMPT_CAST).read_bytes(), type=PromptCast)
    return found if found and found.inputs == _inputs(content, settings) else None


def released_prompt_cast(folder: Path) -> PromptCast | None:
    """That of the folder's plot.json, if the first release wrote it with a language model."""
    held = BookFolder(folder)
    if not (held.is_of_first_release and held.settings_of_result.get("llm")):
        return None
    try:
        plot = plot_json.load(folder)
    except InputError:
        return None
    return PromptCast(_inputs(plot.text, plot.provenance.settings), plot.characters, plot.mentions)


def _inputs(content: str, settings: Mapping[str, SettingValue]) -> str:
    parts = [content, *(str(settings.get(name)) for name in _DECISIVE)]
    return hashlib.sha256("\0".join(parts).encode(errors="replace")).hexdigest()
