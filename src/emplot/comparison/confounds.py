"""Confounds: whether language, length, author or narration tells groups of books apart as well as their genre does."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from statistics import median

import numpy as np

from emplot.comparison.significance import auc

COINCIDING_AUC = 0.7  # The AUC from which Hosmer and Lemeshow call a discrimination acceptable.
NAMED_VALUES = 3  # Of one group, in a sentence.


@dataclass(frozen=True, slots=True)
class Traits:
    """The properties of a book, other than its plot, that may go with its group. None is unknown."""

    language: str
    words: int
    author: str | None
    narration: str | None


@dataclass(frozen=True, slots=True)
class Confound:
    """How far one trait coincides with the groups of an experiment.

    `auc` is how well the trait alone sorts the two groups that it sorts best, and None if too little is known. `detail`
    says how those two differ, and `pairs` lists all pairs of groups with which the trait coincides.
    """

    trait: str
    auc: float | None
    coincides: bool
    detail: str
    pairs: tuple[str, ...]


Group = Sequence[Traits]
# An AUC, and what each of the two groups is like.
Contrast = tuple[float, str, str]


def confounds_of(groups: Mapping[str, Group], column: str) -> tuple[Confound, ...]:
    """Check each trait against the groups, except the `column` by which the books were grouped."""
    found = []
    for trait, contrast in _CONTRASTS.items():
        contrasts = {pair: contrast(groups[pair[0]], groups[pair[1]]) for pair in combinations(groups, 2)}
        if trait != column and contrasts:
            found.append(_confound(trait, {pair: known for pair, known in contrasts.items() if known}))
    return tuple(found)


def describe_confound(confound: Confound, groups: int) -> str:
    """A sentence for a reader, about a trait that coincides with some of that many groups."""
    pairs = groups * (groups - 1) // 2
    which = "the groups" if pairs == 1 else f"{len(confound.pairs)} of the {pairs} pairs of groups"
    score = f"{'an' if pairs == 1 else 'at most an'} AUC of {confound.auc:.2f}"
    return f"{confound.trait.capitalize()} coincides with {which}: it alone gives {score} ({confound.detail})."


def describe_other_traits(confounds: Sequence[Confound]) -> str:
    """A sentence on the traits that do not coincide with the groups, and on those that could not be checked."""
    clear = [f"{each.trait} ({each.auc:.2f})" for each in confounds if each.auc is not None and not each.coincides]
    unknown = [each.trait for each in confounds if each.auc is None]
    checked = f"Checked, and under an AUC of {COINCIDING_AUC} alone: {', '.join(clear)}." if clear else ""
    return f"{checked} Not known, so not checked: {', '.join(unknown)}.".strip() if unknown else checked


def _confound(trait: str, contrasts: Mapping[tuple[str, str], Contrast]) -> Confound:
    if not contrasts:
        return Confound(trait, None, False, "", ())
    (one, other), (score, of_one, of_other) = max(contrasts.items(), key=lambda item: item[1][0])
    pairs = tuple(" against ".join(pair) for pair, contrast in contrasts.items() if contrast[0] >= COINCIDING_AUC)
    return Confound(trait, score, bool(pairs), f"{one}: {of_one}; {other}: {of_other}", pairs)


def _by_length(one: Group, other: Group) -> Contrast:
    a, b = (np.array([book.words for book in group], dtype=np.float64) for group in (one, other))
    return max(auc(a, b), auc(b, a)), f"a median of {median(a):,.0f} words", f"{median(b):,.0f}"


def _by_author(one: Group, other: Group) -> Contrast | None:
    """An author of one book only sorts nothing, so all those count as one."""
    books = Counter(book.author for book in (*one, *other) if book.author)
    if not books:
        return None
    return _by_category(one, other, lambda book: f"by {book.author}" if books[book.author or ""] > 1 else "by others")


def _by_category(one: Group, other: Group, value_of: Callable[[Traits], str | None]) -> Contrast | None:
    """The AUC of the best rule that knows only this value: it ranks each value by the share of its books in `one`."""
    a, b = (Counter(filter(None, map(value_of, group))) for group in (one, other))
    if not a or not b:
        return None
    ranks = [np.array([a[value] / (a[value] + b[value]) for value in counts.elements()]) for counts in (a, b)]
    return auc(*ranks), _describe_counts(a), _describe_counts(b)


def _describe_counts(values: Counter[str]) -> str:
    named = [f"{count} {value}" for value, count in values.most_common(NAMED_VALUES)]
    return ", ".join(named) + (" …" if len(values) > NAMED_VALUES else "")


_CONTRASTS: dict[str, Callable[[Group, Group], Contrast | None]] = {
    "language": lambda one, other: _by_category(one, other, lambda book: book.language),
    "length": _by_length,
    "author": _by_author,
    "narration": lambda one, other: _by_category(one, other, lambda book: book.narration),
}
