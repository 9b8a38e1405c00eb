"""Distinguishes the story from paratext, which is what an edition puts around it.

A heading alone does not decide, since a chapter may be called "Dedication". So a section is compared with the rest of
the book. "Apparatus" is paratext with a heading of its own, such as notes or an appendix.
"""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from statistics import mode

from emplot.reading.draft import DIVIDER, Block, ends_sentence, is_title
from emplot.reading.structure.headings import is_term, is_unnumbered_heading, parse_numbered_heading
from emplot.reading.words import CAPITALS, any_term, terms
from emplot.storage.word_lists import reading_rows

LARGEST_PREFACE = 0.3  # Of the book. Long introductions to short novellas come near it.
LONGEST_APPARATUS = 2500  # Characters, for a transcriber's note or a page about the author in a short book.
LONGEST_DEDICATION = 300  # Characters, of one that is known only by its first words.
SHORTEST_CHAPTER = 80  # Characters. Less under a heading like "Dedication" is a chapter only if it names a character.
SHORTEST_NARRATIVE = 200  # Characters, for a paragraph that names no character. Mottos and imprints are shorter.
MAIN_NAMES = 20  # Beyond a novel's most frequent names come those that an imprint may have too, such as "London".
SPOKEN_SHARE = 0.15  # Of the paragraphs. Chapters with talk have more, and notes that quote a source have fewer.

CREDIT = re.compile(rf"\W{{0,3}}(?i:{any_term('credit')}|copyright)\W{{1,3}}(?:{any_term('article')} )?[A-Z\d]")
IMPRINT = re.compile(f"{any_term('imprint')}|{any_term('address')}", re.IGNORECASE)
_RIGHTS = re.compile(any_term("imprint"), re.IGNORECASE)
BOOKISH = re.compile(rf"\b{any_term('bookish')}\b", re.IGNORECASE)
_EDITORIAL = re.compile(rf"\b{any_term('editorial')}(?!\w)", re.IGNORECASE)
_DEDICATORY = re.compile(rf"\W{{0,3}}(?i:{any_term('to')})\s(?:[{CAPITALS}]|(?i:{any_term('dedicatee')})\b)")
_UTTERANCE = re.compile(r"^(?:[\"'“‘„»«]|[—–-] ?\w)|[,!?][\"'”’“«],? \w|[“«], \w")
_NOTE = re.compile(r"[\[({]?(?:\d|\*)")
_YEAR = re.compile(r"\b1\d{3}\b")
_WORD = re.compile(r"[^\W\d_]+")
_KINDS = ("apparatus", "appendix", "notes", "doubtful", "preface")


def paratext_kind(heading: str) -> str | None:
    """The kind in `terms.txt` of a heading that may stand above paratext."""
    return next((kind for kind in _KINDS if is_term(kind, heading)), None)


def opens_story(text: str) -> bool:
    """Whether the text is a heading under which story begins: a numbered one, a prologue or the like."""
    entry = parse_numbered_heading(text)
    return (entry.kind != "bare" or entry.number == 1 or not entry.title) if entry else is_unnumbered_heading(text)


def is_heading(block: Block) -> bool:
    """Whether the block is a heading by its markup, its shape or its number."""
    return bool(block.level) or is_title(block.text) or opens_story(block.text)


def has_dialogue(section: Sequence[Block]) -> bool:
    """Whether enough of the section's paragraphs hold direct speech for it to be story."""
    prose = _prose_texts(section)
    return sum(bool(_UTTERANCE.search(text)) for text in prose) > SPOKEN_SHARE * len(prose)


class ParatextEvidence:
    """Judges sections of a book by the book's own vocabulary and names, which are counted on first use."""

    def __init__(self, blocks: Sequence[Block]) -> None:
        self._blocks = blocks

    def is_apparatus(self, heading: str, section: Sequence[Block]) -> bool:
        """Whether the section is apparatus. The more its heading could be a chapter's, the more evidence is needed."""
        kind = paratext_kind(heading)
        text = " ".join(block.text for block in section)
        if kind == "doubtful":
            has_evidence = (
                _count_editorial_cues(text) or _is_dedication(section) or _NOTE.match(text) or not _prose_texts(section)
            )
            return not self.tells_story(section) and bool(has_evidence or len(text) < SHORTEST_CHAPTER)
        bookish = {word.lower() for word in BOOKISH.findall(text)}
        if kind is None or (kind == "preface" and len(bookish) < 1 + self.tells_story(section)):
            return False
        return not (has_dialogue(section) and self._mentions(text) > 3 * _count_editorial_cues(text))

    def tells_story(self, section: Sequence[Block]) -> bool:
        """Whether the section mentions the book's characters more often than editions, rights and thanks."""
        text = " ".join(_prose_texts(section))
        is_note = sum(bool(_NOTE.match(block.text)) for block in section) * 2 > len(section)
        is_dedication = len(text) <= LONGEST_DEDICATION and _is_dedication(section)
        return not (is_note or is_dedication) and self._mentions(text) > _count_editorial_cues(text)

    def is_narrative(self, block: Block) -> bool:
        """Whether a paragraph near the title page is story, and not a motto, dedication or imprint."""
        text = block.text
        is_motto = "\n" in text or (not text[0].isalpha() and not _UTTERANCE.search(text, 1))
        if is_motto or not _prose_texts([block]) or CREDIT.match(text) or _is_dedication([block]):
            return False
        is_plain = len(text) >= SHORTEST_NARRATIVE and not _count_editorial_cues(text)
        return is_plain or self.tells_story([block])

    def continues_note(self, section: Sequence[Block], *, among_notes: bool) -> bool:
        """Whether the blocks after a note, up to the next note or heading, belong to it.

        The story may continue there. So unless they stand among notes, each needs a year or an editor's word.
        """
        if has_dialogue(section) or self.tells_story(section):
            return False
        return among_notes or all(_count_editorial_cues(block.text) or _YEAR.search(block.text) for block in section)

    @cached_property
    def margin(self) -> int:
        """The usual indent of a paragraph."""
        return mode(block.indent for block in self._blocks)

    def is_ordinary(self, word: str) -> bool:
        """Whether the word is not a name: the book uses it in lower case, or mostly after an article."""
        word = word.capitalize()
        words, determined = self._words
        return word.lower() in words or determined[word] * 2 > words[word]

    def _mentions(self, text: str) -> int:
        """How often the text names someone who is also named elsewhere."""
        counts = Counter(_WORD.findall(text))
        return sum(counts[name] for name, count in self._main_names if count > counts[name])

    @cached_property
    def _words(self) -> tuple[Counter[str], Counter[str]]:
        """How often each word occurs, and how often after an article."""
        words = _WORD.findall(" ".join(_prose_texts(self._blocks)))
        articles = terms("article") | terms("indefinite") | terms("determiner")
        determined = Counter(word for before, word in pairwise(words) if before.lower() in articles)
        return Counter(words) + Counter(word for row in reading_rows("common") for word in row), determined

    @cached_property
    def _main_names(self) -> list[tuple[str, int]]:
        capitalised = Counter({word: n for word, n in self._words[0].items() if word.istitle() and len(word) > 2})
        return [(word, count) for word, count in capitalised.most_common() if not self.is_ordinary(word)][:MAIN_NAMES]


def _prose_texts(section: Sequence[Block]) -> list[str]:
    texts = (block.text for block in section if not block.level or block.label)
    return [text for text in texts if text != DIVIDER and not text.isupper() and (ends_sentence(text) or ". " in text)]


def _count_editorial_cues(text: str) -> int:
    return sum(len(pattern.findall(text)) for pattern in (BOOKISH, _RIGHTS, _EDITORIAL))


def _is_dedication(section: Sequence[Block]) -> bool:
    opening = section[0].text if section else ""
    return len(opening) <= LONGEST_DEDICATION and bool(_DEDICATORY.match(opening)) and not has_dialogue(section[:5])
