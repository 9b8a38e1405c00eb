"""What comes before the story: title page, imprint, dedication and preface. What is unclear is kept."""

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


def remove_front_matter(blocks: Sequence[Block], title: str | None, author: str | None, book: ParatextEvidence) -> Body:
    """Walks up to the story's first heading or paragraph. `start` moves only past what is surely not story."""
    kept: list[Block] = []
    start = place = sentences = narrated = 0
    if (page := match_bare_title_page(blocks, title)) and not _heads_story(blocks, page.end - 1, title, book):
        start = place = page.end
        title, author = title or page.title, author or page.author
    while place < len(blocks) - 1 and place - start < LONGEST_TITLE_PAGE:
        block, passed = blocks[place], blocks[start:place]
        # Story may come before a preface or a first chapter. A line or two without a heading is a magazine's blurb.
        has_story = narrated >= SHORTEST_NARRATIVE or bool(narrated and is_heading(passed[0]))
        if found := _match_paratext(blocks, place, title, author, book, after_story=has_story):
            above = next((each.text for each in passed if is_title(each.text)), None) if found.below_title else None
            title, author = title or found.title or above, author or found.author
            kept += passed if has_story and not found.author else []
            start, place, narrated = found.end, found.end, 0
            continue
        if block.label or opens_story(block.text) or (block.level and _heads_story(blocks, place, title, book)):
            first = place - bool(passed and _heads_story(blocks, place - 1, title, book))
            start = first if not has_story and (start or (title and not sentences)) else start
            break
        if not is_title(block.text) and block.text != DIVIDER:
            sentences += len(block.text) // (10 if "\n" in block.text else 1)
            if sentences > TITLE_PAGE_PROSE or not start:
                break
            narrated += len(block.text) * book.is_narrative(block)
        place += 1
    if not start and not title and _is_lone_title(blocks, book):
        return Body(blocks[1:], blocks[0].text, author)
    return Body([*kept, *blocks[start:]], title, author)


def _match_paratext(
    blocks: Sequence[Block],
    place: int,
    title: str | None,
    author: str | None,
    book: ParatextEvidence,
    *,
    after_story: bool,
) -> TitlePage | None:
    """What begins here and is no story."""
    block, text = blocks[place], blocks[place].text
    if labelled := match_labelled_lines(blocks, place):
        return labelled
    if end := _end_of_apparatus(blocks, place, author, book):
        return TitlePage(end, below_title=not after_story)
    if len(text) > TITLE_PAGE_PROSE:
        return None
    if title and comparison_key(title) in (comparison_key(text), comparison_key(text.partition("\n")[0])):
        found = match_byline(blocks, place, author, book) if "\n" in text else None
        may_head = after_story or _heads_story(blocks, place, title, book)
        return None if may_head else found or TitlePage(place + 1)
    if block.label or opens_story(text):
        return None
    if found := match_byline(blocks, place, author, book):
        is_sure = text[0].islower() or is_term("by", text) or ends_with_author(text, author)
        if is_sure or not (after_story or _heads_story(blocks, place, title, book)):
            return replace(found, title=text.split("\n")[0] if "\n" in text and not place else None, below_title=True)
    elif CREDIT.match(text) or (IMPRINT.search(text) and text[0] not in '"“‘»„' and not book.tells_story([block])):
        may_head = is_title(text) and _heads_story(blocks, place, title, book)
        return None if may_head else TitlePage(place + 1, below_title=True)
    return None


def _heads_story(blocks: Sequence[Block], place: int, title: str | None, book: ParatextEvidence) -> bool:
    """Whether the block is the first of several titles that each stand above a chapter, or a tale of a collection."""
    block = blocks[place]
    if not _is_above_story(blocks, place, book):
        return False
    if block.level:
        later = [other for other in range(place + 1, len(blocks)) if 0 < blocks[other].level <= block.level]
        entry = parse_numbered_heading(blocks[later[0]].text) if later else None
        if not entry or entry.number > 1:
            peers = (other for other in later if blocks[other].level == block.level)
            return bool(entry and entry.kind != "part") or any(_is_above_story(blocks, x, book) for x in peers)
    headings = find_headings(blocks[place:])
    if not headings or headings[0].blocks.start:
        return bool(headings) and headings[0].number == 2 and is_title_like_byline(block.text, book)
    titled = [
        each for each in headings[1:] if not each.number and _is_above_story(blocks, place + each.blocks.start, book)
    ]
    if headings[0].is_part:
        restarts = sum(heading.number == 1 for heading in headings) > 1
        return bool(titled) and (
            restarts or (bool(place or title) and comparison_key(block.text) != comparison_key(title or ""))
        )
    # One more title may be a signature, or a placard, so it takes a second sign.
    return bool(titled) and len(titled) + is_title_like_byline(block.text, book) > 1 and not headings[1].number


def _is_above_story(blocks: Sequence[Block], place: int, book: ParatextEvidence) -> bool:
    """Whether the block is a title of its own, with story below it."""
    block = blocks[place]
    if not is_heading(block) or opens_story(block.text) or paratext_kind(block.text) not in (None, "doubtful"):
        return False
    for below in blocks[place + 1 : place + 1 + OPENING_BLOCKS]:
        if book.is_narrative(below) or (not is_heading(below) and len(below.text) > 20 and _is_prose(blocks, place)):
            return True
        if is_heading(below) and not parse_numbered_heading(below.text) and not below.level > block.level > 0:
            return False
        # In an anthology, each tale has its byline.
        is_byline = not block.level and match_byline([block, below, below], 1, None, book)
        if is_byline or paratext_kind(below.text) or CREDIT.match(below.text):
            return False
    return False


def _is_prose(blocks: Sequence[Block], place: int) -> bool:
    """Whether more text follows the heading than a title page has."""
    size = 0
    for block in blocks[place + 1 : place + 50]:
        if (size and is_heading(block)) or (
            size := size + len(block.text) * (not is_heading(block))
        ) > TITLE_PAGE_PROSE:
            break
    return size > TITLE_PAGE_PROSE


def _is_lone_title(blocks: Sequence[Block], book: ParatextEvidence) -> bool:
    """Whether the first block is the title of the whole, rather than a first line or the first of several headings."""
    if len(blocks) < 2 or blocks[0].label or opens_story(text := blocks[0].text):
        return False
    if level := blocks[0].level:
        empty = [a for a, b in pairwise(blocks) if a.level == b.level == level and not parse_numbered_heading(a.text)]
        only_empty = empty == [blocks[0]] and not _heads_story(blocks, 0, None, book)
        return len(text) <= TITLE_PAGE_PROSE and (only_empty or not any(block.level == level for block in blocks[1:]))
    if not is_title(text) or not text[0].isalpha() or len(text.split()) > MOST_TITLE_WORDS or re.search(r"\d", text):
        return False
    if opens_story(blocks[1].text):
        return not _heads_story(blocks, 0, None, book)
    alike = (
        b.text
        for b in blocks[2:-1]
        if is_title(b.text) and b.text.isupper() == text.isupper() and (b.apart or "," not in b.text)
    )
    if is_title(blocks[1].text):
        return _heads_story(blocks, 1, None, book)
    return "\n" not in text and (in_title_case(text) or len(text.split()) < 7) and next(alike, None) is None


def _end_of_apparatus(blocks: Sequence[Block], place: int, author: str | None, book: ParatextEvidence) -> int | None:
    """If a preface or the like begins here, the block after it."""
    text = blocks[place].text
    kind = paratext_kind(text)
    if kind not in ("preface", "apparatus", "doubtful"):
        lead, colon, rest = text[:60].partition(":")
        return (
            place + 1
            if colon and rest and book.is_apparatus(lead, [Block(text[len(lead) + 1 :].strip() or ":")])
            else None
        )
    ends = (i for i in range(place + 2, len(blocks)) if is_heading(blocks[i]) or blocks[i].text == DIVIDER)
    end = next(ends, len(blocks))
    section = " ".join(block.text for block in blocks[place + 1 : end])
    following = parse_numbered_heading(blocks[end].text) if end < len(blocks) else None
    # Before "Chapter 2" there is a first chapter, whatever its heading says.
    closed = end < len(blocks) and not (following and following.number > 1)
    if opens_story(blocks[place + 1].text):
        return None if kind == "preface" else place + 1
    if kind == "doubtful" and not book.is_apparatus(text, blocks[place + 1 : end]):
        return None
    if kind != "preface":
        return end if closed and len(section) <= LONGEST_APPARATUS else place + 1
    signs = {word.lower() for word in BOOKISH.findall(section)}
    named = bool(author) and (author or "").split()[-1].lower() in section.lower()
    # An "Introduction" is often the story's own frame.
    needed = 2 if is_unnumbered_heading(text) or book.tells_story(blocks[place + 1 : end]) else 1
    is_short = len(section) <= LARGEST_PREFACE * sum(len(block.text) for block in blocks)
    return end if closed and is_short and len(signs) + named >= needed else None
