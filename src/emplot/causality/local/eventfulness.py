"""How much an event sounds like a turn of a plot, and not like a gesture or a passing remark."""

from emplot.language.encoder import Vectors
from emplot.storage.weights import arrays


def moment(embedded: Vectors) -> Vectors:
    """From about 0, a gesture, to 3, a change. The last weight is the bias."""
    weights = arrays("causality/eventfulness")["weights"]
    rating: Vectors = embedded @ weights[:-1] + weights[-1]
    return rating
