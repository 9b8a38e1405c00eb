"""Scaling a book's arc for the `plot` distance. Each feature is split into a level (how much) and a course (where).

Plain z-scores of an arc measure length: the stations of a short book rest on few words, so it swings widely and lies
far from everything, while a shuffled book is flat and lies near to everything. Here only the direction of a book's
levels counts, and only the direction of its swings, each at the same size for every book.
"""

import numpy as np

from emplot.comparison.arc import ARC_FEATURES, FACETS, ROOTED
from emplot.comparison.arrays import Floats, known_mean, unit_rows

# The amount of the other features follows the length of scenes, or is the same in every book by their definition.
_HAS_LEVEL = np.isin(ARC_FEATURES, [*FACETS["themes"], *FACETS["tone"], "women", "couples", "opponents"])
# These are ranks on a fixed scale, from 0.5 for chance to 1, and need no evening out.
_RANKS = np.isin(ARC_FEATURES, FACETS["continuity"])
# The other courses differ so much from book to book that they hardly show which way a book runs. This one does, and
# counts apart from them. Its weight was chosen on the reorder experiment, among 2, 3 and 4.
_PROGRESS = np.isin(ARC_FEATURES, FACETS["progress"])
_PROGRESS_WEIGHT = 3
_MAX_PROGRESS = 2  # Standard deviations. At that weight, one odd station could otherwise rule a distance.


def split_level_and_course(arc: Floats) -> Floats:
    """Return a table of stations by twice the features: the book's level of each, then its course about that level."""
    mean = known_mean(arc)
    # The root of a rate's mean: the mean of its roots would be lower for a shorter book.
    level = np.where(ROOTED, np.sqrt(known_mean(arc**2)), mean)
    course = np.where(_RANKS, arc, arc - mean)
    course[:, _PROGRESS] = _unit_mean_square(np.nan_to_num(course[:, _PROGRESS])).clip(-_MAX_PROGRESS, _MAX_PROGRESS)
    return np.hstack([np.broadcast_to(level, arc.shape), course])


def combine_level_and_course(parts: Floats) -> Floats:
    """Return stations by features, from levels and courses that are standardised over the corpus. Both weigh alike."""
    level, course = np.hsplit(parts, 2)
    both = _unit_mean_square(level * _HAS_LEVEL) + _unit_mean_square(course * ~(_RANKS | _PROGRESS))
    # A story of one scene has no course. At half the size it would be everyone's neighbour.
    return _unit_mean_square(both) + course * (_RANKS + _PROGRESS_WEIGHT * _PROGRESS)


def _unit_mean_square(table: Floats) -> Floats:
    return np.asarray(unit_rows(table.ravel()).reshape(table.shape) * np.sqrt(table.size))
