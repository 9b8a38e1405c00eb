"""Dynamic temporal graph warping (Froese, Jain, Niedermeier and Renken).

The distance between two temporal graphs is the least sum, over one mapping of characters and one warping path through
the scenes, of the differences between the signatures of mapped characters. A character without a counterpart costs
their own signature. The signature is the degree; with attributes, half of it is spread over indicators of gender, role
and polarity, so that two characters who differ in all three match only half as well.

Everyone in a scene meets everyone else, so a degree is either 0 or the same for the whole scene. With
|a - b| = a + b - 2 min(a, b), both steps of the search become products of presence tables.
"""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.sparse import csr_array

from emplot.comparison.arrays import NO_SPREAD, Floats
from emplot.comparison.outline import Outline
from emplot.comparison.warping import WarpingPath, cheapest_path

APPEARANCE_COLUMNS = ("scene", "character", "gender", "role", "polarity")
MOST_ROUNDS = 30  # A guard only: the search settles within a few.

_CODES = {None: 0, "female": 1, "male": 2, "main": 1, "supporting": 2, "positive": 1, "negative": 2}
_NOBODY = -1


@dataclass(frozen=True, slots=True)
class GraphMatch:
    """An alignment of two temporal graphs. `characters` pairs indices into the casts, the best matched first."""

    distance: float
    characters: list[tuple[int, int]]
    path: WarpingPath


@dataclass(frozen=True, slots=True)
class _Graph:
    presence: csr_array
    degrees: Floats
    attributes: Floats
    cast: list[int]


def appearances(book: Outline) -> Floats:
    """The temporal graph as a table of `APPEARANCE_COLUMNS`. A scene in which nobody meets has one row, for nobody."""
    attribute_codes = {
        character.id: (index, _CODES[character.gender], _CODES[character.role], _CODES[character.polarity])
        for index, character in enumerate(book.characters)
    }
    rows = []
    for index, present in enumerate([scene.present for scene in book.scenes] or [()]):
        meeting = sorted(attribute_codes[who] for who in present) if len(present) > 1 else [(_NOBODY, 0, 0, 0)]
        rows += [(index, *character) for character in meeting]
    return np.array(rows, dtype=np.float64)


def match_graphs(a: Floats, b: Floats, *, attributes: bool = False) -> GraphMatch:
    """Alternate assignment and warping, from the diagonal path, until neither gains.

    The exact problem is NP-hard, and this gives an upper bound. A round takes O(scenes² + characters³).
    """
    if a.tobytes() > b.tobytes():  # Ties must not make the distance depend on which book comes first.
        match = match_graphs(b, a, attributes=attributes)
        return GraphMatch(match.distance, [(u, v) for v, u in match.characters], [(i, j) for j, i in match.path])
    one, other = _graph(a), _graph(b)
    agreement = np.ones((len(one.cast), len(other.cast)))
    if attributes:
        agreement = 0.5 + (one.attributes[:, None, :] == other.attributes[None, :, :]).mean(axis=2) / 2
    shared = np.minimum.outer(one.degrees, other.degrees)
    unmatched = np.add.outer(one.degrees * (one.degrees + 1), other.degrees * (other.degrees + 1))
    best = GraphMatch(np.inf, [], _diagonal(len(one.degrees), len(other.degrees)))
    for _ in range(MOST_ROUNDS):
        i, j = np.array(best.path).T
        on_path = csr_array((shared[i, j], (i, j)), shape=shared.shape)
        gains = (one.presence.T @ on_path @ other.presence).toarray() * agreement
        u, v = linear_sum_assignment(gains, maximize=True)
        mapping = csr_array((agreement[u, v], (u, v)), shape=agreement.shape)
        distance, path = cheapest_path(unmatched - 2 * shared * (one.presence @ mapping @ other.presence.T).toarray())
        if distance > best.distance - NO_SPREAD:
            break
        ranked = [k for k in np.argsort(-gains[u, v], kind="stable") if gains[u[k], v[k]] > 0]
        best = GraphMatch(max(0.0, distance), [(one.cast[u[k]], other.cast[v[k]]) for k in ranked], path)
    return best


def _graph(table: Floats) -> _Graph:
    meeting = table[table[:, 1] != _NOBODY].astype(np.int64)
    cast, first, column = np.unique(meeting[:, 1], return_index=True, return_inverse=True)
    presence = csr_array((np.ones(len(meeting)), (meeting[:, 0], column)), shape=(int(table[-1, 0]) + 1, len(cast)))
    return _Graph(presence, (presence.sum(axis=1) - 1).clip(min=0), meeting[first, 2:], cast.tolist())


def _diagonal(height: int, width: int) -> WarpingPath:
    steps = max(height, width)
    return [(step * height // steps, step * width // steps) for step in range(steps)]
