"""Maps offsets from one edition of a book to another, by the words that they share."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from dataclasses import dataclass

from emplot.model.text import Span

ANCHOR_WORDS = 4  # Words in a row. Three come twice in a novel too often, and five lose more around each difference.

WORD = re.compile(r"[^\W_]+(?:[\u0300-\u036f]+[^\W_]*)*")  # Letters and digits, with any combining accents.


@dataclass(frozen=True, slots=True)
class Alignment:
    """The words that two editions share, in the order of the first.

    `starts` and `ends` are their offsets in the first edition, and `targets` their spans in the second. `coverage` is
    the share of the second edition's words that were matched.
    """

    starts: list[int]
    ends: list[int]
    targets: list[Span]
    coverage: float

    def map_span(self, span: Span) -> Span | None:
        """The span in the second edition that has this span's shared words, or None if there is none."""
        first, last = bisect_right(self.ends, span.start), bisect_left(self.starts, span.end) - 1
        if first > last or self.targets[first].start > self.targets[last].start:
            return None
        # A token may be part of a word: "can" and "not" in "cannot".
        start = self.targets[first].start + max(span.start - self.starts[first], 0)
        end = self.targets[last].end - max(self.ends[last] - span.end, 0)
        return Span(start, end) if start < end else None


def align(one: str, other: str) -> Alignment:
    """Aligns two editions word by word.

    Each run of `ANCHOR_WORDS` words that occurs only once in `other` is an anchor. From an anchor, words are matched
    forwards and backwards for as long as the editions agree.
    """
    (spans, words), (other_spans, other_words) = _words(one), _words(other)
    length = min(ANCHOR_WORDS, len(other_words))
    anchors: dict[tuple[str, ...], int | None] = {}
    for index in range(len(other_words) - length + 1):
        run = tuple(other_words[index : index + length])
        anchors[run] = None if run in anchors else index
    pairs: dict[int, int] = {}
    shift: int | None = 0 if words == other_words else None
    for index, word in enumerate(words):
        if shift is None or other_words[index + shift : index + shift + 1] != [word]:
            anchor = anchors.get(tuple(words[index : index + length]))
            shift = None if anchor is None else anchor - index
        back = index
        while shift is not None and min(back, back + shift) >= 0 and back not in pairs:
            if other_words[back + shift : back + shift + 1] != [words[back]]:
                break
            pairs[back] = back + shift
            back -= 1
    order = sorted(pairs)
    return Alignment(
        [spans[index].start for index in order],
        [spans[index].end for index in order],
        [other_spans[pairs[index]] for index in order],
        len(set(pairs.values())) / max(len(other_words), 1),
    )


def _words(text: str) -> tuple[list[Span], list[str]]:
    spans = [Span(*match.span()) for match in WORD.finditer(text)]
    return spans, [unicodedata.normalize("NFC", text[span.start : span.end]).casefold() for span in spans]
