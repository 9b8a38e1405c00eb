"""Konle and Jannidis's eight values for each scene."""

import numpy as np

from emplot.comparison.arrays import Floats, known_mean
from emplot.comparison.outline import Outline

SERIES_FEATURES = ("characters", "fight", "erotic", "talk", "arousal", "valence", "centrality", "women")


def scene_series(book: Outline) -> Floats:
    """Scenes by `SERIES_FEATURES`, with NaN for what is unknown. A book without scenes has one unknown row."""
    gender = {character.id: character.gender for character in book.characters}
    rows = []
    for scene in book.scenes:
        known = [gender[who] for who in scene.present if gender[who]]
        women = known.count("female") / len(known) if known else None
        count = len(scene.present)
        rows.append((count, scene.fight, scene.erotic, scene.talk, scene.arousal, scene.valence, scene.weight, women))
    return np.array(rows, dtype=np.float64) if rows else np.full((1, len(SERIES_FEATURES)), np.nan)


def global_values(book: Outline) -> Floats:
    """One row: the number of characters who appear, and the means of the other values over the scenes."""
    means = known_mean(scene_series(book))
    means[0] = len({who for scene in book.scenes for who in scene.present})
    return means[None, :]
