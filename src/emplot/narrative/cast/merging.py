"""Cluster merging: once the whole book is read and its speakers are known, which clusters are one person.

"The old gentleman" of one passage may be Mr. Brownlow, and the "Nan" whom people call may be the Mrs. Gray who answers.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Literal, get_args

import numpy as np

from emplot.narrative.cast.clusters import Clusters, MergeProposal
from emplot.narrative.cast.links import Belief
from emplot.narrative.cast.merge_rules import Rule
from emplot.narrative.cast.other_names import other_name_features
from emplot.narrative.cast.pair_features import has_owners_surname, name_features, noun_features, usage_features
from emplot.narrative.cast.profile import Profile
from emplot.narrative.ranker import Candidates, load_ranker

Step = Literal["other-names", "merging"]  # For the clusters with a name, and for those without.
STEPS: tuple[Step, ...] = get_args(Step)
Fit = Callable[[int, int], bool]

NAME_THRESHOLD = 0.55
# The more often a description is used, the more a wrong merge spoils if it is a mother or the like. Anyone else who
# goes without a name for long likely has one.
DESCRIPTION_THRESHOLD, FREQUENT_KIN_THRESHOLD, FREQUENT_THRESHOLD = 0.55, 0.8, 0.45
ROUNDS = 2  # The second sees what the first has joined.

_MUCH_AT_STAKE = 20  # Descriptions.
_MOST_OPTIONS = 5
_SIGNS = {"answers": 0.4, "equals": 1.0, "renames": 2.0, "resumes": 0.15, "follows": 0.08, "near": 0.03}


def merge_clusters(
    clusters: Clusters, hunches: Mapping[int, Belief], rules: Iterable[Rule], steps: Sequence[Step] = STEPS
) -> None:
    """`hunches` says, for each unnamed description, who else it was thought to be."""
    for rule in rules:
        clusters.merge(rule(clusters))
    for step in [*steps] * ROUNDS:
        choices = merge_candidates(clusters, hunches, step)
        chances = load_ranker(step)(choices)
        needed = [_needed(clusters.profiles[cluster]) for cluster in choices.asked.tolist()]
        likely = [row for row in np.argsort(-chances, kind="stable") if chances[row] >= needed[row]]
        clusters.merge(MergeProposal(int(choices.asked[row]), int(choices.options[row])) for row in likely)


def _needed(profile: Profile) -> float:
    if profile.forms:
        return NAME_THRESHOLD
    of_much = FREQUENT_KIN_THRESHOLD if profile.sort == "kin" else FREQUENT_THRESHOLD
    return float(np.interp(profile.nominals, (0, _MUCH_AT_STAKE), (DESCRIPTION_THRESHOLD, of_much)))


def merge_candidates(
    clusters: Clusters, hunches: Mapping[int, Belief], step: Step, fit: Fit | None = None
) -> Candidates:
    """Each cluster of the step is asked which of a few larger ones it is: those that `fit` it, or else may be one."""
    guesses: dict[int, dict[int, float]] = defaultdict(lambda: defaultdict(float))
    roots = Counter(clusters.find(int(clusters.labels[mention])) for mention in hunches)
    for mention, hunch in hunches.items():
        for other, chance in hunch.items():
            guesses[clusters.find(int(clusters.labels[mention]))][clusters.find(other)] += chance
    pairs, rows, named = [], [], step == "other-names"
    for asked, options in _options(clusters, guesses, fit or clusters.may_be_one, named=named):
        for place, other in enumerate(options):
            row = {
                "rank": 1 / (1 + place),
                "hunch": guesses[asked][other] / (roots[asked] or 1),
                "hunches": math.tanh(guesses[asked][other] / 2),
                "the other's hunches": math.tanh(guesses[other][asked] / 2),
                "mentions with hunches": math.log1p(roots[asked]) / 2,
            }
            row |= noun_features(clusters, asked, other) | usage_features(clusters, asked, other)
            if named:
                row |= name_features(clusters, asked, other, options) | other_name_features(
                    clusters, asked, other, options
                )
            pairs.append((asked, other))
            rows.append(row)
    return Candidates.from_rows(pairs, rows)


def _options(
    clusters: Clusters, guesses: Mapping[int, Mapping[int, float]], fit: Fit, *, named: bool
) -> Iterator[tuple[int, Sequence[int]]]:
    profiles = clusters.profiles
    signs: dict[int, dict[int, float]] = defaultdict(lambda: defaultdict(float))
    by_word: dict[str, list[int]] = defaultdict(list)
    for cluster in sorted(profiles, key=lambda x: -profiles[x].size):
        for word in _words(clusters, cluster):
            by_word[word].append(cluster)
        for other, chance in guesses.get(cluster, {}).items():
            signs[cluster][other] += 2 * chance
            signs[other][cluster] += chance
    for cluster, own in profiles.items():
        if bool(own.forms) != named or (own.size < 2 and not own.forms and not own.relatives):
            continue
        for other, ties in clusters.ties[cluster].items():
            signs[cluster][other] += (
                sum(weight * ties[kind] for kind, weight in _SIGNS.items()) / own.nominals**0.5 if own.nominals else 0
            )
        for word in _words(clusters, cluster):
            for other in by_word[word][:_MOST_OPTIONS]:
                signs[cluster][other] += 0.5
        for surname in (x for _, owner in clusters.relatives(cluster) for x in profiles[owner].surnames):
            for other in by_word[surname.lower()]:
                signs[cluster][other] += has_owners_surname(clusters, cluster, other)
        larger = (x for x in signs[cluster] if x in profiles and (profiles[x].size, x) > (own.size, cluster))
        options = [x for x in larger if signs[cluster][x] > 0.05 and fit(cluster, x)]
        if options:
            yield cluster, sorted(options, key=lambda x: -signs[cluster][x])[:_MOST_OPTIONS]


def _words(clusters: Clusters, cluster: int) -> list[str]:
    """What a cluster shares with another that may be the same: a word of a name or its start, a title or a noun."""
    profile = clusters.profiles[cluster]
    names = [part for form in profile.forms for word in form.words for part in (word.lower(), f"{word[:3]}-")]
    nouns = [profile.noun] if profile.noun and profile.sort not in ("anyone", "young") else []
    ranks = [title.lower() for form in profile.forms if "rank" in form.standings for title in sorted(form.titles)]
    relatives = [f"{noun} {owner}" for noun, owner in clusters.relatives(cluster)]
    return list(dict.fromkeys([*names, *nouns, *ranks, *relatives]))
