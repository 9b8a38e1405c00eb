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
from emplot.world.relations.cue_weights import traits_of
from emplot.world.relations.cues import Cue, Tie
from emplot.world.relations.ensemble import blend, dampen, standardise
from emplot.world.relations.family import FAMILY
from emplot.world.relations.features import KINDS, TieFeatures
from emplot.world.relations.pair_features import Features
from emplot.world.relations.scoring import ScoredTie, inferred_from, scored_from, second_features, tone_cues
from emplot.world.relations.selection import STATED, consistent
from emplot.world.relations.tone import FEATURES, SOUNDS, warmth_of
from training.relations.books import Example, examples, labelled_ties, labelled_warmth, passage_key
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

Truth = Mapping[str, set[Tie]]


def save_linear_model(name: str, features: Sequence[str], **values: np.ndarray) -> None:
    floats = {key: np.asarray(value, np.float32) for key, value in values.items()}
    save_arrays(f"relations/{name}", {"features": features, **floats}, halve=False)


def train_warmth(books: Sequence[Example]) -> None:
    """A logistic regression over cold, neither and warm, in which a strongly labelled passage counts twice."""
    labelled, rows = labelled_warmth(), {}
    for number, book in enumerate(books):
        for passage, features in zip(book.evidence.passages, book.evidence.tones, strict=True):
            if (key := (book.name, *passage_key(passage))) in labelled:
                rows[key] = features, labelled[key], number % FOLDS
    table, labels, folds = (np.array(column, np.float32) for column in zip(*rows.values(), strict=True))

    def fitted(rows: np.ndarray) -> LogisticRegression:
        model = LogisticRegression(C=WARMTH_STRENGTH, class_weight={-1: COLD_WEIGHT}, max_iter=300)
        return model.fit(table[rows], np.sign(labels[rows]).astype(int), np.maximum(abs(labels[rows]), 1))

    held_out = np.zeros(len(labels))
    for fold in range(FOLDS):
        held_out[folds == fold] = fitted(folds != fold).predict_proba(table[folds == fold]) @ [-1, 0, 1]
    print(f"warmth: r {np.corrcoef(held_out, labels)[0, 1]:.3f} over {len(labels)} passages, by folds of books")
    model = fitted(folds >= 0)
    save_linear_model("warmth", FEATURES, weights=model.coef_.T, bias=model.intercept_)


def train_sounds(books: Sequence[Example], truth: Truth) -> list[np.ndarray]:
    """Ridge regression from a passage to the ties of its pair, solved from sums so that no large table is built."""
    width = len(FEATURES) + 1
    squares, products = np.zeros((FOLDS, width, width)), np.zeros((FOLDS, width, len(SOUNDS)))
    for number, book in enumerate(books):
        passages, who = book.evidence.passages, book.who
        rows = [
            row
            for row, x in enumerate(passages)
            if x.source in who and who[x.source] != who.get(x.target, who[x.source])
        ]
        counts = Counter(passages[row].pair for row in rows)
        links = {(passages[row].source, passages[row].target) for row in rows}
        ties = {link: [bool(book.holds(_tie(*link, sound), truth[book.name])) for sound in SOUNDS] for link in links}
        labels = np.array([ties[passages[row].source, passages[row].target] for row in rows], np.float32)
        table = np.hstack([book.evidence.tones[rows], np.ones((len(rows), 1))], dtype=np.float32)
        # Otherwise the two leads of a long novel would outweigh all its other pairs.
        weighted = table * np.array([counts[passages[row].pair] ** -0.5 for row in rows], np.float32)[:, None]
        squares[number % FOLDS] += weighted.T @ table
        products[number % FOLDS] += weighted.T @ labels.reshape(-1, len(SOUNDS))

    def solved(folds: list[int]) -> np.ndarray:
        penalty = np.diag([SOUNDS_PENALTY] * len(FEATURES) + [0])
        return np.linalg.solve(squares[folds].sum(axis=0) + penalty, products[folds].sum(axis=0)).astype(np.float32)

    whole = solved(list(range(FOLDS)))
    save_linear_model("sounds", FEATURES, weights=whole[:-1], bias=whole[-1])
    without = [solved([x for x in range(FOLDS) if x != fold]) for fold in range(FOLDS)]
    return [x.evidence.tones @ without[n % FOLDS][:-1] + without[n % FOLDS][-1] for n, x in enumerate(books)]


def _tie(source: str, target: str, sound: str) -> Tie:
    return (target, _CONVERSE[sound], source) if sound in _CONVERSE else (source, sound, target)


def train_cues(books: Sequence[Example], cues: Sequence[Sequence[Cue]], truth: Truth) -> list[np.ndarray]:
    traits, labels, weights, numbers = [], [], [], []
    for number, (book, own) in enumerate(zip(books, cues, strict=True)):
        counts = Counter((cue.tie, cue.source) for cue in own)
        traits += [dict.fromkeys(traits_of(cue, book.evidence.people), 1) for cue in own]
        labels += [book.holds(cue.tie, truth[book.name]) for cue in own]
        weights += [counts[cue.tie, cue.source] ** -0.5 for cue in own]
        numbers += [number] * len(own)
    columns = DictVectorizer()
    table, labels, weights, numbers = (
        columns.fit_transform(traits),
        np.array(labels, float),
        np.array(weights),
        np.array(numbers),
    )

    def fitted(rows: np.ndarray) -> LogisticRegression:
        rows = rows & ~np.isnan(labels)
        model = LogisticRegression(C=CUE_STRENGTH, fit_intercept=False, max_iter=200)
        return model.fit(table[rows], labels[rows], weights[rows])

    trust = np.zeros(len(labels), np.float32)
    for fold in range(FOLDS):
        held_out = numbers % FOLDS == fold
        trust[held_out] = fitted(~held_out).predict_proba(table[held_out])[:, 1]
    save_linear_model("cues", columns.feature_names_, weights=fitted(numbers >= 0).coef_[0])
    return [trust[numbers == number] for number in range(len(books))]


def train_round(
    name: str, books: Sequence[Example], rows: Sequence[Mapping[Tie, Features]], truth: Truth
) -> list[dict[Tie, float]]:
    keys = [(number, tie) for number, own in enumerate(rows) for tie in own]
    table = FeatureTable.from_rows([rows[number][tie] for number, tie in keys])
    labels = np.array([books[number].holds(tie, truth[books[number].name]) for number, tie in keys], float)
    folds, known = np.array([number % FOLDS for number, _ in keys]), ~np.isnan(labels)
    mean, scale = dampen(table.values).mean(axis=0), dampen(table.values).std(axis=0) + LEAST_SCALE
    scaled, kinds = standardise(table.values, mean, scale), np.array([KINDS.index(kind) for _, (_, kind, _) in keys])

    def fitted(rows: np.ndarray) -> tuple[Trees, np.ndarray, np.ndarray]:
        return fit_trees(table[rows], labels[rows], ROUNDS, **TREES), *by_kind(scaled[rows], kinds[rows], labels[rows])

    found: list[dict[Tie, float]] = [{} for _ in books]
    for fold in range(FOLDS):
        model, weights, bias = fitted(known & (folds != fold))
        held_out = np.flatnonzero(folds == fold)
        odds = (scaled[held_out] * weights[kinds[held_out]]).sum(axis=1) + bias
        probabilities = blend(model.predict(table[held_out]), odds)
        for row, probability in zip(held_out, probabilities.tolist(), strict=True):
            found[keys[row][0]][keys[row][1]] = probability
    model, weights, bias = fitted(known)
    save_trees(f"relations/{name}", model)
    save_linear_model(name, table.names, weights=weights, bias=bias, mean=mean, scale=scale)
    return found


def by_kind(table: np.ndarray, kinds: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A logistic regression's weights for each kind, and its bias.

    A kind's weights are the sum of those for all ties, those for the family if it is of it, and its own.
    """
    family = [kind in FAMILY for kind in KINDS]
    parts = np.column_stack([np.ones(len(KINDS)), OWN_SCALE * np.array(family), OWN_SCALE * np.eye(len(KINDS))])
    wide = (parts.astype(np.float32)[kinds, :, None] * table[:, None, :]).reshape(len(table), -1)
    model = LogisticRegression(C=KIND_STRENGTH, max_iter=100).fit(wide, labels)
    return parts @ model.coef_.reshape(parts.shape[1], -1), model.intercept_


def train(books: Sequence[Example], truth: Truth) -> list[list[ScoredTie]]:
    """Write all the weights, and give each book's ties as models that never saw it score them."""
    train_warmth(books)
    warmth = [warmth_of(book.evidence.tones) for book in books]
    cues = [[*x.evidence.cues, *tone_cues(x.evidence, own)] for x, own in zip(books, warmth, strict=True)]
    parts = zip(books, cues, train_cues(books, cues, truth), warmth, train_sounds(books, truth), strict=True)
    features = [TieFeatures(book.evidence, *rest) for book, *rest in parts]
    first = train_round("first", books, [{tie: x.of(tie) for tie in x.cues} for x in features], truth)
    inferred = [inferred_from(own, book.evidence) for own, book in zip(first, books, strict=True)]
    second = train_round("second", books, list(map(second_features, features, first, inferred)), truth)
    return list(map(scored_from, second, features))


def main() -> None:
    books, truth = examples(), labelled_ties()
    held_out = train(books, truth)
    for least in sorted({*THRESHOLDS, STATED}):
        verdicts = Counter(
            book.holds(x.tie, truth[book.name])
            for book, scored in zip(books, held_out, strict=True)
            for x in consistent(scored, book.evidence.people, least)
        )
        print(f"relations from {least}: {verdicts[True]} are labelled and {verdicts[False]} are not, by folds of books")


if __name__ == "__main__":
    main()
