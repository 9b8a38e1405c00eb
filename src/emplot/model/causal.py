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
    """The seven linguistic features of an event in Li, Pan and Pi (2025), which help to predict its STAC class.

    Attributes:
        genericity: Whether the subject is a particular one or a class of things.
        eventivity: Whether it is a happening, a thought or a state.
        boundedness: Whether it happens once, is a habit, or simply holds.
        initiativity: Whether the subject starts it or undergoes it.
        time_start: Whether it began before the present moment of the story.
        time_end: Whether it goes on after that moment.
        impact: Whether it leaves a lasting change.
    """

    genericity: Literal["specific", "generic"]
    eventivity: Literal["dynamic", "mental", "stative"]
    boundedness: Literal["episodic", "habitual", "static"]
    initiativity: Literal["initiate", "receive"]
    time_start: Literal["past", "current"]
    time_end: Literal["current", "future"]
    impact: Literal["impactful", "resolved"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Event:
    """A node of the causal graph: one event or state of the story.

    Attributes:
        id: The name by which links and episodes refer to it, such as "e12".
        text: The event in a sentence.
        start, end: The sentence that tells it, or a part of that. An event that the user added may have none.
        scene: The index of its scene.
        agent: The id of the character who is its subject.
        stac: Its class in Li, Pan and Pi (2025): situation, task, action or consequence.
        index: Its seven linguistic features.
        importance: How much it matters, from 0 to 1, as a share of the book's highest value.
        decision: Whether it is a choice between alternatives, at which the plot branches.
        turning: Whether it is a turning point.
        quoted: Whether `text` is the book's own words in quotation marks, after any speaker or teller.
        origin: Whether emplot's own models ("local"), a language model ("llm") or the user gave it.
        order: Its rank in story time, from 0.
        statement: The strict sentence that the classifiers read, where `text` is freer. Only from a language model.
        not_chosen: What a decision turns down. Only from a language model.
        inferred: Whether the book does not tell it, but it follows from the passage. Only from a language model.
        retold: The other passages that tell the same event. Only from a language model.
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
    """An edge of the causal graph, from a cause to its effect.

    Attributes:
        cause, effect: The ids of the two events.
        kind: Only "causal" claims a cause. "possible" is a weaker candidate, and "sequence" only connects the graph.
        score: How sure the model is, from 0 to 1, where it gives a score.
        reason: The grounds for the link in words. It may be empty.
        step: The pass that proposed it. The passes follow Li, Pan and Pi (2025).
        origin: Whether emplot's own models ("local"), a language model ("llm") or the user gave it.
    """

    cause: str
    effect: str
    kind: LinkKind = "causal"
    score: float | None = None
    reason: str = ""
    step: Step = "propose"
    origin: Origin = "local"

    def pruned(self, by: Pruner, reason: str) -> "PrunedLink":
        """The record of this link's removal."""
        return PrunedLink(cause=self.cause, effect=self.effect, step=self.step, pruned_by=by, reason=reason)


@dataclass(frozen=True, slots=True, kw_only=True)
class PrunedLink:
    """A link that was proposed and then removed from the causal graph.

    Attributes:
        cause, effect: The ids of the two events.
        step: The pass that proposed it.
        pruned_by: "bonds" if its STAC classes may not be linked, "counterfactual" if the effect would have come without
            the cause, "cycle" if it was the weakest link of a cycle, or "user".
        reason: The grounds for removing it, in words.
    """

    cause: str
    effect: str
    step: Step
    pruned_by: Pruner
    reason: str


@dataclass(frozen=True, slots=True, kw_only=True)
class DroppedEvent:
    """An event that a language model wrote down, and that is not in the graph.

    Attributes:
        text: The event in a sentence.
        start, end: Its passage, if that was found.
        dropped_by: "evidence" if it could not be tied to the text, "choice" if it was not chosen for the plot, or
            "rules" if it broke the rules for an event's sentence.
    """

    text: str
    start: int | None = None
    end: int | None = None
    dropped_by: Literal["evidence", "choice", "rules"]


@dataclass(frozen=True, slots=True)
class Episode:
    """A group of events that belong together.

    Attributes:
        id: Its name in tables and graphs.
        title: A heading for a reader.
        events: The ids of its events, in the order told.
    """

    id: str
    title: str
    events: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Summary(Span):
    """A language model's summary of a chapter, or of a book that has no chapters.

    Attributes:
        start, end: The part of the book that is summarised.
        text: The summary.
    """

    text: str


@dataclass(frozen=True, slots=True)
class CausalGraph:
    """The events of a book and their links: one connected graph without cycles.

    `warnings` says what the engine could not do.
    """

    events: tuple[Event, ...] = ()
    links: tuple[Link, ...] = ()
    episodes: tuple[Episode, ...] = ()
    pruned: tuple[PrunedLink, ...] = ()
    warnings: tuple[str, ...] = ()
