"""What each representation and each feature means, for a reader."""

import tomllib
from collections.abc import Collection
from functools import cache
from importlib.resources import files

from emplot.comparison.themes import THEMES
from emplot.language import get_language
from emplot.model.text import LanguageCode
from emplot.output.glossary import glossary

EXAMPLES = 6  # Words of a theme, shared among the corpus's languages.


def representation_meanings() -> dict[str, str]:
    return _glossary()["representations"]


def feature_meanings(languages: Collection[LanguageCode]) -> dict[str, str]:
    """A sentence on each feature. A theme's examples come from all through its list, which begins with its name."""
    examples: dict[str, list[str]] = {theme: [] for theme in THEMES}
    each = EXAMPLES // len(languages)
    for language in languages:
        for theme, *words in get_language(language).words.rows("themes"):
            examples[theme] += words[:: max(1, len(words) // each)][:each]
    themes = {theme: f"The share of words such as {', '.join(words)}." for theme, words in examples.items()}
    return glossary()["scene"] | themes | _glossary()["features"]


@cache
def _glossary() -> dict[str, dict[str, str]]:
    return tomllib.loads(files(__package__).joinpath("glossary.toml").read_text(encoding="utf-8"))
