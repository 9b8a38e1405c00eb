"""What each format's reader returns: the book's blocks in order, before any cleaning."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import accumulate

from emplot.model.text import Page

DIVIDER = "* * *"
LINE_BREAK = "\u2028"
SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
# A page mark stays inside the text until that is clean. Unicode keeps these two code points for such private use.
PAGE_OPENS, PAGE_CLOSES = "\ufdd0", "\ufdd1"
PAGE_MARK = re.compile(f"{PAGE_OPENS}([^{PAGE_OPENS}{PAGE_CLOSES}]*){PAGE_CLOSES}")

LONGEST_TITLE = 200  # Characters. Eighteenth-century summaries that are longer count as text.

_SENTENCE_END = re.compile(r"[.!?…:;,—–-][\s\"'“”‘’«»‹›)\]_*]*$")
_NOTE_NUMBER = re.compile(r"\s*\d{1,3}\)?\s*")
_TO_SUPERSCRIPT = str.maketrans("0123456789", SUPERSCRIPTS, ")")
_WORD = re.compile(r"[^\W\d_][\w'’]*")


@dataclass(frozen=True, slots=True)
class Block:
    """A paragraph, a stanza or a heading.

    In a reader's output, `\\n` is a soft line wrap and `LINE_BREAK` is an intended break. After `normalize_blocks` only
    intended breaks remain, written as `\\n`, and the page marks have moved from `text` to `pages`.
    """

    text: str
    level: int = 0  # Above 0 where the markup says that a division begins here; 1 is the outermost.
    label: str | None = None  # The name of such a division if it has no heading, and the block is its first paragraph.
    space_above: bool = False  # More space above it than between paragraphs.
    start: int = 0  # The offsets in a plain text file.
    end: int = 0
    indent: int = 0  # Of its first line in that file.
    pages: tuple[Page, ...] = ()
    initial: str = ""  # What a picture before the first word may show, with any space after it: see `initials`.


@dataclass(frozen=True, slots=True)
class Draft:
    """A book's blocks, with the title and author that its file states.

    `typeset` says that lines end as they did in print, so that a hyphen there most likely divides a word. `file_author`
    is whoever saved the file, and is used as the author only if the text names none.
    """

    blocks: tuple[Block, ...]
    title: str | None = None
    author: str | None = None
    typeset: bool = False
    file_author: str | None = None


def block_offsets(blocks: Iterable[Block]) -> list[int]:
    """The number of characters before each block, and last that of all blocks."""
    return [0, *accumulate(len(block.text) for block in blocks)]


def page_mark(label: str) -> str:
    """The mark that stands in a block's text where the page with this label begins."""
    return PAGE_OPENS + " ".join(without_sentinels(label).split())[:20] + PAGE_CLOSES


def as_superscript(text: str) -> str:
    """Writes a raised number in superscript digits, by which a footnote mark is known later.

    Other text is unchanged.
    """
    return text.translate(_TO_SUPERSCRIPT) if _NOTE_NUMBER.fullmatch(text) else text


def without_sentinels(text: str) -> str:
    """Removes the code points of page marks from a file's own text."""
    return text.replace(PAGE_OPENS, "").replace(PAGE_CLOSES, "")


def ends_sentence(text: str) -> bool:
    """Whether the text ends in punctuation, as a paragraph does and a heading or a wrapped line seldom does."""
    return bool(_SENTENCE_END.search(text[-8:]))


def in_title_case(text: str) -> bool:
    """Whether the first word, and every word of more than four letters, begins with a capital."""
    words = _WORD.findall(text)
    return bool(words) and words[0][0].isupper() and all(word[0].isupper() for word in words if len(word) > 4)


def is_title(text: str) -> bool:
    """Whether the text is shaped like a title rather than like a sentence."""
    if len(text) > LONGEST_TITLE or text.count("\n") > 2 or not (first := _WORD.search(text)):
        return False
    return text.isupper() or (first[0][0].isupper() and not ends_sentence(text))
