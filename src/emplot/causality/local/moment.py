"""How much a retold sentence sounds like a turn of a plot, and not like a gesture or a passing remark."""

from collections.abc import Sequence

import numpy as np

from emplot.causality.local.salience import Option
from emplot.language.encoder import Vectors
from emplot.storage.weights import arrays


def moment(table: Vectors, weights: Vectors) -> Vectors:
    """From about 0, a gesture, to 3, a change, by a linear model whose last weight is its bias."""
    rating: Vectors = table @ weights[:-1] + weights[-1]
    return rating


def plain_moment(embedded: Vectors) -> Vectors:
    """The same from an event's wording alone, for events that are already chosen or have no passage."""
    return moment(embedded, arrays("causality/probes")["plain moment"])


def moment_table(options: Sequence[Option], salience: Vectors, embedded: Vectors) -> Vectors:
    """`salience` has each option's row of that table, and `embedded` the whole encoder's vector of its wording."""
    signs = np.sign(salience) * np.log1p(np.abs(salience))
    return np.hstack([signs, [x.vector for x in options], [x.verb_state for x in options], embedded], dtype=np.float32)
