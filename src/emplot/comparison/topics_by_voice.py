"""How topics differ between speech and narration."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from emplot.comparison.arrays import Floats, ratio, scale_of
from emplot.comparison.outline import Outline
from emplot.comparison.topics import TopicModel, scene_topics
from emplot.comparison.vocabulary import VOICES
from emplot.model import progress

TOP_WORDS = 10
FOLDS = 5
LEAST_WORDS = 20  # Fewer say too little about a document's topics.
MOST_DOCUMENTS = 100_000


@dataclass(frozen=True, slots=True)
class Topic:
    """A topic's top words, and its share of the words of `narration` and of `speech`."""

    number: int
    words: tuple[str, ...]
    narration: float
    speech: float


@dataclass(frozen=True, slots=True)
class TopicSurvey:
    """The topics of a corpus, and how well they alone tell a scene's speech from its narration.

    `accuracy` is the mean over folds of books that the classifier has not seen, and `deviation` its standard deviation.
    Chance is 0.5. Both are None if there is too little speech or narration.
    """

    topics: tuple[Topic, ...]
    accuracy: float | None
    deviation: float | None
    documents: int


def survey_topics(model: TopicModel, books: Sequence[Outline]) -> TopicSurvey:
    """Measure each topic's share of speech and narration, and cross-validate a logistic regression between the two."""
    totals = np.zeros((len(VOICES), len(model.words)))
    documents, labels, folds = [], [], []
    rng = np.random.default_rng(0)
    for index, book in enumerate(books):
        for label, voice in enumerate(VOICES):
            mixtures, sizes = scene_topics(model, book, voice)
            totals[label] += sizes @ mixtures
            sample = rng.permutation(mixtures[sizes >= LEAST_WORDS])[: max(1, MOST_DOCUMENTS // (2 * len(books)))]
            documents.append(np.sqrt(sample))
            labels += [label] * len(sample)
            folds += [index % FOLDS] * len(sample)
        progress.report("Finding topics", index + 1, len(books))
    shares = np.nan_to_num(ratio(totals, totals.sum(axis=1, keepdims=True)))
    topics = tuple(
        Topic(topic + 1, tuple(model.top_words(topic, TOP_WORDS)), *map(float, shares[:, topic]))
        for topic in range(len(model.words))
    )
    scores = _cross_validated(np.concatenate(documents), np.array(labels, np.float64), np.array(folds, np.float64))
    if not scores:
        return TopicSurvey(topics, None, None, len(labels))
    return TopicSurvey(topics, float(np.mean(scores)), float(np.std(scores)), len(labels))


def _cross_validated(documents: Floats, labels: Floats, folds: Floats) -> list[float]:
    """Each fold's balanced accuracy, so that a corpus with little speech gains nothing by it."""
    scores = []
    for fold in range(FOLDS):
        held = folds == fold
        if len(set(labels[held])) == len(set(labels[~held])) == 2:
            rows = np.column_stack([scale_of([documents[~held]]).standardised(documents), np.ones(len(labels))])
            right = (rows[held] @ _logistic_weights(rows[~held], labels[~held]) > 0) == labels[held]
            scores.append(float(np.mean([right[labels[held] == label].mean() for label in (0, 1)])))
    return scores


def _logistic_weights(rows: Floats, labels: Floats) -> Floats:
    balance = np.where(labels == 1, 0.5 / labels.mean(), 0.5 / (1 - labels.mean()))

    def loss(weights: Floats) -> tuple[float, Floats]:
        scores = rows @ weights
        value = balance @ (np.logaddexp(0, scores) - labels * scores) + weights @ weights / 2
        return float(value), rows.T @ (balance * (expit(scores) - labels)) + weights

    return np.asarray(minimize(loss, np.zeros(rows.shape[1]), jac=True, method="L-BFGS-B").x)
