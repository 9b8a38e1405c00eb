"""The linear models that judge a retelling's wording: whether it is sound, and of what moment."""

import csv
from collections.abc import Callable, Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import roc_auc_score

from emplot.causality.local.moment import moment
from emplot.causality.local.salience import Option
from emplot.causality.local.soundness import soundness
from emplot.language.encoder import WIDTH
from training.causality.sentences import FOLDS, fold_of, loose_rows
from training.story_labels import LABELS

SOUNDNESS_FREEDOM, MOMENT_PENALTY = 0.01, 2.0
STATE_GAIN, SIGN_GAIN = 7.0, 0.03  # These put unit vectors and standardised signs on one scale, in the two models.

Stories = Sequence[tuple[str, Sequence[Option]]]
"""Each story's id, with its retellings."""


def ratings_of(stories: Stories) -> np.ndarray:
    """For each retelling: "x", "0" to "3", or "" if nobody rated it."""
    with (LABELS / "moment.tsv").open(encoding="utf-8", newline="") as file:
        rows = csv.DictReader(file, delimiter="\t")
        rated = {(row["story"], int(row["start"]), int(row["end"])): row["rating"] for row in rows}
    return np.array([rated.get((name, x.retelling.start, x.retelling.end), "") for name, own in stories for x in own])


def verdicts_of(stories: Stories) -> np.ndarray:
    """For each retelling, the verdict on the very same words in the same story, or ""."""
    judged = {(row["story"], row["text"]): row["verdict"] for row in loose_rows()}
    return np.array([judged.get((name, x.retelling.text), "") for name, own in stories for x in own])


def fit_soundness(stories: Stories, tables: Sequence[np.ndarray]) -> tuple[np.ndarray, list[np.ndarray]]:
    """The weights, and each story's soundness by weights that saw nothing of it."""
    table, verdicts, ratings = np.vstack(tables), verdicts_of(stories), ratings_of(stories)
    gain = np.concatenate([1 / (table[:, : -2 * WIDTH].std(axis=0) + 0.05), np.full(2 * WIDTH, STATE_GAIN)])

    def fit(rows: np.ndarray) -> np.ndarray:
        columns = []
        for labels, sound in ((verdicts, verdicts == "sound"), (ratings, ratings != "x")):
            known = rows & (labels != "")
            model = LogisticRegression(C=SOUNDNESS_FREEDOM, max_iter=500).fit(table[known] * gain, sound[known])
            columns.append(np.append(model.coef_[0] * gain, model.intercept_))
        return np.column_stack(columns)

    weights, guesses = _with_folds(stories, tables, fit, soundness)
    judged = verdicts != ""
    print(f"soundness: AUC {roc_auc_score(verdicts[judged] == 'sound', np.concatenate(guesses)[judged]):.3f}")
    return weights, guesses


def fit_moment(stories: Stories, tables: Sequence[np.ndarray]) -> tuple[np.ndarray, list[np.ndarray]]:
    """The weights, and each story's ratings by weights that saw nothing of it."""
    table, ratings = np.vstack(tables), ratings_of(stories)
    gain = np.ones(table.shape[1])
    gain[: -3 * WIDTH] = SIGN_GAIN / (table[:, : -3 * WIDTH].std(axis=0) + 0.05)
    rated = np.char.isdigit(ratings)

    def fit(rows: np.ndarray) -> np.ndarray:
        model = Ridge(MOMENT_PENALTY).fit(table[rows & rated] * gain, ratings[rows & rated].astype(int))
        return np.append(model.coef_ * gain, model.intercept_)

    weights, guesses = _with_folds(stories, tables, fit, moment)
    print(f"moment: r {np.corrcoef(ratings[rated].astype(int), np.concatenate(guesses)[rated])[0, 1]:.3f}")
    return weights, guesses


def _with_folds(
    stories: Stories, tables: Sequence[np.ndarray], fit: Callable, predict: Callable
) -> tuple[np.ndarray, list[np.ndarray]]:
    folds = np.array([fold_of(name) for name, own in stories for _ in own])
    without = [fit(folds != fold) for fold in range(FOLDS)]
    guesses = [predict(table, without[fold_of(name)]) for (name, _), table in zip(stories, tables, strict=True)]
    return fit(folds >= 0), guesses
