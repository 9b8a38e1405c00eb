"""From a book's arc to the shape that `plot` compares: how much of each feature it has, and where.

Plain z-scores of an arc measure length: the stations of a short book rest on few words, so it swings widely and lies
far from everything, while a shuffled book is flat and lies near to everything. Here only the direction of a book's
levels counts, and only the direction of its swings, each at the same size for every book.
"""

import numpy as np

from emplot.comparison.arc import ARC_FEATURES, FACETS, ROOTED
from emplot.comparison.arrays import Floats, known_mean, unit_rows

# The amount of the other features follows the length of scenes, or is the same in every book by their definition.
_LEVELLED = np.isin(ARC_FEATURES, [*FACETS["themes"], *FACETS["tone"], "women", "couples", "opponents"])
# These are ranks on a fixed scale, from 0.5 for chance to 1, and need no evening out.
_RANKS = np.isin(ARC_FEATURES, FACETS["continuity"])
# The other courses differ so much from book to book that they hardly show which way a book runs. This one does, and
# counts apart from them. Its weight was chosen on the reorder experiment, among 2, 3 and 4.
_PROGRESS = np.isin(ARC_FEATURES, FACETS["progress"])
_PROGRESS_WEIGHT = 3
_FARTHEST = 2  # Standard deviations. At that weight, one odd station could otherwise rule a distance.


def split_level_and_course(arc: Floats) -> Floats:
    """Stations by twice the features: the book's level of each, and then its course about that level."""
    mean = known_mean(arc)
    # The root of a rate's mean: the mean of its roots would be lower for a shorter book.
    level = np.where(ROOTED, np.sqrt(known_mean(arc**2)), mean)
    course = np.where(_RANKS, arc, arc - mean)
    course[:, _PROGRESS] = _of_unit_size(np.nan_to_num(course[:, _PROGRESS])).clip(-_FARTHEST, _FARTHEST)
    return np.hstack([np.broadcast_to(level, arc.shape), course])


def combine_level_and_course(parts: Floats) -> Floats:
    """Stations by features, from parts that are standardised over the corpus. Level and course weigh the same."""
    level, course = np.hsplit(parts, 2)
    both = _of_unit_size(level * _LEVELLED) + _of_unit_size(course * ~(_RANKS | _PROGRESS))
    # A story of one scene has no course. At half the size it would be everyone's neighbour.
    return _of_unit_size(both) + course * (_RANKS + _PROGRESS_WEIGHT * _PROGRESS)


def _of_unit_size(table: Floats) -> Floats:
    """With a mean square of 1."""
    return np.asarray(unit_rows(table.ravel()).reshape(table.shape) * np.sqrt(table.size))
