"""The tagger in torch. `emplot.narrative.speech.tagger` runs the same weights in numpy."""

import torch
from torch import Tensor, nn

from emplot.language.encoder import WIDTH
from emplot.narrative.speech.tagger import LABELS, UNKNOWN

TARGETS = (*LABELS, "frame")  # Finding frames is not needed later, but helps to learn the rest.
SIZE = 80
MEMORY = 48
DROPOUT = 0.2
STATE_DROPOUT = 0.15


class Network(nn.Module):
    def __init__(self, cues: int) -> None:
        super().__init__()
        self.states = nn.Linear(WIDTH, SIZE, bias=False)
        self.cues = nn.EmbeddingBag(cues, SIZE, mode="sum", padding_idx=UNKNOWN)
        self.first = nn.LSTM(SIZE, MEMORY, bidirectional=True)
        self.own = nn.Linear(2 * MEMORY, SIZE)
        self.verb = nn.Linear(2 * MEMORY, SIZE, bias=False)
        self.parent = nn.Linear(2 * MEMORY, SIZE, bias=False)
        self.second = nn.LSTM(SIZE, MEMORY, bidirectional=True)
        self.labels = nn.Linear(2 * MEMORY + SIZE, len(TARGETS))
        with torch.no_grad():
            self.cues.weight.mul_(0.05)
            self.labels.bias.fill_(-2.0)

    def forward(self, states: Tensor, cues: Tensor, verbs: Tensor, parents: Tensor) -> Tensor:
        """Each input has a row for each step and a column for each window. `verbs` and `parents` name rows."""
        told = self.states(self.thinned(states, STATE_DROPOUT)) + self.cues(cues.flatten(0, 1)).view(*verbs.shape, -1)
        first = self.thinned(self.first(self.thinned(told, DROPOUT))[0], DROPOUT)
        mixed = self.own(first) + _rows(self.verb(first), verbs) + _rows(self.parent(first), parents)
        mixed = self.thinned(mixed.relu(), DROPOUT)
        return self.labels(torch.cat([self.thinned(self.second(mixed)[0], DROPOUT), mixed], dim=-1))

    def thinned(self, values: Tensor, rate: float) -> Tensor:
        """Dropout with one mask for a whole window, which is also far cheaper to draw."""
        return values * nn.functional.dropout(torch.ones_like(values[:1]), rate, self.training)


def _rows(values: Tensor, rows: Tensor) -> Tensor:
    flat = rows * rows.shape[1] + torch.arange(rows.shape[1])
    return values.flatten(0, 1).index_select(0, flat.flatten()).view_as(values)
