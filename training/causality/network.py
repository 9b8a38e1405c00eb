"""Fitting the network of `emplot.causality.local.link_scorer`, which scores links beside the trees."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits

from emplot.causality.local.link_scorer import CandidateLinks, link_network
from emplot.storage.features import FeatureTable
from emplot.storage.networks import Network
from training.networks import Trainable, export_network, linear_layer
from training.trees import SEED

RANK, HIDDEN, EPOCHS = 32, 48, 5
VECTOR_GAIN = 5.0  # Unit vectors have tiny entries beside the other features.
BATCH_PAIRS = 600  # Whole chains are gathered until a step has about this many judged pairs.


@dataclass(frozen=True)
class _JudgedPairs:
    """One chain's `events`, and a row of the rest for each of its pairs that has a weight."""

    events: FeatureTable
    pairs: np.ndarray
    features: FeatureTable
    labels: np.ndarray
    weights: np.ndarray


def fit_link_network(labelled: Sequence[tuple[CandidateLinks, np.ndarray, np.ndarray]]) -> Network:
    """From each chain's candidate links, their labels, and the weight of each label."""
    torch.manual_seed(SEED)
    chains = []
    for links, labels, weights in labelled:
        kept = weights > 0
        features = links.network_features()[kept]
        chains.append(_JudgedPairs(links.events, links.pairs[kept], features, labels[kept], weights[kept]))
    features, events = FeatureTable.concatenate(chain.features for chain in chains), chains[0].events
    network = _initial_network(features, len(events.names))
    batches = [batch for _ in range(EPOCHS) for batch in _batches(chains)]
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.5, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, total_steps=len(batches))
    for batch in batches:
        optimiser.zero_grad()
        _loss(network, batch).backward()
        optimiser.step()
        schedule.step()
    return network.to_network({"features": features.names, "events": events.names})


def export_link_network(network: Network) -> None:
    pairs = np.array([[0, 1], [0, 2], [1, 2], [2, 0]])
    export_network("causality/links", network, {"features": (len(pairs),), "events": (3,)}, {"pairs": pairs})


def _initial_network(features: FeatureTable, event_width: int) -> Trainable:
    weights = {
        **linear_layer("cause", event_width, RANK),
        **linear_layer("effect", event_width, RANK),
        **linear_layer("features", len(features.names), HIDDEN),
        **linear_layer("meaning", 3 * RANK, HIDDEN),
        **linear_layer("output", HIDDEN, 1),
    }
    weights["output bias"].fill_(-3)
    statistics = {"mean": features.values.mean(axis=0), "spread": features.values.std(axis=0) + 0.1}
    return Trainable(link_network, weights, fixed=statistics, gains={"cause": VECTOR_GAIN, "effect": VECTOR_GAIN})


def _loss(network: Trainable, batch: Sequence[_JudgedPairs]) -> torch.Tensor:
    first_events = np.cumsum([0, *(len(chain.events) for chain in batch[:-1])])
    log_odds = network(
        features=np.concatenate([chain.features.values for chain in batch]),
        events=np.concatenate([chain.events.values for chain in batch]),
        pairs=np.concatenate([chain.pairs + first for chain, first in zip(batch, first_events, strict=True)]),
    )
    labels = torch.from_numpy(np.concatenate([chain.labels for chain in batch], dtype=np.float32))
    weights = torch.from_numpy(np.concatenate([chain.weights for chain in batch], dtype=np.float32))
    return binary_cross_entropy_with_logits(log_odds, labels, weights, reduction="sum") / BATCH_PAIRS


def _batches(chains: Sequence[_JudgedPairs]) -> list[list[_JudgedPairs]]:
    batches, pairs = [], BATCH_PAIRS
    for index in torch.randperm(len(chains)).tolist():
        if pairs >= BATCH_PAIRS:
            batches.append([])
            pairs = 0
        batches[-1].append(chains[index])
        pairs += len(chains[index].pairs)
    return batches
