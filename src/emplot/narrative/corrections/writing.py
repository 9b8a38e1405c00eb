"""Writing cast.toml: each character with what a reader needs to tell whether it is right."""

import json
import re
import tomllib
from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

from emplot.model.plot import Plot
from emplot.model.story import Mention
from emplot.model.text import place_of
from emplot.narrative.corrections.seal import seal

_AROUND = 45  # Characters on either side of the mention in a sample passage.
_MOST_RUNS = 12  # Of chapters.
_CUT_WORD = re.compile(r"\s\S*\Z")


def cast_toml(plot: Plot) -> str:
    """The file for a plot's cast, in the characters' order."""
    mentions: dict[str, list[Mention]] = defaultdict(list)
    for mention in plot.mentions:
        mentions[mention.character].append(mention)
    parts, tables = [(Path(__file__).parent / "instructions.txt").read_text(encoding="utf-8")], {}
    for character in plot.characters:
        table = {"name": character.name, "aliases": list(character.aliases), "gender": character.gender or "unknown"}
        lines = [f"{key} = {_toml(value)}" for key, value in table.items()] + ["narrator = true"] * character.narrator
        key = character.id if re.fullmatch(r"[\w-]+", character.id, re.ASCII) else _toml(character.id)
        own = mentions[character.id]
        heading = f"[{key}]  # {len(own)} mention{'s' * (len(own) != 1)}{_chapters(plot, own)}"
        parts.append("\n".join([heading, *_sample(plot, own), *lines, ""]))
        tables[character.id] = tomllib.loads("\n".join(lines))
    body = "\n".join(parts)
    return f"{body}\n{seal(body, tables)}\n"


def _chapters(plot: Plot, mentions: Sequence[Mention]) -> str:
    """As in ", in chapters 1-3, 7", by their running numbers."""
    numbers = sorted({place + 1 for x in mentions if (place := place_of(x.start, plot.chapters)) is not None})
    if len(plot.chapters) < 2 or not numbers:
        return ""
    runs = [[number for _, number in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])]
    shown = [f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs]
    shown = shown if len(shown) <= _MOST_RUNS else [*shown[: _MOST_RUNS - 1], "...", shown[-1]]
    return f", in chapter{'s' * (len(numbers) > 1)} {', '.join(shown)}"


def _sample(plot: Plot, mentions: Sequence[Mention]) -> list[str]:
    """The first use of a name or description, in brackets as a correction would have it."""
    first = next((x for x in mentions if x.kind != "pronoun"), mentions[0] if mentions else None)
    if first is None or plot.text.isspace():
        return []
    start = max(first.start - _AROUND, 0)
    before, after = plot.text[start : first.start], plot.text[first.end : first.end + _AROUND]
    before = re.sub(r"^\S*", "", before) if start else before
    after = _CUT_WORD.sub("", after) if first.end + _AROUND < len(plot.text) else after
    passage = f"{before}[{plot.text[first.start : first.end]}]{after}"
    printable = "".join(letter if letter.isprintable() else " " for letter in passage)
    return [f"# ... {' '.join(printable.split())} ..."]


def _toml(value: object) -> str:
    """JSON's strings and lists are TOML's, but for one control character and lone surrogates."""
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f").encode(errors="replace").decode()
