"""The `Engine` protocol, which answers the questions of the five passes, and the values that it takes and gives."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from emplot.causality.sentences import EventSentence
from emplot.language.encoder import Vectors
from emplot.model.causal import Event, LinkKind
from emplot.model.story import Origin
from emplot.model.text import LanguageCode, Span
from emplot.narrative.story import Story

CauseCandidates = Mapping[int, Sequence[int]]
"""For each effect, its candidate causes. Events are given by their index in the chain."""


@dataclass(frozen=True, slots=True)
class EventMention(Span):
    """An event as an engine words it, and the clause or sentence that tells it. `agent` is a character's id.

    The classifiers read the `statement`, or else the `text`. Without an `importance`, the links decide it.
    `episode` is the title of the episode that it belongs to. That and the fields after it, which are those of `Event`,
    are given only by a language model.
    """

    text: str
    agent: str | None = None
    decision: bool = False
    origin: Origin = "local"
    quoted: bool = False
    statement: str | None = None
    importance: float | None = None
    episode: str | None = None
    order: int | None = None
    not_chosen: str | None = None
    inferred: bool = False
    retold: tuple[Span, ...] = ()


@dataclass(frozen=True, slots=True)
class Chain:
    """Classified events in the order told, with a unit vector each. `story` is None for a user's own events."""

    language: LanguageCode
    events: tuple[Event, ...]
    vectors: Vectors
    story: Story | None = None
    sentences: tuple[EventSentence, ...] = ()


@dataclass(frozen=True, slots=True)
class LinkProposal:
    """A link that an engine proposes between two indices, with a score from 0 to 1 and a reason.

    The reason is in the story's language.
    """

    cause: int
    effect: int
    score: float
    reason: str
    origin: Origin = "local"
    kind: LinkKind = "causal"


@dataclass(frozen=True, slots=True)
class Verdict:
    """The result of the counterfactual test: whether the effect needs the cause, alone or together with others.

    If it does not, `reason` says why it would happen anyway.
    """

    needed: bool
    reason: str = ""


class Engine(Protocol):
    """Finds causal links for one book. Each call covers the whole chain, so that an engine can batch its work."""

    def propose(self, chain: Chain, candidates: CauseCandidates) -> Sequence[LinkProposal]:
        """Pass 2: the direct causes of each effect. An engine may look beyond the candidates."""

    def counterfactual(self, chain: Chain, proposals: Sequence[LinkProposal]) -> Sequence[Verdict]:
        """Pass 3: for each proposal, would the effect still happen without the cause?"""

    def why(self, chain: Chain, isolated: Sequence[int], candidates: CauseCandidates) -> Sequence[LinkProposal]:
        """Pass 4: overlooked causes or effects of the isolated events. Each candidate pair holds one of them."""

    def titles(self, chain: Chain, episodes: Sequence[Sequence[int]]) -> Sequence[str]:
        """A title for each episode. Its events come most important first."""

    def warnings(self) -> Sequence[str]:
        """What the engine has had to drop or do without so far."""
