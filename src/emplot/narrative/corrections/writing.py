"""Writing cast.toml: each character with what a reader needs to tell whether it is right."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

import tomlkit

from emplot.model.plot import Plot
from emplot.model.story import Character, Mention
from emplot.model.text import index_at
from emplot.narrative.corrections.checksums import checksum_line

_AROUND = 45  # Characters on either side of the mention in a sample passage.
_MOST_RUNS = 12  # Of chapters.
_CUT_WORD = re.compile(r"\s\S*\Z")


def cast_toml(plot: Plot) -> str:
    """The file for a plot's cast, in the characters' order."""
    mentions: dict[str, list[Mention]] = defaultdict(list)
    for mention in plot.mentions:
        mentions[mention.character].append(mention)
    document, tables = tomlkit.document(), {}
    for character in plot.characters:
        own, table = mentions[character.id], tomlkit.table()
        table.comment(f"{len(own)} mention{'s' * (len(own) != 1)}{_chapter_list(plot, own)}")
        table.trivia.comment_ws = "  "
        if sample := _sample(plot, own):
            table.add(tomlkit.comment(sample))
        table.update(_values(character))
        document[character.id], tables[character.id] = table, table.unwrap()
    instructions = (Path(__file__).parent / "instructions.txt").read_text(encoding="utf-8")
    body = f"{instructions}\n{document.as_string()}"
    return f"{body}\n{checksum_line(body, tables)}\n"


def _values(character: Character) -> dict[str, object]:
    aliases = [_writable(alias) for alias in character.aliases]
    narrator = {"narrator": True} if character.narrator else {}
    return {"name": _writable(character.name), "aliases": aliases, "gender": character.gender or "unknown", **narrator}


def _chapter_list(plot: Plot, mentions: Sequence[Mention]) -> str:
    """As in ", in chapters 1-3, 7", by their running numbers."""
    numbers = sorted({index + 1 for x in mentions if (index := index_at(x.start, plot.chapters)) is not None})
    if len(plot.chapters) < 2 or not numbers:
        return ""
    runs = [[number for _, number in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])]
    shown = [f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs]
    shown = shown if len(shown) <= _MOST_RUNS else [*shown[: _MOST_RUNS - 1], "...", shown[-1]]
    return f", in chapter{'s' * (len(numbers) > 1)} {', '.join(shown)}"


def _sample(plot: Plot, mentions: Sequence[Mention]) -> str:
    """The first use of a name or description, in brackets as a correction would have it."""
    first = next((x for x in mentions if x.kind != "pronoun"), mentions[0] if mentions else None)
    if first is None or plot.text.isspace():
        return ""
    start = max(first.start - _AROUND, 0)
    before, after = plot.text[start : first.start], plot.text[first.end : first.end + _AROUND]
    before = re.sub(r"^\S*", "", before) if start else before
    after = _CUT_WORD.sub("", after) if first.end + _AROUND < len(plot.text) else after
    passage = f"{before}[{plot.text[first.start : first.end]}]{after}"
    printable = "".join(letter if letter.isprintable() else " " for letter in passage)
    return f"... {' '.join(printable.split())} ..."


def _writable(name: str) -> str:
    """UTF-8 cannot hold a lone surrogate."""
    return name.encode(errors="replace").decode()
