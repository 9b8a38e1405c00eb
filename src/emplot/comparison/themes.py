"""What scenes are about, in a fixed inventory of themes that is the same for every language and corpus."""

from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np
from scipy.sparse import csr_array

from emplot.comparison.arrays import Floats
from emplot.language import get_language
from emplot.model.text import LanguageCode

THEMES = (
    *("fear", "death", "violence", "war", "captivity", "rescue", "pursuit", "journey", "love", "marriage"),
    *("family", "friendship", "society", "money", "work", "crime", "inquiry", "secrecy", "supernatural", "faith"),
    *("illness", "grief", "joy", "quarrel", "guilt", "power"),
)


@cache
def theme_words(language: LanguageCode) -> Mapping[str, int]:
    """Each listed lemma, case-folded, with the index of its theme in `THEMES`."""
    return {
        word.casefold(): THEMES.index(theme)
        for theme, *words in get_language(language).words.rows("themes")
        for word in words
    }


def theme_counts(language: LanguageCode, vocabulary: Sequence[str], scenes: csr_array) -> Floats:
    """Count each theme's words in each scene. Takes a table of scenes by words, and returns one of scenes by themes."""
    listed = theme_words(language)
    membership = np.zeros((len(vocabulary), len(THEMES)))
    for index, word in enumerate(vocabulary):
        if (theme := listed.get(word.casefold())) is not None:
            membership[index, theme] = 1
    return np.asarray(scenes @ membership)
