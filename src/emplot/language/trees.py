"""Walks over dependency trees that every language's grammar needs."""

from collections.abc import Callable
from itertools import filterfalse
from operator import attrgetter

from emplot.language.parse import Parse, Token


def own_tokens(parse: Parse, top: Token, opens_clause: Callable[[Token], bool]) -> list[Token]:
    """The subtree of `top` in order, less the other clauses in it."""
    found = [top]
    for member in found:
        if children := parse.dependents.get(member.i):
            found += filterfalse(opens_clause, children)
    return sorted(found, key=attrgetter("i"))


def extent(tokens: list[Token], verb: Token, parse: Parse) -> tuple[int, int]:
    """The offsets from the first word to the last, without the marks and conjunctions around them.

    The parser hangs a verbless quotation on its verb of saying. That is left out, or the span would begin inside it.
    """
    marks = [token.i for token in parse.tokens[tokens[0].i : tokens[-1].i] if token.text == '"']
    if edges := [i for i in marks if parse.tokens[i - 1].text in ",:!?" or parse.tokens[i + 1].text == ","]:
        first = max((i for i in edges if i < verb.i), default=-1)
        last = min((i for i in edges if i > verb.i), default=len(parse.tokens))
        tokens = [token for token in tokens if first < token.i < last] or [verb]
    words = [token for token in tokens if token.pos not in ("PUNCT", "CCONJ") and token.text[0].isalnum()] or tokens
    return words[0].start, words[-1].end


def is_asked(parse: Parse, token: Token) -> bool:
    """Whether the next full stop, or mark of like weight, is a question mark."""
    for later in parse.tokens[token.i : parse.sentences[token.sentence].stop]:
        if later.text in ("?", ".", "!", ";", ":"):
            return later.text == "?"
        if later.text == '"' and parse.tokens[later.i - 1].text == ",":
            return False
    return False
