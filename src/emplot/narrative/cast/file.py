"""cast.toml: writing a cast for a reader to correct, and reading the corrections."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from emplot.model.story import Character, Mention


@dataclass(frozen=True, slots=True)
class Corrections:
    """What a user changed in a cast file."""


def read_corrections(path: Path) -> Corrections | None:
    """None for a file that emplot wrote and nobody edited."""
    return None


def cast_toml(characters: Sequence[Character], mentions: Sequence[Mention]) -> str:
    return "".join(f"[{x.id}]\nname = {json.dumps(x.name, ensure_ascii=False)}\n\n" for x in characters)
