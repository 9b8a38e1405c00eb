"""Where the cast may be wrong: people who were left apart, names that were joined, and tellers.

Rankers look at the finished cast, and estimate the probability of each mistake. Nothing here changes it.
"""

from emplot.narrative.cast.doubts.findings import CastFindings
from emplot.narrative.cast.doubts.names import doubtful_aliases
from emplot.narrative.cast.doubts.pairs import doubtful_pairs
from emplot.narrative.cast.doubts.tellers import doubtful_tellers
from emplot.narrative.story import ScoredDoubt

__all__ = ["CastFindings", "find_doubts"]


def find_doubts(findings: CastFindings) -> tuple[ScoredDoubt, ...]:
    """All doubts about a cast, each with the probability of a mistake. They are not yet ranked."""
    return (*doubtful_pairs(findings), *doubtful_aliases(findings), *doubtful_tellers(findings))
