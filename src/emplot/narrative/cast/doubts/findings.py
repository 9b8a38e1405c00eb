"""The intermediate results of character identification, which the search for doubts needs."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from emplot.model.story import Character
from emplot.model.text import Text
from emplot.narrative.cast.attribution import Attribution
from emplot.narrative.cast.clusters import Clusters
from emplot.narrative.cast.coreference import Coreference
from emplot.narrative.mentions import Document
from emplot.narrative.ranker import Indices
from emplot.narrative.tellings.narrators import TellingSpan

MIN_DOUBT = 0.05  # A smaller probability of a mistake is not worth keeping.


@dataclass(frozen=True)
class CastFindings:
    """The results of all stages. `clusters` are merged, and `characters` has those of them that are in the cast."""

    text: Text
    coreference: Coreference
    attribution: Attribution
    clusters: Clusters
    characters: Mapping[int, Character]

    @property
    def document(self) -> Document:
        return self.clusters.document

    @property
    def named_narrator(self) -> int:
        """The cluster that a user has named as the narrator, or NONE."""
        return self.clusters.find(self.coreference.narrator)

    @cached_property
    def labels(self) -> Indices:
        """The cluster of each mention."""
        return self.clusters.current_labels()

    def tellings_in(self, telling: TellingSpan) -> list[TellingSpan]:
        """The tellings that begin directly inside this one."""
        return [
            x for x in self.attribution.tellings if x.level == telling.level + 1 and x.tokens.start in telling.tokens
        ]

    def is_nameless_teller(self, cluster: int) -> bool:
        """Whether the narration knows the cluster only as "I", so that it is listed under a stock name."""
        profile = self.clusters.profiles[cluster]
        is_named = bool(profile.forms) or cluster == self.named_narrator
        return not is_named and (not profile.nominals or profile.is_only_i)


def scale_odds(probability: float, factor: float) -> float:
    """The probability with its odds multiplied by the factor."""
    return factor * probability / (1 + (factor - 1) * probability)
