"""Two characters who may be one person."""

from collections.abc import Iterator

from emplot.model.story import Doubt
from emplot.narrative.cast.doubts.findings import SLIGHTEST, Findings, with_odds
from emplot.narrative.cast.doubts.passages import passage_of_pair
from emplot.narrative.cast.merging import STEPS, merge_choices
from emplot.narrative.cast.names import genders_differ
from emplot.narrative.ranker import trained
from emplot.narrative.story import Suspicion

# A reader sees at once that two are two if they keep standing in one sentence, or talk of each other. Each time but
# the first cuts the odds, up to a limit that leaves room for a disguise. Set by reading the train and dev books.
TOGETHER, MOST_TOGETHER = 0.7, 4


def doubtful_pairs(findings: Findings) -> Iterator[Suspicion]:
    """The merging rankers are asked once more, now also about those who were kept apart because they seem to meet.

    Their probabilities hold as they are on the dev books, where a second model on top of them did no better.
    """
    clusters, characters = findings.clusters, findings.characters

    def fit(one: int, other: int) -> bool:
        listed = one in characters and other in characters
        return listed and not genders_differ(characters[one].gender, characters[other].gender)

    for step in STEPS:
        choices = merge_choices(clusters, findings.coreference.hunches, step, fit)
        rows = zip(choices.asked.tolist(), choices.options.tolist(), trained(step)(choices).tolist(), strict=True)
        for smaller, larger, estimate in rows:
            ties = clusters.between(smaller, larger)
            together = min(max(ties["shares sentence"] + ties["discusses"] - ties["equals"] - 1, 0), MOST_TOGETHER)
            if (probability := with_odds(estimate, TOGETHER**together)) < SLIGHTEST:
                continue
            # A merge keeps the name of the first, and any name is better than a stock one.
            kept, merged = (smaller, larger) if findings.is_nameless_teller(larger) else (larger, smaller)
            passage = passage_of_pair(findings, kept, merged)
            doubt = Doubt(passage.start, passage.end, "same", characters[kept].id, characters[merged].id)
            yield Suspicion(doubt, probability, clusters.profiles[merged].size)
