"""What tells whether a reader would agree to a link between two events of a book.

The scorer reads the two events. This also reads how they stand in the text, and learned from verdicts on links.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from emplot.causality.classes import STAC
from emplot.causality.local.counterfactual import Scores
from emplot.causality.local.link_features import LinkFeatures
from emplot.causality.local.times import Time, may_precede, times_of
from emplot.causality.sentences import word_classes
from emplot.language.encoder import Vectors, unit
from emplot.model.causal import Event
from emplot.model.text import Span, place_of, within
from emplot.narrative.story import Story
from emplot.storage.features import FeatureTable

Pair = tuple[int, int]

_OPENERS = ("cause", "result", "contrast", "sudden", "end")
_SURROUNDINGS = 4  # Sentences on either side.


@dataclass(frozen=True, slots=True)
class _Passage:
    """An event in its place. `people` are those whom it mentions, and `surroundings` is the meaning of its page."""

    sentence: int
    token: int
    paragraph: int
    scene: int
    chapter: int
    speech: int | None
    speaker: str | None
    people: frozenset[str]
    time: Time
    surroundings: Vectors
    alone: dict[str, float]


class Passages:
    """The events of a chain as they stand in their book."""

    def __init__(self, story: Story, evidence: LinkFeatures) -> None:
        self._story, self._evidence, self._spoken = story, evidence, evidence.spoken
        self._centre, events = story.encoding.sentences.mean(axis=0), evidence.chain.events
        self._passages = list(map(self._passage, range(len(events)), events, times_of(story, events)))

    def in_order(self, cause: int, effect: int) -> bool:
        """Whether the cause can have come first in the story's world."""
        first, second = self._passages[cause], self._passages[effect]
        return may_precede(first.time, second.time, second.sentence - first.sentence)

    def features(self, pairs: Sequence[Pair], scores: Scores, outgoing: Scores) -> FeatureTable:
        rows = [self._between(*pair) | _standing(*pair, scores, outgoing) for pair in pairs]
        return FeatureTable.from_rows(rows)

    def _passage(self, place: int, event: Event, time: Time) -> _Passage:
        story, span = self._story, Span(event.start or 0, event.end or 0)
        tokens, classes = story.parse.covering(span), word_classes(story.parse.language)
        first, speech = story.parse.tokens[tokens.start], place_of(span.start, self._spoken)
        around = story.encoding.sentences[max(first.sentence - _SURROUNDINGS, 0) : first.sentence + _SURROUNDINGS + 1]
        opening = story.parse.tokens[max(first.i - 2, story.parse.sentences[first.sentence].start) : first.i + 3]
        openers = {name for word in opening for name in classes.get(word.lower, ())}
        cues, people = self._evidence.chain.sentences[place].cues, {x.character for x in within(span, story.mentions)}
        alone = {
            "moment": self._evidence.moments[place],
            "tokens": len(tokens),
            "people": len(people),
            "spoken": speech is not None,
            "recounted": time == "recounted",
            "backstory": time == "backstory",
            "negated": "negated" in cues,
            **{f"is {name}": event.stac == name for name in STAC},
            **{f"opens with {name}": name in openers for name in _OPENERS},
            **{
                f"has {name}": f"has={name}" in cues
                for name in ("order", "plan", "tell", "learn", "feel", "harm", "move")
            },
        }
        return _Passage(
            first.sentence,
            first.i,
            first.paragraph,
            event.scene or 0,
            place_of(span.start, story.text.chapters) or 0,
            speech,
            None if speech is None else self._spoken[speech].speaker,
            frozenset(people),
            time,
            unit(around.mean(axis=0) - self._centre),
            alone,
        )

    def _between(self, cause: int, effect: int) -> dict[str, float]:
        first, second, evidence = self._passages[cause], self._passages[effect], self._evidence
        events, shared = evidence.chain.events, evidence.shared_weights(cause, effect)
        return {
            **{f"cause {name}": value for name, value in first.alone.items()},
            **{f"effect {name}": value for name, value in second.alone.items()},
            **{
                f"{x}s between": getattr(second, x) - getattr(first, x)
                for x in ("sentence", "token", "paragraph", "scene", "chapter")
            },
            "events between": effect - cause,
            "one speech": first.speech is not None and first.speech == second.speech,
            "one speaker": first.speaker is not None and first.speaker == second.speaker,
            "two speakers": None not in (first.speaker, second.speaker) and first.speaker != second.speaker,
            "one agent": events[cause].agent is not None and events[cause].agent == events[effect].agent,
            "agent is in the cause": events[effect].agent in first.people,
            "people shared": len(first.people & second.people),
            "share of people shared": len(first.people & second.people) / (len(first.people | second.people) + 1),
            "connective": evidence.connective(cause, effect) is not None,
            "words shared": sum(shared),
            "rarest word shared": max(shared, default=0),
            "likeness": float(evidence.centred[cause] @ evidence.centred[effect]),
            "likeness of the verbs": float(evidence.verbs[cause] @ evidence.verbs[effect]),
            "likeness of the pages": float(first.surroundings @ second.surroundings),
        }


def _standing(cause: int, effect: int, scores: Scores, outgoing: Scores) -> dict[str, float]:
    """The scorer's opinion, and how it compares with that of the link's rivals."""
    score = scores[effect][cause]
    causes, effects = (np.array(list(own.values())) for own in (scores[effect], outgoing[cause]))
    return {
        "score": score,
        "share among the causes": score / causes.sum(),
        "share among the effects": score / effects.sum(),
        "better causes": int((causes > score).sum()),
        "better effects": int((effects > score).sum()),
    }
