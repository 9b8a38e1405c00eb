"""How much an event sounds like a turn of a plot, and not like a gesture or a passing remark."""

from emplot.language.encoder import WIDTH, Vectors
from emplot.storage.features import dimension_names
from emplot.storage.weights import load_probe

FEATURES = (*dimension_names("sentence vector", WIDTH), "bias")


def predict_eventfulness(vectors: Vectors) -> Vectors:
    """For each event's embedding, a rating from about 0, a gesture, to 3, a change. It is a ridge regression."""
    weights = load_probe("causality/eventfulness", "weights", FEATURES)
    ratings: Vectors = vectors @ weights[:-1] + weights[-1]
    return ratings
