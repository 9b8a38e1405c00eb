"""Train the link scorer and the counterfactual: `python -m training.causality.links`.

Train the classes, the eventfulness and the choice of events first: their output is among the evidence.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch

from emplot.causality.classes import probabilities
from emplot.causality.engine import Chain
from emplot.causality.graph import build_chain
from emplot.causality.local.counterfactual import alternatives, reversed_scores
from emplot.causality.local.engine import NEEDED_DISTANT, NEEDED_NEXT, PROPOSED
from emplot.causality.local.link_features import LinkFeatures
from emplot.causality.local.link_scorer import Pairs, network_scores, pairs_of
from emplot.storage.features import FeatureTable
from evaluation.datasets import files
from evaluation.datasets.matching import Coverage
from evaluation.datasets.plots import FOLDS, everyday_stories, fold_of, is_novel, labelled_works, linked_passages
from evaluation.datasets.texts import analyse_story
from evaluation.measures.links import link_scores
from training.causality.chains import chain_at
from training.causality.network import fit_network
from training.trees import SEED, fit_trees
from training.weights import save_arrays, save_trees

CYOA_PATHS = 5  # All paths run through one story, so more of them only repeat it.
FAR, FAR_SHARE = 6, 0.25  # Of the pairs further apart that are no link, this share is kept and weighed up.


@dataclass(frozen=True)
class Sample:
    """A chain's candidate pairs with their evidence. A label is 1, 0, or -1 where nobody judged the pair."""

    source: str
    gold: dict[str, Any]
    pairs: Pairs
    labels: np.ndarray
    centred: np.ndarray

    @property
    def fold(self) -> int:
        return fold_of(self.gold["id"] if self.source in ("paraphrased", "extracted") else f"{self.gold['id']}.")

    @property
    def weights(self) -> np.ndarray:
        gaps = self.pairs.places[:, 1] - self.pairs.places[:, 0]
        thinned = (self.labels == 0) & ((gaps > FAR) | (gaps < -1))
        drawn = np.random.default_rng([SEED, len(gaps)]).random(len(gaps)) < FAR_SHARE
        return np.where(thinned, drawn / FAR_SHARE, self.labels >= 0)


def sample_of(source: str, gold: dict[str, Any], chain: Chain) -> Sample:
    """`gold` has the `edges` between the chain's events, and the `judged` pairs if not all were."""
    evidence = LinkFeatures(chain, *probabilities(chain.sentences))
    pairs, edges = pairs_of(chain, evidence), {tuple(edge) for edge in gold["edges"]}
    judged = {tuple(pair) for pair in gold["judged"]} if "judged" in gold else None
    named = map(tuple, pairs.places.tolist())
    labels = [-1 if judged is not None and pair not in judged else pair in edges for pair in named]
    return Sample(source, gold, pairs, np.array(labels, int), evidence.centred)


def extracted() -> Iterator[Sample]:
    """The labelled links between a work's own sentences. A link within one sentence is left out."""
    with Coverage() as coverage:
        for work in linked_passages():
            chain, event_of = chain_at(analyse_story(work["text"], work["lang"]), work["spans"], coverage)
            edges = {(event_of[a], event_of[b]) for a, b in work["edges"] if a in event_of and b in event_of}
            if len(chain.sentences) > 1:
                yield sample_of("extracted", {"id": work["id"], "edges": [[a, b] for a, b in edges if a != b]}, chain)


def given() -> Iterator[Sample]:
    for gold in labelled_works():
        yield sample_of("paraphrased", gold, build_chain([event["text"] for event in gold["events"]], gold["lang"]))
    for gold in files.records("cyoa-paths", "train")[:CYOA_PATHS]:
        yield sample_of("cyoa", gold, build_chain(gold["events"], "en"))
    for gold in everyday_stories():
        yield sample_of("everyday", gold, build_chain(gold["events"], "en"))


def fit_link_trees(samples: Sequence[Sample]):
    table = np.vstack([x.pairs.table[x.weights > 0] for x in samples])
    labels, weights = (
        np.concatenate([getattr(x, name)[x.weights > 0] for x in samples]) for name in ("labels", "weights")
    )
    settings = {"max_depth": 6, "eta": 0.05, "colsample_bytree": 0.35, "min_child_weight": 5, "lambda": 5}
    return fit_trees(
        FeatureTable.from_vectors("feature", table), labels, 300, weights, objective="binary:logistic", **settings
    )


def fit_scorer(samples: Sequence[Sample], *, save: bool = False) -> Callable[[Pairs], np.ndarray]:
    trees, network = fit_link_trees(samples), fit_network([(x.pairs, x.labels, x.weights) for x in samples])
    if save:
        save_trees("causality/links", trees)
        save_arrays("causality/links", network)
    return lambda pairs: (
        (trees.predict(FeatureTable.from_vectors("feature", pairs.table)) + network_scores(pairs, network)) / 2
    )


def scores_out_of_fold(samples: Sequence[Sample]) -> list[np.ndarray]:
    models = [fit_scorer([x for x in samples if x.fold != fold]) for fold in range(FOLDS)]
    return [models[sample.fold](sample.pairs) for sample in samples]


def necessity_table(sample: Sample, flat: np.ndarray, places: np.ndarray) -> FeatureTable:
    scores = sample.pairs.by_effect(flat)
    outgoing = reversed_scores(scores)
    rows = [
        alternatives(a, b, scores, outgoing, sample.centred).features for a, b in sample.pairs.places[places].tolist()
    ]
    return FeatureTable.from_rows(rows)


def fit_necessity(samples: Sequence[Sample], scores: Sequence[np.ndarray]):
    places = [np.flatnonzero((flat >= PROPOSED / 2) & (x.labels >= 0)) for x, flat in zip(samples, scores, strict=True)]
    kept = [row for row in zip(samples, scores, places, strict=True) if len(row[2])]
    table = FeatureTable.concatenate(necessity_table(*row) for row in kept)
    labels = np.concatenate([sample.labels[chosen] for sample, _, chosen in kept])
    rising = tuple(int(name == "score") for name in table.names)
    settings = {"max_depth": 3, "eta": 0.04, "min_child_weight": 30, "monotone_constraints": rising}
    return fit_trees(table, labels, 150, objective="binary:logistic", **settings)


def print_thresholds(samples: Sequence[Sample], scores: Sequence[np.ndarray], necessity) -> None:
    """Cross-validated F1, of all links and of distant ones, around the two thresholds."""
    judged = []
    for sample, flat in zip(samples, scores, strict=True):
        if (
            sample.source == "paraphrased"
            and not is_novel(sample.gold)
            and len(places := np.flatnonzero(flat >= PROPOSED))
        ):
            chances = necessity.predict(necessity_table(sample, flat, places))
            links = map(tuple, sample.pairs.places[places].tolist())
            judged.append((sample.gold, list(zip(links, chances, strict=True))))
    for near in NEEDED_NEXT + np.array([-0.07, 0, 0.07]):
        for far in NEEDED_DISTANT + np.array([-0.04, 0, 0.04]):
            kept = [(gold, {x for x, p in links if p >= (near if x[1] - x[0] == 1 else far)}) for gold, links in judged]
            f1 = {name: score.value for name, score in link_scores(kept).items()}
            print(f"next {near:.2f}, distant {far:.2f}: F1 {f1['all']:.3f}, distant {f1['distant']:.3f}")


def train(samples: Sequence[Sample]) -> None:
    scores = scores_out_of_fold(samples)
    necessity = fit_necessity(samples, scores)
    save_trees("causality/counterfactual", necessity)
    fit_scorer(samples, save=True)
    print_thresholds(samples, scores, necessity)


if __name__ == "__main__":
    torch.set_num_threads(1)
    train([*given(), *extracted()])
