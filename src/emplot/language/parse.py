"""A book's tokens, sentences and dependency trees, as plain values."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from operator import attrgetter

from emplot.language import Language
from emplot.model.text import Span


@dataclass(slots=True)
class Token:
    """A word or mark. It is not frozen only because a novel's tokens would take three times as long to make.

    `text`, and `lower` in lower case, are in plain spelling: quotation marks are straight and dashes are `--`.
    The book's own are at `start:end`. `pos` and `morph` follow Universal Dependencies; `tag`, `dep` and `entity` are
    the parser's own, which `ParserLabels` names. `i`, `head`, `sentence` and `paragraph` are indices.
    A root is its own `head`.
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
    lower: str

    def has(self, feature: str) -> bool:
        """Whether the morphology holds a feature such as `Case=Nom`."""
        return feature in self.morph


@dataclass(frozen=True, slots=True)
class Parse:
    """A parsed text. Each part of a sentence between semicolons has its own tree.

    `sentences` and `paragraphs` are ranges of token indices. `dependents` has the children of each token that has any.
    `starts` and `ends` repeat the offsets of the tokens, since plain lists are quicker to search.
    """

    content: str
    language: Language
    tokens: list[Token]
    sentences: list[range]
    paragraphs: list[range]
    dependents: dict[int, list[Token]]
    starts: list[int]
    ends: list[int]

    def children(self, token: Token, *deps: str) -> list[Token]:
        """The token's dependents in order; only those with one of the labels, if any are given."""
        found = self.dependents.get(token.i, ())
        return [child for child in found if child.dep in deps] if deps else list(found)

    def child(self, token: Token, *deps: str) -> Token | None:
        """The token's first dependent with one of the labels."""
        for child in self.dependents.get(token.i, ()):
            if child.dep in deps:
                return child
        return None

    def subtree(self, token: Token) -> list[Token]:
        """The token and all that depends on it, in order."""
        found = [token]
        for member in found:
            found += self.dependents.get(member.i, ())
        return sorted(found, key=attrgetter("i"))

    def ancestors(self, token: Token) -> Iterator[Token]:
        """The token's head, that one's head, and so on to the root."""
        while token.head != token.i:
            token = self.tokens[token.head]
            yield token

    def span(self, tokens: range) -> Span:
        """The offsets from the first of the tokens to the last."""
        return Span(self.tokens[tokens[0]].start, self.tokens[tokens[-1]].end)

    def covering(self, span: Span) -> range:
        """The indices of the tokens that overlap the span."""
        return range(bisect_right(self.ends, span.start), bisect_left(self.starts, span.end))
