"""Lists of contents, which look just like a row of chapters."""

import re
from collections.abc import Sequence

from emplot.reading.draft import DIVIDER, Block, ends_sentence, in_title_case, is_title
from emplot.reading.structure.headings import NumberedHeading, is_term, is_unnumbered_heading, parse_numbered_heading

LONGEST_SUMMARY = 600  # Characters between two entries, in lists that sum up each chapter.
LONGEST_ENTRY = 100

_PAGE_NUMBER = re.compile(r"[\s.]\d{1,4}$")


def remove_contents(blocks: Sequence[Block]) -> list[Block]:
    entries = [_parse_entry(block.text) for block in blocks]
    last_seen = {key: place for place, block in enumerate(blocks) for key in _entry_keys(block.text, entries[place])}
    listed: set[int] = set()
    place = 0
    while place < len(blocks):
        titled = is_term("contents", blocks[place].text.partition("\n")[0])
        titled = titled and not (blocks[place].level and _is_among_prose(blocks, place))
        end = _end_of_list(blocks, entries, last_seen, place + 1, titled) if titled else place
        if not titled and (entries[place] or is_unnumbered_heading(blocks[place].text)):
            end = _end_of_list(blocks, entries, last_seen, place, titled)
        if end > place + 1 or (
            titled and (blocks[place].level or "\n" in blocks[place].text or blocks[place].text.isupper())
        ):
            listed.update(range(place, max(end, place + 1)))
        elif _is_whole_list(blocks[place].text, place, last_seen):
            listed.add(place)
        place = max(end, place + 1)
    return [block for place, block in enumerate(blocks) if place not in listed]


def _is_among_prose(blocks: Sequence[Block], place: int) -> bool:
    """A chapter too may be called "Contents". It has paragraphs below it, and another chapter above."""
    above, below = blocks[max(place - 10, 0) : place], blocks[place + 1 : place + 2]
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
    """Where the list ends: after the last block that announces a heading further on, and before the first of them."""
    end, announced, between = start, 0, 0
    seen: set[object] = set()
    for place in range(start, len(blocks)):
        text, entry = blocks[place].text, entries[place]
        keys = _entry_keys(text, entry)
        recurs = _recurs(text, entry, place, last_seen, titled)
        if _opens_text(blocks, entries, place) and (seen & keys or not recurs or (not titled and announced < 2)):
            break
        if recurs or (titled and (entry or _is_list_block(text))):
            # The parts of a book come round again, while chapter numbers may restart inside the list.
            if seen & keys and (not entry or entry.kind == "part"):
                break
            end, announced, between = place + 1, announced + recurs, 0
            seen |= keys
        elif is_title(text) or text == DIVIDER or text.isdigit():
            end += end == place and bool(entries[place - 1]) and not is_term("preface", text)
        elif not titled or not entries[end - 1] or (between := between + len(text)) > LONGEST_SUMMARY:
            break
        if is_term("preface", text) and not recurs:
            break
    return end if titled or announced > 2 else start


def _recurs(text: str, entry: NumberedHeading | None, place: int, last_seen: dict[object, int], titled: bool) -> bool:
    """Any list in a story counts "1, 2, 3" as its chapters do, so without a heading the words must come again."""
    keys = (
        {_letters(entry.title)}
        if entry and entry.kind == "bare" and entry.title and not titled
        else _entry_keys(text, entry)
    )
    return any(last_seen.get(key, 0) > place for key in keys)


def _opens_text(blocks: Sequence[Block], entries: Sequence[NumberedHeading | None], place: int) -> bool:
    """Whether prose follows the block, with no more between than a title or the first chapter of a part."""
    own = entries[place]
    for block, entry in zip(blocks[place + 1 : place + 4], entries[place + 1 : place + 4], strict=True):
        if entry and not (own and own.kind == "part" != entry.kind):
            return False
        if not entry and not is_title(block.text):
            return not _is_list_block(block.text) and block.text != DIVIDER and len(block.text) > 20
        if not own or is_term("preface", block.text) or is_unnumbered_heading(block.text):
            return False
        own = entry or own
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


def _is_whole_list(text: str, place: int, last_seen: dict[object, int]) -> bool:
    """Whether the block is a list of chapters that has no title."""
    lines = text.split("\n")
    if len(lines) < 3:
        return False
    ahead = sum(_recurs(line, _parse_entry(line), place, last_seen, False) for line in map(_unbulleted, lines))
    return ahead > len(lines) * 0.7
