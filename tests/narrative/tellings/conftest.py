from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import pytest

import emplot
from emplot.model.story import Scene, Telling

STORIES = Path(__file__).parent / "stories"


@dataclass(frozen=True)
class Book:
    """A plot that is asked about by the words of its text. A question about somebody fails if it is nobody."""

    content: str
    plot: emplot.Plot

    def at(self, words: str) -> int:
        assert self.content.count(words) == 1
        return self.content.index(words)

    def name(self, key: str | None) -> str:
        assert key is not None
        return next(character.name for character in self.plot.characters if character.id == key)

    def telling(self, words: str) -> Telling:
        """The innermost one around the words."""
        around = [x for x in self.plot.tellings if x.start <= self.at(words) < x.end]
        return max(around, key=lambda telling: telling.level)

    def teller(self, words: str) -> str:
        return self.name(self.telling(words).teller)

    def meant(self, words: str) -> str:
        """Whom the first of the words refers to."""
        return self.name(next((x.character for x in self.plot.mentions if x.start <= self.at(words) < x.end), None))

    def speaker(self, words: str) -> str:
        direct = (x for x in self.plot.speech if x.kind == "direct")
        return self.name(next((x.speaker for x in direct if x.start <= self.at(words) < x.end), None))

    def scene(self, words: str) -> Scene:
        return next(scene for scene in self.plot.scenes if scene.start <= self.at(words) < scene.end)

    def present(self, words: str) -> set[str]:
        return set(map(self.name, self.scene(words).present))


@pytest.fixture(scope="session")
def story() -> Callable[[str], str]:
    return lambda name: (STORIES / f"{name}.txt").read_text(encoding="utf-8").strip()


@pytest.fixture(scope="session")
def book() -> Callable[..., Book]:
    @cache
    def analyzed(content: str, narrator: str | None = None) -> Book:
        settings = emplot.Settings(causal=False, narrator=narrator)
        return Book(content, emplot.analyze(emplot.Text(content, "en"), settings))

    return analyzed
