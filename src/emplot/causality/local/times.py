"""Whether an event is told at its own time or looks back, and so whether it can be the cause of another."""

from typing import Literal

from emplot.causality.sentences import word_classes
from emplot.model.causal import Event
from emplot.model.story import direct_speech
from emplot.model.text import Span, index_at, within
from emplot.narrative.story import Story

EventTime = Literal["now", "recounted", "backstory"]

_SOON = 40  # Sentences. What someone recounts may well have been brought about by what was told so shortly before.


def event_times(story: Story, events: tuple[Event, ...]) -> list[EventTime]:
    """For each event, when it happens relative to its telling.

    `backstory` is narrated in the past perfect, or dated earlier. `recounted` is the past in a speech or a tale.
    """
    spoken, classes = direct_speech(story.speech), word_classes(story.parse.language)
    tales = [telling for telling in story.tellings if telling.level > 1]

    def time_of(span: Span) -> EventTime:
        tenses = [x.tense for x in within(span, story.clauses) if x.role == "main" and x.tense]
        words = [story.parse.tokens[i] for i in story.parse.covering(span)]
        if index_at(span.start, spoken) is not None:
            return "recounted" if tenses[:1] in (["past"], ["past_perfect"], ["present_perfect"]) else "now"
        opening = [x.lemma.lower() for x in words[:4]]
        dated = any("looking-back" in classes.get(x, ()) for x in (*opening, " ".join(opening[:2])))
        if dated or (tenses and set(tenses) == {"past_perfect"}):
            return "backstory"
        return "recounted" if any(x.start <= span.start < x.end for x in tales) else "now"

    return [time_of(Span(event.start or 0, event.end or 0)) for event in events]


def may_precede(cause: EventTime, effect: EventTime, sentences: int) -> bool:
    """Whether a cause can have happened before an effect that is told so many sentences after it, or before it."""
    if sentences < 0:
        return cause != "now"
    return cause != "now" or effect == "now" or (effect == "recounted" and sentences <= _SOON)
