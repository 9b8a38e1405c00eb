"""What each measure means, in a sentence."""

import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from emplot.model.plot import Plot


@dataclass(frozen=True, slots=True)
class Track:
    """One measure over the scenes. A `signed` one rises and falls about its mean; the others rise from zero."""

    name: str
    label: str
    meaning: str
    signed: bool
    values: tuple[float | None, ...]


@cache
def glossary() -> dict[str, dict[str, str]]:
    return tomllib.loads(files(__package__).joinpath("glossary.toml").read_text(encoding="utf-8"))


def tracks(plot: Plot) -> list[Track]:
    """The scene measures of the storyline chart, then the kinds of interaction that the user added."""
    own = [
        Track(
            name,
            "Personal weight" if name == "weight" else name.capitalize(),
            meaning,
            name in ("valence", "arousal"),
            tuple(getattr(scene, name) for scene in plot.scenes),
        )
        for name, meaning in glossary()["scene"].items()
    ]
    meaning = "The share of the actions that use a word of your own list."
    added = sorted({kind for scene in plot.scenes for kind in scene.kinds})
    return own + [Track(k, k.capitalize(), meaning, False, tuple(s.kinds.get(k) for s in plot.scenes)) for k in added]
