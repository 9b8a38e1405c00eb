from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import pytest

import emplot
from emplot.model.story import Character, teller_at
from emplot.model.text import index_at
from emplot.narrative.corrections.writing import cast_toml


@dataclass(frozen=True)
class Reading:
    """A plot, asked about by its words. In "and [she] wept", the bracket marks the word."""

    plot: emplot.Plot

    @property
    def names(self) -> list[str]:
        return [character.name for character in self.plot.characters]

    @property
    def file(self) -> str:
        return cast_toml(self.plot)

    def at(self, words: str) -> int:
        plain = words.replace("[", "").replace("]", "")
        assert self.plot.text.count(plain) == 1
        return self.plot.text.index(plain) + max(words.find("["), 0)

    def id_at(self, words: str) -> str | None:
        index = index_at(self.at(words), self.plot.mentions)
        return None if index is None else self.plot.mentions[index].character

    def who(self, words: str) -> Character:
        """Fails where the words mean nobody."""
        (character,) = [x for x in self.plot.characters if x.id == self.id_at(words)]
        return character

    def speaker(self, words: str) -> str | None:
        direct = [span for span in self.plot.speech if span.kind == "direct"]
        return direct[index_at(self.at(words), direct)].speaker

    def teller(self, words: str) -> str | None:
        return teller_at(self.at(words), self.plot.tellings)

    def present(self, words: str) -> tuple[str, ...]:
        return self.plot.scenes[index_at(self.at(words), self.plot.scenes)].present


@pytest.fixture
def read(tmp_path: Path) -> Callable[..., Reading]:
    """Analyze a story, with `cast` as the content of its cast.toml."""

    def reading(story: str | Path, cast: str | None = None, **settings: object) -> Reading:
        if cast is not None:
            settings["cast"] = tmp_path / "cast.toml"
            settings["cast"].write_text(cast, "utf-8")
        book = story if isinstance(story, Path) else emplot.Text(story, "en")
        return Reading(emplot.analyze(book, emplot.Settings(causal=False, **settings)))

    return reading
