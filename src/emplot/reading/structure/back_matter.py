"""What follows the story: appendices, notes, thanks and advertisements. What is unclear is kept."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

from emplot.reading.draft import DIVIDER, Block
from emplot.reading.structure.headings import NumberedHeading, is_term, is_unnumbered_heading, parse_numbered_heading
from emplot.reading.structure.paratext import (
    CREDIT,
    IMPRINT,
    LARGEST_PREFACE,
    LONGEST_APPARATUS,
    ParatextEvidence,
    has_dialogue,
    is_heading,
    opens_story,
    paratext_kind,
)
from emplot.reading.words import CAPITALS

LARGEST_TAIL = 0.1  # Of the book, for what follows "The End".

# LaTeX letters its appendices on from the last numbered chapter.
_FIRST_LETTERED = re.compile(rf"A\. [{CAPITALS}]\w")

_Counts = dict[str, tuple[int, int]]  # For each series of numbered headings, the latest number and its level.


@dataclass(frozen=True, slots=True)
class _Section:
    """Apparatus. If it is `sure`, it goes from between chapters too, as the appendix to a first volume does."""

    blocks: range
    sure: bool


def remove_back_matter(blocks: Sequence[Block], book: ParatextEvidence) -> Sequence[Block]:
    offsets = [0, *accumulate(len(block.text) for block in blocks)]
    dropped: set[int] = set()
    end = len(blocks)
    for section in reversed(list(_find_apparatus(blocks, book))):
        start, stop = section.blocks.start, section.blocks.stop
        room = (
            offsets[start]
            if section.sure
            else max(offsets[-1] * LARGEST_PREFACE, min(LONGEST_APPARATUS, offsets[start]))
        )
        if offsets[stop] - offsets[start] <= room and (section.sure or stop == end):
            dropped.update(section.blocks)
            end = start if stop == end else end
    return _cut_at_the_end([block for place, block in enumerate(blocks) if place not in dropped])


def _find_apparatus(blocks: Sequence[Block], book: ParatextEvidence) -> Iterator[_Section]:
    counts: _Counts = {}
    place = 0
    while place < len(blocks):
        block = blocks[place]
        like_chapter = block.level and block.level == counts.get("arabic", (0, 0))[1]
        if like_chapter and _FIRST_LETTERED.match(block.text) and not has_dialogue(blocks[place:]):
            yield _Section(range(place, len(blocks)), sure=False)
            return
        if place and (heading := _paratext_heading(blocks, place)):
            stop = _end_of_section(blocks, place, counts, book)
            run_in = block.text[len(heading) :].strip(":\n ")
            if book.is_apparatus(heading, [Block(run_in)] * bool(run_in) + list(blocks[place + 1 : stop])):
                set_off = block.level or block.apart or block.text.isupper()
                is_sure = paratext_kind(heading) in ("appendix", "notes") or (
                    block.level and is_term("apparatus", heading)
                )
                yield _Section(range(place, stop), bool(set_off and is_sure))
                place = stop
                continue
        if entry := parse_numbered_heading(block.text):
            counts[entry.series] = entry.number, block.level
        place += 1


def _paratext_heading(blocks: Sequence[Block], place: int) -> str | None:
    """The words with which the block announces paratext: its first line, or what comes before a colon."""
    block, above = blocks[place], parse_numbered_heading(blocks[place - 1].text)
    if block.label or block.text[0].islower():
        return None
    first_line, lead = block.text.partition("\n")[0], block.text[:60].partition(":")[0]
    if paratext_kind(first_line) and (block.level or is_heading(Block(first_line.strip(".:")))):
        return None if above and not above.title else first_line
    return lead if is_term("apparatus", lead) else None


def _end_of_section(blocks: Sequence[Block], start: int, counts: _Counts, book: ParatextEvidence) -> int:
    """The next heading that is not the apparatus's own: the story's, or that of more apparatus."""
    level = blocks[start].level
    restarted: set[str] = set()
    for place in range(start + 1, len(blocks)):
        block = blocks[place]
        if entry := parse_numbered_heading(block.text):
            if entry.series not in restarted and _continues_numbering(entry, block, counts, level):
                return place
            restarted.add(entry.series)
        elif block.label:
            return place
        elif level and not 0 < block.level <= level and not is_term("end", block.text):
            continue
        elif is_unnumbered_heading(block.text) or _paratext_heading(blocks, place):
            return place
        if not entry and place > start + 1 and is_heading(block) and _resumes_story(blocks, place, counts, book):
            return place
    return len(blocks)


def _continues_numbering(entry: NumberedHeading, block: Block, counts: _Counts, level: int) -> bool:
    """Whether the number goes on with the story's. The sections of an appendix count from 1."""
    if entry.series not in counts:
        return entry.kind != "bare" and entry.number > 1 and block.level <= level
    number, own_level = counts[entry.series]
    return entry.number > number and block.level == own_level


def _resumes_story(blocks: Sequence[Block], start: int, counts: _Counts, book: ParatextEvidence) -> bool:
    """A title after apparatus opens the next tale of a collection, or a chapter of a book without numbers."""
    stops = (place for place in range(start + 2, len(blocks)) if is_heading(blocks[place]))
    section = blocks[start + 1 : next(stops, len(blocks))]
    # Bare numbers may count the sections of one tale.
    is_counted = any(is_term("chapter", series) for series in counts) or (bool(counts) and not blocks[start].level)
    is_narrative = any(map(book.is_narrative, section[:5]))
    return is_narrative and (has_dialogue(section) or not is_counted)


def _cut_at_the_end(blocks: Sequence[Block]) -> Sequence[Block]:
    offsets = [0, *accumulate(len(block.text) for block in blocks)]
    end = len(blocks)
    for place in range(len(blocks) - 1, 0, -1):
        block, tail = blocks[place], offsets[end] - offsets[place + 1]
        entry = parse_numbered_heading(block.text)
        opens_chapter = (block.level and opens_story(block.text)) or (entry and entry.kind != "bare")
        if tail > offsets[-1] * LARGEST_TAIL or block.label or opens_chapter or is_unnumbered_heading(block.text):
            break
        if is_term("end", block.text) and block.text[0].isupper():
            after_number = (above := parse_numbered_heading(blocks[place - 1].text)) and not above.title
            if not tail or not (after_number or _prose_follows(blocks[place + 1 : end])):
                end = place
    return blocks[:end]


def _prose_follows(blocks: Sequence[Block]) -> bool:
    """Whether prose follows at once. Advertisements and imprints come under a heading or are short."""
    first = next((block for block in blocks if block.text != DIVIDER), None)
    return first is not None and not (is_heading(first) or CREDIT.match(first.text) or IMPRINT.search(first.text))
