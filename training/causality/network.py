"""The small network that scores links beside the trees. `emplot.causality.local.link_scorer` runs it without torch."""

from collections.abc import Sequence

import numpy as np
import torch
from torch.nn import Linear
from torch.nn.functional import binary_cross_entropy_with_logits, dropout

from emplot.causality.local.link_scorer import Pairs
from training.trees import SEED

RANK, HIDDEN, EPOCHS = 32, 48, 5
VECTOR_GAIN = 5.0  # Unit vectors have tiny entries beside the evidence.
BATCH_PAIRS = 600  # Whole chains are gathered until a step has about this many judged pairs.


def fit_network(chains: Sequence[tuple[Pairs, np.ndarray, np.ndarray]]) -> dict[str, np.ndarray]:
    """From each chain's pairs, their labels, and the weight of each label."""
    torch.manual_seed(SEED)
    tables = [pairs.squashed()[weights > 0] for pairs, _, weights in chains]
    mean, spread = np.vstack(tables).mean(axis=0), np.vstack(tables).std(axis=0) + 0.1
    rows = [
        (
            pairs.events * VECTOR_GAIN,
            pairs.places[weights > 0],
            (table - mean) / spread,
            labels[weights > 0],
            weights[weights > 0],
        )
        for (pairs, labels, weights), table in zip(chains, tables, strict=True)
    ]
    width = chains[0][0].events.shape[1]
    sizes = {"cause": (width, RANK), "effect": (width, RANK), "evidence": (len(mean), HIDDEN)}
    sizes |= {"meaning": (3 * RANK, HIDDEN), "output": (HIDDEN, 1)}
    layers = torch.nn.ModuleDict({name: Linear(*size) for name, size in sizes.items()})
    layers.output.bias.data.fill_(-3)
    batches = [batch for _ in range(EPOCHS) for batch in _batches([len(table) for table in tables])]
    optimiser = torch.optim.AdamW(layers.parameters(), weight_decay=0.5, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, total_steps=len(batches))
    for batch in batches:
        events, places, table, labels, weights = zip(*(rows[i] for i in batch), strict=True)
        places = [own + first for own, first in zip(places, np.cumsum([0, *map(len, events)]), strict=False)]
        events, places, table, labels, weights = (
            torch.from_numpy(np.concatenate(x)) for x in (events, places, table, labels, weights)
        )
        events = dropout(events, 0.3)
        cause, effect = layers.cause(events)[places[:, 0]], layers.effect(events)[places[:, 1]]
        hidden = layers.evidence(table) + layers.meaning(torch.cat([cause, effect, cause * effect], 1))
        odds = layers.output(dropout(hidden.relu(), 0.2))[:, 0]
        optimiser.zero_grad()
        (
            binary_cross_entropy_with_logits(odds, labels.float(), weights.float(), reduction="sum") / BATCH_PAIRS
        ).backward()
        optimiser.step()
        schedule.step()
    trained = {name: value.numpy() for name, value in layers.state_dict().items()} | {"mean": mean, "spread": spread}
    return trained | {name: trained[name] * VECTOR_GAIN for name in ("cause.weight", "effect.weight")}


def _batches(sizes: Sequence[int]) -> list[list[int]]:
    batches, held = [], BATCH_PAIRS
    for chain in torch.randperm(len(sizes)).tolist():
        if held >= BATCH_PAIRS:
            batches.append([])
            held = 0
        batches[-1].append(chain)
        held += sizes[chain]
    return batches
