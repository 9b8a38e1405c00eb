"""Train the link scorer and the counterfactual: `python -m training.causality.links`.

Train the classes and the choice of events first: their output is among the evidence.
"""

import csv
import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from sklearn.linear_model import Ridge

from emplot.causality.classes import probabilities
from emplot.causality.engine import Chain
from emplot.causality.graph import build_chain, build_story_chain
from emplot.causality.local.counterfactual import alternatives, reversed_scores
from emplot.causality.local.engine import NEEDED_DISTANT, NEEDED_NEXT, PROPOSED
from emplot.causality.local.link_features import LinkFeatures
from emplot.causality.local.link_scorer import Pairs, network_scores, pairs_of
from emplot.causality.local.selection import telling_of
from emplot.causality.local.token_index import TokenIndex, voices_of
from emplot.causality.local.wording import EventWording, wording_of
from emplot.language.encoder import WIDTH, embed
from emplot.model.text import Span
from emplot.narrative.story import Story
from emplot.storage.features import FeatureTable
from emplot.storage.weights import arrays
from evaluation.datasets import files, story_graphs
from evaluation.datasets.plots import is_novel, labelled_works, story_of
from evaluation.datasets.sentences import FOLDS, fold_of
from evaluation.measures.links import link_f1
from training.causality.network import fit_network
from training.trees import SEED, fit_trees
from training.weights import save_arrays, save_trees

MOMENT_PENALTY = 2.0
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


def sample_of(source: str, gold: dict[str, Any], chain: Chain, places: dict[int, int] | None = None) -> Sample:
    """`places` says which labelled event each event of the chain is, if they are not the same."""
    evidence = LinkFeatures(chain, *probabilities(chain.sentences))
    pairs, edges = pairs_of(chain, evidence), {tuple(edge) for edge in gold["edges"]}
    judged = {tuple(pair) for pair in gold["judged"]} if "judged" in gold else None
    named = [(a, b) if places is None else (places.get(a), places.get(b)) for a, b in pairs.places.tolist()]
    labels = [-1 if None in pair or (judged is not None and pair not in judged) else pair in edges for pair in named]
    return Sample(source, gold, pairs, np.array(labels, int), evidence.centred)


def worded_at(voices: TokenIndex, spans: Sequence[Sequence[int]]) -> list[tuple[int, EventWording]]:
    """The sentences at the spans as emplot words them, in order, each with the place of the first span in it."""
    parse, probe, places = voices.story.parse, arrays("causality/salience")["key event"][:WIDTH], {}
    for place, span in enumerate(spans):
        tokens = parse.covering(Span(*span))
        places.setdefault(parse.tokens[tokens[len(tokens) // 2]].sentence, place)
    return [(place, x) for sentence, place in sorted(places.items()) if (x := wording_of(voices, sentence, probe))]


def chain_at(story: Story, spans: Sequence[Sequence[int]]) -> tuple[Chain, dict[int, int]]:
    """The chain of those sentences, and for each of its events the place of its span."""
    voices = voices_of(story)
    worded = worded_at(voices, spans)
    chain = build_story_chain([telling_of(voices, wording, 1.0) for _, wording in worded], story)
    return chain, dict(enumerate(place for place, _ in worded))


def extracted() -> Iterator[Sample]:
    """Labelled links between a book's own sentences: those that emplot chose in a story, and the best of a novel."""
    lines = (story_graphs.LABELS / "extracted-links.jsonl").read_text(encoding="utf-8").splitlines()
    labelled = {record["id"]: record for record in map(json.loads, lines)}
    for gold in labelled_works():
        record = (
            gold | {"spans": [x["spans"][0] for x in gold["events"]]} if is_novel(gold) else labelled.get(gold["id"])
        )
        if record and len((told := chain_at(story_of(gold), record["spans"]))[1]) > 1:
            yield sample_of("extracted", record, *told)


def train_moment() -> None:
    """From the rated clauses, as the books have them."""
    with (story_graphs.LABELS / "moment.tsv").open(encoding="utf-8", newline="") as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if row["rating"] != "x"]
    texts = {gold["id"]: gold["text"] for gold in story_graphs.labelled()}
    rated = {texts[row["story"]][int(row["start"]) : int(row["end"])]: int(row["rating"]) for row in rows}
    model = Ridge(MOMENT_PENALTY).fit(embed([" ".join(text.split()) for text in rated]), list(rated.values()))
    save_arrays("causality/eventfulness", {"weights": np.append(model.coef_, model.intercept_)})


def everyday_stories() -> Iterator[dict[str, Any]]:
    for number, line in enumerate((story_graphs.LABELS / "everyday.txt").read_text(encoding="utf-8").splitlines()):
        events, _, links = line.partition("||")
        edges = [[int(place) - 1 for place in link.split(">")] for link in links.split()]
        yield {"id": f"everyday {number}", "events": [event.strip() for event in events.split("|")], "edges": edges}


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
            print(f"next {near:.2f}, distant {far:.2f}: F1 {link_f1(kept)[0]:.3f}, distant {link_f1(kept)[1]:.3f}")


def train(samples: Sequence[Sample]) -> None:
    scores = scores_out_of_fold(samples)
    necessity = fit_necessity(samples, scores)
    save_trees("causality/counterfactual", necessity)
    fit_scorer(samples, save=True)
    print_thresholds(samples, scores, necessity)


if __name__ == "__main__":
    torch.set_num_threads(1)
    train_moment()
    train([*given(), *extracted()])
