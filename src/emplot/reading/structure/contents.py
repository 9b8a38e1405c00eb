"""Removes tables of contents, which look like a row of chapter headings."""

import re
from collections.abc import Sequence

from emplot.reading.draft import DIVIDER, Block, ends_sentence, in_title_case, is_title
from emplot.reading.structure.headings import NumberedHeading, is_term, is_unnumbered_heading, parse_numbered_heading

LONGEST_SUMMARY = 600  # Characters between two entries, in lists that sum up each chapter.
LONGEST_ENTRY = 100

_PAGE_NUMBER = re.compile(r"[\s.]\d{1,4}$")


def remove_contents(blocks: Sequence[Block]) -> list[Block]:
    """Removes each list that is titled "Contents", or whose entries recur as headings later in the book."""
    entries = [_parse_entry(block.text) for block in blocks]
    last_seen = {key: index for index, block in enumerate(blocks) for key in _entry_keys(block.text, entries[index])}
    listed: set[int] = set()
    index = 0
    while index < len(blocks):
        titled = is_term("contents", blocks[index].text.partition("\n")[0])
        titled = titled and not (blocks[index].level and _is_among_prose(blocks, index))
        end = _end_of_list(blocks, entries, last_seen, index + 1, titled) if titled else index
        if not titled and (entries[index] or is_unnumbered_heading(blocks[index].text)):
            end = _end_of_list(blocks, entries, last_seen, index, titled)
        if end > index + 1 or (
            titled and (blocks[index].level or "\n" in blocks[index].text or blocks[index].text.isupper())
        ):
            listed.update(range(index, max(end, index + 1)))
        elif _is_whole_list(blocks[index].text, index, last_seen):
            listed.add(index)
        index = max(end, index + 1)
    return [block for index, block in enumerate(blocks) if index not in listed]


def _is_among_prose(blocks: Sequence[Block], index: int) -> bool:
    """Whether a heading "Contents" is a chapter's title, with story above it and a paragraph below."""
    above, below = blocks[max(index - 10, 0) : index], blocks[index + 1 : index + 2]
    follows_story = sum(len(block.text) for block in above if ends_sentence(block.text)) > LONGEST_SUMMARY
    is_prose = any(
        ends_sentence(b.text) and not (b.level or _parse_entry(b.text) or _is_list_block(b.text)) for b in below
    )
    return follows_story and is_prose and len(below[0].text) > LONGEST_ENTRY


def _end_of_list(
    blocks: Sequence[Block],
    entries: Sequence[NumberedHeading | None],
    last_seen: dict[object, int],
    start: int,
    titled: bool,
) -> int:
    """The index after the last entry that announces a later heading. `titled` says that the list has a title."""
    end, announced, between = start, 0, 0
    seen: set[object] = set()
    for index in range(start, len(blocks)):
        text, entry = blocks[index].text, entries[index]
        keys = _entry_keys(text, entry)
        recurs = _recurs(text, entry, index, last_seen, titled)
        if _opens_text(blocks, entries, index) and (seen & keys or not recurs or (not titled and announced < 2)):
            break
        if recurs or (titled and (entry or _is_list_block(text))):
            # The parts of a book come round again, while chapter numbers may restart inside the list.
            if seen & keys and (not entry or entry.kind == "part"):
                break
            end, announced, between = index + 1, announced + recurs, 0
            seen |= keys
        elif is_title(text) or text == DIVIDER or text.isdigit():
            end += end == index and bool(entries[index - 1]) and not is_term("preface", text)
        elif not titled or not entries[end - 1] or (between := between + len(text)) > LONGEST_SUMMARY:
            break
        if is_term("preface", text) and not recurs:
            break
    return end if titled or announced > 2 else start


def _recurs(text: str, entry: NumberedHeading | None, index: int, last_seen: dict[object, int], titled: bool) -> bool:
    """Whether the entry recurs later in the book.

    Any list in a story counts "1, 2, 3" as chapters do, so in a list without a title the words must recur.
    """
    keys = (
        {_letters(entry.title)}
        if entry and entry.kind == "bare" and entry.title and not titled
        else _entry_keys(text, entry)
    )
    return any(last_seen.get(key, 0) > index for key in keys)


def _opens_text(blocks: Sequence[Block], entries: Sequence[NumberedHeading | None], index: int) -> bool:
    """Whether prose follows the block, with no more between than a title or the first chapter of a part."""
    heading = entries[index]
    for block, entry in zip(blocks[index + 1 : index + 4], entries[index + 1 : index + 4], strict=True):
        if entry and not (heading and heading.kind == "part" != entry.kind):
            return False
        if not entry and not is_title(block.text):
            return not _is_list_block(block.text) and block.text != DIVIDER and len(block.text) > 20
        if not heading or is_term("preface", block.text) or is_unnumbered_heading(block.text):
            return False
        heading = entry or heading
    return False


def _parse_entry(text: str) -> NumberedHeading | None:
    return parse_numbered_heading(text) or (
        parse_numbered_heading(_PAGE_NUMBER.sub("", text).rstrip(". ")) if len(text) < 200 else None
    )


def _entry_keys(text: str, entry: NumberedHeading | None) -> set[object]:
    """What an entry has in common with its heading: the number, or the words."""
    if entry:
        return {(entry.kind == "part", entry.number), *([_letters(entry.title)] if entry.title else [])}
    return (
        {_letters(text)} if is_title(text) or (len(text) < 80 and in_title_case(text) and text[0].isalpha()) else set()
    )


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, text.lower()))


def _is_list_block(text: str) -> bool:
    """Whether the block is itself a list: most of its lines begin or end with a number, or are titles."""
    lines = text.split("\n")
    entries = sum(
        bool(_PAGE_NUMBER.search(line[-6:]) or _parse_entry(line)) or (is_title(line) and in_title_case(line))
        for line in lines
    )
    return entries * 2 > len(lines) and (len(lines) > 1 or bool(_PAGE_NUMBER.search(text[-6:])))


def _unbulleted(line: str) -> str:
    return line.lstrip("-*•· ")


def _is_whole_list(text: str, index: int, last_seen: dict[object, int]) -> bool:
    """Whether the block is a list of chapters that has no title."""
    lines = text.split("\n")
    if len(lines) < 3:
        return False
    ahead = sum(_recurs(line, _parse_entry(line), index, last_seen, False) for line in map(_unbulleted, lines))
    return ahead > len(lines) * 0.7
