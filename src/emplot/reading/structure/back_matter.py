"""Removes what follows the story: appendices, notes, thanks and advertisements. What is unclear is kept."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from emplot.reading.draft import DIVIDER, Block, block_offsets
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

_Numbering = dict[str, tuple[int, int]]  # For each series of numbered headings, the latest number and its level.


@dataclass(frozen=True, slots=True)
class _Section:
    """A section of editorial apparatus.

    If it is `sure`, it is removed between chapters too, as after a first volume.
    """

    blocks: range
    sure: bool


def remove_back_matter(blocks: Sequence[Block], evidence: ParatextEvidence) -> Sequence[Block]:
    """Removes the apparatus at the book's end, sure apparatus elsewhere, and what follows "The End"."""
    offsets = block_offsets(blocks)
    dropped: set[int] = set()
    end = len(blocks)
    for section in reversed(list(_find_apparatus(blocks, evidence))):
        start, stop = section.blocks.start, section.blocks.stop
        longest = (
            offsets[start]
            if section.sure
            else max(offsets[-1] * LARGEST_PREFACE, min(LONGEST_APPARATUS, offsets[start]))
        )
        if offsets[stop] - offsets[start] <= longest and (section.sure or stop == end):
            dropped.update(section.blocks)
            end = start if stop == end else end
    return _cut_at_the_end([block for index, block in enumerate(blocks) if index not in dropped])


def _find_apparatus(blocks: Sequence[Block], evidence: ParatextEvidence) -> Iterator[_Section]:
    numbering: _Numbering = {}
    index = 0
    while index < len(blocks):
        block = blocks[index]
        like_chapter = block.level and block.level == numbering.get("arabic", (0, 0))[1]
        if like_chapter and _FIRST_LETTERED.match(block.text) and not has_dialogue(blocks[index:]):
            yield _Section(range(index, len(blocks)), sure=False)
            return
        if index and (heading := _paratext_heading(blocks, index)):
            stop = _end_of_section(blocks, index, numbering, evidence)
            run_in = block.text[len(heading) :].strip(":\n ")
            if evidence.is_apparatus(heading, [Block(run_in)] * bool(run_in) + list(blocks[index + 1 : stop])):
                set_off = block.level or block.space_above or block.text.isupper()
                is_sure = paratext_kind(heading) in ("appendix", "notes") or (
                    block.level and is_term("apparatus", heading)
                )
                yield _Section(range(index, stop), bool(set_off and is_sure))
                index = stop
                continue
        if heading_number := parse_numbered_heading(block.text):
            numbering[heading_number.series] = heading_number.number, block.level
        index += 1


def _paratext_heading(blocks: Sequence[Block], index: int) -> str | None:
    """The words with which the block announces paratext: its first line, or what comes before a colon."""
    block, above = blocks[index], parse_numbered_heading(blocks[index - 1].text)
    if block.label or block.text[0].islower():
        return None
    first_line, lead = block.text.partition("\n")[0], block.text[:60].partition(":")[0]
    if paratext_kind(first_line) and (block.level or is_heading(Block(first_line.strip(".:")))):
        return None if above and not above.title else first_line
    return lead if is_term("apparatus", lead) else None


def _end_of_section(blocks: Sequence[Block], start: int, numbering: _Numbering, evidence: ParatextEvidence) -> int:
    """The index of the next heading that resumes the story or begins further apparatus."""
    level = blocks[start].level
    restarted: set[str] = set()
    for index in range(start + 1, len(blocks)):
        block = blocks[index]
        if heading_number := parse_numbered_heading(block.text):
            if heading_number.series not in restarted and _continues_numbering(heading_number, block, numbering, level):
                return index
            restarted.add(heading_number.series)
        elif block.label:
            return index
        elif level and not 0 < block.level <= level and not is_term("end", block.text):
            continue
        elif is_unnumbered_heading(block.text) or _paratext_heading(blocks, index):
            return index
        if (
            not heading_number
            and index > start + 1
            and is_heading(block)
            and _resumes_story(blocks, index, numbering, evidence)
        ):
            return index
    return len(blocks)


def _continues_numbering(heading_number: NumberedHeading, block: Block, numbering: _Numbering, level: int) -> bool:
    """Whether the heading's number continues the story's. The sections of an appendix count from 1."""
    if heading_number.series not in numbering:
        return heading_number.kind != "bare" and heading_number.number > 1 and block.level <= level
    number, own_level = numbering[heading_number.series]
    return heading_number.number > number and block.level == own_level


def _resumes_story(blocks: Sequence[Block], start: int, numbering: _Numbering, evidence: ParatextEvidence) -> bool:
    """Whether a title after apparatus opens the next tale of a collection, or a chapter of a book without numbers."""
    stops = (index for index in range(start + 2, len(blocks)) if is_heading(blocks[index]))
    section = blocks[start + 1 : next(stops, len(blocks))]
    # Bare numbers may count the sections of one tale.
    is_counted = any(is_term("chapter", series) for series in numbering) or (
        bool(numbering) and not blocks[start].level
    )
    is_narrative = any(map(evidence.is_narrative, section[:5]))
    return is_narrative and (has_dialogue(section) or not is_counted)


def _cut_at_the_end(blocks: Sequence[Block]) -> Sequence[Block]:
    """The blocks before "The End", if that stands near the end and no story follows it."""
    offsets = block_offsets(blocks)
    end = len(blocks)
    for index in range(len(blocks) - 1, 0, -1):
        block, tail = blocks[index], offsets[end] - offsets[index + 1]
        heading_number = parse_numbered_heading(block.text)
        opens_chapter = (block.level and opens_story(block.text)) or (heading_number and heading_number.kind != "bare")
        if tail > offsets[-1] * LARGEST_TAIL or block.label or opens_chapter or is_unnumbered_heading(block.text):
            break
        if is_term("end", block.text) and block.text[0].isupper():
            after_number = (above := parse_numbered_heading(blocks[index - 1].text)) and not above.title
            if not tail or not (after_number or _prose_follows(blocks[index + 1 : end])):
                end = index
    return blocks[:end]


def _prose_follows(blocks: Sequence[Block]) -> bool:
    """Whether prose follows at once. Advertisements and imprints come under a heading or are short."""
    first = next((block for block in blocks if block.text != DIVIDER), None)
    return first is not None and not (is_heading(first) or CREDIT.match(first.text) or IMPRINT.search(first.text))
