"""Removes what a transcriber puts in square brackets: captions, pictures and footnotes."""

import re
from collections.abc import Sequence
from dataclasses import replace

from emplot.reading.cleanup.initials import initial_of_picture
from emplot.reading.draft import Block
from emplot.reading.words import any_term

LONGEST_BRACKET = 12  # Blocks. A bracket that is not closed by then never is, and the story must not go with it.

_NOTE_OPENING = re.compile(rf"\[\s?{any_term('aside')}(?:\s\w{{1,4}})?(?=\s?[:.\]])", re.IGNORECASE)
_LETTERED = re.compile(rf"\[(?i:{any_term('aside')}) ([A-Za-z]):")
_IMAGE = re.compile(r"\{[^{}]{0,400}\.(?:jpe?g|png|gif)\}", re.IGNORECASE)
_BRACKET = re.compile(r"[\[\]]")
_PICTURE = re.compile(rf"\[\s?{any_term('aside')}(?:: ?([^\[\]]{{1,40}}))?\]", re.IGNORECASE)


def find_lettered_marks(blocks: Sequence[Block]) -> set[str]:
    """The marks, such as "[A]", for which the text has a "[Footnote A: …]"."""
    return {f"[{letter}]" for block in blocks for letter in _LETTERED.findall(block.text)}


def remove_transcriber_notes(blocks: Sequence[Block]) -> list[Block]:
    """Removes "[Illustration: …]" and "[Footnote 1: …]", which may run over several paragraphs.

    A picture just before a block may show its first letter, and is recorded as the block's `initial`.
    """
    kept: list[Block] = []
    index, initial = 0, ""
    while index < len(blocks):
        block = blocks[index]
        index += 1
        if picture := _PICTURE.match(block.text):
            initial = initial_of_picture(picture[1] or "")
            if picture.end() == len(block.text):
                continue
            initial += " " * (block.text[picture.end()] == " " and initial.isalpha())
        block, initial = replace(block, initial=initial) if initial else block, ""
        if "[" not in block.text and "{" not in block.text:
            kept.append(block)
            continue
        text, open_at = _cut_notes(_IMAGE.sub("", block.text))
        if open_at is not None:
            depth = text.count("[", open_at) - text.count("]", open_at)
            for ahead, later in enumerate(blocks[index : index + LONGEST_BRACKET], 1):
                if (close := _find_closing_bracket(later.text, 0, depth)) is not None:
                    text, index = text[:open_at] + later.text[close:], index + ahead
                    break
                depth += later.text.count("[") - later.text.count("]")
        kept.append(replace(block, text=text.strip()))
    return kept


def _cut_notes(text: str) -> tuple[str, int | None]:
    """The text without its notes, and the offset in it of a note that is not closed."""
    pieces, position = [], 0
    while match := _NOTE_OPENING.search(text, position):
        pieces.append(text[position : match.start()].rstrip(" "))
        if (close := _find_closing_bracket(text, match.end(), 1)) is None:
            return "".join(pieces) + text[match.start() :], sum(map(len, pieces))
        position = close
    return "".join(pieces) + text[position:], None


def _find_closing_bracket(text: str, start: int, depth: int) -> int | None:
    """The offset after the bracket that closes `depth` open ones, or None."""
    for bracket in _BRACKET.finditer(text, start):
        depth += 1 if bracket[0] == "[" else -1
        if depth <= 0:
            return bracket.end()
    return None
