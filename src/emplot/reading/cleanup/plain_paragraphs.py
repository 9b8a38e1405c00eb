"""Finds the paragraphs of plain text, which may be wrapped or not, and separated by blank lines, indents or nothing."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import multimode

from emplot.reading.draft import LINE_BREAK, Block, ends_sentence, in_title_case, is_title
from emplot.reading.structure.headings import parse_numbered_heading

WIDEST_WRAP = 135  # Characters. Editors wrap at 60 to 132.
SHORT_LINE = 0.75  # Of the width. A wrapped line is never shorter, unless a very long word follows it.
LONGEST_VERSE = 80
LONGEST_PARAGRAPH = 40  # Lines, on average. Where blank lines are rarer than that, they separate chapters.

_LINE = re.compile(r"([^\r\n\x85\u2028\u2029]*)(?:\r{1,2}\n|[\r\n\x85\u2028]|(\u2029)|\Z)")


@dataclass(frozen=True, slots=True)
class _Line:
    text: str
    start: int
    indent: int
    gap: int  # Blank lines above it.

    @property
    def width(self) -> int:
        return self.indent + len(self.text)


def split_paragraphs(text: str, start: int = 0, end: int | None = None) -> list[Block]:
    """The paragraphs and stanzas of `text[start:end]`, each with its offsets in `text`."""
    lines = _undo_double_spacing(list(_split_lines(text, start, len(text) if end is None else end)))
    if not lines:
        return []
    width = _wrap_width(lines)
    groups = list(_group_lines(lines, _wrapped_starts(lines, width) if width else _unwrapped_starts(lines)))
    usual_gap = min(multimode(group[0].gap for group in groups[1:] or groups))
    return [
        Block(
            (LINE_BREAK if _is_verse(group, width) else "\n").join(line.text for line in group),
            space_above=group[0].gap > usual_gap,
            start=group[0].start,
            end=group[-1].start + len(group[-1].text),
            indent=group[0].indent,
        )
        for group in groups
    ]


def _split_lines(text: str, start: int, end: int) -> Iterator[_Line]:
    gap = 0
    for match in _LINE.finditer(text, start, end):
        bare = match[1].lstrip("\ufeff").lstrip()
        if bare:
            lead = match[1][: -len(bare)]
            yield _Line(bare.rstrip(), match.start() + len(lead), len(lead.strip("\ufeff\f").expandtabs(4)), gap)
        gap = (0 if bare else gap + 1) + bool(match[2])


def _undo_double_spacing(lines: list[_Line]) -> list[_Line]:
    """Removes the blank line after every line that a wrong conversion of line ends leaves."""
    broken = sum(b.gap == 1 and b.text[0].islower() and not ends_sentence(a.text) for a, b in pairwise(lines))
    if broken > max(len(lines) / 4, 2) and all(line.gap for line in lines[1:]):
        return [replace(line, gap=line.gap // 2) for line in lines]
    return lines


def _wrap_width(lines: Sequence[_Line]) -> int:
    """The width to which the text is wrapped, or 0. Wrapped lines end in the middle of a sentence."""
    followed = [a for a, b in pairwise(lines) if not b.gap]
    broken = sorted(line.width for line in followed if not ends_sentence(line.text))
    in_long_lines = sum(len(line.text) for line in lines if line.width > WIDEST_WRAP)
    if len(broken) <= len(followed) / 4 or in_long_lines * 2 > sum(len(line.text) for line in lines):
        return 0
    width = broken[len(broken) * 9 // 10]
    # Headings and verse break off too, but are shorter than the paragraphs around them.
    return width if sum(line.width > width / SHORT_LINE for line in lines) * 5 <= len(lines) else 0


def _group_lines(lines: Sequence[_Line], starts: Sequence[bool]) -> Iterator[Sequence[_Line]]:
    edges = [0, *(index for index in range(1, len(lines)) if lines[index].gap or starts[index - 1]), len(lines)]
    return (lines[a:b] for a, b in pairwise(edges))


def _unwrapped_starts(lines: Sequence[_Line]) -> list[bool]:
    """For each line of unwrapped text but the first, whether it begins a paragraph. Verse and stray wraps do not."""
    blank_lines = sum(line.gap > 0 for line in lines) * 2 >= len(lines) - 1
    starts = []
    for chunk in _group_lines(lines, [False] * len(lines)):
        short = all(len(line.text) <= LONGEST_VERSE for line in chunk)
        stanza = blank_lines and short and not all(line.text.rstrip("\"'“”‘’«»")[-1:] in ".!?" for line in chunk)
        starts.append(True)
        for a, b in pairwise(chunk):
            runs_on = b.text[0].islower() and (a.text[-1] in ",-" or not ends_sentence(a.text))
            starts.append(_is_heading_of(a, b) or not (stanza or runs_on))
    return starts[1:]


def _wrapped_starts(lines: Sequence[_Line], width: int) -> list[bool]:
    """For each line of wrapped text but the first, whether it begins a paragraph even without a blank line above.

    An indent shows that. In a text with neither indents nor blank lines, a short line before it does.
    """
    margin = sorted(line.indent for line in lines)[len(lines) // 10]
    chunks = 1 + sum(line.gap > 0 for line in lines[1:])
    first_lines = sum(not (a.gap or b.gap) and a.indent > margin >= b.indent for a, b in pairwise(lines))
    indented = first_lines * 3 >= chunks
    stops_short = [ends_sentence(a.text) and _leaves_room(a, b, width) for a, b in pairwise(lines)]
    unmarked = sum(stop and not line.gap for stop, line in zip(stops_short, lines[1:], strict=True)) > chunks
    unmarked = not indented and (unmarked or chunks == 1 or len(lines) > LONGEST_PARAGRAPH * chunks)

    def starts(a: _Line, b: _Line, stop: bool) -> bool:
        if indented and b.indent > margin:
            verse = a.indent > margin and max(a.width, b.width) < width * SHORT_LINE and a.text[-1].isalpha()
            return not (verse or (a.indent == b.indent and b.text[0].islower())) or (
                is_title(a.text) and a.text.isupper()
            )
        titled = a.width < width * SHORT_LINE and is_title(a.text) and b.width >= width * SHORT_LINE
        if unmarked:
            return not b.text[0].islower() and (stop or (titled and _leaves_room(a, b, width)) or _is_heading_of(a, b))
        return (a.gap > 0 or a is lines[0] or indented) and a.width < width * SHORT_LINE and _is_heading_of(a, b, width)

    return [starts(a, b, stop) for (a, b), stop in zip(pairwise(lines), stops_short, strict=True)]


def _leaves_room(line: _Line, following: _Line, width: int) -> bool:
    """Whether the next word would have fitted on the line with ease."""
    return line.width + len(following.text[:40].split(" ", 1)[0]) < width * 0.92


def _is_heading_of(line: _Line, following: _Line, width: int = 0) -> bool:
    """Whether the line is a numbered heading with its chapter's text directly below it."""
    long = following.width >= width * SHORT_LINE if width else False
    prose = not in_title_case(following.text) and (long or following.text[-1] in '."”«“' or len(following.text) > 100)
    return prose and len(line.text) <= LONGEST_VERSE and parse_numbered_heading(line.text.strip("_")) is not None


def _is_verse(lines: Sequence[_Line], width: int) -> bool:
    if len(lines) < 2:
        return False
    capitals = sum(not line.text.lstrip("\"'“‘„»«_(")[:1].islower() for line in lines[1:])
    if not width:
        return capitals > 0 or all(len(line.text) < LONGEST_VERSE / 2 for line in lines)
    short = sum(_leaves_room(a, b, width) for a, b in pairwise(lines))
    return min(short, capitals) > (len(lines) - 1) * 0.7 or all(line.width < width / 2 for line in lines)
