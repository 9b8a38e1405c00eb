"""Removes what comes before the story: title page, imprint, dedication and preface. What is unclear is kept."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from emplot.reading.draft import DIVIDER, Block, in_title_case, is_title
from emplot.reading.structure.chapters import find_headings
from emplot.reading.structure.headings import is_term, is_unnumbered_heading, parse_numbered_heading
from emplot.reading.structure.paratext import (
    BOOKISH,
    CREDIT,
    IMPRINT,
    LARGEST_PREFACE,
    LONGEST_APPARATUS,
    SHORTEST_NARRATIVE,
    ParatextEvidence,
    is_heading,
    opens_story,
    paratext_kind,
)
from emplot.reading.structure.title_page import (
    TitlePage,
    comparison_key,
    ends_with_author,
    is_title_like_byline,
    match_bare_title_page,
    match_byline,
    match_labelled_lines,
)

TITLE_PAGE_PROSE = 700  # Characters of sentences that a dedication, a motto or one imprint may have.
LONGEST_TITLE_PAGE = 300  # Blocks, with a list of contents or of characters that was not recognised.
MOST_TITLE_WORDS = 10  # Words, for a first line that nothing else shows to be the title.
OPENING_BLOCKS = 5  # Blocks after a heading, among which a story begins: a number, a title and a motto may come first.


@dataclass(frozen=True, slots=True)
class Body:
    """The story's blocks, and the title and author that the title page gave."""

    blocks: Sequence[Block]
    title: str | None
    author: str | None


def remove_front_matter(
    blocks: Sequence[Block], title: str | None, author: str | None, evidence: ParatextEvidence
) -> Body:
    """The blocks from the story's first heading or paragraph on, with the title and author found before it.

    A `title` or `author` that is given is kept. Only blocks that are surely not story are removed.
    """
    kept: list[Block] = []
    start = index = prose_length = narrative_length = 0
    if (page := match_bare_title_page(blocks, title)) and not _heads_story(blocks, page.end - 1, title, evidence):
        start = index = page.end
        title, author = title or page.title, author or page.author
    while index < len(blocks) - 1 and index - start < LONGEST_TITLE_PAGE:
        block, passed = blocks[index], blocks[start:index]
        # Story may come before a preface or a first chapter. A line or two without a heading is a magazine's blurb.
        has_story = narrative_length >= SHORTEST_NARRATIVE or bool(narrative_length and is_heading(passed[0]))
        if found := _match_paratext(blocks, index, title, author, evidence, after_story=has_story):
            above = next((each.text for each in passed if is_title(each.text)), None) if found.below_title else None
            title, author = title or found.title or above, author or found.author
            kept += passed if has_story and not found.author else []
            start, index, narrative_length = found.end, found.end, 0
            continue
        if block.label or opens_story(block.text) or (block.level and _heads_story(blocks, index, title, evidence)):
            first = index - bool(passed and _heads_story(blocks, index - 1, title, evidence))
            start = first if not has_story and (start or (title and not prose_length)) else start
            break
        if not is_title(block.text) and block.text != DIVIDER:
            prose_length += len(block.text) // (10 if "\n" in block.text else 1)
            if prose_length > TITLE_PAGE_PROSE or not start:
                break
            narrative_length += len(block.text) * evidence.is_narrative(block)
        index += 1
    if not start and not title and _is_lone_title(blocks, evidence):
        return Body(blocks[1:], blocks[0].text, author)
    return Body([*kept, *blocks[start:]], title, author)


def _match_paratext(
    blocks: Sequence[Block],
    index: int,
    title: str | None,
    author: str | None,
    evidence: ParatextEvidence,
    *,
    after_story: bool,
) -> TitlePage | None:
    """The title, byline, imprint or preface that begins at `index`, or None if the block may be story."""
    block, text = blocks[index], blocks[index].text
    if labelled := match_labelled_lines(blocks, index):
        return labelled
    if end := _end_of_apparatus(blocks, index, author, evidence):
        return TitlePage(end, below_title=not after_story)
    if len(text) > TITLE_PAGE_PROSE:
        return None
    if title and comparison_key(title) in (comparison_key(text), comparison_key(text.partition("\n")[0])):
        found = match_byline(blocks, index, author, evidence) if "\n" in text else None
        may_head = after_story or _heads_story(blocks, index, title, evidence)
        return None if may_head else found or TitlePage(index + 1)
    if block.label or opens_story(text):
        return None
    if found := match_byline(blocks, index, author, evidence):
        is_sure = text[0].islower() or is_term("by", text) or ends_with_author(text, author)
        if is_sure or not (after_story or _heads_story(blocks, index, title, evidence)):
            return replace(found, title=text.split("\n")[0] if "\n" in text and not index else None, below_title=True)
    elif CREDIT.match(text) or (IMPRINT.search(text) and text[0] not in '"“‘»„' and not evidence.tells_story([block])):
        may_head = is_title(text) and _heads_story(blocks, index, title, evidence)
        return None if may_head else TitlePage(index + 1, below_title=True)
    return None


def _heads_story(blocks: Sequence[Block], index: int, title: str | None, evidence: ParatextEvidence) -> bool:
    """Whether the block is the first of several titles that each stand above a chapter, or a tale of a collection."""
    block = blocks[index]
    if not _is_above_story(blocks, index, evidence):
        return False
    if block.level:
        later = [other for other in range(index + 1, len(blocks)) if 0 < blocks[other].level <= block.level]
        entry = parse_numbered_heading(blocks[later[0]].text) if later else None
        if not entry or entry.number > 1:
            peers = (other for other in later if blocks[other].level == block.level)
            return bool(entry and entry.kind != "part") or any(
                _is_above_story(blocks, peer, evidence) for peer in peers
            )
    headings = find_headings(blocks[index:])
    if not headings or headings[0].blocks.start:
        return bool(headings) and headings[0].number == 2 and is_title_like_byline(block.text, evidence)
    titled = [
        each
        for each in headings[1:]
        if not each.number and _is_above_story(blocks, index + each.blocks.start, evidence)
    ]
    if headings[0].is_part:
        restarts = sum(heading.number == 1 for heading in headings) > 1
        return bool(titled) and (
            restarts or (bool(index or title) and comparison_key(block.text) != comparison_key(title or ""))
        )
    # One more title may be a signature, or a placard, so a second piece of evidence is needed.
    return bool(titled) and len(titled) + is_title_like_byline(block.text, evidence) > 1 and not headings[1].number


def _is_above_story(blocks: Sequence[Block], index: int, evidence: ParatextEvidence) -> bool:
    """Whether the block is a title of its own, with story below it."""
    block = blocks[index]
    if not is_heading(block) or opens_story(block.text) or paratext_kind(block.text) not in (None, "doubtful"):
        return False
    for below in blocks[index + 1 : index + 1 + OPENING_BLOCKS]:
        if evidence.is_narrative(below) or (
            not is_heading(below) and len(below.text) > 20 and _is_prose(blocks, index)
        ):
            return True
        if is_heading(below) and not parse_numbered_heading(below.text) and not below.level > block.level > 0:
            return False
        # In an anthology, each tale has its byline.
        is_byline = not block.level and match_byline([block, below, below], 1, None, evidence)
        if is_byline or paratext_kind(below.text) or CREDIT.match(below.text):
            return False
    return False


def _is_prose(blocks: Sequence[Block], index: int) -> bool:
    """Whether more text follows the heading than a title page has."""
    size = 0
    for block in blocks[index + 1 : index + 50]:
        if (size and is_heading(block)) or (
            size := size + len(block.text) * (not is_heading(block))
        ) > TITLE_PAGE_PROSE:
            break
    return size > TITLE_PAGE_PROSE


def _is_lone_title(blocks: Sequence[Block], evidence: ParatextEvidence) -> bool:
    """Whether the first block is the title of the whole, rather than a first line or the first of several headings."""
    if len(blocks) < 2 or blocks[0].label or opens_story(text := blocks[0].text):
        return False
    if level := blocks[0].level:
        empty = [a for a, b in pairwise(blocks) if a.level == b.level == level and not parse_numbered_heading(a.text)]
        only_empty = empty == [blocks[0]] and not _heads_story(blocks, 0, None, evidence)
        return len(text) <= TITLE_PAGE_PROSE and (only_empty or not any(block.level == level for block in blocks[1:]))
    if not is_title(text) or not text[0].isalpha() or len(text.split()) > MOST_TITLE_WORDS or re.search(r"\d", text):
        return False
    if opens_story(blocks[1].text):
        return not _heads_story(blocks, 0, None, evidence)
    alike = (
        b.text
        for b in blocks[2:-1]
        if is_title(b.text) and b.text.isupper() == text.isupper() and (b.space_above or "," not in b.text)
    )
    if is_title(blocks[1].text):
        return _heads_story(blocks, 1, None, evidence)
    return "\n" not in text and (in_title_case(text) or len(text.split()) < 7) and next(alike, None) is None


def _end_of_apparatus(
    blocks: Sequence[Block], index: int, author: str | None, evidence: ParatextEvidence
) -> int | None:
    """The index after the preface or similar section that begins at `index`, or None if none does."""
    text = blocks[index].text
    kind = paratext_kind(text)
    if kind not in ("preface", "apparatus", "doubtful"):
        lead, colon, rest = text[:60].partition(":")
        return (
            index + 1
            if colon and rest and evidence.is_apparatus(lead, [Block(text[len(lead) + 1 :].strip() or ":")])
            else None
        )
    ends = (i for i in range(index + 2, len(blocks)) if is_heading(blocks[i]) or blocks[i].text == DIVIDER)
    end = next(ends, len(blocks))
    section = " ".join(block.text for block in blocks[index + 1 : end])
    following = parse_numbered_heading(blocks[end].text) if end < len(blocks) else None
    # Before "Chapter 2" there is a first chapter, whatever its heading says.
    closed = end < len(blocks) and not (following and following.number > 1)
    if opens_story(blocks[index + 1].text):
        return None if kind == "preface" else index + 1
    if kind == "doubtful" and not evidence.is_apparatus(text, blocks[index + 1 : end]):
        return None
    if kind != "preface":
        return end if closed and len(section) <= LONGEST_APPARATUS else index + 1
    bookish_words = {word.lower() for word in BOOKISH.findall(section)}
    names_author = bool(author) and (author or "").split()[-1].lower() in section.lower()
    # An "Introduction" is often the story's own frame.
    needed = 2 if is_unnumbered_heading(text) or evidence.tells_story(blocks[index + 1 : end]) else 1
    is_short = len(section) <= LARGEST_PREFACE * sum(len(block.text) for block in blocks)
    return end if closed and is_short and len(bookish_words) + names_author >= needed else None
