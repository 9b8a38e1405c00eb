"""Passages that are not in the book's language.

The analysis takes one language a book, and a parser makes characters and actions of any foreign words. So such a
passage stays in the text, but is hidden from the parser and named in a warning.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby

from emplot.model.text import LANGUAGE_NAMES, Span, Text, index_at
from emplot.reading.detection import WordCounts, language_name, unsupported_language, word_counts
from emplot.reading.structure.headings import parse_numbered_heading

SHORTEST_PASSAGE = 40  # Words. A greeting, a motto or a couplet is shorter, and is parsed with its surroundings.
SHORTEST_UNSUPPORTED = 200  # Words, for a third language. Speech in dialect looks like one, but is shorter.
SHORTEST_CHAPTER = 12  # Words. Fewer do not show a language.
STRAY_SHARE = 0.04  # Of a foreign passage's words, those that may be common ones of the book's language.
PASSAGES_NAMED = 12  # A warning that names more than this is no longer read.

_PARAGRAPH = re.compile(r"\S[^\n]*+(?:\n[^\S\n]*+\S[^\n]*+)*+")
_LINE = re.compile(r"\S[^\r\n]*")


@dataclass(frozen=True, slots=True)
class ForeignPassage(Span):
    """A passage in another language than the book's. `language` is that language's name in English."""

    language: str


@dataclass(frozen=True, slots=True)
class _Paragraph(Span):
    counts: WordCounts


@lru_cache(maxsize=1)  # They are asked for before the parse, and again for the warning.
def foreign_passages(text: Text) -> list[ForeignPassage]:
    """The foreign chapters and longer runs of foreign paragraphs, in order.

    There are none if the whole book is foreign, which means that the user chose its language.
    """
    pattern = _PARAGRAPH if re.search(r"\n\s*\n", text.content.strip()) else _LINE
    paragraphs = [_Paragraph(*found.span(), word_counts(found[0])) for found in pattern.finditer(text.content)]
    if all(_may_be_foreign(paragraph.counts, text) for paragraph in paragraphs):
        return []
    passages: list[ForeignPassage] = []
    for index, group in groupby(paragraphs, lambda paragraph: index_at(paragraph.start, text.chapters)):
        own = list(group)
        # A heading that is only a number misleads no parser, and lets a scene begin there.
        heading = parse_numbered_heading(text.content[own[0].start : own[0].end])
        body = own[1:] if heading and not heading.title else own
        whole = _passage(body, text, SHORTEST_CHAPTER, SHORTEST_CHAPTER * 3) if index is not None else None
        passages += [whole] if whole else _runs(body, text)
    return passages


def blank_foreign_passages(text: Text) -> str:
    """The text with blanks in place of its foreign passages, so that every offset holds."""
    pieces, position = [], 0
    for passage in foreign_passages(text):
        pieces += [
            text.content[position : passage.start],
            re.sub(r"\S", " ", text.content[passage.start : passage.end]),
        ]
        position = passage.end
    return "".join(pieces) + text.content[position:]


def language_warnings(text: Text) -> tuple[str, ...]:
    """For each foreign language, where it is used and how to have that analysed."""
    passages = foreign_passages(text)
    codes = {language_name(code): code for code in LANGUAGE_NAMES}
    warnings = []
    for language in dict.fromkeys(passage.language for passage in passages):
        citations = list(dict.fromkeys(_cited(each, text) for each in passages if each.language == language))
        more = f" and {len(citations) - PASSAGES_NAMED} more" * (len(citations) > PASSAGES_NAMED)
        advice = f"Use --lang {codes[language]} to analyse that instead." if language in codes else "Use a translation."
        warnings.append(
            f"The book is read as {language_name(text.language)}, so no characters, actions or events were taken "
            f"from what is in {language}: {'; '.join(citations[:PASSAGES_NAMED])}{more}. {advice}"
        )
    return tuple(warnings)


def _runs(paragraphs: list[_Paragraph], text: Text) -> Iterator[ForeignPassage]:
    for foreign, group in groupby(paragraphs, lambda paragraph: _may_be_foreign(paragraph.counts, text)):
        run = list(group) if foreign else []
        # A short line at either end, such as "Yes, sir.", shows no language, and stays with the book's own.
        sure = [index for index, each in enumerate(run) if each.counts.common.total() or each.counts.words >= 12]
        if sure and (passage := _passage(run[sure[0] : sure[-1] + 1], text, SHORTEST_PASSAGE, SHORTEST_UNSUPPORTED)):
            yield passage


def _may_be_foreign(counts: WordCounts, text: Text) -> bool:
    own = counts.common[text.language]
    return own <= STRAY_SHARE * counts.words or own * 3 <= counts.common.total() - own


def _passage(paragraphs: list[_Paragraph], text: Text, shortest: int, shortest_other: int) -> ForeignPassage | None:
    """The paragraphs as one passage, if they have enough words to show a supported language, or another one."""
    counts = sum((paragraph.counts for paragraph in paragraphs), WordCounts())
    if counts.words < shortest or counts.common[text.language] > STRAY_SHARE * counts.words:
        return None
    start, end = paragraphs[0].start, paragraphs[-1].end
    if counts.is_clear:
        return ForeignPassage(start, end, language_name(counts.likeliest))
    code = unsupported_language(text.content[start:end]) if counts.words >= shortest_other else None
    return ForeignPassage(start, end, language_name(code)) if code else None


def _cited(passage: ForeignPassage, text: Text) -> str:
    opening = " ".join(text.content[passage.start : passage.start + 200].split()[:5])
    index = index_at(passage.start, text.chapters)
    if index is None:
        return f'the passage that begins "{opening}"'
    chapter = text.chapters[index]
    if chapter.end - chapter.start - (passage.end - passage.start) <= len(chapter.title) + 20:
        return f'the chapter "{chapter.title}"'
    return f'the passage of "{chapter.title}" that begins "{opening}"'
