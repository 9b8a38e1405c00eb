"""The rankers learn from the choices that come up while the labelled passages are read."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import torch

from emplot.language.encoder import Vectors
from emplot.language.phrase import Phrase
from emplot.narrative.cast.figure import Figure
from emplot.narrative.cast.joining import join
from emplot.narrative.cast.names import Person
from emplot.narrative.cast.page import Page
from emplot.narrative.cast.ranker import Ranker
from emplot.narrative.cast.reading import settled
from emplot.narrative.cast.resolution import Judge, Option, resolve
from training.cast.passages import NOBODY, Passage

RATE, DECAY, DROPOUT = 8e-3, 0.6, 0.2
STEPS_IN_EPOCH = 40
NAME_VOTES = 5  # A figure is whoever most of its phrases are; a name or description counts as so many pronouns.


@dataclass(frozen=True)
class Choice:
    features: Sequence[float]
    rows: Vectors
    right: list[bool]
    weight: float


def naming_choices(page: Page, referent: Callable[[Phrase], str | None]) -> list[Choice]:
    """The choices that come up while the names are joined without mistakes."""
    choices = []

    def identity(person: Person) -> str | None:
        votes = Counter(filter(None, (referent(phrase) for form in person.forms for phrase in form.phrases)))
        return votes.most_common(1)[0][0] if votes else None

    def record(asked: Person, options: Sequence[Person | str], features: Sequence[float], rows: Vectors) -> list[float]:
        own = identity(asked)
        right = [own is not None and isinstance(x, Person) and identity(x) == own for x in options]
        right[-1] = not any(right)
        if own:
            choices.append(Choice(features, rows, right, min(asked.count, 50) ** 0.4))
        return [float(place == right.index(True)) for place in range(len(right))]

    settled(page, record, narrator_given=False)
    return choices


def choices_in(
    passage: Passage, page: Page, naming: Ranker, ranker: Ranker | None, weight: float
) -> tuple[list[Choice], list[Choice]]:
    """The choices of referring and of joining. Given a ranker, the passage is read with that ranker's own mistakes."""
    referents = {phrase: passage.referent(phrase) for phrase in page.phrases}
    known = settled(page, naming, narrator_given=False)
    votes: dict[Figure, Counter[str]] = {}
    counted: dict[Figure, int] = Counter()
    names = {figure: referents[phrase] for phrase, figure in known.items() if referents[phrase]}

    def identity(asked: Phrase | Figure) -> str | None:
        if isinstance(asked, Phrase):
            return referents[asked]
        own = votes.setdefault(asked, Counter())
        for phrase in asked.phrases[counted[asked] :]:
            if referent := referents[phrase]:
                own[referent] += 1 if phrase.kind == "pronoun" and phrase.person == 3 else NAME_VOTES
        counted[asked] = len(asked.phrases)
        return own.most_common(1)[0][0] if own else names.get(asked)

    def recording(choices: list[Choice], judge: Judge | None) -> Judge:
        def record(asked: Phrase | Figure, options: Sequence[Option], features: Sequence[float], rows: Vectors):
            referent = identity(asked)
            right = [
                isinstance(x, Figure) and referent not in (None, NOBODY) and identity(x) == referent for x in options
            ]
            if not any(right):
                fallback = NOBODY if NOBODY in options and (referent == NOBODY or "new" not in options) else "new"
                right = [option == fallback for option in options]
            if referent:
                # Much hangs on the join of a figure with many phrases.
                size = 1 if isinstance(asked, Phrase) else min(len(asked.phrases), 25) ** 0.5
                choices.append(Choice(features, rows, right, weight * size))
            if judge:
                return judge(asked, options, features, rows)
            return [float(place == right.index(True)) for place in range(len(right))]

        return record

    referring: list[Choice] = []
    joining: list[Choice] = []
    figures = resolve(page, known, recording(referring, ranker))
    if ranker:
        join(page, figures, recording(joining, None))
    return referring, joining


def train_ranker(choices: Sequence[Choice], widths: tuple[int, int], epochs: int, seeds: Sequence[int]) -> Ranker:
    """One network for each seed, set side by side as one wide network."""
    most = max(len(choice.rows) for choice in choices)
    features = torch.tensor(np.array([choice.features for choice in choices], np.float32))
    rows = np.zeros((len(choices), most, choices[0].rows.shape[1]), np.float32)
    right, real = np.zeros((2, len(choices), most), bool)
    for n, choice in enumerate(choices):
        size = len(choice.rows)
        rows[n, :size], right[n, :size], real[n, :size] = choice.rows, choice.right, True
    table = (features, *map(torch.from_numpy, (rows, right, real)), torch.tensor([x.weight for x in choices]))
    networks = [_network(table, widths, epochs, seed) for seed in seeds]
    question, option, hidden, output = ([network[part] for network in networks] for part in range(4))
    return Ranker(
        question=torch.cat([layer.weight for layer in question]).T.detach().numpy(),
        option=torch.cat([layer.weight for layer in option]).T.detach().numpy(),
        first_bias=torch.cat([layer.bias for layer in question]).detach().numpy(),
        hidden=torch.block_diag(*(layer.weight.T for layer in hidden)).detach().numpy(),
        hidden_bias=torch.cat([layer.bias for layer in hidden]).detach().numpy(),
        output=torch.cat([layer.weight[0] for layer in output]).detach().numpy() / len(seeds),
    )


def _network(table: Sequence[torch.Tensor], widths: tuple[int, int], epochs: int, seed: int) -> torch.nn.ModuleList:
    features, rows, right, real, weights = table
    torch.manual_seed(seed)
    layers = torch.nn.ModuleList(
        [
            torch.nn.Linear(features.shape[1], widths[0]),
            torch.nn.Linear(rows.shape[2], widths[0], bias=False),
            torch.nn.Linear(*widths),
            torch.nn.Linear(widths[1], 1, bias=False),
        ]
    )
    optimizer = torch.optim.AdamW(layers.parameters(), RATE, weight_decay=DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, RATE, total_steps=epochs * STEPS_IN_EPOCH)
    for _ in range(epochs):
        for batch in torch.randperm(len(rows)).tensor_split(STEPS_IN_EPOCH):
            mask = real[batch]
            owners, places = mask.nonzero(as_tuple=True)
            # The same units drop out for all options of a choice, which is as good and much quicker.
            kept = (torch.rand(len(batch), widths[0]) > DROPOUT) / (1 - DROPOUT)
            first = layers[0](features[batch])[owners] + layers[1](rows[batch[owners], places])
            second = layers[2](first.relu() * kept[owners]).relu()
            scores = torch.full(mask.shape, -1e4).index_put((owners, places), layers[3](second)[:, 0])
            losses = scores.logsumexp(1) - scores.masked_fill(~right[batch], -1e4).logsumexp(1)
            optimizer.zero_grad()
            ((losses * weights[batch]).sum() / weights[batch].sum()).backward()
            optimizer.step()
            schedule.step()
    return layers
