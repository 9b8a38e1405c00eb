"""Train the models of warmth and relations: python -m training.relations

Each model learns from what those before it predict for books that they have not seen.
"""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from emplot.storage.features import FeatureTable
from emplot.storage.trees import Trees
from emplot.world.relations.cue_weights import cue_features
from emplot.world.relations.cues import RelationCue, Tie
from emplot.world.relations.ensemble import blend, dampen, standardise
from emplot.world.relations.features import KINDS, TieFeatures
from emplot.world.relations.kinship_inference import FAMILY
from emplot.world.relations.pair_features import FeatureRow
from emplot.world.relations.scoring import ScoredTie, inferred_from, scored_from, second_round_features, tone_cues
from emplot.world.relations.selection import STATED, select_consistent_ties
from emplot.world.relations.tone import FEATURES, TONE_ROLES, predict_warmth
from training.relations.examples import RelationExample, relation_examples
from training.trees import fit_trees
from training.weights import save_arrays, save_trees

FOLDS = 5
WARMTH_STRENGTH = 0.3  # scikit-learn's C, as are the other strengths.
COLD_WEIGHT = 1.6  # There are that many more warm passages than cold ones in the labels.
SOUNDS_PENALTY = 60.0
CUE_STRENGTH = 0.3
KIND_STRENGTH = 0.004
OWN_SCALE = 0.8  # Of the features for one kind or the family, against those for all ties, under one penalty.
LEAST_SCALE = 0.001
THRESHOLDS = (0.4, 0.5, 0.55, 0.6, 0.65, 0.7, 0.8)
ROUNDS = 300
TREES = {"objective": "binary:logistic", "max_depth": 4, "eta": 0.04, "colsample_bytree": 0.25, "min_child_weight": 2}
_CONVERSE = {"child": "parent", "employee": "employer"}


def save_linear_model(name: str, features: Sequence[str], **values: np.ndarray) -> None:
    floats = {key: np.asarray(value, np.float32) for key, value in values.items()}
    save_arrays(f"relations/{name}", {"features": features, **floats}, halve=False)


def train_warmth(books: Sequence[RelationExample]) -> None:
    """Fits a logistic regression over cold, neither and warm, in which a strongly labelled passage counts twice."""
    rows = [
        (book.evidence.tones[passage], warmth, index % FOLDS)
        for index, book in enumerate(books)
        for passage, warmth in book.warmth.items()
    ]
    table, labels, folds = (np.array(column, np.float32) for column in zip(*rows, strict=True))

    def fit(rows: np.ndarray) -> LogisticRegression:
        model = LogisticRegression(C=WARMTH_STRENGTH, class_weight={-1: COLD_WEIGHT}, max_iter=300)
        return model.fit(table[rows], np.sign(labels[rows]).astype(int), np.maximum(abs(labels[rows]), 1))

    held_out = np.zeros(len(labels))
    for fold in np.unique(folds):
        held_out[folds == fold] = fit(folds != fold).predict_proba(table[folds == fold]) @ [-1, 0, 1]
    print(f"warmth: r {np.corrcoef(held_out, labels)[0, 1]:.3f} over {len(labels)} passages, by folds of books")
    model = fit(folds >= 0)
    save_linear_model("warmth", FEATURES, weights=model.coef_.T, bias=model.intercept_)


def train_sounds(books: Sequence[RelationExample]) -> list[np.ndarray]:
    """Fits a ridge regression from a passage to the ties of its pair, and gives each book's out-of-fold scores.

    It is solved from sums, so that no large table is built.
    """
    width = len(FEATURES) + 1
    squares, products = np.zeros((FOLDS, width, width)), np.zeros((FOLDS, width, len(TONE_ROLES)))
    for index, book in enumerate(books):
        passages = book.evidence.passages
        people = [{book.person_of.get(x.source), book.person_of.get(x.target)} - {None} for x in passages]
        rows = [row for row, pair in enumerate(people) if len(pair) == 2]
        counts = Counter(passages[row].pair for row in rows)
        links = {(passages[row].source, passages[row].target) for row in rows}
        ties = {link: [bool(book.holds(_tie(*link, sound))) for sound in TONE_ROLES] for link in links}
        labels = np.array([ties[passages[row].source, passages[row].target] for row in rows], np.float32)
        table = np.hstack([book.evidence.tones[rows], np.ones((len(rows), 1))], dtype=np.float32)
        # Otherwise the two leads of a long novel would outweigh all its other pairs.
        weighted = table * np.array([counts[passages[row].pair] ** -0.5 for row in rows], np.float32)[:, None]
        squares[index % FOLDS] += weighted.T @ table
        products[index % FOLDS] += weighted.T @ labels.reshape(-1, len(TONE_ROLES))

    def solve(folds: list[int]) -> np.ndarray:
        penalty = np.diag([SOUNDS_PENALTY] * len(FEATURES) + [0])
        return np.linalg.solve(squares[folds].sum(axis=0) + penalty, products[folds].sum(axis=0)).astype(np.float32)

    model = solve(list(range(FOLDS)))
    save_linear_model("sounds", FEATURES, weights=model[:-1], bias=model[-1])
    without = [solve([x for x in range(FOLDS) if x != fold]) for fold in range(FOLDS)]
    return [x.evidence.tones @ without[n % FOLDS][:-1] + without[n % FOLDS][-1] for n, x in enumerate(books)]


def _tie(source: str, target: str, sound: str) -> Tie:
    return (target, _CONVERSE[sound], source) if sound in _CONVERSE else (source, sound, target)


def train_cues(books: Sequence[RelationExample], cues: Sequence[Sequence[RelationCue]]) -> list[np.ndarray]:
    """Fits how often each kind of lexical cue is right, and gives that for each book's cues, out of fold."""
    traits, labels, weights, book_of = [], [], [], []
    for index, (book, own) in enumerate(zip(books, cues, strict=True)):
        counts = Counter((cue.tie, cue.source) for cue in own)
        traits += [dict.fromkeys(cue_features(cue, book.evidence.people), 1) for cue in own]
        labels += [book.holds(cue.tie) for cue in own]
        weights += [counts[cue.tie, cue.source] ** -0.5 for cue in own]
        book_of += [index] * len(own)
    columns = DictVectorizer()
    table = columns.fit_transform(traits)
    labels, weights, book_of = np.array(labels, float), np.array(weights), np.array(book_of)

    def fit(rows: np.ndarray) -> LogisticRegression:
        rows = rows & ~np.isnan(labels)
        model = LogisticRegression(C=CUE_STRENGTH, fit_intercept=False, max_iter=200)
        return model.fit(table[rows], labels[rows], weights[rows])

    reliability = np.zeros(len(labels), np.float32)
    for fold in range(FOLDS):
        held_out = book_of % FOLDS == fold
        reliability[held_out] = fit(~held_out).predict_proba(table[held_out])[:, 1]
    save_linear_model("cues", columns.feature_names_, weights=fit(book_of >= 0).coef_[0])
    return [reliability[book_of == index] for index in range(len(books))]


def train_round(
    name: str, books: Sequence[RelationExample], rows: Sequence[Mapping[Tie, FeatureRow]]
) -> list[dict[Tie, float]]:
    """Fits one round's trees and linear model, and gives each candidate tie's out-of-fold probability."""
    keys = [(index, tie) for index, own in enumerate(rows) for tie in own]
    table = FeatureTable.from_rows([rows[index][tie] for index, tie in keys])
    labels = np.array([books[index].holds(tie) for index, tie in keys], float)
    folds, known = np.array([index % FOLDS for index, _ in keys]), ~np.isnan(labels)
    mean, scale = dampen(table.values).mean(axis=0), dampen(table.values).std(axis=0) + LEAST_SCALE
    scaled, kinds = standardise(table.values, mean, scale), np.array([KINDS.index(kind) for _, (_, kind, _) in keys])

    def fit(rows: np.ndarray) -> tuple[Trees, np.ndarray, np.ndarray]:
        return fit_trees(table[rows], labels[rows], ROUNDS, **TREES), *fit_by_kind(
            scaled[rows], kinds[rows], labels[rows]
        )

    found: list[dict[Tie, float]] = [{} for _ in books]
    for fold in range(FOLDS):
        model, weights, bias = fit(known & (folds != fold))
        held_out = np.flatnonzero(folds == fold)
        log_odds = (scaled[held_out] * weights[kinds[held_out]]).sum(axis=1) + bias
        probabilities = blend(model.predict(table[held_out]), log_odds)
        for row, probability in zip(held_out, probabilities.tolist(), strict=True):
            found[keys[row][0]][keys[row][1]] = probability
    model, weights, bias = fit(known)
    save_trees(f"relations/{name}", model)
    save_linear_model(name, table.names, weights=weights, bias=bias, mean=mean, scale=scale)
    return found


def fit_by_kind(table: np.ndarray, kinds: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A logistic regression's weights for each kind, and its bias.

    A kind's weights are the sum of those for all ties, those for the family if it is of it, and its own.
    """
    family = [kind in FAMILY for kind in KINDS]
    parts = np.column_stack([np.ones(len(KINDS)), OWN_SCALE * np.array(family), OWN_SCALE * np.eye(len(KINDS))])
    wide = (parts.astype(np.float32)[kinds, :, None] * table[:, None, :]).reshape(len(table), -1)
    model = LogisticRegression(C=KIND_STRENGTH, max_iter=100).fit(wide, labels)
    return parts @ model.coef_.reshape(parts.shape[1], -1), model.intercept_


def train(books: Sequence[RelationExample]) -> list[list[ScoredTie]]:
    """Writes all the weights, and gives each book's ties as scored by models that have not seen it."""
    train_warmth(books)
    warmth = [predict_warmth(book.evidence.tones) for book in books]
    cues = [[*x.evidence.cues, *tone_cues(x.evidence, own)] for x, own in zip(books, warmth, strict=True)]
    parts = zip(books, cues, train_cues(books, cues), warmth, train_sounds(books), strict=True)
    features = [TieFeatures(book.evidence, *rest) for book, *rest in parts]
    first = train_round("first", books, [{tie: x.of(tie) for tie in x.cues} for x in features])
    inferred = [inferred_from(own, book.evidence) for own, book in zip(first, books, strict=True)]
    second = train_round("second", books, list(map(second_round_features, features, first, inferred)))
    return list(map(scored_from, second, features))


def main() -> None:
    books = relation_examples()
    held_out = train(books)
    for threshold in sorted({*THRESHOLDS, STATED}):
        verdicts = Counter(
            book.holds(x.tie)
            for book, scored in zip(books, held_out, strict=True)
            for x in select_consistent_ties(scored, book.evidence.people, threshold)
        )
        print(f"relations from {threshold}: {verdicts[True]} labelled and {verdicts[False]} not, by folds of books")


if __name__ == "__main__":
    main()
