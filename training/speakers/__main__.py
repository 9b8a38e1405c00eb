"""Train the ranker of speakers and addressees: python -m training.speakers"""

from collections.abc import Iterator, Sequence

import numpy as np
import xgboost

from emplot.language.encoder import Vectors
from emplot.narrative.ranker import Mask
from emplot.narrative.speakers.context_features import first_beliefs, ranking_features
from emplot.narrative.speakers.features import NOBODY
from emplot.narrative.speakers.ranker import ADDRESSEES, PASSES, addressee_features, predict_speakers, turn_softmax
from emplot.storage.features import FeatureTable
from emplot.storage.trees import Trees
from training.speakers.books import LabelledDialogue, training_dialogues
from training.trees import convert_trees
from training.weights import save_trees

SEED = 0
ROUNDS = (70, 90, 140)  # The early passes stay small, so that later ones do not learn to trust them too well.
ADDRESSEE_ROUNDS = 80
SETTINGS = {
    "base_score": 0,
    "max_depth": 5,
    "eta": 0.15,
    "min_child_weight": 8,
    "lambda": 10,
    "colsample_bytree": 0.35,
    "max_bin": 48,
    "nthread": 1,
    "seed": SEED,
}


def train(books: Sequence[LabelledDialogue]) -> Iterator[tuple[str, Trees]]:
    """The trees of each pass and of the addressees, each with the name of its file."""
    beliefs = [first_beliefs(book.features) for book in books]
    open_turns = [book.speaker_known & (book.features.named == NOBODY) for book in books]
    for name, rounds in zip(PASSES, ROUNDS, strict=True):
        tables = [ranking_features(book.features, own) for book, own in zip(books, beliefs, strict=True)]
        ranker = _fit_ranker(books, tables, [book.speaks for book in books], open_turns, rounds)
        beliefs = [predict_speakers(ranker, book.features, table) for book, table in zip(books, tables, strict=True)]
        yield name, ranker
    tables = [addressee_features(book.features, own) for book, own in zip(books, beliefs, strict=True)]
    addressed = [book.addressee_known for book in books]
    yield ADDRESSEES, _fit_ranker(books, tables, [book.hears for book in books], addressed, ADDRESSEE_ROUNDS)


def _fit_ranker(
    books: Sequence[LabelledDialogue],
    tables: Sequence[FeatureTable],
    labels: Sequence[Mask],
    turns: Sequence[Mask],
    rounds: int,
) -> Trees:
    """Trees that raise the summed probability of each turn's true candidates, or of "none" if it has none."""
    rows = [kept[:, None] & (book.features.candidates != NOBODY) for book, kept in zip(books, turns, strict=True)]
    inputs = FeatureTable.concatenate(table[kept] for table, kept in zip(tables, rows, strict=True))
    ranked, true = np.concatenate(rows), np.concatenate(labels)

    def gradient_and_hessian(scores: Vectors, _: xgboost.DMatrix) -> tuple[Vectors, Vectors]:
        probabilities = turn_softmax(scores, ranked)
        wanted = probabilities * true
        wanted /= np.maximum(wanted.sum(axis=1, keepdims=True), 1e-12)
        return (probabilities - wanted)[ranked], (probabilities * (1 - probabilities))[ranked] + 1e-4

    booster = xgboost.train(
        SETTINGS, xgboost.QuantileDMatrix(inputs.values, max_bin=SETTINGS["max_bin"]), rounds, obj=gradient_and_hessian
    )
    return convert_trees(booster, inputs.names)


def main() -> None:
    for name, ranker in train(training_dialogues("train")):
        save_trees(name, ranker)


if __name__ == "__main__":
    main()
