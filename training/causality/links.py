"""Train the link scorer and the counterfactual: `python -m training.causality.links`.

Train the classes, the eventfulness and the choice of events first: their output is among the features.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch

from emplot.causality.engine import Chain
from emplot.causality.graph import build_chain
from emplot.causality.local.counterfactual import find_alternatives
from emplot.causality.local.engine import NEEDED_DISTANT, NEEDED_NEXT, PROPOSED
from emplot.causality.local.link_features import LinkFeatures
from emplot.causality.local.link_scorer import CandidateLinks, LinkScores, candidate_links, score_links
from emplot.storage.features import FeatureTable
from emplot.storage.networks import Network
from emplot.storage.trees import Trees
from evaluation.datasets import files
from evaluation.datasets.matching import Coverage
from evaluation.datasets.plots import FOLDS, everyday_stories, fold_of, is_novel, labelled_works, linked_passages
from evaluation.datasets.texts import analyse_story
from evaluation.measures.links import link_scores
from training.causality.chains import chain_at
from training.causality.network import export_link_network, fit_link_network
from training.trees import SEED, fit_trees
from training.weights import save_trees

CYOA_PATHS = 5  # All paths run through one story, so more of them only repeat it.
FAR, FAR_SHARE = 6, 0.25  # Of the pairs further apart that are no link, this share is kept and weighed up.


@dataclass(frozen=True)
class LabelledChain:
    """A chain's candidate links with their features. A label is 1, 0, or -1 where nobody judged the pair."""

    source: str
    gold: dict[str, Any]
    links: CandidateLinks
    labels: np.ndarray
    centred: np.ndarray

    @property
    def fold(self) -> int:
        return fold_of(self.gold["id"] if self.source in ("paraphrased", "extracted") else f"{self.gold['id']}.")

    @property
    def weights(self) -> np.ndarray:
        gaps = self.links.gaps
        thinned = (self.labels == 0) & ((gaps > FAR) | (gaps < -1))
        drawn = np.random.default_rng([SEED, len(gaps)]).random(len(gaps)) < FAR_SHARE
        return np.where(thinned, drawn / FAR_SHARE, self.labels >= 0)


def label_chain(source: str, gold: dict[str, Any], chain: Chain) -> LabelledChain:
    """`gold` has the `edges` between the chain's events, and the `judged` pairs if not all were."""
    features = LinkFeatures(chain)
    links, edges = candidate_links(features), {tuple(edge) for edge in gold["edges"]}
    judged = {tuple(pair) for pair in gold["judged"]} if "judged" in gold else None
    pairs = map(tuple, links.pairs.tolist())
    labels = [-1 if judged is not None and pair not in judged else pair in edges for pair in pairs]
    return LabelledChain(source, gold, links, np.array(labels, int), features.centred)


def extracted() -> Iterator[LabelledChain]:
    """The labelled links between a work's own sentences. A link within one sentence is left out."""
    with Coverage() as coverage:
        for work in linked_passages():
            chain, event_of = chain_at(analyse_story(work["text"], work["lang"]), work["spans"], coverage)
            edges = {(event_of[a], event_of[b]) for a, b in work["edges"] if a in event_of and b in event_of}
            if len(chain.sentences) > 1:
                yield label_chain("extracted", {"id": work["id"], "edges": [[a, b] for a, b in edges if a != b]}, chain)


def given() -> Iterator[LabelledChain]:
    for gold in labelled_works():
        yield label_chain("paraphrased", gold, build_chain([event["text"] for event in gold["events"]], gold["lang"]))
    for gold in files.records("cyoa-paths", "train")[:CYOA_PATHS]:
        yield label_chain("cyoa", gold, build_chain(gold["events"], "en"))
    for gold in everyday_stories():
        yield label_chain("everyday", gold, build_chain(gold["events"], "en"))


def fit_scorer(chains: Sequence[LabelledChain]) -> tuple[Trees, Network]:
    labelled = [(chain.links, chain.labels, chain.weights) for chain in chains]
    table = FeatureTable.concatenate(links.features[weights > 0] for links, _, weights in labelled)
    labels = np.concatenate([labels[weights > 0] for _, labels, weights in labelled])
    weights = np.concatenate([weights[weights > 0] for _, _, weights in labelled])
    settings = {"max_depth": 6, "eta": 0.05, "colsample_bytree": 0.35, "min_child_weight": 5, "lambda": 5}
    return fit_trees(table, labels, 300, weights, objective="binary:logistic", **settings), fit_link_network(labelled)


def scores_out_of_fold(chains: Sequence[LabelledChain]) -> list[np.ndarray]:
    scorers = [fit_scorer([chain for chain in chains if chain.fold != fold]) for fold in range(FOLDS)]
    return [score_links(chain.links, *scorers[chain.fold]) for chain in chains]


def counterfactual_features(chain: LabelledChain, scores: np.ndarray, rows: np.ndarray) -> FeatureTable:
    """For those rows of the chain's candidate links, given the scores of all."""
    by_pair, pairs = LinkScores.from_pairs(chain.links.pairs, scores), chain.links.pairs[rows].tolist()
    return FeatureTable.from_rows([find_alternatives(*pair, by_pair, chain.centred).features for pair in pairs])


def fit_counterfactual(chains: Sequence[LabelledChain], scores: Sequence[np.ndarray]) -> Trees:
    """Trees that tell the true links among those that the scorer proposes, or nearly does."""
    tables, labels = [], []
    for chain, own_scores in zip(chains, scores, strict=True):
        if len(rows := np.flatnonzero((own_scores >= PROPOSED / 2) & (chain.labels >= 0))):
            tables.append(counterfactual_features(chain, own_scores, rows))
            labels.append(chain.labels[rows])
    table = FeatureTable.concatenate(tables)
    rising = tuple(int(name == "score") for name in table.names)
    settings = {"max_depth": 3, "eta": 0.04, "min_child_weight": 30, "monotone_constraints": rising}
    return fit_trees(table, np.concatenate(labels), 150, objective="binary:logistic", **settings)


def print_thresholds(chains: Sequence[LabelledChain], scores: Sequence[np.ndarray], counterfactual: Trees) -> None:
    """Cross-validated F1 on the paraphrased stories, of all links and of distant ones, around the two thresholds."""
    judged = []
    for chain, own_scores in zip(chains, scores, strict=True):
        rows = np.flatnonzero(own_scores >= PROPOSED)
        if chain.source == "paraphrased" and not is_novel(chain.gold) and len(rows):
            needed = counterfactual.predict(counterfactual_features(chain, own_scores, rows))
            judged.append((chain.gold, dict(zip(map(tuple, chain.links.pairs[rows].tolist()), needed, strict=True))))
    for near in NEEDED_NEXT + np.array([-0.07, 0, 0.07]):
        for far in NEEDED_DISTANT + np.array([-0.04, 0, 0.04]):
            kept = [(gold, _surviving(needed, near, far)) for gold, needed in judged]
            f1 = {name: score.value for name, score in link_scores(kept).items()}
            print(f"next {near:.2f}, distant {far:.2f}: F1 {f1['all']:.3f}, distant {f1['distant']:.3f}")


def _surviving(needed: dict[tuple[int, int], float], near: float, far: float) -> set[tuple[int, int]]:
    return {(cause, effect) for (cause, effect), p in needed.items() if p >= (near if effect - cause == 1 else far)}


def train(chains: Sequence[LabelledChain]) -> None:
    scores = scores_out_of_fold(chains)
    counterfactual = fit_counterfactual(chains, scores)
    trees, network = fit_scorer(chains)
    save_trees("causality/counterfactual", counterfactual)
    save_trees("causality/links", trees)
    export_link_network(network)
    print_thresholds(chains, scores, counterfactual)


if __name__ == "__main__":
    torch.set_num_threads(1)
    train([*given(), *extracted()])
