"""Cutting a text into paragraphs, sentences and tokens, by rule.

The parser's own sentence boundaries are poor on fiction, above all around quotation marks, so it is handed these.
"""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

from emplot.language import Language, get_language
from emplot.model.text import LanguageCode

if TYPE_CHECKING:
    from spacy.tokenizer import Tokenizer

LONGEST_SENTENCE = 160  # Tokens. Text without punctuation is cut here, which keeps time and memory linear.
LONGEST_WORD = 60  # Characters. The tokenizer's time grows with the square of a word's length.
WRAP_WIDTH = 120  # No hard-wrapped line is longer.

_BLANK_LINE = re.compile(r"\n[^\S\n]*\n\s*")
_LINE_BREAK = re.compile(r"\n\s*")
_INDENT = re.compile(r"\n[ \t]+")
_DOUBLE_QUOTES = '“”„‟«»"'
_SINGLE_QUOTES = "‘’‚‛‹›'`´"
# One character for one, so that offsets hold.
_PLAIN = str.maketrans(
    dict.fromkeys(_DOUBLE_QUOTES, '"') | dict.fromkeys(_SINGLE_QUOTES, "'") | {"_": " ", "ſ": "s", "\ufeff": " "}
)
_CHUNK = re.compile(rf"-{{2,}}|[—–―]+|\"|\.{{3,}}|…|(?:(?!--|\.\.\.)[^\s\"—–―…]){{1,{LONGEST_WORD}}}")
_DASH = re.compile(r"-{2,}|[—–―]+")
_ELLIPSIS = re.compile(r"\.{2,}|…")
_ENDINGS = frozenset({".", "!", "?", "..."})


@dataclass(frozen=True, slots=True)
class Segmentation:
    """Tokens as parallel lists, and the first token of each sentence and paragraph. `words` are in plain spelling."""

    content: str
    words: list[str]
    starts: list[int]
    ends: list[int]
    sentences: list[int]
    paragraphs: list[int]

    def sentence_ranges(self) -> list[range]:
        return ranges(self.sentences, len(self.words))

    def space_follows(self, token: int) -> bool:
        if token + 1 == len(self.words):
            return True
        return bool(self.content[self.ends[token] : self.starts[token + 1]].strip("_"))


def ranges(firsts: list[int], count: int) -> list[range]:
    """The range from each first index to the next, and from the last one to `count`."""
    return [range(first, last) for first, last in zip(firsts, [*firsts[1:], count], strict=False)]


def segment(content: str, code: LanguageCode) -> Segmentation:
    """The text's tokens, sentences and paragraphs."""
    language = get_language(code)
    segmentation = Segmentation(content, [], [], [], [], [])
    plain = content.translate(_PLAIN)
    for start, end in paragraph_bounds(content):
        first = len(segmentation.words)
        for chunk in _CHUNK.finditer(plain, start, end):
            for offset, size, word in _tokens(chunk.group(), language):
                segmentation.words.append(word)
                segmentation.starts.append(chunk.start() + offset)
                segmentation.ends.append(chunk.start() + offset + size)
        if len(segmentation.words) > first:
            segmentation.paragraphs.append(first)
            segmentation.sentences.extend(_sentence_starts(segmentation, first, language))
    _tokens.cache_clear()
    return segmentation


def paragraph_bounds(content: str) -> list[tuple[int, int]]:
    """The offsets of each paragraph.

    Blank lines part them. In a verbatim text without them, line breaks do, or indents if it is hard-wrapped.
    """
    divider = _BLANK_LINE
    if not _BLANK_LINE.search(content.strip()):
        divider = _LINE_BREAK if any(len(line) > WRAP_WIDTH for line in content.split("\n")) else _INDENT
    edges = [0, *(edge for match in divider.finditer(content) for edge in match.span()), len(content)]
    return list(zip(edges[::2], edges[1::2], strict=True))


@cache
def _tokenizer(code: LanguageCode) -> "Tokenizer":
    import spacy

    tokenizer: Tokenizer = spacy.blank(code).tokenizer
    return tokenizer


@cache
def _spellings(language: Language) -> dict[str, str]:
    return {row[0]: row[1] for row in language.words.rows("spellings")}


@cache
def _tokens(chunk: str, language: Language) -> tuple[tuple[int, int, str], ...]:
    """The offset, length and plain spelling of each token in a run of characters without a space."""
    if _DASH.fullmatch(chunk):
        return ((0, len(chunk), "--"),)
    if _ELLIPSIS.fullmatch(chunk):
        return ((0, len(chunk), "..."),)
    if chunk.endswith(".") and chunk[:-1] in language.words["abbreviations"]:
        return ((0, len(chunk), chunk),)
    pieces, clitics = [], language.words.group("function-words", "clitic")
    for token in _tokenizer(language.code)(chunk):
        clitic = next((x for x in clitics if token.text.endswith(x) and token.text != x), None)
        # The tokenizer takes "I." and "so." for abbreviations, which in fiction they hardly ever are.
        if token.text.endswith(".") and token.text[:-1] in language.words["not-abbreviations"]:
            pieces += [(token.idx, token.text[:-1]), (token.idx + len(token) - 1, ".")]
        elif clitic:
            stem = token.text.removesuffix(clitic)
            pieces += [(token.idx, stem), (token.idx + len(stem), clitic)]
        else:
            pieces.append((token.idx, token.text))
    return tuple((offset, len(piece), _spelling(piece, language)) for offset, piece in pieces)


def _spelling(word: str, language: Language) -> str:
    word = unicodedata.normalize("NFC", word.encode(errors="replace").decode().replace("\u0364", "\u0308"))
    return _spellings(language).get(word, word)


def _sentence_starts(segmentation: Segmentation, first: int, language: Language) -> Iterator[int]:
    yield first
    words, latest, token = segmentation.words, first, first
    while (token := token + 1) < len(words):
        if _ends_sentence(segmentation, token - 1, language):
            while token < len(words) and _trails(segmentation, token):
                token += 1
            opening = next((word for word in words[token : token + 6] if word[0].isalnum()), "")
            if not opening or opening[0].islower() or words[token] in (",", ";", ":"):
                continue
        elif token - latest < (LONGEST_SENTENCE * 0.7 if words[token - 1] in ";:" else LONGEST_SENTENCE):
            continue
        yield (latest := token)


def _ends_sentence(segmentation: Segmentation, token: int, language: Language) -> bool:
    word, before = segmentation.words[token], segmentation.words[token - 1]
    if word == ".":
        return before not in language.words["abbreviations"] and not (before.isdigit() and len(before) < 3)
    return word in _ENDINGS


def _trails(segmentation: Segmentation, token: int) -> bool:
    """Whether the token still belongs to the sentence that just ended: a closing mark, or more punctuation."""
    word, glued = segmentation.words[token], not segmentation.space_follows(token - 1)
    return word in _ENDINGS or (glued and word in ('"', "'", ")", "]", "--"))
