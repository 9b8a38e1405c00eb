"""What tells whether one event causes another, as a table with a row for each pair."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from math import log, nan
from statistics import median

import numpy as np

from emplot.causality.engine import Chain
from emplot.causality.local.eventfulness import moment
from emplot.causality.sentences import word_classes
from emplot.language import get_language
from emplot.language.encoder import Vectors, unit
from emplot.language.parse import Token
from emplot.model.story import direct_speech
from emplot.model.text import Span, place_of

CLASSES = "wish plan order promise tell learn feel state change transfer harm aid move refusal attempt"
TURNS = "cause result end again contrast before"
COMPOUND_PART = 5  # Letters. "Uhrkette" shares a thing with "Kette".
ECHO = 4  # Events before an effect that count as leading up to it.
OPENING = 6  # Tokens before an event's clause in which a connective counts.


class LinkFeatures:
    """Shared people and things, meaning, connectives, classes and distance, for the events of one chain."""

    def __init__(self, chain: Chain, index: Vectors, stac: Vectors) -> None:
        self.chain, sentences = chain, chain.sentences
        self.centred = unit(chain.vectors - chain.vectors.mean(axis=0))
        self.verbs = np.array([sentence.verb_state for sentence in sentences])
        self.people = {x.subject for x in sentences if x.subject} & {
            word for x in sentences for word, part in zip(x.words, x.parts, strict=True) if part in ("NOUN", "PROPN")
        }
        self.keys = self._keys()
        self.uses: defaultdict[str, list[int]] = defaultdict(list)
        for place, keys in enumerate(self.keys):
            for key in keys:
                self.uses[key].append(place)
        self.weights = [np.array([self._weight(word) for word in x.words], np.float32) for x in sentences]
        self.spoken = direct_speech(chain.story.speech) if chain.story else []
        self.passages = [self._passage(place) for place in range(len(sentences))]
        self.moments = moment(chain.vectors)
        self.alone = np.hstack([stac, index, [self._alone(place) for place in range(len(sentences))]], dtype=np.float32)

    def table(self, effect: int, causes: Sequence[int]) -> Vectors:
        likeness, plain = (
            self.centred[causes] @ self.centred[effect],
            self.chain.vectors[causes] @ self.chain.vectors[effect],
        )
        pairs = np.array([[*self._words(c, effect), *self._people(c, effect), *self._text(c, effect)] for c in causes])
        gap, earlier = effect - np.array(causes), np.array(causes) < effect
        compared = np.column_stack([likeness, plain, self.verbs[causes] @ self.verbs[effect], pairs[:, 0], pairs[:, 2]])
        # How each candidate stands against the earlier ones, and against those between it and the effect.
        ranks = (compared[None, earlier] > compared[:, None]).sum(axis=1)
        between = (gap[None, :] < gap[:, None]) & earlier[None, :]
        leads = compared - np.where(between[:, :, None], compared[None], -1).max(axis=1)
        own = np.tile(self.alone[effect], (len(causes), 1))
        size = np.full(len(causes), len(self.chain.events))
        rival = np.where(between, self.moments[causes][None], -1).max(axis=1)  # The weightiest event between the two.
        # What is told again later, or was told before, stands for the event that it echoes.
        before = self.centred[max(0, effect - ECHO) : effect]
        echoes = self.centred[causes] @ before.T - 2 * np.equal.outer(causes, np.arange(effect - len(before), effect))
        columns = [gap, size, compared[:, :3], ranks, leads, pairs, rival, self.moments[causes] - rival]
        columns += [echoes.max(axis=1, initial=-1), [self._shared_nearby(cause, effect) for cause in causes]]
        return np.column_stack([*columns, self.alone[causes], own]).astype(np.float32)

    def shared_thing(self, cause: int, effect: int) -> str | None:
        """The rarest noun that both events have, other than an agent, as the effect writes it."""
        sentence, shared = self.chain.sentences[effect], self.keys[cause] & self.keys[effect]
        words = zip(sentence.words, sentence.forms, sentence.parts, strict=True)
        nouns = [(word, form) for word, form, part in words if part == "NOUN" and word in shared - self.people]
        return min(nouns, key=lambda noun: len(self.uses[noun[0]]))[1] if nouns else None

    def shared_weights(self, cause: int, effect: int) -> list[float]:
        """How rare each word is that both events have."""
        return [self._weight(word) for word in sorted((self.keys[cause] & self.keys[effect]) - self.people)]

    def connective(self, cause: int, effect: int) -> str | None:
        """A "therefore" that opens the effect's clause, or a "because" the cause's, if they are side by side."""
        story, first, second = self.chain.story, self.passages[cause], self.passages[effect]
        if story is None or not first or not second:
            return None
        gap, classes = second[-1].sentence - first[-1].sentence, word_classes(get_language(self.chain.language))
        marked = [(second, "result")] * (cause + 1 == effect and gap <= 1) + [(first, "cause")] * (gap == 0)
        for passage, kind in marked:
            for word in story.parse.tokens[max(passage[0].i - 2, 0) : passage[0].i + 1]:
                if word.sentence == passage[0].sentence and kind in classes.get(word.lower, ()):
                    return word.lower
        return None

    def _shared_nearby(self, cause: int, effect: int) -> float:
        """The weight of the rarest thing that the cause shares with the events that lead up to the effect."""
        others = (place for place in range(max(0, effect - ECHO), effect) if abs(place - cause) > ECHO)
        return max((self._weight(word) for place in others for word in self.keys[cause] & self.keys[place]), default=0)

    def _keys(self) -> list[set[str]]:
        """Each event's lemmas, and those of the chain that end one of them."""
        known = {word for sentence in self.chain.sentences for word in sentence.words}
        ends = {word: {word[i:] for i in range(3, len(word) - COMPOUND_PART + 1)} & known for word in known}
        return [{key for word in sentence.words for key in (word, *ends[word])} for sentence in self.chain.sentences]

    def _weight(self, word: str) -> float:
        return 0.0 if word in self.people else log(1 + min(len(self.keys), 30) / len(self.uses[word]))

    def _passage(self, place: int) -> list[Token]:
        event, story = self.chain.events[place], self.chain.story
        if story is None or event.start is None or event.end is None:
            return []
        numbers = story.parse.covering(Span(event.start, event.end))
        return story.parse.tokens[numbers.start : numbers.stop]

    def _alone(self, place: int) -> list[float]:
        sentence, count, passage = self.chain.sentences[place], len(self.keys), self.passages[place]
        things = [self.uses[key] for key in sorted(self.keys[place] - self.people)]
        turns: set[str] = set()
        if self.chain.story and passage:
            opening = self.chain.story.parse.tokens[max(0, passage[0].i - OPENING) : passage[0].i + OPENING // 2]
            turns = {
                name for word in opening for name in word_classes(get_language(self.chain.language)).get(word.lower, ())
            }
        return [
            place_of(passage[0].start, self.spoken) is not None if passage else nan,
            *(place / count, min(place, 5), min(count - place, 5), len(sentence.words), "negated" in sentence.cues),
            median(len(other.words) for other in self.chain.sentences[max(0, place - 10) : place + 10]),
            *(sum(used[0] == place < used[-1] for used in things), sum(used[0] < place for used in things)),
            *(len(self.uses.get(sentence.subject, ())) / count, self.moments[place]),
            float(self.moments[max(0, place - 3) : place + 4].mean()),
            *((f"class={name}" in sentence.cues) + (f"has={name}" in sentence.cues) for name in CLASSES.split()),
            *(f"has={name}" in sentence.cues or name in turns for name in TURNS.split()),
        ]

    def _words(self, cause: int, effect: int) -> list[float]:
        first, second = self.chain.sentences[cause], self.chain.sentences[effect]
        shared = sorted((self.keys[cause] & self.keys[effect]) - self.people)
        weights = [self._weight(word) for word in shared]
        row = [sum(weights), max(weights, default=0), 0.0, 0.0, 0.0]
        if first.words and second.words:
            close = (
                first.word_states @ second.word_states.T * np.outer(self.weights[cause] > 0, self.weights[effect] > 0)
            )
            echoes = np.maximum(close.max(axis=0) - 0.4, 0) * self.weights[effect]
            row[2:] = float(echoes.sum()), float(close.max()), float(close.max(axis=1).mean())
        skipped = [abs(bisect_left(self.uses[word], effect) - bisect_left(self.uses[word], cause)) for word in shared]
        nouns = {word for word, part in zip(second.words, second.parts, strict=True) if part in ("NOUN", "PROPN")}
        return [
            *row,
            *(
                min(skipped, default=nan),
                sum(self.uses[word][0] == cause for word in shared),
                len(nouns.intersection(shared)),
            ),
            *(second.verb in first.words and second.verb != first.verb, first.verb == second.verb),
            len(shared) / max(1, len(self.keys[effect])),
        ]

    def _people(self, cause: int, effect: int) -> list[float]:
        first, second = self.chain.sentences[cause], self.chain.sentences[effect]
        before, after = self.keys[cause] & self.people, self.keys[effect] & self.people
        shared = sorted(before & after)
        skipped = [abs(bisect_left(self.uses[name], effect) - bisect_left(self.uses[name], cause)) for name in shared]
        return [
            *(first.subject == second.subject, first.subject in after, second.subject in before),
            *(len(shared), len(shared) / max(1, len(before | after)), min(skipped, default=nan)),
            min((len(self.uses[name]) / len(self.keys) for name in shared), default=nan),
            sum(self.uses[name][0] == cause for name in shared),
        ]

    def _text(self, cause: int, effect: int) -> list[float]:
        story, first, second = self.chain.story, self.passages[cause], self.passages[effect]
        if story is None or not first or not second:
            return [nan] * 6
        scenes = (self.chain.events[effect].scene or 0) - (self.chain.events[cause].scene or 0)
        return [
            *(second[-1].sentence - first[-1].sentence, second[-1].i - first[-1].i, scenes),
            *(second[-1].paragraph - first[-1].paragraph, self.connective(cause, effect) is not None),
            float(story.encoding.sentences[first[-1].sentence] @ story.encoding.sentences[second[-1].sentence]),
        ]
