"""Doubts about missed merges: two characters who may be one person."""

from collections.abc import Iterator

from emplot.model.story import Doubt
from emplot.narrative.cast.clusters import Clusters
from emplot.narrative.cast.doubts.findings import MIN_DOUBT, CastFindings, scale_odds
from emplot.narrative.cast.doubts.passages import passage_of_pair
from emplot.narrative.cast.merging import STEPS, merge_candidates
from emplot.narrative.cast.names import genders_differ
from emplot.narrative.cast.pair_features import kin_nouns
from emplot.narrative.ranker import load_ranker
from emplot.narrative.story import ScoredDoubt

# A reader sees at once that two are two if they keep standing in one sentence, or talk of each other. Each time but
# the first cuts the odds, up to a limit that leaves room for a disguise. Set by reading the train and dev books.
TOGETHER, MOST_TOGETHER = 0.7, 4
OWNED = 0.2  # The share of a relative's descriptions from which their owner is not a mere slip of the pronouns.


def doubtful_pairs(findings: CastFindings) -> Iterator[ScoredDoubt]:
    """A doubt for each two characters who may be one.

    The merging rankers score the pairs once more, now also those that were kept apart because they seem to meet. Their
    probabilities hold as they are on the dev books, where a second model on top of them did no better.
    """
    clusters, characters = findings.clusters, findings.characters

    def fit(one: int, other: int) -> bool:
        return not genders_differ(characters[one].gender, characters[other].gender)

    for step in STEPS:
        candidates = merge_candidates(clusters, findings.coreference.alternatives, step, characters.keys(), fit)
        columns = (candidates.asked, candidates.options, load_ranker(step)(candidates))
        for smaller, larger, estimate in zip(*(column.tolist() for column in columns), strict=True):
            probability = scale_odds(estimate, TOGETHER ** _times_together(clusters, smaller, larger))
            if probability < MIN_DOUBT or _is_impossible(clusters, smaller, larger):
                continue
            # A merge keeps the name of the first, and any name is better than a stock one.
            kept, merged = (smaller, larger) if findings.is_nameless_teller(larger) else (larger, smaller)
            passage = passage_of_pair(findings, kept, merged)
            doubt = Doubt(passage.start, passage.end, "same", characters[kept].id, characters[merged].id)
            yield ScoredDoubt(doubt, probability, clusters.profiles[merged].size)


def _times_together(clusters: Clusters, one: int, other: int) -> int:
    counts = clusters.counts_between(one, other)
    return min(max(counts["shares sentence"] + counts["discusses"] - counts["equals"] - 1, 0), MOST_TOGETHER)


def _is_impossible(clusters: Clusters, smaller: int, larger: int) -> bool:
    """A description is not the one whom it meets or belongs to, and a Miss is nobody's wife or mother.

    Two names that seem to meet remain a doubt, since that often comes of a disguise.
    """
    own, theirs = clusters.profiles[smaller], clusters.profiles[larger]
    if own.forms:
        return False
    if not theirs.forms and own.sort == theirs.sort == "kin" and _is_other_relative(clusters, smaller, larger):
        return True
    owned = sum(count for (_, owner), count in clusters.relatives(smaller).items() if owner == larger)
    language = clusters.document.parse.language
    has_family = own.noun in kin_nouns(language, "spouses", "parents")
    is_miss = "unmarried" in theirs.standings and "married" not in theirs.standings
    return not clusters.may_be_one(smaller, larger) or owned >= OWNED * own.nominals > 0 or (has_family and is_miss)


def _is_other_relative(clusters: Clusters, one: int, other: int) -> bool:
    """Whether the two go by different nouns, and belong to one person: her mother is not her grandmother."""
    own, theirs = clusters.profiles[one], clusters.profiles[other]
    is_alike = own.noun == theirs.noun or not own.families.keys().isdisjoint(theirs.families)
    return bool(clusters.owners(one) & clusters.owners(other)) and not is_alike
