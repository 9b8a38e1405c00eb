"""Train the Expert Index classifiers and STAC: `python -m training.causality.classes`."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import torch
from sklearn.metrics import f1_score

from emplot.causality.classes import (
    COLUMNS,
    INDEX,
    INDEX_VALUES,
    STAC,
    index_cues,
    index_network,
    index_probabilities,
    index_states,
    stac_features,
)
from emplot.causality.rules import index_by_rule, stac_by_rule
from emplot.storage.features import FeatureTable
from emplot.storage.networks import UNKNOWN, Network, padded_indices
from emplot.storage.trees import Trees
from evaluation.datasets import reference_graphs, sentences
from evaluation.datasets.plots import FOLDS
from evaluation.datasets.sentences import SITENT_FEATURES, LabelledSentence
from training.networks import Trainable, export_network, linear_layer
from training.trees import SEED, fit_trees
from training.weights import save_trees

HIDDEN, EPOCHS, BATCH, RAREST_CUE = 96, 5, 128, 3
OUR_REPEATS = 3  # Our sentences are fewer than SitEnt's, and the only ones with all seven features.
BALANCE = 0.5  # A class weighs its share of the labels to the power of minus this.
STATE_GAIN = 4.0  # Unit vectors have tiny entries beside the cues'.


def allowed_values(rows: Sequence[LabelledSentence]) -> np.ndarray:
    """Which values each label admits. SitEnt has no `mental`, so its `stative` admits that too."""
    allowed = np.zeros((len(rows), len(INDEX_VALUES)), bool)
    for mask, row in zip(allowed, rows, strict=True):
        for name, values in INDEX.items():
            label = row.index.get(name)
            either = row.style == "sitent" and label == "stative"
            mask[COLUMNS[name]] = [label in (None, value) or (either and value == "mental") for value in values]
    return allowed


def label_weights(rows: Sequence[LabelledSentence]) -> np.ndarray:
    """Sentences by features: more for a rare label in its source, and 0 where there is none."""
    weights = np.zeros((len(rows), len(INDEX)), np.float32)
    for column, name in enumerate(INDEX):
        labels = [(row.style == "sitent", row.index.get(name)) for row in rows]
        counts, sizes = Counter(labels), Counter(source for source, label in labels if label)
        weights[:, column] = [
            (len(INDEX[name]) * counts[key] / sizes[key[0]]) ** -BALANCE if key[1] else 0 for key in labels
        ]
    return np.minimum(weights, 5)


def fit_index(rows: Sequence[LabelledSentence]) -> Network:
    """A network that raises the summed probability of the values that each label admits."""
    torch.manual_seed(SEED)
    cues = [index_cues(row.read) for row in rows]
    counts = Counter(cue for own in cues for cue in own)
    vocabulary = ["", *sorted(cue for cue, count in counts.items() if count >= RAREST_CUE)]
    row_of = {cue: row for row, cue in enumerate(vocabulary)}
    bags = torch.from_numpy(padded_indices([[row_of.get(cue, UNKNOWN) for cue in own] for own in cues]))
    table = index_states([row.read for row in rows])
    states, allowed, weights = map(torch.from_numpy, (table.values, allowed_values(rows), label_weights(rows)))

    initial = linear_layer("states", len(table.names), HIDDEN) | linear_layer("output", HIDDEN, len(INDEX_VALUES))
    initial["cues"] = torch.zeros(len(vocabulary), HIDDEN)
    network = Trainable(index_network, initial, gains={"states": STATE_GAIN})
    pool = torch.tensor([i for i, row in enumerate(rows) for _ in range(1 if row.style == "sitent" else OUR_REPEATS)])
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.2, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 3e-3, total_steps=EPOCHS * (len(pool) // BATCH + 1))
    for _ in range(EPOCHS):
        for batch in pool[torch.randperm(len(pool))].split(BATCH):
            scores = network(states=states[batch], cues=bags[batch])
            admitted = scores.masked_fill(~allowed[batch], -1e4)
            losses = [scores[:, x].logsumexp(1) - admitted[:, x].logsumexp(1) for x in COLUMNS.values()]
            optimiser.zero_grad()
            (torch.stack(losses, 1) * weights[batch]).sum(1).mean().backward()
            optimiser.step()
            schedule.step()
    return network.to_network({"states": table.names}, vocabulary)


def export_index(network: Network) -> None:
    cues = np.random.default_rng(SEED).integers(len(network.vocabulary), size=(3, 8))
    export_network("causality/expert_index", network, {"states": (len(cues),)}, {"cues": cues})


def predict_index(rows: Sequence[LabelledSentence], network: Network) -> np.ndarray:
    return index_probabilities([row.read for row in rows], network)


def index_out_of_fold(ours: Sequence[LabelledSentence], others: Sequence[LabelledSentence]) -> np.ndarray:
    """Each of our sentences' index as predicted by classifiers that saw nothing of its story."""
    predicted = np.zeros((len(ours), len(INDEX_VALUES)), np.float32)
    for fold in range(FOLDS):
        held = [i for i, row in enumerate(ours) if row.fold == fold]
        network = fit_index([*(row for row in ours if row.fold != fold), *others])
        predicted[held] = predict_index([ours[i] for i in held], network)
    return predicted


def fit_stac(table: FeatureTable, rows: Sequence[LabelledSentence], rounds: int = 150) -> Trees:
    labels = np.array([STAC.index(row.stac) for row in rows])
    weights = (np.bincount(labels)[labels] / len(labels)) ** -BALANCE
    settings = {"max_depth": 4, "eta": 0.08, "colsample_bytree": min(1.0, 40 / len(table.names) + 0.15)}
    return fit_trees(
        table, labels, rounds, weights / weights.mean(), objective="multi:softprob", num_class=4, **settings
    )


def macro_f1(gold: Sequence[object], found: Sequence[object]) -> float:
    pairs = [(a, b) for a, b in zip(gold, found, strict=True) if a is not None]
    return f1_score(*zip(*pairs, strict=True), labels=sorted({a for a, _ in pairs}), average="macro")


def report(title: str, rows: Sequence[LabelledSentence], index: np.ndarray, stac: np.ndarray | None = None) -> None:
    """Macro F1 of each feature, with the rules' in brackets."""
    cells = []
    for name in INDEX if stac is not None else SITENT_FEATURES:
        trained = [INDEX[name][i] for i in index[:, COLUMNS[name]].argmax(1)]
        ruled = [getattr(index_by_rule(row.read), name) for row in rows]
        if stac is None:
            trained, ruled = ([x.replace("mental", "stative") for x in found] for found in (trained, ruled))
        gold = [row.index[name] for row in rows]
        cells.append(f"{name} {macro_f1(gold, trained):.3f} ({macro_f1(gold, ruled):.3f})")
    if stac is not None:
        gold, ruled = [row.stac for row in rows], [stac_by_rule(row.read) for row in rows]
        cells.append(f"stac {macro_f1(gold, [STAC[i] for i in stac.argmax(1)]):.3f} ({macro_f1(gold, ruled):.3f})")
    print(f"{title}: {'; '.join(cells)}", flush=True)


def main() -> None:
    torch.set_num_threads(1)
    ours, sitent = sentences.model_labelled(), sentences.sitent("train")
    network = fit_index([*ours, *sitent])
    # STAC learns from an index that is as unsure as it will be in use. A tenth of SitEnt keeps the five fits quick.
    unsure = index_out_of_fold(ours, sitent[::10])
    stac = fit_stac(stac_features([row.read for row in ours], unsure), ours)
    export_index(network)
    save_trees("causality/stac", stac)

    fiction = sentences.sitent("dev", fiction_only=True)
    report("SitEnt dev", fiction, predict_index(fiction, network))
    dev = sentences.paraphrases(reference_graphs.story_graphs())
    index = predict_index(dev, network)
    report("story-graphs dev", dev, index, stac.predict(stac_features([row.read for row in dev], index)))


if __name__ == "__main__":
    main()
