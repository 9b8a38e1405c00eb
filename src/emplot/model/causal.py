"""Events, the links between them, and episodes."""

from dataclasses import dataclass
from typing import Literal

from emplot.model.story import Origin
from emplot.model.text import Span

Stac = Literal["situation", "task", "action", "consequence"]
LinkKind = Literal["causal", "possible", "sequence"]
Step = Literal["propose", "why", "connect", "user"]
Pruner = Literal["bonds", "counterfactual", "cycle", "user"]


@dataclass(frozen=True, slots=True)
class ExpertIndex:
    """Seven linguistic features of an event."""

    genericity: Literal["specific", "generic"]
    eventivity: Literal["dynamic", "mental", "stative"]
    boundedness: Literal["episodic", "habitual", "static"]
    initiativity: Literal["initiate", "receive"]
    time_start: Literal["past", "current"]
    time_end: Literal["current", "future"]
    impact: Literal["impactful", "resolved"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Event:
    """One event or state. The span is the sentence that tells it, or a part of it; a user's own event may have none.

    A `quoted` event is the book's own words in quotation marks, after any speaker or teller. Any other is retold.
    `turning` marks a turning point, and `decision` a choice between alternatives, at which the plot branches.
    `order` is the rank in story time, from 0.

    Only a language model fills the rest. `statement` is the strict sentence that the classifiers read, where `text` is
    freer. `not_chosen` is what a decision turns down. An `inferred` event is not told but follows from its span.
    `retold` holds the other passages that tell the same event.
    """

    id: str
    text: str
    start: int | None = None
    end: int | None = None
    scene: int | None = None
    agent: str | None = None
    stac: Stac
    index: ExpertIndex
    importance: float = 0.0
    decision: bool = False
    turning: bool = False
    quoted: bool = False
    origin: Origin = "local"
    order: int | None = None
    statement: str | None = None
    not_chosen: str | None = None
    inferred: bool = False
    retold: tuple[Span, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Link:
    """A cause and its effect. Only a `causal` link is claimed. A `possible` one is a weaker candidate, and a
    `sequence` link only holds the graph together.

    `step` names the pass that proposed it.
    """

    cause: str
    effect: str
    kind: LinkKind = "causal"
    score: float | None = None
    reason: str = ""
    step: Step = "propose"
    origin: Origin = "local"

    def pruned(self, by: Pruner, reason: str) -> "PrunedLink":
        return PrunedLink(cause=self.cause, effect=self.effect, step=self.step, pruned_by=by, reason=reason)


@dataclass(frozen=True, slots=True, kw_only=True)
class PrunedLink:
    """A link that was proposed and then taken out, and why."""

    cause: str
    effect: str
    step: Step
    pruned_by: Pruner
    reason: str


@dataclass(frozen=True, slots=True, kw_only=True)
class DroppedEvent:
    """An event that a language model wrote down, and that is not in the graph.

    It could not be tied to the text (`evidence`), was not chosen for the plot (`choice`), or broke the `rules` for an
    event's sentence.
    """

    text: str
    start: int | None = None
    end: int | None = None
    dropped_by: Literal["evidence", "choice", "rules"]


@dataclass(frozen=True, slots=True)
class Episode:
    """Events that belong together, in the order told."""

    id: str
    title: str
    events: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Summary(Span):
    """A language model's summary of a chapter, or of a book that has no chapters."""

    text: str


@dataclass(frozen=True, slots=True)
class CausalGraph:
    """One connected graph without cycles. `warnings` says what an engine could not do."""

    events: tuple[Event, ...] = ()
    links: tuple[Link, ...] = ()
    episodes: tuple[Episode, ...] = ()
    pruned: tuple[PrunedLink, ...] = ()
    warnings: tuple[str, ...] = ()
