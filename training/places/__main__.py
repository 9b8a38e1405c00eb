"""Train the probes and trees that choose each scene's place: python -m training.places"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from emplot.narrative.ranker import Candidates
from emplot.narrative.story import Story
from emplot.storage.features import FeatureTable
from emplot.storage.trees import Trees
from emplot.world.places.cues import Cues, cues_of
from emplot.world.places.features import PlaceFeatures, gather_evidence
from emplot.world.places.mentions import PlaceMention, find_place_mentions
from emplot.world.places.probes import (
    SURROUNDINGS,
    PlaceProbes,
    log_odds,
    mention_vectors,
    scenery_vectors,
    setting_vectors,
)
from evaluation.datasets.places import Passage, is_among, labelled, places_at, story_of
from training.places.probes import fit_probe, someone_examples
from training.trees import fit_trees
from training.weights import save_arrays, save_trees

FOLDS = 4  # Each stage learns from what the one before says of books that it has not seen.
SETTING_STRENGTH = 0.01
SCENERY_STRENGTH = 1.0
ROUNDS = 240
TREES = {
    "objective": "binary:logistic",
    "max_depth": 5,
    "eta": 0.035,
    "subsample": 0.8,
    "colsample_bytree": 0.3,
    "min_child_weight": 5,
    "max_bin": 64,
    "seed": 0,
}


@dataclass(frozen=True)
class Book:
    story: Story
    passages: Sequence[Passage]
    mentions: Sequence[PlaceMention]
    cues: Cues
    vectors: np.ndarray
    scenery: np.ndarray

    @classmethod
    def of(cls, story: Story, passages: Sequence[Passage]) -> "Book":
        mentions = find_place_mentions(story)
        return cls(
            story,
            passages,
            mentions,
            cues_of(story, mentions),
            mention_vectors(story.parse, story.encoding, mentions),
            scenery_vectors(story),
        )

    def mention_answers(self) -> np.ndarray:
        """Whether each mention names its passage's place. NaN where the passage has no label."""
        labels = [places_at(self.story.parse.span(range(x.head, x.head + 1)), self.passages) for x in self.mentions]
        return np.array([np.nan if own is None else is_among(x, own) for x, own in zip(self.mentions, labels)])  # noqa: B905

    def scenery_answers(self, surroundings: int) -> np.ndarray:
        """Whether each scene has a label of those surroundings. NaN where it has no noun for a label."""
        nouns = {x.word: x for x in self.mentions if x.kind not in ("named", "town")}.values()
        labels = (places_at(scene, self.passages) or () for scene in self.story.scenes)
        found = [{SURROUNDINGS[x.kind] for x in nouns if is_among(x, places)} for places in labels]
        return np.array([surroundings in own if own else np.nan for own in found])

    def answers(self, evidence: PlaceFeatures) -> np.ndarray:
        """Whether each row's candidate is its scene's place. NaN where the scene has no label."""
        forms = {(mention.key, mention.word): mention for mention in self.mentions}.values()
        table = np.full((len(self.story.scenes), len(evidence.keys)), np.nan)
        for row, scene in zip(table, self.story.scenes, strict=True):
            if (places := places_at(scene, self.passages)) is not None:
                right = {mention.key for mention in forms if is_among(mention, places)}
                row[:] = [key in right for key in evidence.keys]
        return table[evidence.choices.asked, evidence.choices.options]


def known(tables: Sequence[np.ndarray], answers: Sequence[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    rows, right = np.concatenate(tables), np.concatenate(answers)
    return rows[~np.isnan(right)], right[~np.isnan(right)]


def without_fold(items: Sequence, fold: int) -> list:
    return [item for number, item in enumerate(items) if number % FOLDS != fold]


def train_probe(
    vectors: Sequence[np.ndarray], answers: Sequence[np.ndarray], strength: float
) -> tuple[np.ndarray, list[np.ndarray]]:
    """The probe, and each book's log-odds from one that did not learn from it."""
    folds = [fit_probe(*known(without_fold(vectors, n), without_fold(answers, n)), strength) for n in range(FOLDS)]
    return fit_probe(*known(vectors, answers), strength), [log_odds(folds[n % FOLDS], x) for n, x in enumerate(vectors)]


def train_trees(choices: Sequence[Candidates], answers: Sequence[np.ndarray]) -> list[np.ndarray]:
    """Saves the trees, and gives each book's probabilities from trees that did not learn from it."""

    def fit(tables: Sequence[FeatureTable], right: Sequence[np.ndarray]) -> Trees:
        rows, labels = known([table.values for table in tables], right)
        return fit_trees(FeatureTable(tables[0].names, rows), labels, ROUNDS, **TREES)

    tables = [own.features for own in choices]
    save_trees("places/ranker", fit(tables, answers))
    folds = [fit(without_fold(tables, n), without_fold(answers, n)) for n in range(FOLDS)]
    probabilities = [folds[n % FOLDS].predict(rows) for n, rows in enumerate(tables)]
    hits = []
    for own, chances, right in zip(choices, probabilities, answers, strict=True):
        scenes = (np.flatnonzero(own.asked == scene) for scene in np.unique(own.asked[~np.isnan(right)]))
        hits += [right[rows[chances[rows].argmax()]] for rows in scenes]
    print(f"The likeliest candidate is right in {np.mean(hits):.3f} of {len(hits)} scenes, cross-validated")
    return probabilities


def train(books: Sequence[Book], someone: np.ndarray) -> None:
    vectors = [setting_vectors(x.vectors, x.mentions, x.cues) for x in books]
    setting, settings = train_probe(vectors, [x.mention_answers() for x in books], SETTING_STRENGTH)
    sceneries = [
        train_probe([x.scenery for x in books], [x.scenery_answers(n) for x in books], SCENERY_STRENGTH)
        for n in sorted(set(SURROUNDINGS.values()))
    ]
    evidence = []
    for n, book in enumerate(books):
        scenery = np.stack([unseen[n] for _, unseen in sceneries], axis=1)
        probes = PlaceProbes(log_odds(someone, book.vectors), settings[n], scenery)
        evidence.append(gather_evidence(book.story, book.mentions, book.cues, probes, book.scenery))
    answers = [book.answers(own) for book, own in zip(books, evidence, strict=True)]
    train_trees([own.choices for own in evidence], answers)
    stored = {"someone": someone, "setting": setting, "scenery": np.stack([probe for probe, _ in sceneries], axis=1)}
    save_arrays("places/probes", stored)


def main() -> None:
    someone = fit_probe(*someone_examples("train"), 0.1)
    train([Book.of(story_of(name), passages) for name, passages in labelled("train").items()], someone)


if __name__ == "__main__":
    main()
