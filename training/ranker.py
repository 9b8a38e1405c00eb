"""Fitting a `Ranker` to labelled candidates."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from emplot.narrative.ranker import Candidates, Ranker, ranker_network
from emplot.storage.features import FeatureTable
from training.weights import save_arrays


@dataclass(frozen=True)
class Examples:
    """Candidates with their answers. A question with no `right` option is answered by "none of these"."""

    features: tuple[str, ...]
    rows: np.ndarray
    questions: np.ndarray
    right: np.ndarray
    weights: np.ndarray

    @classmethod
    def of(
        cls, candidates: Candidates, right: np.ndarray, kept: np.ndarray | None = None, weights: ArrayLike = 1.0
    ) -> "Examples":
        """`kept` chooses rows, and `weights` has the weight of each row's question."""
        kept = np.ones(len(right), bool) if kept is None else kept
        weights = np.broadcast_to(np.asarray(weights, np.float32), kept.shape)[kept]
        questions = np.unique(candidates.asked[kept], return_inverse=True)[1]
        order = np.argsort(questions, kind="stable")
        rows = candidates.features.values[kept][order].astype(np.float16)
        return cls(
            candidates.features.names, rows, questions[order], np.asarray(right, bool)[kept][order], weights[order]
        )


@dataclass(frozen=True)
class Recipe:
    """The `widths` of the hidden layers, how many `networks` are averaged, and how they are trained."""

    widths: tuple[int, ...]
    networks: int
    epochs: int
    batch: int = 128  # Questions.
    rate: float = 4e-3
    decay: float = 0.1
    dropout: float = 0.1  # Of the features.


def fit(parts: Sequence[Examples], recipe: Recipe, seed: int = 0) -> Ranker:
    """Networks that raise the summed probability of each question's right options, trained side by side."""
    import torch

    torch.manual_seed(seed)
    parts = [part for part in parts if len(part.rows)]
    if not parts:
        raise SystemExit("The labelled books give no examples for this ranker.")
    rows, right = (torch.from_numpy(np.concatenate([getattr(x, name) for x in parts])) for name in ("rows", "right"))
    sizes = torch.from_numpy(np.concatenate([np.bincount(part.questions) for part in parts]))
    starts = sizes.cumsum(0) - sizes
    weights = torch.from_numpy(np.concatenate([part.weights for part in parts]))[starts]
    sample = rows[torch.randperm(len(rows))[:200_000]].float()
    mean, spread = sample.mean(0), sample.std(0).clip(min=0.3)

    shapes = list(zip((rows.shape[1], *recipe.widths), (*recipe.widths, 1), strict=True))
    layers = [
        (
            (torch.randn(recipe.networks, *shape) / shape[0] ** 0.5).requires_grad_(),
            torch.zeros(recipe.networks, 1, shape[1], requires_grad=True),
        )
        for shape in shapes
    ]
    groups = [{"params": [x for x, _ in layers]}, {"params": [x for _, x in layers], "weight_decay": 0}]
    optimiser = torch.optim.AdamW(groups, recipe.rate, weight_decay=recipe.decay, fused=True)
    steps = max(len(sizes) // recipe.batch, 8)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, recipe.rate, total_steps=recipe.epochs * steps, pct_start=0.1
    )
    for _ in range(recipe.epochs):
        for batch in torch.randperm(len(sizes)).tensor_split(steps):
            question = torch.repeat_interleave(sizes[batch])
            starts_in_batch = sizes[batch].cumsum(0) - sizes[batch]
            taken = torch.arange(len(question)) + (starts[batch] - starts_in_batch)[question]
            # The same features drop out for all options of a question.
            kept = (torch.rand(len(batch), rows.shape[1]) >= recipe.dropout) / (spread * (1 - recipe.dropout))
            odds = ranker_network((rows[taken].float() - mean) * kept[question], layers).clip(-30, 30).exp()
            zeros = torch.zeros(recipe.networks, len(batch))
            answered = torch.zeros(len(batch)).index_add(0, question, right[taken].float()) > 0
            odds_of_all = 1 + zeros.index_add(1, question, odds)
            odds_of_right = zeros.index_add(1, question, odds * right[taken]) + ~answered
            losses = odds_of_all.log() - odds_of_right.log()
            optimiser.zero_grad()
            ((losses * weights[batch]).sum() / weights[batch].sum()).backward()
            optimiser.step()
            schedule.step()
    # The standardisation is folded into the first layer.
    first = layers[0][0] / spread[:, None]
    layers[0] = first, layers[0][1] - (mean @ first)[:, None]
    return Ranker(parts[0].features, tuple((x.detach().numpy(), y.detach().numpy()) for x, y in layers))


def save(name: str, ranker: Ranker) -> None:
    """Writes `weights/cast/<name>.npz`."""
    stored = {"features": np.array(ranker.features)}
    for index, (weights, bias) in enumerate(ranker.layers):
        stored |= {f"weights {index}": weights.astype(np.float16), f"bias {index}": bias.astype(np.float32)}
    save_arrays(f"cast/{name}", stored, halve=False)


def accuracy(parts: Sequence[Examples], ranker: Ranker) -> str:
    """The weighted share of questions whose likeliest answer is right, and the mean log-loss."""
    hits = loss = total = 0.0
    for part in (part for part in parts if len(part.rows)):
        table = FeatureTable(part.features, part.rows.astype(np.float32))
        probabilities = ranker(Candidates(part.questions, part.questions, table))
        starts = np.flatnonzero(np.diff(part.questions, prepend=-1))
        none, answered = 1 - np.add.reduceat(probabilities, starts), np.add.reduceat(part.right, starts) > 0
        right = np.where(answered, np.add.reduceat(probabilities * part.right, starts), none)
        wrong = np.maximum(np.maximum.reduceat(probabilities * ~part.right, starts), none * answered)
        weights = part.weights[starts]
        hits += weights @ (right > wrong)
        loss -= weights @ np.log(right.clip(1e-6))
        total += weights.sum()
    return f"{hits / max(total, 1):.3f} right, loss {loss / max(total, 1):.3f}"
