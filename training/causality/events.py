"""Train how much a sentence matters to the plot: `python -m training.causality.events`."""

import csv
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.linear_model import Ridge

from emplot.causality.local.acceptability import form_columns
from emplot.causality.local.plot_relevance import centred_states, weight_columns
from emplot.causality.local.salience import SentenceVectors, first_guesses, salience_columns
from emplot.causality.local.selection import pick
from emplot.causality.local.token_index import voices_of
from emplot.causality.local.wording import wording_of
from emplot.language.encoder import WIDTH
from emplot.model.text import Span
from emplot.storage.features import FeatureTable
from evaluation.datasets import files, story_graphs
from evaluation.datasets.plots import Gold, is_novel, labelled_works, matched, story_of
from evaluation.datasets.sentences import FOLDS, fold_of
from training.causality.summaries import retold
from training.trees import SEED, fit_trees
from training.weights import save_arrays, save_trees

LATER_SPAN, LESSER_EVENT = 0.7, 0.65  # What a sentence counts that tells an event but not best, or no turning point.
PENALTY = {"key event": 30.0, "moment": 5.0, "lemmas": 300.0, "weight": 3.0}
RATING_VALUES = np.array([0, 0.1, 0.45, 1])  # What only touches on the plot is worth little more than scenery.
FEWEST_WORKS = 4  # In which a lemma must occur to get a weight, so that no name does.
NOVEL_GAIN = 3.0  # Key sentences are so rare in a novel that the probes would hardly hear them.
KEPT_OF_NOVEL = 0.3  # Of its other sentences, for the trees.


@dataclass(frozen=True)
class Sample:
    """`worth` says how well each sentence tells a key event, and `moment` and `weight` have its ratings or NaN."""

    gold: Gold
    sentences: SentenceVectors
    worth: np.ndarray
    moment: np.ndarray
    weight: np.ndarray

    @property
    def fold(self) -> int:
        return fold_of(self.gold["id"])


def samples() -> list[Sample]:
    summarised = ({**x, "id": f"{x['id']}.", "events": []} for x in files.records("squality", "train"))
    found = []
    for gold in (*labelled_works(), *summarised):
        sentences = SentenceVectors(voices_of(story_of(gold)))
        worth = retold(sentences, gold["summaries"]) if "summaries" in gold else _worth(gold, sentences)
        moment, weight = (_by_sentence(_ratings(name)[gold["id"]], sentences) for name in ("moment", "weight"))
        found.append(Sample(gold, sentences, worth, np.where(np.isnan(weight), moment, weight), weight))
    return found


@cache
def _ratings(name: str) -> dict[str, list[tuple[int, int]]]:
    ratings = defaultdict(list)
    with (story_graphs.LABELS / f"{name}.tsv").open(encoding="utf-8", newline="") as file:
        for row in (row for row in csv.DictReader(file, delimiter="\t") if row["rating"] != "x"):
            ratings[row["story"]].append((int(row["start"]), int(row["rating"])))
    return ratings


def _by_sentence(ratings: Sequence[tuple[int, int]], sentences: SentenceVectors) -> np.ndarray:
    highest = np.full(sentences.count, np.nan)
    for start, rating in ratings:
        number = sentences.of_token[sentences.voices.story.parse.covering(Span(start, start + 2)).start]
        highest[number] = np.fmax(highest[number], rating)
    return highest


def _worth(gold: Gold, sentences: SentenceVectors) -> np.ndarray:
    worth = np.zeros(sentences.count)
    for event in gold["events"]:
        for rank, span in enumerate(event["spans"]):
            tokens = sentences.voices.story.parse.covering(Span(*span))
            own = np.bincount(sentences.of_token[tokens.start : tokens.stop], minlength=sentences.count)
            value = (LATER_SPAN if rank else 1) * (1 if event.get("turning", True) else LESSER_EVENT)
            worth = np.maximum(worth, value * (2 * own >= sentences.lengths))
    return worth


def _target(sample: Sample) -> np.ndarray:
    return (sample.worth - sample.worth.mean()) * (NOVEL_GAIN if is_novel(sample.gold) else 1)


def fit_probes(samples: Sequence[Sample]) -> dict[str, np.ndarray]:
    """Ridge regressions within each work."""
    products = {name: [0, 0] for name in ("key event", "moment")}
    for sample in samples:
        meanings, rated = sample.sentences.meanings(), ~np.isnan(sample.moment)
        ratings = sample.moment[rated] - (sample.moment[rated].mean() if rated.any() else 0)
        for name, table, target in (("key event", meanings, _target(sample)), ("moment", meanings[rated], ratings)):
            products[name] = [products[name][0] + table.T @ table, products[name][1] + table.T @ target]
    probes = {name: np.linalg.solve(a + PENALTY[name] * np.eye(len(a)), b) for name, (a, b) in products.items()}
    for language in ("en", "de"):
        own = [x for x in samples if x.gold["lang"] == language]
        works = Counter(lemma for x in own for lemma in x.sentences.lemmas if lemma.isalpha())
        columns = {lemma: n for n, lemma in enumerate(sorted(x for x, count in works.items() if count >= FEWEST_WORKS))}
        table = sparse.vstack([x.sentences.bags @ _renumbering(x.sentences.lemmas, columns) for x in own], "csr")
        weights = Ridge(PENALTY["lemmas"]).fit(table, np.concatenate([_target(x) for x in own])).coef_
        probes |= {f"lemmas {language}": np.array(list(columns)), f"lemma weights {language}": weights}
    return probes


def _renumbering(lemmas: Sequence[str], columns: dict[str, int]) -> Any:
    cells = np.array([(row, columns[lemma]) for row, lemma in enumerate(lemmas) if lemma in columns], np.int32).T
    return sparse.csr_array((np.ones(cells.shape[1], np.float32), tuple(cells)), (len(lemmas), len(columns)))


def columns_out_of_fold(samples: Sequence[Sample]) -> list[dict[str, Any]]:
    probes = [fit_probes([x for x in samples if x.fold != fold]) for fold in range(FOLDS)]
    return [salience_columns(x.sentences, first_guesses(x.sentences, probes[x.fold])) for x in samples]


def fit_salience(samples: Sequence[Sample], tables: Sequence[FeatureTable]):
    draw = np.random.default_rng(SEED)
    kept = [(x.worth > 0) | (draw.random(len(x.worth)) < (KEPT_OF_NOVEL if is_novel(x.gold) else 1)) for x in samples]
    table = FeatureTable.concatenate(table[own] for table, own in zip(tables, kept, strict=True))
    worth = np.concatenate([x.worth[own] for x, own in zip(samples, kept, strict=True)])
    weights = [
        np.full(own.sum(), 2 if is_novel(x.gold) else 1 if x.gold["events"] else 0.5)
        for x, own in zip(samples, kept, strict=True)
    ]
    settings = {"max_depth": 5, "eta": 0.05, "colsample_bytree": 0.3, "min_child_weight": 15}
    return fit_trees(table, worth, 300, np.concatenate(weights), objective="reg:logistic", **settings)


def train_weight(samples: Sequence[Sample], signs: Sequence[dict[str, Any]], key_event: np.ndarray) -> None:
    """From the rated sentences, as emplot words them. `key_event` is the probe that trims a long one."""
    works = []
    for sample, own in zip(samples, signs, strict=True):
        voices, rated = sample.sentences.voices, np.flatnonzero(~np.isnan(sample.weight))
        if worded := {number: x for number in rated if (x := wording_of(voices, number, key_event))}:
            wordings, values = list(worded.values()), RATING_VALUES[sample.weight[list(worded)].astype(int)]
            columns = weight_columns(voices, wordings, own, form_columns(voices, wordings), np.zeros(WIDTH, np.float32))
            works.append((sample.fold, columns, centred_states(voices, wordings), values))

    def probe_without(fold: int | None) -> np.ndarray:
        states, values = zip(*((x, y - y.mean()) for own, _, x, y in works if own != fold), strict=True)
        return Ridge(PENALTY["weight"]).fit(np.vstack(states), np.concatenate(values)).coef_

    probes = [probe_without(fold) for fold in range(FOLDS)]
    table = FeatureTable.concatenate(
        [FeatureTable.from_columns(columns | {"probe": states @ probes[fold]}) for fold, columns, states, _ in works]
    )
    settings = {"max_depth": 4, "eta": 0.04, "colsample_bytree": 0.3, "min_child_weight": 5}
    save_arrays("causality/plot_relevance", {"probe": probe_without(None)})
    save_trees(
        "causality/plot_relevance",
        fit_trees(table, np.concatenate([x[3] for x in works]), 250, objective="reg:logistic", **settings),
    )


def salience_out_of_fold(samples: Sequence[Sample], tables: Sequence[FeatureTable]) -> list[np.ndarray]:
    def without(fold: int):
        kept = [i for i, sample in enumerate(samples) if sample.fold != fold]
        return fit_salience([samples[i] for i in kept], [tables[i] for i in kept])

    models = [without(fold) for fold in range(FOLDS)]
    return [models[x.fold].predict(table) for x, table in zip(samples, tables, strict=True)]


def key_events(samples: Sequence[Sample], saliences: Sequence[np.ndarray], limit: int) -> float:
    """By salience alone, before weight and soundness have their say."""
    found = 0
    for sample, salience in zip(samples, saliences, strict=True):
        story = sample.sentences.voices.story
        chosen = pick(story, np.arange(len(salience)), salience, limit)
        found += len(matched(sample.gold, [story.parse.span(story.parse.sentences[x]) for x in chosen]))
    return found / sum(len(sample.gold["events"]) for sample in samples)


def main() -> None:
    labelled = samples()
    columns = columns_out_of_fold(labelled)
    tables = list(map(FeatureTable.from_columns, columns))
    probes = fit_probes(labelled)
    save_arrays("causality/salience", probes)
    save_trees("causality/salience", fit_salience(labelled, tables))
    train_weight(labelled, columns, probes["key event"][:WIDTH])
    scored = list(zip(labelled, salience_out_of_fold(labelled, tables), strict=True))
    for kind, limit in (("stories", 25), ("novels", 60)):
        own = [(x, salience) for x, salience in scored if x.gold["events"] and is_novel(x.gold) == (kind == "novels")]
        print(f"key events of {kind}, cross-validated: {key_events(*zip(*own, strict=True), limit):.3f}")


if __name__ == "__main__":
    main()
