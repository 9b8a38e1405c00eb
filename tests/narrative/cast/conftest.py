from collections.abc import Callable
from dataclasses import dataclass

import pytest

from emplot.language.annotation import annotate
from emplot.model.story import Character
from emplot.model.text import Text
from emplot.narrative.cast import find_cast
from emplot.narrative.mentions import find_mentions
from emplot.narrative.speech import find_speech
from emplot.narrative.story import Cast


@dataclass(frozen=True)
class Reading:
    content: str
    cast: Cast

    @property
    def names(self) -> list[str]:
        return [character.name for character in self.cast.characters]

    def who(self, words: str) -> Character:
        """The character at the bracketed word, as in "and [she] wept". It fails if there is none."""
        character = self.anyone(words)
        assert character is not None, f"{words} is nobody"
        return character

    def anyone(self, words: str) -> Character | None:
        plain = words.replace("[", "").replace("]", "")
        assert self.content.count(plain) == 1
        at = self.content.index(plain) + words.index("[")
        key = next((x.character for x in self.cast.mentions if x.start <= at < x.end), None)
        return next((character for character in self.cast.characters if character.id == key), None)


@pytest.fixture(scope="session")
def read() -> Callable[..., Reading]:
    def reading(content: str, language: str = "en", **options: object) -> Reading:
        parse, encoding = annotate(content, language)
        document = find_mentions(parse, encoding, find_speech(parse, encoding))
        return Reading(content, find_cast(Text(content, language), document, **options))

    return reading
