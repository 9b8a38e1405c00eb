from collections.abc import Callable
from dataclasses import dataclass

import pytest

from emplot.language.annotation import annotate
from emplot.model.story import Character
from emplot.model.text import Text
from emplot.narrative.cast import find_cast
from emplot.narrative.speech import find_speech
from emplot.narrative.story import Cast


@dataclass(frozen=True)
class Reading:
    content: str
    cast: Cast

    @property
    def names(self) -> list[str]:
        return [character.name for character in self.cast.characters]

    def who(self, words: str) -> Character | None:
        """The character at the bracketed word, as in "and [she] wept"."""
        plain = words.replace("[", "").replace("]", "")
        assert self.content.count(plain) == 1
        at = self.content.index(plain) + words.index("[")
        key = next((x.character for x in self.cast.mentions if x.start <= at < x.end), None)
        return next((character for character in self.cast.characters if character.id == key), None)


@pytest.fixture(scope="session")
def read() -> Callable[..., Reading]:
    def reading(content: str, language: str = "en", **options: object) -> Reading:
        parse, encoding = annotate(content, language)
        return Reading(
            content, find_cast(Text(content, language), parse, encoding, find_speech(parse, encoding), **options)
        )

    return reading
