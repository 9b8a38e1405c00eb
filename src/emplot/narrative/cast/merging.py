"""Cluster merging: once the whole book is read and its speakers are known, which clusters are one person.

"The old gentleman" of one passage may be Mr. Brownlow, and the "Nan" whom people call may be the Mrs. Gray who answers.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from itertools import islice
from typing import Literal, get_args

from emplot.narrative.cast.clusters import Clusters, MergeProposal
from emplot.narrative.cast.links import Belief
from emplot.narrative.cast.merge_rules import Rule
from emplot.narrative.cast.other_names import other_name_features
from emplot.narrative.cast.pair_features import has_owners_surname, name_features, noun_features, usage_features
from emplot.narrative.cast.profile import Profile
from emplot.narrative.ranker import Candidates, load_ranker

MergeStep = Literal["other-names", "merging"]  # For the clusters with a name, and for those without.
STEPS: tuple[MergeStep, ...] = get_args(MergeStep)
Fit = Callable[[int, int], bool]

NAME_THRESHOLD = 0.55  # The probability from which a named cluster is merged.
# The more often a description is used, the more a wrong merge spoils if it is a mother or the like. Anyone else who
# goes without a name for long likely has one.
DESCRIPTION_THRESHOLD, FREQUENT_KIN_THRESHOLD, FREQUENT_THRESHOLD = 0.55, 0.8, 0.45
ROUNDS = 2  # The second sees what the first has joined.

_FREQUENT = 20  # Descriptions.
_MOST_CANDIDATES = 5
_MIN_SCORE = 0.05
# The weights of a quick score, by which the candidates of a cluster are chosen.
_PAIR_WEIGHTS = {"answers": 0.4, "equals": 1.0, "renames": 2.0, "resumes": 0.15, "follows": 0.08, "near": 0.03}


def merge_clusters(
    clusters: Clusters, alternatives: Mapping[int, Belief], rules: Iterable[Rule], steps: Sequence[MergeStep] = STEPS
) -> None:
    """Apply the merges that the rules propose, and then those that each step's ranker finds probable enough.

    `alternatives` has, for each mention in an unnamed cluster, the other clusters that it may belong to.
    """
    for rule in rules:
        clusters.merge(rule(clusters))
    clusters_seen: dict[MergeStep, int] = {}
    for step in [*steps] * ROUNDS:
        if clusters_seen.get(step) == len(clusters.profiles):
            continue  # Nothing was merged since the step last began, so it would find nothing.
        clusters_seen[step] = len(clusters.profiles)
        candidates = merge_candidates(clusters, alternatives, step)
        probabilities = load_ranker(step)(candidates)
        pairs = list(map(MergeProposal, candidates.asked.tolist(), candidates.options.tolist()))
        rows = [
            row for row, pair in enumerate(pairs) if probabilities[row] >= _threshold(clusters.profiles[pair.cluster])
        ]
        clusters.merge([pairs[row] for row in sorted(rows, key=lambda row: -probabilities[row])])


def _threshold(profile: Profile) -> float:
    if profile.forms:
        return NAME_THRESHOLD
    if_frequent = FREQUENT_KIN_THRESHOLD if profile.sort == "kin" else FREQUENT_THRESHOLD
    return DESCRIPTION_THRESHOLD + (if_frequent - DESCRIPTION_THRESHOLD) * min(profile.nominals / _FREQUENT, 1)


def merge_candidates(
    clusters: Clusters,
    alternatives: Mapping[int, Belief],
    step: MergeStep,
    among: Set[int] | None = None,
    fit: Fit | None = None,
) -> Candidates:
    """For each cluster of the step, a few larger clusters that it may be part of, with the features of each pair.

    Args:
        among: The only clusters to consider.
        fit: Whether a pair is possible, in place of `Clusters.may_be_one`.
    """
    votes: dict[int, dict[int, float]] = defaultdict(lambda: defaultdict(float))
    voters = clusters.current_labels()[list(alternatives)].tolist()
    for cluster, belief in zip(voters, alternatives.values(), strict=True):
        for other, probability in belief.items():
            votes[cluster][clusters.find(other)] += probability
    voter_counts, named = Counter(voters), step == "other-names"
    pairs, rows = [], []
    for cluster, ranked in _shortlists(clusters, votes, among, named=named):
        possible = (other for other in ranked if (fit or clusters.may_be_one)(cluster, other))
        rivals = list(islice(possible, _MOST_CANDIDATES))
        for index, other in enumerate(rivals):
            row = {
                "rank": 1 / (1 + index),
                "hunch": votes[cluster][other] / (voter_counts[cluster] or 1),
                "hunches": math.tanh(votes[cluster][other] / 2),
                "the other's hunches": math.tanh(votes[other][cluster] / 2),
                "mentions with hunches": math.log1p(voter_counts[cluster]) / 2,
                **noun_features(clusters, cluster, other),
                **usage_features(clusters, cluster, other),
            }
            if named:
                row |= name_features(clusters, cluster, other, rivals)
                row |= other_name_features(clusters, cluster, other, rivals)
            pairs.append((cluster, other))
            rows.append(row)
    return Candidates.from_rows(pairs, rows)


def _shortlists(
    clusters: Clusters, votes: Mapping[int, Mapping[int, float]], among: Set[int] | None, *, named: bool
) -> Iterator[tuple[int, list[int]]]:
    """Each named, or each unnamed, cluster with the larger ones that anything ties it to, best first."""
    profiles = clusters.profiles
    scores: dict[int, dict[int, float]] = defaultdict(lambda: defaultdict(float))
    keys = {cluster: _blocking_keys(clusters, cluster) for cluster in profiles}
    by_key: dict[str, list[int]] = defaultdict(list)
    for cluster in sorted(profiles, key=lambda x: -profiles[x].size):
        for key in keys[cluster]:
            by_key[key].append(cluster)
        for other, probability in votes.get(cluster, {}).items():
            scores[cluster][other] += 2 * probability
            scores[other][cluster] += probability
    order = {
        cluster: (profile.size, cluster) for cluster, profile in profiles.items() if among is None or cluster in among
    }
    for cluster in order:
        own, score = profiles[cluster], scores[cluster]
        if bool(own.forms) != named or (own.size < 2 and not own.forms and not own.relatives):
            continue
        for other, counts in clusters.pair_counts[cluster].items():
            if other in order and order[other] > order[cluster]:
                weighted = sum([weight * counts.get(kind, 0) for kind, weight in _PAIR_WEIGHTS.items()])
                score[other] += weighted / own.nominals**0.5 if own.nominals else 0
        for key in keys[cluster]:
            for other in by_key[key][:_MOST_CANDIDATES]:
                score[other] += 0.5
        for surname in (x for _, owner in clusters.relatives(cluster) for x in profiles[owner].surnames):
            for other in by_key[surname.lower()]:
                score[other] += has_owners_surname(clusters, cluster, other)
        larger = [x for x in score if score[x] > _MIN_SCORE and x in order and order[x] > order[cluster]]
        yield cluster, sorted(larger, key=score.__getitem__, reverse=True)


def _blocking_keys(clusters: Clusters, cluster: int) -> list[str]:
    """What a cluster shares with another that may be the same: a word of a name or its start, a title or a noun."""
    profile = clusters.profiles[cluster]
    names = [part for form in profile.forms for word in form.words for part in (word.lower(), f"{word[:3]}-")]
    nouns = [profile.noun] if profile.noun and profile.sort not in ("anyone", "young") else []
    ranks = [title.lower() for form in profile.forms if "rank" in form.standings for title in sorted(form.titles)]
    relatives = [f"{noun} {owner}" for noun, owner in clusters.relatives(cluster)]
    return list(dict.fromkeys([*names, *nouns, *ranks, *relatives]))
