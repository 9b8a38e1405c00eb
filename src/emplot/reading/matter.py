"""Front and back matter. Wherever it is unclear whether something is story, it is kept."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from emplot.reading.draft import DIVIDER, Block, in_title_case, is_title
from emplot.reading.headings import is_unnumbered, names, numbered
from emplot.reading.words import any_term, rows, terms

LARGEST_PREFACE = 0.3  # Of the book. Long introductions to short novellas come near it.
LARGEST_TAIL = 0.1  # Of the book, for what follows "The End".
TITLE_PAGE = 700  # Characters of sentences that a dedication, a motto or one imprint may have.
APPARATUS = 2500  # Characters, for a transcriber's note or a page about the author in a short book.
LONGEST_BARE_TITLE = 10  # Words, for a first line that nothing else shows to be the title.

_CREDIT = re.compile(rf"\W{{0,3}}(?i:{any_term('credit')}|copyright)\W{{1,3}}(?:the )?[A-Z\d]")
_IMPRINT = re.compile(any_term("imprint"), re.IGNORECASE)
_BOOKISH = re.compile(rf"\b{any_term('bookish')}\b", re.IGNORECASE)
_BYLINE = re.compile(rf"{any_term('by')}:?\s(.{{3,70}}?)(?: \([\d–-]+\))?\.?", re.IGNORECASE)
_NAME_PART = re.compile(r"[A-ZÄÖÜÉ][^\W\d_]*(?:[-’'][^\W\d_]+)*|(?:[A-Z]\.)+")
_NUMBERED_NOTE = re.compile(r"[\[({]?(?:\d|\*)")


@dataclass(frozen=True, slots=True)
class Body:
    """The story's blocks, and the title and author that the title page gave."""

    blocks: Sequence[Block]
    title: str | None
    author: str | None


def body_of(blocks: Sequence[Block], title: str | None, author: str | None) -> Body:
    front = _after_front_matter(blocks, title, author)
    kept = list(_before_back_matter(front.blocks) or blocks)
    while len(kept) > 1 and kept[-1].text == DIVIDER:
        kept.pop()
    first = next((place for place, block in enumerate(kept) if block.text != DIVIDER), 0)
    return Body(kept[first:], front.title, front.author)


def _after_front_matter(blocks: Sequence[Block], title: str | None, author: str | None) -> Body:
    """Walks up to the story's first heading or paragraph. `start` moves only past what is surely not story."""
    size = sum(len(block.text) for block in blocks)
    start = place = sentences = 0
    if page := _bare_title_page(blocks, title):
        start = place = page[0]
        title, author = title or page[1], author or page[2]
    while place < len(blocks) - 1:
        block, text = blocks[place], blocks[place].text
        if end := _end_of_apparatus(blocks, place, size, author):
            start = place = end
            continue
        if title and _letters(title) in (_letters(text), _letters(text.partition("\n")[0])) and len(text) < TITLE_PAGE:
            start = place + 1
        elif block.label or _opens_story(text):
            start = place if start or (title and not sentences) else 0
            break
        elif found := _byline(blocks, place, author):
            before = [b.text for b in blocks[start:place] if is_title(b.text)] or text.split("\n")[:-1]
            title = title or next(iter(before), None)
            author, place = author or found[0], found[1]
            start = place + 1
        elif len(text) <= TITLE_PAGE and (_CREDIT.match(text) or (_IMPRINT.search(text) and text[0] not in '"“‘»„')):
            title = title or next((b.text for b in blocks[start:place] if is_title(b.text)), None)
            start = place + 1
        elif not is_title(text) and text != DIVIDER:
            sentences += len(text) // (10 if "\n" in text else 1)
            if sentences > TITLE_PAGE or not start:
                break
        place += 1
    if not start and not title and _is_lone_title(blocks):
        return Body(blocks[1:], blocks[0].text, author)
    return Body(blocks[start:], title, author)


def _bare_title_page(blocks: Sequence[Block], title: str | None) -> tuple[int, str | None, str | None] | None:
    """A title and a name with no "by", in either order, before the first heading: their blocks, and which is which."""
    count = 1 if blocks and "\n" in blocks[0].text else 2
    lines = [line for block in blocks[:count] for line in block.text.split("\n")]
    if len(lines) != 2 or len(blocks) < count + 2 or any(block.label for block in blocks[:count]):
        return None
    if any(not is_title(line) or _opens_story(line) or _BYLINE.fullmatch(line) for line in lines):
        return None
    if not _is_heading(blocks[count]) and not (title and _letters(title) in map(_letters, lines)):
        return None
    persons = [line for line in lines if _is_person(line) and _letters(line) != _letters(title or "")]
    if persons == lines[1:] or (title and len(persons) == 1):
        return count, lines[0], persons[0]
    # A name above may be the author's, as is usual in German, or a title such as "Jane Eyre".
    return (count, None, None) if persons and _is_heading(blocks[count]) else None


def _is_person(line: str) -> bool:
    words = line.split()
    capitalised = all(_NAME_PART.fullmatch(word) or word in terms("particle") - terms("conjunction") for word in words)
    common = any(word.lower() in row for word in words if word[0].isupper() for row in rows("common"))
    article = words[0].lower() in terms("article") | terms("indefinite")
    return 2 <= len(words) <= 5 and capitalised and not (common or article or line.isupper() or "of" in words)


def _opens_story(text: str) -> bool:
    entry = numbered(text)
    return (entry.kind != "bare" or entry.number == 1 or not entry.title) if entry else is_unnumbered(text)


def _is_lone_title(blocks: Sequence[Block]) -> bool:
    """Whether the first block is the title of the whole, rather than a first line or the first of several headings."""
    if len(blocks) < 2 or blocks[0].label or _opens_story(text := blocks[0].text):
        return False
    if level := blocks[0].level:
        return len(text) <= TITLE_PAGE and not any(block.level == level for block in blocks[1:])
    if not is_title(text) or not text[0].isalpha() or len(text.split()) > LONGEST_BARE_TITLE or re.search(r"\d", text):
        return False
    if _opens_story(blocks[1].text):
        return True
    alike = (
        b.text
        for b in blocks[1:-1]
        if is_title(b.text) and b.text.isupper() == text.isupper() and (b.apart or "," not in b.text)
    )
    return "\n" not in text and (in_title_case(text) or len(text.split()) < 7) and next(alike, None) is None


def _byline(blocks: Sequence[Block], place: int, author: str | None) -> tuple[str, int] | None:
    """The author's name, and the block in which it stands."""
    text = blocks[place].text
    if len(text) > 200:
        return None
    if author and _letters(text) == _letters(author):
        return author, place
    if names("by", text):
        place += 1
        text = f"{text} {blocks[place].text[:200]}"
    elif not place and "\n" not in text and not author:
        return None  # A title: "By Night".
    matches = (_BYLINE.fullmatch(line) for line in text.split("\n"))
    name = next((match[1] for match in matches if match), "")
    words = name.split()
    is_name = words and all(word[0].isupper() or word in terms("particle") for word in words) and name[-1] not in "!?,"
    return (name, place) if is_name and words[-1][0].isupper() and words[0][0].isupper() else None


def _end_of_apparatus(blocks: Sequence[Block], place: int, size: int, author: str | None) -> int | None:
    """If a preface or the like begins here, the block after it."""
    text = blocks[place].text
    preface = names("preface", text)
    if not preface and not names("apparatus", text):
        lead, colon, rest = text[:60].partition(":")
        return place + 1 if colon and rest and names("apparatus", lead) else None
    ends = (i for i in range(place + 2, len(blocks)) if _is_heading(blocks[i]) or blocks[i].text == DIVIDER)
    end = next(ends, len(blocks))
    section = " ".join(block.text for block in blocks[place + 1 : end])
    following = numbered(blocks[end].text) if end < len(blocks) else None
    # Before "Chapter 2" there is a first chapter, whatever its heading says.
    closed = end < len(blocks) and not (following and following.number > 1)
    if _opens_story(blocks[place + 1].text):
        return None if preface else place + 1
    if not preface:
        return end if closed and len(section) <= APPARATUS else place + 1
    signs = {word.lower() for word in _BOOKISH.findall(section)}
    named = bool(author) and (author or "").split()[-1].lower() in section.lower()
    # An "Introduction" is often the story's own frame.
    needed = 2 if is_unnumbered(text) else 1
    return end if closed and len(section) <= size * LARGEST_PREFACE and len(signs) + named >= needed else None


def _is_heading(block: Block) -> bool:
    return bool(block.level) or is_title(block.text) or _opens_story(block.text)


def _before_back_matter(blocks: Sequence[Block]) -> Sequence[Block]:
    offsets = [0, *accumulate(len(block.text) for block in blocks)]
    end = searched = len(blocks)
    for place in range(len(blocks) - 1, 0, -1):
        text, tail = blocks[place].text, offsets[end] - offsets[place + 1]
        if tail > max(offsets[-1] * LARGEST_PREFACE, min(APPARATUS, offsets[place])) or blocks[place].label:
            break
        if names("end", text) and text[0].isupper():
            after_number = (above := numbered(blocks[place - 1].text)) and not above.title
            if not tail or (
                tail <= offsets[-1] * LARGEST_TAIL and not after_number and not _goes_on(blocks[place + 1 : end])
            ):
                end = place
        elif names("notes", text):
            end = place if not tail or _NUMBERED_NOTE.match(blocks[place + 1].text) or text[0] not in "Nn" else end
        elif names("preface", text):
            section, searched = blocks[place + 1 : min(end, searched)], place
            end = place if _BOOKISH.search(" ".join(block.text for block in section)) else end
        elif _heads_apparatus(text):
            end = end if numbered(blocks[place - 1].text) else place
        elif (
            (blocks[place].level and _opens_story(text))
            or is_unnumbered(text)
            or ((entry := numbered(text)) and entry.kind != "bare")
        ):
            break
    return blocks[:end]


def _heads_apparatus(text: str) -> bool:
    first_line = text.partition("\n")[0]
    on_own_line = names("apparatus", first_line) and _is_heading(Block(first_line.strip(".:")))
    return on_own_line or names("apparatus", text[:60].partition(":")[0])


def _goes_on(blocks: Sequence[Block]) -> bool:
    """Whether prose follows at once. Advertisements and imprints come under a heading or are short."""
    first = next((block for block in blocks if block.text != DIVIDER), None)
    return (
        first is not None
        and not _is_heading(first)
        and not _CREDIT.match(first.text)
        and not _IMPRINT.search(first.text)
    )


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text[:300].lower()))
