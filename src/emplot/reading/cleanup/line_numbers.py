"""Removes the numbers that an edition prints beside every fifth or tenth line."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from emplot.reading.draft import LINE_BREAK, Block
from emplot.reading.structure.headings import parse_numbered_heading

STEP = 5  # Lines. Editions that count in tens count in fives as well.
WIDEST_STEP = 20
LONGEST_LINE = 120  # Characters. Anything longer is a paragraph.

_ENDING = re.compile(r"(?<=[^\s\d])\s+[\[(]?(\d{0,4}[05])[\])]?\s*$")
_OPENING = re.compile(r"^\s*[\[(]?(\d{0,4}[05])[\])]?\s+(?=[^\s\d])")
_BREAK = re.compile(f"([\n\u2029{LINE_BREAK}])")
_MARGIN = re.compile(r"\s{3}|\t")


def find_line_numbers(lines: Sequence[str]) -> dict[int, re.Match[str]]:
    """The line number at the start or end of each line that has one, by the line's index.

    Two numbers are line numbers if their difference is the number of lines between them. A single one is if it stands
    far out in the margin.
    """
    found: dict[int, re.Match[str]] = {}
    for side in (_ENDING, _OPENING):
        numbers = {index: match for index, line in enumerate(lines) if (match := _candidate_number(lines, index, side))}
        confirmed = {
            index
            for a, b in pairwise(numbers)
            if 0 < (step := int(numbers[b][1]) - int(numbers[a][1])) <= WIDEST_STEP and abs(b - a - step) <= 1
            for index in (a, b)
        }
        # Where most are counted the rest are too: a heading or a shared line has come between.
        found |= (
            numbers if len(confirmed) > max(len(numbers) * 0.8, 5) else {index: numbers[index] for index in confirmed}
        )
        found |= {index: match for index, match in numbers.items() if _is_in_margin(lines, index, match)}
    return found


def number_at_edge(line: str) -> re.Match[str] | None:
    """A number at either end of the line that could be a line number."""
    return _OPENING.search(line) or _ENDING.search(line)


def remove_line_numbers(blocks: Sequence[Block]) -> list[Block]:
    """Removes the line numbers from all blocks but headings."""
    split = [_BREAK.split(block.text) if not block.level else [] for block in blocks]
    positions = [(number, part) for number, parts in enumerate(split) for part in range(0, len(parts), 2)]
    positions = [(number, part) for number, part in positions if split[number][part].strip()]
    changed = set()
    for line, match in find_line_numbers([split[number][part] for number, part in positions]).items():
        number, part = positions[line]
        split[number][part] = match.string[: match.start()] + match.string[match.end() :]
        changed.add(number)
    return [replace(block, text="".join(split[n])) if n in changed else block for n, block in enumerate(blocks)]


def _candidate_number(lines: Sequence[str], index: int, side: re.Pattern[str]) -> re.Match[str] | None:
    """The number at one side of the line, unless the line is a heading or a row of a table, whose neighbours have one
    too.
    """
    line = lines[index]
    edge = -1 if side is _ENDING else 0
    if len(line) > LONGEST_LINE or not line.strip(" [(])")[edge:][:1].isdigit() or not (match := side.search(line)):
        return None
    neighbours = [*lines[max(index - 1, 0) : index], *lines[index + 1 : index + 2]]
    entry = parse_numbered_heading(line.strip())
    is_listed = any(other.strip()[edge:][:1].isdigit() for other in neighbours if not other.strip().isdigit())
    return None if is_listed or (entry and entry.kind != "bare") or not int(match[1]) else match


def _is_in_margin(lines: Sequence[str], index: int, match: re.Match[str]) -> bool:
    """Whether wide space separates the number from its line, and the line above is no longer than a printed one."""
    above = lines[max(index - STEP + 2, 0) : index]
    return bool(_MARGIN.search(match[0].lstrip() if not match.start() else match[0].rstrip())) and (
        len(above) > 0 and all(len(line) <= LONGEST_LINE for line in above[-1:])
    )
