"""Made-up books. Horror goes from travel to hauntings to fights, and romance from dinners to courting to a wedding."""

from collections.abc import Callable

import pytest

from benchmarks.made_up_plots import made_up_plot
from emplot.comparison.outline import Outline, outline_of
from emplot.model.plot import Plot
from emplot.model.story import Character, Scene


@pytest.fixture(scope="session")
def genres() -> list[str]:
    return ["horror"] * 6 + ["romance"] * 6


@pytest.fixture(scope="session")
def plots(genres: list[str]) -> list[Plot]:
    return [made_up_plot(genre, seed, scenes=30 + 3 * (seed % 6)) for seed, genre in enumerate(genres)]


@pytest.fixture(scope="session")
def books(plots: list[Plot]) -> list[Outline]:
    return [outline_of(f"book{index}", plot) for index, plot in enumerate(plots)]


@pytest.fixture(scope="session")
def meeting() -> Callable[..., Outline]:
    """A book that has only scenes: in `meeting("ab", "bc", women="a")`, a meets b, and then b meets c."""

    def book(*scenes: str, women: str = "") -> Outline:
        cast = [Character(x, x, gender="female" if x in women else "male") for x in sorted(set("".join(scenes)))]
        spans = [Scene(index, index + 1, tuple(present)) for index, present in enumerate(scenes)]
        plot = Plot(title="", language="en", text="x" * len(scenes), characters=tuple(cast), scenes=tuple(spans))
        return outline_of("-".join(scenes), plot)

    return book
