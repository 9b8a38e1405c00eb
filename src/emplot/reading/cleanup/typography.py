"""Normalizes the characters, dashes and hyphens that editions write in different ways. No word is modernised."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable
from dataclasses import replace

from emplot.model.text import Page
from emplot.reading.draft import (
    DIVIDER,
    LINE_BREAK,
    PAGE_CLOSES,
    PAGE_MARK,
    PAGE_OPENS,
    Block,
    Draft,
    without_sentinels,
)
from emplot.reading.words import any_term, terms

_REPLACEMENTS = {"ſ": "s", "ꝛ": "r", "\u0364": "\u0308", "\u2010": "-", "\u2011": "-", "⸗": "-", "\u2029": LINE_BREAK}
_REPLACEMENTS |= {ligature: unicodedata.normalize("NFKC", ligature) for ligature in "ﬀﬁﬂﬃﬄﬅﬆ"}
_TO_REPLACE = re.compile(
    r"\x1b\[[\d;]{0,20}m|(?<=\w)\u200d|"  # A terminal's colours, and a joiner that is not part of an emoji.
    f"[{''.join(_REPLACEMENTS)}\x00-\x08\x0e-\x1f\x7f-\x9f\u200b\u200c\u200e\u200f\u202a-\u202e\u2060\ufeff\ufffe\ud800-\udfff]"
)
_SPACE = re.compile(r"[^\S\n\u2028]{2,}|[^\S \n\u2028]")
_AROUND_BREAK = re.compile(r" ?[\n\u2028]\s*")
_PAGE_MARKS = f"(?:{PAGE_OPENS}[^{PAGE_CLOSES}]{{0,20}}{PAGE_CLOSES}\\s?){{0,8}}"
_DIVIDED = re.compile(rf"(?<![^\W\d_])([^\W\d_]{{1,40}}+)([-¬\xad])({_PAGE_MARKS}\n{_PAGE_MARKS})([^\W\d_]+)")
_HYPHEN_AT_WRAP = re.compile(f"[-¬\xad][\n{PAGE_OPENS}]")  # Far quicker to search for than `_DIVIDED`.
_DASH_AT_WRAP = re.compile(r"\n(?:(?<=[^\s-]--\n)|(?<=\S—\n)|(?<=[^\s:]\n)(?=(?:--|—)[^\s-])|(?<=\S-\n)(?=-))")
_FRAKTUR_I = re.compile(r"\bJ(?=[b-df-hk-np-tvwzß])")  # Fraktur has one capital for I and J.
_COMPOUND = re.compile(any_term("compound"))
_HYPHENS = re.compile("--+")
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_DIVIDER = re.compile(r"(?:[*#~•·⁂❦❧§◆◇■□◊✦✧★☆⁕∗_=+×—–―.-]\s*+){1,200}+")
_NOT_DIVIDER = re.compile(r"\.{1,4}|\. \. \.(?: \.)?|[—–-]")


def is_divider(text: str) -> bool:
    """Whether the text is a rule or a row of ornaments, and not an ellipsis or a dash."""
    return bool(_DIVIDER.fullmatch(text)) and not _NOT_DIVIDER.fullmatch(text)


def normalize_blocks(draft: Draft) -> list[Block]:
    """Normalizes the characters, joins wrapped lines and divided words, and moves page marks to `Block.pages`.

    Empty blocks and repeated dividers are removed.
    """
    texts = [_normalize_characters(block.text) for block in draft.blocks]
    if any("Jch" in text for text in texts):
        texts = [_FRAKTUR_I.sub("I", text) for text in texts]
    rejoin = _dehyphenator(texts, draft.typeset)
    blocks: list[Block] = []
    current_page: tuple[Page, ...] = ()
    for block, normalized in zip(draft.blocks, texts, strict=True):
        if _HYPHEN_AT_WRAP.search(normalized):
            normalized = _DIVIDED.sub(rejoin, normalized)
        normalized = _DASH_AT_WRAP.sub("", normalized).replace("\n", " ")
        text, pages = _extract_pages(_HYPHENS.sub(_dash, normalized).replace("\xad", "").replace(LINE_BREAK, "\n"))
        if is_divider(text):
            text, pages = DIVIDER, tuple(Page(0, each.label) for each in pages)
        if text and not (text == DIVIDER and blocks and blocks[-1].text == DIVIDER):
            begun_here = tuple(page for page in pages if page.start < len(text))
            blocks.append(replace(block, text=text, pages=current_page + begun_here))
        current_page = (Page(0, pages[-1].label),) if pages else current_page
    return blocks


def one_line(text: str | None) -> str | None:
    """A title or a name on one line, normalized as the text is. None if nothing is left."""
    bare = without_sentinels(PAGE_MARK.sub("", _normalize_characters(text or "")))
    return " ".join(_HYPHENS.sub(_dash, bare).split()) or None


def _normalize_characters(text: str) -> str:
    # Most paragraphs have nothing to replace, which string methods show much sooner than the patterns do.
    flat = text.replace("\n", " ")
    if flat.isprintable() and "  " not in flat and not any(character in flat for character in _REPLACEMENTS):
        return unicodedata.normalize("NFC", text).strip()
    text = unicodedata.normalize("NFC", _TO_REPLACE.sub(lambda match: _REPLACEMENTS.get(match[0], ""), text))
    return _AROUND_BREAK.sub(
        lambda match: LINE_BREAK if LINE_BREAK in match[0] else "\n", _SPACE.sub(" ", text)
    ).strip()


def _dash(hyphens: re.Match[str]) -> str:
    spaced = hyphens[0] == "--" and hyphens.string[hyphens.start() - 1 : hyphens.start()] == " "
    return "–" if spaced else "—" * (len(hyphens[0]) // 2)


def _dehyphenator(texts: list[str], typeset: bool) -> Callable[[re.Match[str]], str]:
    """A replacement function for `_DIVIDED` that keeps or drops a hyphen at a line's end.

    It follows the book's spelling of that word elsewhere, or else whether the book usually divides words.
    """
    divisions = (match for text in texts if _HYPHEN_AT_WRAP.search(text) for match in _DIVIDED.finditer(text))
    halves = [(match[1].lower(), match[4].lower()) for match in divisions]
    word_counts = Counter(word for text in texts for word in _WORD.findall(text.lower())) if halves else Counter[str]()
    divided = sum(word_counts[a + b] > word_counts[f"{a}-{b}"] for a, b in halves)
    undivided = sum(word_counts[a + b] < word_counts[f"{a}-{b}"] for a, b in halves)
    divides_words = typeset or divided > undivided
    has_habit = divides_words or undivided > divided

    def rejoin(match: re.Match[str]) -> str:
        first, hyphen, marks, second = match.groups()
        marks = "".join(mark[0] for mark in PAGE_MARK.finditer(marks))
        solid, hyphenated = word_counts[(first + second).lower()], word_counts[f"{first}-{second}".lower()]
        if hyphen != "-" or solid > hyphenated:
            return first + marks + second
        if not hyphenated and second in terms("conjunction") and (first[0].isupper() or divides_words):
            return f"{first}- {marks}{second}"
        if first[-1] == second[0] == "k" and word_counts[f"{first[:-1]}c{second}".lower()]:
            return f"{first[:-1]}c{marks}{second}"  # German once divided "Zucker" as "Zuk-ker".
        # Two words that each stand alone more often than here are a compound.
        compound = (
            not typeset
            and min(word_counts[first.lower()], word_counts[second.lower()]) > 1
            and min(len(first), len(second)) > 3
        )
        # A short text shows no habit, and there a half that is no word of its own shows a division.
        is_division = divides_words or not (has_habit or (word_counts[second.lower()] > 1 and len(second) > 2))
        keep = hyphenated or compound or _is_compound(match) or not is_division
        keep = keep or (second[0].isupper() and not first.isupper())
        return first + "-" * bool(keep) + marks + second

    return rejoin


def _is_compound(divided: re.Match[str]) -> bool:
    """Whether the word is a compound by its parts ("well-born") or by a further hyphen ("face-to-face")."""
    first, second = divided[1].lower(), divided[4].lower()
    before, after = divided.string[divided.start() - 1 : divided.start()], divided.string[divided.end() :][:1]
    chained = (before == "-" and first in terms("link")) or (after == "-" and second in terms("link"))
    return chained or bool(_COMPOUND.fullmatch(f"{first}-{second}"))


def _extract_pages(marked: str) -> tuple[str, tuple[Page, ...]]:
    """The text without its page marks, and the pages that they begin."""
    if PAGE_OPENS not in marked:
        return marked.strip(), ()
    pieces: list[str] = []
    pages, length = [], 0
    for index, piece in enumerate(PAGE_MARK.split(marked)):
        if index % 2:
            pages.append(Page(length, piece))
        elif piece := piece.lstrip() if not pieces or pieces[-1][-1].isspace() else piece:
            pieces.append(piece)
            length += len(piece)
    return "".join(pieces).rstrip(), tuple(pages)
