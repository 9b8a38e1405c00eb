"""Who is who: the characters of a story and the words that refer to them."""

from collections import Counter
from collections.abc import Sequence

from emplot.language.encoder import Encoding
from emplot.language.parse import Parse
from emplot.model.story import Character, Mention, Speech
from emplot.model.text import Text
from emplot.narrative.cast.file import Corrections
from emplot.narrative.story import Cast

__all__ = ["Corrections", "find_cast"]


def find_cast(
    text: Text,
    parse: Parse,
    encoding: Encoding,
    speech: Sequence[Speech],
    *,
    narrator: str | None = None,
    corrections: Corrections | None = None,
) -> Cast:
    named = Counter(t.text for t in parse.tokens if t.entity.startswith("PER") and t.pos == "PROPN")
    mentions, last = [], None
    for token in parse.tokens:
        if named[token.text] > 1:
            last = token.lower
            mentions.append(Mention(token.start, token.end, last))
        elif last and token.lower in ("he", "she", "him", "her", "his", "er", "sie", "ihm", "ihn"):
            mentions.append(Mention(token.start, token.end, last, "pronoun"))
    characters = {name.lower(): Character(name.lower(), name) for name, count in named.most_common() if count > 1}
    return Cast(tuple(characters.values()), tuple(mentions), tuple(speech))
