"""The features from which the link scorer judges whether one event causes another."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from math import log, nan
from statistics import median

import numpy as np

from emplot.causality.classes import INDEX_VALUES, STAC, class_probabilities
from emplot.causality.engine import Chain
from emplot.causality.local.eventfulness import predict_eventfulness
from emplot.causality.sentences import word_classes
from emplot.language import get_language
from emplot.language.encoder import unit
from emplot.language.parse import Token
from emplot.model.story import direct_speech
from emplot.model.text import Span, index_at
from emplot.storage.features import Columns, FeatureTable

# Classes of `event-cues.txt`: of verbs, and of connectives.
VERB_CLASSES = (
    *("wish", "plan", "order", "promise", "tell", "learn", "feel", "state"),
    *("change", "transfer", "harm", "aid", "move", "refusal", "attempt"),
)
CONNECTIVE_CLASSES = ("cause", "result", "end", "again", "contrast", "before")
COMPOUND_PART = 5  # Letters. "Uhrkette" shares a thing with "Kette".
LEAD_UP = 4  # Events before an effect that count as leading up to it.
OPENING = 6  # Tokens before an event's clause in which a connective counts.
RELATED_WORDS = 0.4  # The cosine from which two words count as related.

_NOUNS = ("NOUN", "PROPN")
_OF_TEXT = (
    *("sentences between", "tokens between", "scenes between", "paragraphs between"),
    *("connective", "similarity in the text"),
)


class LinkFeatures:
    """Shared people and things, meaning, connectives, classes and distance, for pairs of one chain's events.

    `centred` has each event's unit vector less what the chain's events share, and `verbs` the state of its verb.
    `spoken` is the direct speech of the chain's book.
    """

    def __init__(self, chain: Chain) -> None:
        self.chain, sentences = chain, chain.sentences
        self.centred = unit(chain.vectors - chain.vectors.mean(axis=0))
        self.verbs = np.array([sentence.verb_state for sentence in sentences])
        self.eventfulness = predict_eventfulness(chain.vectors)
        self.spoken = direct_speech(chain.story.speech) if chain.story else []
        self._word_classes = word_classes(get_language(chain.language))
        self._nouns = [{word for word, part in zip(x.words, x.parts, strict=True) if part in _NOUNS} for x in sentences]
        self._people = {x.subject for x in sentences if x.subject} & set[str]().union(*self._nouns)
        self._lemmas = self._lemmas_with_parts()
        self._events_with: defaultdict[str, list[int]] = defaultdict(list)
        for event, lemmas in enumerate(self._lemmas):
            for lemma in lemmas:
                self._events_with[lemma].append(event)
        self._word_rarities = [np.array([self._rarity(word) for word in x.words], np.float32) for x in sentences]
        self._tokens = [self._tokens_of(event) for event in range(len(sentences))]
        index, stac = class_probabilities(sentences)
        of_events = FeatureTable.side_by_side(
            FeatureTable(STAC, stac),
            FeatureTable(INDEX_VALUES, index),
            FeatureTable.from_rows([self._of_event(event) for event in range(len(sentences))]),
        )
        self._as_cause, self._as_effect = of_events.prefixed("cause"), of_events.prefixed("effect")

    def table(self, effect: int, causes: Sequence[int]) -> FeatureTable:
        """A row for each of the effect's candidate causes."""
        of_pairs = FeatureTable.from_rows(
            [self._of_words(x, effect) | self._of_people(x, effect) | self._of_text(x, effect) for x in causes]
        )
        similarities = {
            "similarity": self.centred[causes] @ self.centred[effect],
            "uncentred similarity": self.chain.vectors[causes] @ self.chain.vectors[effect],
            "similarity of the verbs": self.verbs[causes] @ self.verbs[effect],
        }
        compared = similarities | {name: of_pairs.column(name) for name in ("words shared", "related words")}
        gaps = effect - np.array(causes)
        earlier = gaps > 0
        # Candidates by candidates: whether the second is told between the first and the effect.
        between = (gaps[None, :] < gaps[:, None]) & earlier[None, :]
        ranking: Columns = {"events between": gaps, "events": len(self.chain.events), **similarities}
        for name, values in compared.items():
            ranking[f"earlier candidates with more {name}"] = (values[earlier] > values[:, None]).sum(axis=1)
        for name, values in compared.items():
            ranking[f"lead over those between in {name}"] = values - np.where(between, values, -1).max(axis=1)
        most_eventful = np.where(between, self.eventfulness[causes], -1).max(axis=1)
        # What is told again later, or was told before, stands for the event that it echoes.
        lead_up = np.arange(max(0, effect - LEAD_UP), effect)
        echoes = self.centred[causes] @ self.centred[lead_up].T - 2 * np.equal.outer(causes, lead_up)
        context: Columns = {
            "most eventfulness between": most_eventful,
            "lead over those between in eventfulness": self.eventfulness[causes] - most_eventful,
            "similarity to the lead-up": echoes.max(axis=1, initial=-1),
            "rarest word shared with the lead-up": [self._shared_with(lead_up.tolist(), x) for x in causes],
        }
        return FeatureTable.side_by_side(
            FeatureTable.from_columns(ranking),
            of_pairs,
            FeatureTable.from_columns(context),
            self._as_cause[causes],
            self._as_effect[[effect] * len(causes)],
        )

    def shared_thing(self, cause: int, effect: int) -> str | None:
        """The rarest noun that both events have, other than an agent, as the effect writes it."""
        sentence, shared = self.chain.sentences[effect], self._shared_words(cause, effect)
        words = zip(sentence.words, sentence.forms, sentence.parts, strict=True)
        nouns = [(word, form) for word, form, part in words if part == "NOUN" and word in shared]
        return min(nouns, key=lambda noun: len(self._events_with[noun[0]]))[1] if nouns else None

    def shared_rarities(self, cause: int, effect: int) -> list[float]:
        """How rare each word is that both events have."""
        return [self._rarity(word) for word in self._shared_words(cause, effect)]

    def connective(self, cause: int, effect: int) -> str | None:
        """A "therefore" that opens the effect's clause, or a "because" the cause's, if they are side by side."""
        story, first, second = self.chain.story, self._tokens[cause], self._tokens[effect]
        if story is None or not first or not second:
            return None
        gap, openings = second[-1].sentence - first[-1].sentence, []
        if cause + 1 == effect and gap <= 1:
            openings.append((second[0], "result"))
        if gap == 0:
            openings.append((first[0], "cause"))
        for opening, kind in openings:
            for word in story.parse.tokens[max(opening.i - 2, 0) : opening.i + 1]:
                if word.sentence == opening.sentence and kind in self._word_classes.get(word.lower, ()):
                    return word.lower
        return None

    def _lemmas_with_parts(self) -> list[set[str]]:
        """Each event's lemmas, and those of the chain that end one of them as the last part of a compound."""
        known = {word for sentence in self.chain.sentences for word in sentence.words}
        ends = {word: {word[i:] for i in range(3, len(word) - COMPOUND_PART + 1)} & known for word in known}
        return [{part for word in sentence.words for part in (word, *ends[word])} for sentence in self.chain.sentences]

    def _tokens_of(self, index: int) -> list[Token]:
        event, story = self.chain.events[index], self.chain.story
        if story is None or event.start is None or event.end is None:
            return []
        tokens = story.parse.covering(Span(event.start, event.end))
        return story.parse.tokens[tokens.start : tokens.stop]

    def _rarity(self, word: str) -> float:
        """An inverse document frequency over the events. People count for nothing."""
        return 0.0 if word in self._people else log(1 + min(len(self._lemmas), 30) / len(self._events_with[word]))

    def _shared_words(self, cause: int, effect: int) -> list[str]:
        return sorted((self._lemmas[cause] & self._lemmas[effect]) - self._people)

    def _shared_with(self, others: Iterable[int], cause: int) -> float:
        """The rarity of the rarest word that the cause shares with those of the other events that are far from it."""
        far = (self._lemmas[other] for other in others if abs(other - cause) > LEAD_UP)
        return max((self._rarity(word) for lemmas in far for word in self._lemmas[cause] & lemmas), default=0)

    def _fewest_uses_between(self, words: Iterable[str], cause: int, effect: int) -> float:
        uses = (self._events_with[word] for word in words)
        return min((abs(bisect_left(events, effect) - bisect_left(events, cause)) for events in uses), default=nan)

    def _of_event(self, event: int) -> dict[str, float]:
        sentences, tokens = self.chain.sentences, self._tokens[event]
        sentence, count = sentences[event], len(sentences)
        uses = [self._events_with[word] for word in self._lemmas[event] - self._people]
        connectives: set[str] = set()
        if self.chain.story and tokens:
            opening = self.chain.story.parse.tokens[max(0, tokens[0].i - OPENING) : tokens[0].i + OPENING // 2]
            connectives = {name for word in opening for name in self._word_classes.get(word.lower, ())}
        return {
            "spoken": index_at(tokens[0].start, self.spoken) is not None if tokens else nan,
            "share of the story before": event / count,
            "events before": min(event, 5),
            "events to the end": min(count - event, 5),
            "words": len(sentence.words),
            "negated": "negated" in sentence.cues,
            "usual words nearby": median(len(other.words) for other in sentences[max(0, event - 10) : event + 10]),
            "new words that recur": sum(events[0] == event < events[-1] for events in uses),
            "words used before": sum(events[0] < event for events in uses),
            "share of events with its subject": len(self._events_with.get(sentence.subject, ())) / count,
            "eventfulness": self.eventfulness[event],
            "eventfulness nearby": float(self.eventfulness[max(0, event - 3) : event + 4].mean()),
            **{f"has {x}": (f"class={x}" in sentence.cues) + (f"has={x}" in sentence.cues) for x in VERB_CLASSES},
            **{f"connective {x}": f"has={x}" in sentence.cues or x in connectives for x in CONNECTIVE_CLASSES},
        }

    def _of_words(self, cause: int, effect: int) -> dict[str, float]:
        first, second = self.chain.sentences[cause], self.chain.sentences[effect]
        shared = self._shared_words(cause, effect)
        rarities = [self._rarity(word) for word in shared]
        related = closest = mean_closest = 0.0
        if first.words and second.words:
            are_things = np.outer(self._word_rarities[cause] > 0, self._word_rarities[effect] > 0)
            cosines = first.word_states @ second.word_states.T * are_things
            related = float((np.maximum(cosines.max(axis=0) - RELATED_WORDS, 0) * self._word_rarities[effect]).sum())
            closest, mean_closest = float(cosines.max()), float(cosines.max(axis=1).mean())
        return {
            "words shared": sum(rarities),
            "rarest word shared": max(rarities, default=0),
            "related words": related,
            "similarity of the closest words": closest,
            "mean similarity of the cause's words": mean_closest,
            "uses of a shared word between": self._fewest_uses_between(shared, cause, effect),
            "shared words new in the cause": sum(self._events_with[word][0] == cause for word in shared),
            "nouns shared": len(self._nouns[effect].intersection(shared)),
            "the cause names the effect's verb": second.verb in first.words and second.verb != first.verb,
            "one verb": first.verb == second.verb,
            "share of the effect's words shared": len(shared) / max(1, len(self._lemmas[effect])),
        }

    def _of_people(self, cause: int, effect: int) -> dict[str, float]:
        first, second = self.chain.sentences[cause], self.chain.sentences[effect]
        in_cause, in_effect = self._lemmas[cause] & self._people, self._lemmas[effect] & self._people
        shared = in_cause & in_effect
        frequencies = (len(self._events_with[name]) / len(self._lemmas) for name in shared)
        return {
            "one subject": first.subject == second.subject,
            "the cause's subject is in the effect": first.subject in in_effect,
            "the effect's subject is in the cause": second.subject in in_cause,
            "people shared": len(shared),
            "share of people shared": len(shared) / max(1, len(in_cause | in_effect)),
            "mentions of a shared person between": self._fewest_uses_between(shared, cause, effect),
            "frequency of the rarest person shared": min(frequencies, default=nan),
            "shared people new in the cause": sum(self._events_with[name][0] == cause for name in shared),
        }

    def _of_text(self, cause: int, effect: int) -> dict[str, float]:
        """All missing for events that are not in a book."""
        story, events = self.chain.story, self.chain.events
        if story is None or not self._tokens[cause] or not self._tokens[effect]:
            return dict.fromkeys(_OF_TEXT, nan)
        first, second, vectors = self._tokens[cause][-1], self._tokens[effect][-1], story.encoding.sentences
        return {
            "sentences between": second.sentence - first.sentence,
            "tokens between": second.i - first.i,
            "scenes between": (events[effect].scene or 0) - (events[cause].scene or 0),
            "paragraphs between": second.paragraph - first.paragraph,
            "connective": self.connective(cause, effect) is not None,
            "similarity in the text": float(vectors[first.sentence] @ vectors[second.sentence]),
        }
