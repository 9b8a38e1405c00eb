"""The questions that the five passes ask, and that an engine answers."""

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
"""For each effect, the events worth weighing as its cause. Events are known by their place in the chain."""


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
    """A link that an engine believes in, with a score from 0 to 1 and a reason in the story's language."""

    cause: int
    effect: int
    score: float
    reason: str
    origin: Origin = "local"
    kind: LinkKind = "causal"


@dataclass(frozen=True, slots=True)
class Verdict:
    """Whether an effect needs a proposed cause, alone or together with others; if not, why it would happen anyway."""

    needed: bool
    reason: str = ""


class Engine(Protocol):
    """One engine serves one book. Each question covers the whole chain, so that an engine can batch its work."""

    def propose(self, chain: Chain, candidates: CauseCandidates) -> Sequence[LinkProposal]:
        """The direct causes of each effect. An engine may look beyond the candidates."""

    def counterfactual(self, chain: Chain, proposals: Sequence[LinkProposal]) -> Sequence[Verdict]:
        """For each proposal: without the cause, would the effect still happen?"""

    def why(self, chain: Chain, isolated: Sequence[int], candidates: CauseCandidates) -> Sequence[LinkProposal]:
        """Overlooked causes or effects of the isolated events. Each candidate pair holds one of them."""

    def titles(self, chain: Chain, episodes: Sequence[Sequence[int]]) -> Sequence[str]:
        """A title for each episode. Its events come most important first."""

    def warnings(self) -> Sequence[str]:
        """What the engine has had to drop or do without so far."""
