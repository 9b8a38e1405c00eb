"""Train the probes and trees that choose each scene's place: python -m training.places"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from emplot.narrative.ranker import Candidates
from emplot.narrative.story import Story
from emplot.storage.features import FeatureTable
from emplot.storage.trees import Trees
from emplot.world.places.cues import MentionFlags, mention_flags
from emplot.world.places.features import PlaceFeatures, place_features
from emplot.world.places.mentions import PlaceMention, find_place_mentions
from emplot.world.places.probes import (
    SURROUNDINGS,
    PlaceProbes,
    log_odds,
    mention_vectors,
    probe_features,
    scenery_vectors,
    setting_vectors,
)
from evaluation.datasets.books import novel
from evaluation.datasets.places import PlacedPassage, is_among, placed_passages, places_at
from evaluation.datasets.texts import analyse_story
from training.places.probes import fit_probe, someone_examples
from training.trees import fit_trees
from training.weights import named_probe, save_arrays, save_trees

FOLDS = 4  # Each stage learns from the out-of-fold output of the one before.
SOMEONE_STRENGTH = 0.1  # scikit-learn's C, as are the next two.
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
class PlaceExample:
    """A book with its mentions of places, and their cues and vectors. `scenery` has a vector for each scene."""

    story: Story
    passages: Sequence[PlacedPassage]
    mentions: Sequence[PlaceMention]
    cues: MentionFlags
    vectors: np.ndarray
    scenery: np.ndarray

    def mention_labels(self) -> np.ndarray:
        """Whether each mention names its passage's place. NaN where the passage has no label."""
        heads = [self.story.parse.span(range(mention.head, mention.head + 1)) for mention in self.mentions]
        pairs = zip(self.mentions, places_at(heads, self.passages), strict=True)
        return np.array([np.nan if places is None else is_among(mention, places) for mention, places in pairs])

    def scenery_labels(self, surroundings: int) -> np.ndarray:
        """Whether each scene has a label of those surroundings. NaN where it has no noun for a label."""
        nouns = {mention.word: mention for mention in self.mentions if mention.kind not in ("named", "town")}
        labels = []
        for places in places_at(self.story.scenes, self.passages):
            found = {SURROUNDINGS[noun.kind] for noun in nouns.values() if is_among(noun, places or ())}
            labels.append(surroundings in found if found else np.nan)
        return np.array(labels)

    def candidate_labels(self, features: PlaceFeatures) -> np.ndarray:
        """Whether each row's candidate is its scene's place. NaN where the scene has no label."""
        forms = {(mention.key, mention.word): mention for mention in self.mentions}.values()
        table = np.full((len(self.story.scenes), len(features.keys)), np.nan)
        for row, places in zip(table, places_at(self.story.scenes, self.passages), strict=True):
            if places is not None:
                right = {mention.key for mention in forms if is_among(mention, places)}
                row[:] = [key in right for key in features.keys]
        return table[features.choices.asked, features.choices.options]


def place_example(book: str, passages: Sequence[PlacedPassage]) -> PlaceExample:
    labels = novel(book)
    story = analyse_story(labels.content, labels.language)
    mentions = find_place_mentions(story)
    vectors = mention_vectors(story.parse, story.encoding, mentions)
    return PlaceExample(story, passages, mentions, mention_flags(story, mentions), vectors, scenery_vectors(story))


def labelled_rows(
    tables: Sequence[np.ndarray], labels: Sequence[np.ndarray], without_fold: int | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """The books' rows that have a label, and those labels."""
    kept = [index for index in range(len(tables)) if index % FOLDS != without_fold]
    rows, targets = (np.concatenate([by_book[index] for index in kept]) for by_book in (tables, labels))
    return rows[~np.isnan(targets)], targets[~np.isnan(targets)]


def train_probe(
    vectors: Sequence[np.ndarray], labels: Sequence[np.ndarray], strength: float
) -> tuple[np.ndarray, list[np.ndarray]]:
    """The probe, and each book's log-odds from one that has not seen it."""
    probes = [fit_probe(*labelled_rows(vectors, labels, fold), strength) for fold in range(FOLDS)]
    out_of_fold = [log_odds(probes[index % FOLDS], table) for index, table in enumerate(vectors)]
    return fit_probe(*labelled_rows(vectors, labels), strength), out_of_fold


def train_ranker(candidates: Sequence[Candidates], labels: Sequence[np.ndarray]) -> None:
    """Saves the trees, and prints their cross-validated accuracy."""

    def fit_without(fold: int | None) -> Trees:
        rows, targets = labelled_rows([book.features.values for book in candidates], labels, fold)
        return fit_trees(FeatureTable(candidates[0].features.names, rows), targets, ROUNDS, **TREES)

    save_trees("places/ranker", fit_without(None))
    models, hits = [fit_without(fold) for fold in range(FOLDS)], []
    for index, (book, right) in enumerate(zip(candidates, labels, strict=True)):
        probabilities = models[index % FOLDS].predict(book.features)
        for scene in np.unique(book.asked[~np.isnan(right)]):
            rows = np.flatnonzero(book.asked == scene)
            hits.append(right[rows[probabilities[rows].argmax()]])
    print(f"The likeliest candidate is right in {np.mean(hits):.3f} of {len(hits)} scenes, cross-validated")


def main() -> None:
    someone = fit_probe(*someone_examples("train"), SOMEONE_STRENGTH)
    books = [place_example(name, passages) for name, passages in placed_passages("train").items()]
    vectors = [setting_vectors(book.vectors, book.mentions, book.cues) for book in books]
    setting, setting_scores = train_probe(vectors, [book.mention_labels() for book in books], SETTING_STRENGTH)
    sceneries = [
        train_probe([book.scenery for book in books], [book.scenery_labels(kind) for book in books], SCENERY_STRENGTH)
        for kind in sorted(set(SURROUNDINGS.values()))
    ]
    candidates, labels = [], []
    for index, book in enumerate(books):
        scenery_scores = np.stack([scores[index] for _, scores in sceneries], axis=1)
        probes = PlaceProbes(log_odds(someone, book.vectors), setting_scores[index], scenery_scores)
        features = place_features(book.story, book.mentions, book.cues, probes, book.scenery)
        candidates.append(features.choices)
        labels.append(book.candidate_labels(features))
    train_ranker(candidates, labels)
    scenery = np.stack([probe for probe, _ in sceneries], axis=1)
    features, stored = probe_features(books[0].cues), {}
    for key, probe in {"someone": someone, "setting": setting, "scenery": scenery}.items():
        stored |= named_probe(key, features[key], probe)
    save_arrays("places/probes", stored)


if __name__ == "__main__":
    main()
