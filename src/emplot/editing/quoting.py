"""Words that name one passage of a book in cast.toml and edits.toml, as a user would copy them."""

import re
from typing import Literal

from emplot.model.errors import InputError
from emplot.model.text import Span
from emplot.narrative.corrections.concordance import Concordance

Growth = Literal["forward", "backward", "both"]

FEWEST_WORDS = 6  # Enough to know the passage by when reading the file.
MOST_WORDS = 400  # That are added to make a passage unique.


class Quoter:
    """Finds words that stand only once in a text, by which a correction can name a passage."""

    def __init__(self, content: str) -> None:
        self._content, self.concordance = content, Concordance(content)

    def whole_words(self, span: Span) -> Span:
        """From the first word that the span touches to the last."""
        first, last = self._range(span)
        return self.concordance.span(first, last - 1)

    def wording(self, span: Span) -> str:
        """The span's text on one line. Brackets have a meaning in a correction, so the book's own are removed."""
        return re.sub(r"[\s\[\]\x00-\x1f]+", " ", self._content[span.start : span.end])

    def opening(self, span: Span) -> str:
        """Words that begin where the span does."""
        first, _ = self._range(span)
        return self.around(self.concordance.span(first, first), "forward", FEWEST_WORDS)

    def ending(self, span: Span) -> str:
        """Words that end where the span does."""
        _, last = self._range(span)
        return self.around(self.concordance.span(last - 1, last - 1), "backward", FEWEST_WORDS)

    def marked(self, span: Span) -> str:
        """The span in brackets, among the words around it."""
        inner, outer = self.whole_words(span), self._unique(span, "both", FEWEST_WORDS)
        before, after = Span(outer.start, inner.start), Span(inner.end, outer.end)
        return f"{self.wording(before)}[{self.wording(inner)}]{self.wording(after)}"

    def around(self, span: Span, growth: Growth = "both", fewest: int = 1) -> str:
        """The span's words, and as many more as it takes for them to stand only once in the book."""
        return self.wording(self._unique(span, growth, fewest))

    def where(self, words: object) -> Span | None:
        """The one passage that the words of a correction mean."""
        found = self.concordance.find(words) if isinstance(words, str) else []
        return found[0].marked if len(found) == 1 else None

    def _unique(self, span: Span, growth: Growth, fewest: int) -> Span:
        first, last = self._range(span)
        for added in range(MOST_WORDS):
            grown = self.concordance.span(first, last - 1)
            can_go_back = growth != "forward" and first > 0
            can_go_on = growth != "backward" and last < self.concordance.word_count
            is_long_enough = last - first >= fewest or not (can_go_back or can_go_on)
            if is_long_enough and len(self.concordance.find(self.wording(grown), exactly=True)) == 1:
                return grown
            if can_go_back and (added % 2 or not can_go_on):
                first -= 1
            elif can_go_on:
                last += 1
        raise InputError(
            "The book has this passage more than once, so a correction cannot name it. Choose other words."
        )

    def _range(self, span: Span) -> tuple[int, int]:
        first, last = self.concordance.touched_by(span)
        if first >= last:
            raise InputError("There is no word in what you chose. Choose some words of the text.")
        return first, last
