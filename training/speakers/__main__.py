"""Train the ranker of speakers and addressees: python -m training.speakers"""

from collections.abc import Iterator, Sequence

import numpy as np
import xgboost

from emplot.narrative.speakers.context_features import first_beliefs, ranking_table
from emplot.narrative.speakers.features import NOBODY, Table
from emplot.narrative.speakers.ranker import ADDRESSEES, PASSES, addressee_table, believed, shares
from emplot.storage.features import FeatureTable
from emplot.storage.trees import Trees
from training.speakers.books import Dialogue, Mask, training_dialogues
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


def train(books: Sequence[Dialogue]) -> Iterator[tuple[str, Trees]]:
    beliefs = [first_beliefs(book.evidence) for book in books]
    open_turns = [book.speaker_known & (book.evidence.named == NOBODY) for book in books]
    for name, rounds in zip(PASSES, ROUNDS, strict=True):
        tables = [ranking_table(book.evidence, own) for book, own in zip(books, beliefs, strict=True)]
        ranker = _fitted(books, tables, [book.speaks for book in books], open_turns, rounds)
        beliefs = [believed(ranker, book.evidence, table) for book, table in zip(books, tables, strict=True)]
        yield name, ranker
    tables = [addressee_table(book.evidence, own) for book, own in zip(books, beliefs, strict=True)]
    heard = [book.addressee_known for book in books]
    yield ADDRESSEES, _fitted(books, tables, [book.hears for book in books], heard, ADDRESSEE_ROUNDS)


def _fitted(
    books: Sequence[Dialogue], tables: Sequence[Table], labels: Sequence[Mask], turns: Sequence[Mask], rounds: int
) -> Trees:
    """Trees that raise the summed probability of each turn's true candidates, or of "none" if it has none."""
    rows = [kept[:, None] & (book.evidence.candidates != NOBODY) for book, kept in zip(books, turns, strict=True)]
    inputs = np.concatenate([table[kept] for table, kept in zip(tables, rows, strict=True)])
    asked, true = np.concatenate(rows), np.concatenate(labels)

    def slopes(scores: Table, _: xgboost.DMatrix) -> tuple[Table, Table]:
        believed = shares(scores, asked)
        wanted = believed * true
        wanted /= np.maximum(wanted.sum(axis=1, keepdims=True), 1e-12)
        return (believed - wanted)[asked], (believed * (1 - believed))[asked] + 1e-4

    booster = xgboost.train(SETTINGS, xgboost.QuantileDMatrix(inputs, max_bin=SETTINGS["max_bin"]), rounds, obj=slopes)
    return convert_trees(booster, FeatureTable.from_vectors("feature", inputs).names)


def main() -> None:
    for name, ranker in train(training_dialogues("train")):
        save_trees(name, ranker)


if __name__ == "__main__":
    main()
