"""Footnotes, their marks and the captions of pictures, where they are written into the text."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from emplot.reading.draft import PAGE_OPENS, Block, ends_sentence
from emplot.reading.headings import names
from emplot.reading.words import any_term

LONGEST_ASIDE = 12  # Blocks. A bracket that is not closed by then never is, and the story must not go with it.
STAR_REACH = 12  # Blocks between an asterisk and its note.

_ASIDE = re.compile(rf"\[\s?{any_term('aside')}(?:\s\w{{1,4}})?(?=\s?[:.\]])", re.IGNORECASE)
_LETTERED = re.compile(rf"\[(?i:{any_term('aside')}) ([A-Za-z]):")
_IMAGE = re.compile(r"\{[^{}]{0,400}\.(?:jpe?g|png|gif)\}", re.IGNORECASE)
_BRACKET = re.compile(r"[\[\]]")
_MARK = re.compile(rf" ?(?<!{PAGE_OPENS})(\[(?:\d{{1,3}}|[A-Za-z]|\*{{1,3}}|†)\]|\{{\d{{1,3}}[a-z]?\}})")
_STAR = re.compile(r" ?\[\*{1,3}\]|(?<=[^\s*]) ?\n?\*{1,2}(?:\(\d\))?\)?(?![\w*]| \*)")
_CLOSING = '[.,;:!?"”“«’]'
_GLUED = re.compile(rf"[0-9](?:(?<=[a-zäöüß]{{3}}{_CLOSING}.)|(?<=[a-zäöüß]{{2}}{_CLOSING}{{2}}.))[0-9]{{0,2}}(?!\S)")
_RAISED = re.compile(rf"[⁰¹²³⁴-⁹](?:(?<={_CLOSING}.)|(?<=[^\W\d]{{3}}.))[⁰¹²³⁴-⁹]*")
_STARRED = re.compile(r"\*{1,2}(?:\(\d\))?\)? ?(?=[^\s*])[^*]*(?:\*[^*]*)?")


def without_notes(blocks: Sequence[Block]) -> list[Block]:
    lettered = {f"[{letter}]" for block in blocks for letter in _LETTERED.findall(block.text)}
    return _without_raised(_without_footnotes(_without_asides(blocks), lettered))


def _without_raised(blocks: list[Block]) -> list[Block]:
    """Text that was saved from a word processor has its marks as plain numbers, known by their counting up."""
    numbers = [int(mark) for block in blocks for mark in _GLUED.findall(block.text)]
    counts_up = len(numbers) > 2 and sum(b > a or b == 1 for a, b in pairwise(numbers)) >= 0.8 * (len(numbers) - 1)
    texts = (_RAISED.sub("", _GLUED.sub("", block.text) if counts_up else block.text) for block in blocks)
    return [
        block if text == block.text else replace(block, text=text) for block, text in zip(blocks, texts, strict=True)
    ]


def _without_asides(blocks: Sequence[Block]) -> list[Block]:
    """Takes out "[Illustration: …]" and "[Footnote 1: …]", which may run over several paragraphs."""
    kept: list[Block] = []
    place = 0
    while place < len(blocks):
        block = blocks[place]
        place += 1
        if "[" not in block.text and "{" not in block.text:
            kept.append(block)
            continue
        text, open_at = _cut_asides(_IMAGE.sub("", block.text))
        if open_at is not None:
            depth = text.count("[", open_at) - text.count("]", open_at)
            for ahead, later in enumerate(blocks[place : place + LONGEST_ASIDE], 1):
                if (close := _closing(later.text, 0, depth)) is not None:
                    text, place = text[:open_at] + later.text[close:], place + ahead
                    break
                depth += later.text.count("[") - later.text.count("]")
        kept.append(replace(block, text=text.strip()))
    return kept


def _cut_asides(text: str) -> tuple[str, int | None]:
    """The text less its asides, and where in that one is left open."""
    pieces, position = [], 0
    while match := _ASIDE.search(text, position):
        pieces.append(text[position : match.start()].rstrip(" "))
        if (close := _closing(text, match.end(), 1)) is None:
            return "".join(pieces) + text[match.start() :], sum(map(len, pieces))
        position = close
    return "".join(pieces) + text[position:], None


def _closing(text: str, start: int, depth: int) -> int | None:
    for bracket in _BRACKET.finditer(text, start):
        depth += 1 if bracket[0] == "[" else -1
        if depth <= 0:
            return bracket.end()
    return None


def _without_footnotes(blocks: Sequence[Block], lettered: set[str]) -> list[Block]:
    """A paragraph that begins with a mark is a footnote only if the text before it has that mark too."""
    kept: list[Block] = []
    marks: set[str] = set()
    answered = set(lettered)
    starred: list[int] = []
    interrupted = False
    for block in blocks:
        text = block.text
        mark = _MARK.match(text)
        if mark and mark[1] in marks:
            answered.add(mark[1])
        elif starred and len(kept) - starred[-1] <= STAR_REACH and _STARRED.fullmatch(text) and text[-1] != "*":
            kept[starred[-1]] = replace(kept[starred[-1]], text=_STAR.sub("", kept[starred[-1]].text))
            if len(starred) > 1 and len(kept) - starred[-2] <= STAR_REACH:
                starred.pop()
        elif text:
            marks.update(found[1] for found in _MARK.finditer(text, 1))
            if interrupted and kept and text[0].islower() and not ends_sentence(kept[-1].text):
                kept[-1] = replace(kept[-1], text=f"{kept[-1].text}\n{text}", end=block.end)
            else:
                kept.append(block)
            if "*" in text and text[0] != "*" and _STAR.search(text):
                starred.append(len(kept) - 1)
            interrupted = False
            continue
        if kept and names("notes", kept[-1].text):
            kept.pop()
            starred.clear()
        interrupted = True
    return [_unmarked(block, answered) for block in kept] if marks else kept


def _unmarked(block: Block, answered: set[str]) -> Block:
    """A letter in brackets may be the author's or an editor's own; a number after a word is always a mark."""

    def unless_mark(match: re.Match[str]) -> str:
        return "" if match.start() and (match[1] in answered or not match[1][1].isalpha()) else match[0]

    return replace(block, text=_MARK.sub(unless_mark, block.text))
