"""The features from which trees predict whether a reader would agree to a link between two events of a book.

The link scorer reads the two events. These features add how they stand in the text. The trees learned from
model-labelled verdicts on links, in `training.causality.filters`.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from emplot.causality.classes import STAC
from emplot.causality.local.link_features import LinkFeatures
from emplot.causality.local.link_scorer import EventPair, LinkScores
from emplot.causality.local.times import EventTime, event_times, may_precede
from emplot.causality.sentences import word_classes
from emplot.language.encoder import Vectors, unit
from emplot.model.causal import Event
from emplot.model.text import Span, index_at, within
from emplot.narrative.story import Story
from emplot.storage.features import FeatureTable

_OPENERS = ("cause", "result", "contrast", "sudden", "end")
_VERB_CLASSES = ("order", "plan", "tell", "learn", "feel", "harm", "move")
_SURROUNDINGS = 4  # Sentences on either side.


@dataclass(frozen=True, slots=True)
class _EventContext:
    """Where an event is told. It mentions `people`, and `surroundings` is the vector of the sentences around it."""

    sentence: int
    token: int
    paragraph: int
    scene: int
    chapter: int
    speech: int | None
    speaker: str | None
    people: frozenset[str]
    time: EventTime
    surroundings: Vectors
    features: dict[str, float]


class ConfidenceFeatures:
    """How the events of a chain stand in their book: who tells them, when, and how far apart."""

    def __init__(self, story: Story, links: LinkFeatures) -> None:
        self._story, self._links, self._spoken = story, links, links.spoken
        self._centre, events = story.encoding.sentences.mean(axis=0), links.chain.events
        self._contexts = list(map(self._context, range(len(events)), events, event_times(story, events)))

    def in_order(self, cause: int, effect: int) -> bool:
        """Whether the cause can have come first in the story's world."""
        first, second = self._contexts[cause], self._contexts[effect]
        return may_precede(first.time, second.time, second.sentence - first.sentence)

    def features(self, pairs: Sequence[EventPair], scores: LinkScores) -> FeatureTable:
        rows = [self._between(*pair) | _against_rivals(*pair, scores) for pair in pairs]
        return FeatureTable.from_rows(rows)

    def _context(self, index: int, event: Event, time: EventTime) -> _EventContext:
        story, span = self._story, Span(event.start or 0, event.end or 0)
        tokens, classes = story.parse.covering(span), word_classes(story.parse.language)
        first, speech = story.parse.tokens[tokens.start], index_at(span.start, self._spoken)
        around = story.encoding.sentences[max(first.sentence - _SURROUNDINGS, 0) : first.sentence + _SURROUNDINGS + 1]
        opening = story.parse.tokens[max(first.i - 2, story.parse.sentences[first.sentence].start) : first.i + 3]
        openers = {name for word in opening for name in classes.get(word.lower, ())}
        cues, people = self._links.chain.sentences[index].cues, {x.character for x in within(span, story.mentions)}
        features = {
            "eventfulness": self._links.eventfulness[index],
            "tokens": len(tokens),
            "people": len(people),
            "spoken": speech is not None,
            "recounted": time == "recounted",
            "backstory": time == "backstory",
            "negated": "negated" in cues,
            **{f"is {name}": event.stac == name for name in STAC},
            **{f"opens with {name}": name in openers for name in _OPENERS},
            **{f"has {name}": f"has={name}" in cues for name in _VERB_CLASSES},
        }
        return _EventContext(
            first.sentence,
            first.i,
            first.paragraph,
            event.scene or 0,
            index_at(span.start, story.text.chapters) or 0,
            speech,
            None if speech is None else self._spoken[speech].speaker,
            frozenset(people),
            time,
            unit(around.mean(axis=0) - self._centre),
            features,
        )

    def _between(self, cause: int, effect: int) -> dict[str, float]:
        first, second, links = self._contexts[cause], self._contexts[effect], self._links
        events, shared = links.chain.events, links.shared_rarities(cause, effect)
        return {
            **{f"cause {name}": value for name, value in first.features.items()},
            **{f"effect {name}": value for name, value in second.features.items()},
            "sentences between": second.sentence - first.sentence,
            "tokens between": second.token - first.token,
            "paragraphs between": second.paragraph - first.paragraph,
            "scenes between": second.scene - first.scene,
            "chapters between": second.chapter - first.chapter,
            "events between": effect - cause,
            "one speech": first.speech is not None and first.speech == second.speech,
            "one speaker": first.speaker is not None and first.speaker == second.speaker,
            "two speakers": None not in (first.speaker, second.speaker) and first.speaker != second.speaker,
            "one agent": events[cause].agent is not None and events[cause].agent == events[effect].agent,
            "agent is in the cause": events[effect].agent in first.people,
            "people shared": len(first.people & second.people),
            "share of people shared": len(first.people & second.people) / (len(first.people | second.people) + 1),
            "connective": links.connective(cause, effect) is not None,
            "words shared": sum(shared),
            "rarest word shared": max(shared, default=0),
            "similarity": float(links.centred[cause] @ links.centred[effect]),
            "similarity of the verbs": float(links.verbs[cause] @ links.verbs[effect]),
            "similarity of the surroundings": float(first.surroundings @ second.surroundings),
        }


def _against_rivals(cause: int, effect: int, scores: LinkScores) -> dict[str, float]:
    """The link's score, and how it compares with those of the effect's other causes and the cause's other effects."""
    score = scores.of(cause, effect)
    causes, effects = (np.array(list(own.values())) for own in (scores.causes[effect], scores.effects[cause]))
    return {
        "score": score,
        "share among the causes": score / causes.sum(),
        "share among the effects": score / effects.sum(),
        "better causes": int((causes > score).sum()),
        "better effects": int((effects > score).sum()),
    }
