"""Where the cast may be wrong: people who were left apart, names that were joined, and tellers.

Rankers look at the finished cast, and give each question the probability of a mistake. Nothing here changes it.
"""

from emplot.narrative.cast.doubts.findings import CastFindings
from emplot.narrative.cast.doubts.names import doubtful_aliases
from emplot.narrative.cast.doubts.pairs import doubtful_pairs
from emplot.narrative.cast.doubts.tellers import doubtful_tellers
from emplot.narrative.story import ScoredDoubt

__all__ = ["CastFindings", "find_suspicions"]


def find_suspicions(findings: CastFindings) -> tuple[ScoredDoubt, ...]:
    return (*doubtful_pairs(findings), *doubtful_aliases(findings), *doubtful_tellers(findings))
