"""A book's tokens, sentences and dependency trees, as plain values."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from operator import attrgetter

from emplot.language import Language
from emplot.model.text import Span

_START, _END = attrgetter("start"), attrgetter("end")


@dataclass(slots=True)
class Token:
    """A word or mark. It is not frozen only because a novel's tokens would take three times as long to make.

    `text` is in plain spelling: quotation marks are straight and dashes are `--`; the book's own are at `start:end`.
    `pos` is a Universal Dependencies class; `tag` and `dep` are the language's own. A root is its own `head`.
    """

    i: int
    start: int
    end: int
    text: str
    lemma: str
    pos: str
    tag: str
    dep: str
    morph: str
    entity: str
    head: int
    sentence: int
    paragraph: int

    @property
    def lower(self) -> str:
        return self.text.lower()

    def has(self, feature: str) -> bool:
        """Whether the morphology holds a feature such as `Case=Nom`."""
        return feature in self.morph


@dataclass(frozen=True, slots=True)
class Parse:
    """`sentences` and `paragraphs` are ranges of token numbers. Each part between semicolons has its own tree."""

    content: str
    language: Language
    tokens: list[Token]
    sentences: list[range]
    paragraphs: list[range]
    dependents: dict[int, list[int]]

    def children(self, token: Token, *deps: str) -> list[Token]:
        """The token's dependents in order; only those with one of the labels, if any are given."""
        found = [self.tokens[i] for i in self.dependents.get(token.i, ())]
        return [child for child in found if child.dep in deps] if deps else found

    def child(self, token: Token, *deps: str) -> Token | None:
        return next(iter(self.children(token, *deps)), None)

    def subtree(self, token: Token) -> list[Token]:
        found, waiting = [], [token.i]
        while waiting:
            found.append(waiting.pop())
            waiting += self.dependents.get(found[-1], ())
        return [self.tokens[i] for i in sorted(found)]

    def ancestors(self, token: Token) -> Iterator[Token]:
        while token.head != token.i:
            token = self.tokens[token.head]
            yield token

    def span(self, tokens: range) -> Span:
        return Span(self.tokens[tokens[0]].start, self.tokens[tokens[-1]].end)

    def covering(self, span: Span) -> range:
        """The numbers of the tokens that overlap the span."""
        return range(bisect_right(self.tokens, span.start, key=_END), bisect_left(self.tokens, span.end, key=_START))
