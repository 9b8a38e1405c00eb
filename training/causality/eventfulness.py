"""Train how eventful a clause sounds: python -m training.causality.eventfulness"""

import numpy as np
from sklearn.linear_model import Ridge

from emplot.causality.local.eventfulness import FEATURES
from emplot.language.encoder import embed
from evaluation.datasets.ratings import rated_spans
from evaluation.datasets.story_graphs import text_of
from training.weights import named_probe, save_arrays

PENALTY = 2.0


def main() -> None:
    """Fits a ridge regression from the embedding of each rated clause, as the book has it, to its rating."""
    clauses, ratings = [], []
    for story, spans in rated_spans("eventfulness").items():
        text = text_of(story)
        clauses += [" ".join(text[span.start : span.end].split()) for span in spans]
        ratings += [span.rating for span in spans]
    model = Ridge(PENALTY).fit(embed(clauses), ratings)
    save_arrays("causality/eventfulness", named_probe("weights", FEATURES, np.append(model.coef_, model.intercept_)))


if __name__ == "__main__":
    main()
