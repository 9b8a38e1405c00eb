"""Konle and Jannidis's three experiments: does a representation notice genre, a shuffle, and moved blocks?"""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from itertools import combinations

import numpy as np

from emplot.comparison import significance
from emplot.comparison.alterations import cut_down, in_order, reordered_copies, shuffled_copies
from emplot.comparison.arrays import NO_SPREAD, Floats, Integers
from emplot.comparison.choices import Experiment, Variant
from emplot.comparison.confounds import Confound
from emplot.comparison.outline import Outline
from emplot.comparison.representations import (
    RepresentedCorpus,
    all_distances,
    distances_across,
    represent_book,
    represent_corpus,
)
from emplot.comparison.significance import Interval
from emplot.comparison.topics import TopicModel
from emplot.model import progress

DRAWS = 500  # With the next, the paper's guard against groups of unequal size.
BOOKS_PER_DRAW = 10
MOST_PAIRED = 4  # Genres. With more, a box for each pair of them would be too many to read.
CHANCE = 0.5

Groups = Mapping[str, Integers]


@dataclass(frozen=True, slots=True)
class Box:
    """A box plot of the mean distances of one kind of pair over the draws. A `baseline` is of real books of one genre.

    `mean` is over all such pairs. Any other box has a `reference`, where that mean would lie if the representation saw
    nothing: for copies at the mean of the real books, and for two genres halfway between the means within each.
    """

    label: str
    baseline: bool
    mean: float
    lowest: float
    lower_quartile: float
    median: float
    upper_quartile: float
    highest: float
    reference: float | None


@dataclass(frozen=True, slots=True, kw_only=True)
class ExperimentResult:
    """The result of one experiment with one variant.

    `gap` is how much farther the other genres or the altered copies lie, as a share of the distance in a genre.

    `score` is the mean of `parts`: in the genre experiment the AUC of each pair of genres, and in the others, for each
    kind of copy, the share of books that lie closer to their genre than that copy does. Both have 95 % intervals. Only
    the genre experiment has `confounds`, since in the others a book is measured against its own copy.
    """

    experiment: Experiment
    variant: Variant
    seed: int
    books: Mapping[str, int]
    score: float
    interval: Interval
    parts: Mapping[str, float]
    part_intervals: Mapping[str, Interval]
    gap: float | None
    effect_size: float | None
    p_value: float
    boxes: tuple[Box, ...]
    confounds: tuple[Confound, ...] = ()

    @property
    def verdict(self) -> str:
        """What the interval allows one to say."""
        low, high = self.interval
        if low > CHANCE:
            return "above chance"
        if high < CHANCE:
            return "below chance"
        return "perfect, but on few books" if self.score == 1 else "may be chance"

    def record(self) -> dict[str, object]:
        """The result as `emplot evaluate --json` prints it."""
        measure = "auc" if self.experiment == "genre" else "closer_than_altered"
        rest = {name: value for name, value in asdict(self).items() if name not in ("experiment", "variant", "score")}
        variant = asdict(self.variant) | {"scenes": self.variant.scenes if self.variant.keep else None}
        return {"experiment": self.experiment, **variant, measure: self.score, "verdict": self.verdict, **rest}


def run_experiment(
    experiment: Experiment,
    books: Sequence[Outline],
    genres: Sequence[str],
    variants: Sequence[Variant],
    *,
    topics: TopicModel | None = None,
    seed: int = 0,
) -> list[ExperimentResult]:
    """Run the experiment with each variant. Every genre needs two books, and the genre experiment two genres."""
    groups = {genre: np.flatnonzero([own == genre for own in genres]) for genre in sorted(set(genres))}
    # Books are put into story order before they are altered. Afterwards, that would undo the alteration.
    orders = dict.fromkeys(variant.order for variant in variants)
    real = {order: [in_order(book, order) for book in books] for order in orders}
    all_copies = {order: _copies(experiment, real[order], seed) for order in orders}
    results = []
    for variant in variants:
        corpus = represent_corpus([_cut(book, variant, seed) for book in real[variant.order]], variant.by, topics)
        copies = all_copies[variant.order]
        if experiment == "genre":
            results.append(genre_result(all_distances(corpus), groups, variant, seed))
        else:
            altered = {
                kind: [represent_book(corpus, _cut(own[kind], variant, seed)) for own in copies] for kind in copies[0]
            }
            results.append(_order_result(experiment, corpus, altered, groups, variant, seed))
        progress.report(f"Running the {experiment} experiment", len(results), len(variants))
    return results


def genre_result(distances: Floats, groups: Groups, variant: Variant, seed: int) -> ExperimentResult:
    """Score the genre experiment on a square table of distances. The p-value is from permuting the books' genres."""
    rng = np.random.default_rng(seed)
    members = np.zeros((len(distances), len(groups)))
    for column, group in enumerate(groups.values()):
        members[group, column] = 1
    within, between = _within_and_between(distances, members)
    permuted = (_within_and_between(distances, rng.permutation(members)) for _ in range(significance.PERMUTATIONS))
    by_chance = [(far - near).mean() for near, far in permuted]
    parts, intervals = {}, {}
    for one, other in combinations(groups, 2):
        margins, part = distance_margin(distances, groups[one], groups[other]), f"{one} against {other}"
        parts[part] = significance.auc(margins[groups[one]], margins[groups[other]])
        intervals[part] = significance.auc_interval(parts[part], [len(groups[one]), len(groups[other])])
    score = float(np.mean(list(parts.values())))
    return ExperimentResult(
        experiment="genre",
        variant=variant,
        seed=seed,
        books={genre: len(group) for genre, group in groups.items()},
        score=score,
        interval=significance.auc_interval(score, [len(group) for group in groups.values()]),
        parts=parts,
        part_intervals=intervals,
        gap=_relative_gap(within, between),
        effect_size=significance.paired_effect(between - within),
        p_value=significance.p_value(float((between - within).mean()), np.array(by_chance)),
        boxes=tuple(_genre_boxes(distances, groups, rng)),
    )


def _genre_boxes(distances: Floats, groups: Groups, rng: np.random.Generator) -> list[Box]:
    drawn = {genre: _draws(group, rng) for genre, group in groups.items()}
    within = {genre: _box(f"within {genre}", distances, draws, draws) for genre, draws in drawn.items()}
    boxes = []
    if len(groups) <= MOST_PAIRED:
        for one, other in combinations(groups, 2):
            halfway = (within[one].mean + within[other].mean) / 2
            boxes.append(_box(f"{one} to {other}", distances, drawn[one], drawn[other], halfway))
        return [*within.values(), *boxes]
    for genre, own in within.items():
        rest = [other for other in groups if other != genre]
        theirs = np.average([within[other].mean for other in rest], weights=[len(groups[other]) for other in rest])
        others = _draws(np.concatenate([groups[other] for other in rest]), rng)
        boxes += [own, _box(f"{genre} to the others", distances, drawn[genre], others, float(own.mean + theirs) / 2)]
    return boxes


def distance_margin(distances: Floats, one: Integers, other: Integers) -> Floats:
    """How much nearer each book is to the first group than to the second, on average and leaving itself out."""
    indices = np.arange(len(distances))
    to_one, to_other = (
        distances[:, group].sum(axis=1) / (len(group) - np.isin(indices, group)) for group in (one, other)
    )
    return np.asarray(to_other - to_one)


def _order_result(
    experiment: Experiment,
    corpus: RepresentedCorpus,
    altered: Mapping[str, Sequence[Floats]],
    groups: Groups,
    variant: Variant,
    seed: int,
) -> ExperimentResult:
    """Each book and each of its copies is measured against the other real books of its genre."""
    rng = np.random.default_rng(seed)
    real = np.zeros(len(corpus.shapes))
    copied = {kind: np.zeros(len(real)) for kind in altered}
    boxes = []
    for genre, group in groups.items():
        shapes, draws = [corpus.shapes[index] for index in group], _draws(np.arange(len(group)), rng)
        among = distances_across(corpus, shapes, shapes)
        tables = {
            kind: distances_across(corpus, [own[index] for index in group], shapes) for kind, own in altered.items()
        }
        real[group] = _mean_to_others(among)
        for kind, table in tables.items():
            copied[kind][group] = _mean_to_others(table)
        if experiment == "shuffle":
            tables = {"shuffled": np.mean(list(tables.values()), axis=0)}
        baseline = _box(f"{genre}: real", among, draws, draws)
        copies = [_box(f"{genre}: {kind}", table, draws, draws, baseline.mean) for kind, table in tables.items()]
        boxes += [baseline, *copies]
    parts = {kind: float(np.mean(means > real + NO_SPREAD)) for kind, means in copied.items()}
    score = float(np.mean(list(parts.values())))
    farther = np.mean(list(copied.values()), axis=0)
    return ExperimentResult(
        experiment=experiment,
        variant=variant,
        seed=seed,
        books={genre: len(group) for genre, group in groups.items()},
        score=score,
        interval=significance.share_interval(score, len(real)),
        parts=parts,
        part_intervals={kind: significance.share_interval(share, len(real)) for kind, share in parts.items()},
        gap=_relative_gap(real, farther),
        effect_size=significance.paired_effect(farther - real),
        p_value=significance.sign_flip_p_value(farther - real, rng),
        boxes=tuple(boxes),
    )


def _copies(experiment: Experiment, books: Sequence[Outline], seed: int) -> list[dict[str, Outline]]:
    copies = []
    for book in books if experiment != "genre" else ():
        copies.append(shuffled_copies(book, seed) if experiment == "shuffle" else reordered_copies(book))
        progress.report("Altering books", len(copies), len(books))
    return copies


def _cut(book: Outline, variant: Variant, seed: int) -> Outline:
    return book if variant.keep is None else cut_down(book, variant.keep, variant.scenes, seed)


def _within_and_between(distances: Floats, members: Floats) -> tuple[Floats, Floats]:
    """Each book's mean distance to the other books of its genre, and to those of other genres."""
    own, size = ((distances @ members) * members).sum(axis=1), members @ members.sum(axis=0)
    return own / (size - 1), (distances.sum(axis=1) - own) / (len(distances) - size)


def _mean_to_others(table: Floats) -> Floats:
    return np.asarray((table.sum(axis=1) - table.diagonal()) / (len(table) - 1))


def _relative_gap(near: Floats, far: Floats) -> float | None:
    return float(far.mean() / near.mean() - 1) if near.mean() > NO_SPREAD else None


@dataclass(frozen=True, slots=True)
class _Draws:
    """The books of a group, and a row of them for each draw."""

    group: Integers
    drawn: Integers


def _draws(group: Integers, rng: np.random.Generator) -> _Draws:
    """A small group gives all but one of its books, so that the draws still differ."""
    size = max(2, min(BOOKS_PER_DRAW, len(group) - 1))
    return _Draws(group, rng.permuted(np.tile(group, (DRAWS, 1)), axis=1)[:, :size])


def _box(label: str, distances: Floats, rows: _Draws, columns: _Draws, reference: float | None = None) -> Box:
    """The box of the mean distances between two groups. That of a book to itself, or to its own copy, is left out."""

    def means(a: Integers, b: Integers) -> Floats:
        cells = a[:, :, None], b[:, None, :]
        return np.asarray(distances[cells].mean(axis=(1, 2), where=cells[0] != cells[1]))

    lowest, lower, median, upper, highest = np.percentile(
        means(rows.drawn, columns.drawn), [0, 25, 50, 75, 100]
    ).tolist()
    mean = float(means(rows.group[None], columns.group[None])[0])
    return Box(label, reference is None, mean, lowest, lower, median, upper, highest, reference)
