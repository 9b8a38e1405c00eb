"""The lines of a title page that give the title and the author."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from emplot.reading.draft import DIVIDER, Block, is_title
from emplot.reading.structure.authors import format_authors
from emplot.reading.structure.headings import is_term
from emplot.reading.structure.paratext import ParatextEvidence, is_heading, opens_story
from emplot.reading.words import CAPITALS, any_term, terms
from emplot.storage.word_lists import reading_rows

LONGEST_LINE = 200  # Characters, of a byline or a labelled line.
MOST_LABELS = 30

_BYLINE = re.compile(rf"{any_term('by')}:?\s(.{{3,120}}?)(?: \([\d–-]+\))?\.?", re.IGNORECASE)
_NAME_PART = re.compile(rf"[{CAPITALS}É][^\W\d_]*(?:[-’'][^\W\d_]+)*|(?:[A-Z]\.)+")
_ANY_LABEL = "|".join(any_term(kind) for kind in ("title-label", "author-label", "label"))
# Wrapped lines have become one by now, so a label may stand in the middle of a block.
_LABEL = re.compile(rf"(?:^(?:[-*•] )?|\s(?:[-*•] )?(?=[{CAPITALS}]))((?i:{_ANY_LABEL})) ?:(?:\s|$)")


@dataclass(frozen=True, slots=True)
class TitlePage:
    """A run of blocks that belong to the title page, with any title and author in them.

    `end` is the index after it. `below_title` says that the book's title probably stands above it.
    """

    end: int
    title: str | None = None
    author: str | None = None
    below_title: bool = False


def match_labelled_lines(blocks: Sequence[Block], start: int) -> TitlePage | None:
    """Reads lines such as "Title: …", "Author: …" and "Year: …". One of the first two must be among them."""
    fields: list[tuple[str, str]] = []
    end = start
    for block in blocks[start : min(start + MOST_LABELS, len(blocks) - 1)]:
        lead, *parts = _LABEL.split(block.text)
        if block.text != DIVIDER and (lead or any(len(part) > LONGEST_LINE for part in parts)):
            break
        fields += zip(parts[::2], parts[1::2], strict=True)
        end += 1
    titles = [value.strip('"“”„»« ') for label, value in fields if is_term("title-label", label)]
    authors = [value for label, value in fields if is_term("author-label", label)]
    page = TitlePage(end, next(iter(titles), None), format_authors(authors), below_title=True)
    return page if titles or authors else None


def match_bare_title_page(blocks: Sequence[Block], title: str | None) -> TitlePage | None:
    """Reads a title and a name without "by", in either order, before the first heading."""
    count = 1 if blocks and "\n" in blocks[0].text else 2
    lines = [line for block in blocks[:count] for line in block.text.split("\n")]
    lines = lines[:2] if re.fullmatch(r"\d{4}", "".join(lines[2:])) else lines
    if len(lines) != 2 or len(blocks) < count + 2 or any(block.label for block in blocks[:count]):
        return None
    if any(not is_title(line) or opens_story(line) or _BYLINE.fullmatch(line) or _LABEL.match(line) for line in lines):
        return None
    if not is_heading(blocks[count]) and not (title and comparison_key(title) in map(comparison_key, lines)):
        return None
    persons = [line for line in lines if _are_persons(line) and comparison_key(line) != comparison_key(title or "")]
    if persons == lines[1:] or (title and len(persons) == 1):
        return TitlePage(count, lines[0], format_authors(persons[:1]))
    # A name above may be the author's, as is usual in German, or a title such as "Jane Eyre".
    return TitlePage(count) if persons and is_heading(blocks[count]) else None


def match_byline(
    blocks: Sequence[Block], index: int, author: str | None, evidence: ParatextEvidence
) -> TitlePage | None:
    """Reads the author's name from the block at `index`, if that is a byline such as "By Jane Austen"."""
    text = blocks[index].text
    if len(text) > LONGEST_LINE:
        return None
    if author and comparison_key(text) == comparison_key(author):
        return TitlePage(index + 1, author=author)
    if is_term("by", text):
        index += 1
        text = f"{text} {blocks[index].text[:LONGEST_LINE]}"
    elif not index and "\n" not in text and not author:
        return None  # A title: "By Night".
    while more := _further_author(blocks[index + 1 : min(index + 3, len(blocks) - 1)]):
        text, index = " ".join([text, *more]), index + len(more)
    lines = re.sub(rf"(?i)\s({any_term('and')}|&)\s", r" \1 ", text).split("\n")
    name = next((match[1] for match in map(_BYLINE.fullmatch, lines) if match), "")
    return TitlePage(index + 1, author=name) if _is_name(name, evidence) or ends_with_author(name, author) else None


def is_title_like_byline(text: str, evidence: ParatextEvidence) -> bool:
    """Whether the text looks like a byline, but has a word that is not a name: "By Lantern Light"."""
    words = match[1].split() if (match := _BYLINE.fullmatch(text)) else []
    return any(evidence.is_ordinary(word) for word in words if word.lower() not in terms("particle"))


def ends_with_author(text: str, author: str | None) -> bool:
    return bool(author) and comparison_key(text).endswith(comparison_key(author or ""))


def comparison_key(text: str) -> str:
    """The text's letters and digits in lower case, by which titles and names are compared."""
    return "".join(filter(str.isalnum, text[:300].lower()))


def _further_author(blocks: Sequence[Block]) -> list[str]:
    """The texts of the blocks that add an author: "AND" and a name, in two blocks or in one."""
    texts = [block.text for block in blocks[:2]]
    joint, _, rest = texts[0].partition(" ") if texts else ("", "", "")
    if not (joint == "&" or is_term("and", joint)):
        return []
    if not _are_persons((rest or texts[-1]).title().rstrip(".")):
        return []
    return [f"{joint.lower()} {rest}"] if rest else [joint.lower(), texts[-1]]


def _is_name(name: str, evidence: ParatextEvidence) -> bool:
    """Whether the words after "by" are a name, and not the rest of a title: "By The Sea", "Von Liebe und Tod"."""
    words = [word for word in name.split() if word not in terms("particle") and word != "&"]
    if not words or not all(word[0].isupper() for word in [*words, name, name.split()[-1]]) or name[-1] in "!?,":
        return False
    return words[0].lower() not in terms("article") | terms("determiner") and not all(map(evidence.is_ordinary, words))


def _are_persons(line: str) -> bool:
    return all(map(_is_person, re.split(rf"; |,? (?:{any_term('and')}|&) ", line)))


def _is_person(line: str) -> bool:
    words = line.split()
    capitalised = all(_NAME_PART.fullmatch(word) or word in terms("particle") - terms("conjunction") for word in words)
    common = any(word.lower() in row for word in words if word[0].isupper() for row in reading_rows("common"))
    article = bool(words) and words[0].lower() in terms("article") | terms("indefinite")
    return (
        2 <= len(words) <= 5
        and capitalised
        and not (common or article or line.isupper() or not terms("of").isdisjoint(words))
    )
