"""The ranker learns from the choices that come up while the labelled passages are read."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch

from emplot.language.encoder import Vectors
from emplot.language.phrase import Phrase
from emplot.narrative.cast.figure import Figure
from emplot.narrative.cast.ranker import Ranker
from emplot.narrative.cast.reading import page_of, settled
from emplot.narrative.cast.resolution import Option, resolve
from training.cast.passages import NOBODY, Passage

WIDTHS = (48, 24)
EPOCHS, BATCH, RATE, DECAY, DROPOUT = 12, 128, 4e-3, 0.05, 0.1
NAME_VOTES = 5  # A figure is whoever most of its phrases are; a name counts as so many.


@dataclass(frozen=True)
class Choice:
    """`taken` is the option that the ranker in use picked."""

    phrase: Phrase
    features: Sequence[float]
    rows: Vectors
    right: list[bool]
    taken: int


def choices_in(passage: Passage, probes: Vectors, ranker: Ranker | None) -> list[Choice]:
    """Read the passage without mistakes, or, given a ranker, with that ranker's own mistakes behind each choice."""
    page = page_of(passage.parse, passage.encoding, passage.quotes, probes)
    referents = {phrase: passage.referent(phrase) for phrase in page.phrases}
    known = settled(page, narrator_given=False)
    names = {figure: referents[phrase] for phrase, figure in known.items() if referents[phrase]}
    choices = []

    def identity(figure: Figure) -> str | None:
        votes = Counter[str | None]()
        for phrase in figure.phrases:
            votes[referents[phrase]] += 1 if phrase.kind == "pronoun" else NAME_VOTES
        del votes[None]
        return votes.most_common(1)[0][0] if votes else names.get(figure)

    def choose(phrase: Phrase, options: Sequence[Option], features: Sequence[float], rows: Vectors) -> int:
        referent = referents[phrase]
        right = [isinstance(x, Figure) and referent not in (None, NOBODY) and identity(x) == referent for x in options]
        if not any(right):
            fallback = NOBODY if NOBODY in options and (referent == NOBODY or "new" not in options) else "new"
            right = [option == fallback for option in options]
        taken = int(ranker.scores(features, rows).argmax()) if ranker else right.index(any(right))
        if referent and any(right):
            choices.append(Choice(phrase, features, rows, right, taken))
        return taken

    resolve(page, known, choose)
    return choices


def train_ranker(choices: Sequence[Choice], seeds: Sequence[int]) -> Ranker:
    """One network for each seed, set side by side as one wide network."""
    most = max(len(choice.rows) for choice in choices)
    features = torch.tensor(np.array([choice.features for choice in choices], np.float32))
    rows = torch.zeros(len(choices), most, choices[0].rows.shape[1])
    right, real = (torch.zeros(len(choices), most, dtype=torch.bool) for _ in range(2))
    for n, choice in enumerate(choices):
        size = len(choice.rows)
        rows[n, :size], right[n, :size], real[n, :size] = torch.from_numpy(choice.rows), torch.tensor(choice.right), True
    networks = [_network(features, rows, right, real, seed) for seed in seeds]
    phrase, option, hidden, output = ([network[part] for network in networks] for part in range(4))
    return Ranker(
        phrase=torch.cat([layer.weight for layer in phrase]).T.detach().numpy(),
        option=torch.cat([layer.weight for layer in option]).T.detach().numpy(),
        first_bias=torch.cat([layer.bias for layer in phrase]).detach().numpy(),
        hidden=torch.block_diag(*(layer.weight.T for layer in hidden)).detach().numpy(),
        hidden_bias=torch.cat([layer.bias for layer in hidden]).detach().numpy(),
        output=torch.cat([layer.weight[0] for layer in output]).detach().numpy() / len(seeds),
    )


def _network(
    features: torch.Tensor, rows: torch.Tensor, right: torch.Tensor, real: torch.Tensor, seed: int
) -> torch.nn.ModuleList:
    torch.manual_seed(seed)
    layers = torch.nn.ModuleList(
        [
            torch.nn.Linear(features.shape[1], WIDTHS[0]),
            torch.nn.Linear(rows.shape[2], WIDTHS[0], bias=False),
            torch.nn.Linear(*WIDTHS),
            torch.nn.Linear(WIDTHS[1], 1, bias=False),
        ]
    )
    optimizer = torch.optim.AdamW(layers.parameters(), RATE, weight_decay=DECAY)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, RATE, total_steps=EPOCHS * -(-len(rows) // BATCH))
    for _ in range(EPOCHS):
        for batch in torch.randperm(len(rows)).split(BATCH):
            mask = real[batch]
            first = layers[0](features[batch])[mask.nonzero()[:, 0]] + layers[1](rows[batch][mask])
            second = layers[2](torch.nn.functional.dropout(first.relu(), DROPOUT)).relu()
            scores = torch.full(mask.shape, -1e4).masked_scatter(mask, layers[3](second)[:, 0])
            loss = (scores.logsumexp(1) - scores.masked_fill(~right[batch], -1e4).logsumexp(1)).mean()
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
            schedule.step()
    return layers
