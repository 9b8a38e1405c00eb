"""What the ranker is told about a phrase, and about each figure that it may refer to."""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from emplot.language.encoder import Vectors
from emplot.language.people import PEOPLE
from emplot.language.phrase import Phrase
from emplot.narrative.cast.discourse import FAR, Discourse, Trace, excludes, scaled
from emplot.narrative.cast.figure import Figure
from emplot.narrative.cast.page import Page

_SORTS = ("anyone", "young", "kin", "role", "beast", "animal")
_AROUND = 1000  # Tokens before and after a phrase in which a figure's nouns and names are counted.
_MOST_IN_TURN = 40  # Phrases of a long speech in which its listener's name is looked for.
_PAIR_WIDTH = 87


class Features:
    """Rows for one book. Every feature means the same in each language, so that one ranker serves them all."""

    def __init__(self, page: Page, discourse: Discourse, known: Mapping[Phrase, Figure]) -> None:
        self._discourse, self._tokens, self._turn_of = discourse, page.parse.tokens, page.turn_of
        self._encoding, self._meaning = page.encoding, page.meaning
        self._subjects = PEOPLE[page.parse.language].RELATIONS.subjects
        # Where each name and each noun stands in the whole book, so that the ranker can look ahead.
        self._uses: dict[Figure | str, list[Phrase]] = defaultdict(list)
        self._places: dict[Figure | str, list[int]] = defaultdict(list)
        for phrase in page.phrases:
            if phrase.kind != "pronoun" and not phrase.predicate and phrase.determiner != "indefinite":
                key = known.get(phrase, phrase.noun)
                self._uses[key].append(phrase)
                self._places[key].append(phrase.first)
        self._rivals: dict[tuple[str, bool], list[int]] = defaultdict(list)
        for rival in page.rivals:
            for letter in rival.agreement:
                self._rivals[letter, False].append(rival.token)
                if rival.subject:
                    self._rivals[letter, True].append(rival.token)

    def of_phrase(self, phrase: Phrase) -> list[float]:
        token = self._tokens[phrase.head]
        sentence = self._discourse.parse.sentences[token.sentence]
        letters = phrase.agreement if phrase.doubtful else ""
        plural = "p" if phrase.maybe_plural else ""
        nobody = self._discourse.nobody.get(phrase.agreement[:1]) if phrase.doubtful else None
        subject = phrase.subject if phrase.role != "subject" else None
        thing_acts = phrase.doubtful and subject is not None and subject not in self._discourse.at
        return [
            phrase.kind == "pronoun",
            phrase.kind == "name",
            phrase.role == "subject",
            phrase.role == "object",
            phrase.role == "possessor",
            phrase.reflexive,
            phrase.pointing,
            phrase.spoken,
            phrase.speaks,
            phrase.addressed,
            phrase.first - sentence.start < 2,
            phrase.first - self._discourse.parse.paragraphs[token.paragraph].start < 2,
            phrase.doubtful,
            phrase.kind == "pronoun" and phrase.agreement == "n",
            phrase.maybe_plural,
            phrase.maybe_empty,
            thing_acts,
            thing_acts and self._is_rival(subject, letters + plural),
            self._rival_nearness(phrase, letters, subject=False),
            self._rival_nearness(phrase, letters, subject=True),
            self._rival_nearness(phrase, plural, subject=False),
            self._rival_nearness(phrase, plural, subject=True),
            _nearness(phrase, nobody),
            float(self._meaning.person[phrase.head]) / 5 if phrase.doubtful else 0.0,
            float(self._meaning.has_agent[token.head]) / 5 if phrase.role == "subject" else 0.0,
            float(self._meaning.has_patient[token.head]) / 5 if phrase.role == "object" else 0.0,
            phrase.doubtful and self._tokens[token.head].pos == "AUX",
            phrase.doubtful and phrase.agreement == "mn",
            phrase.role == "possessor" and self._tokens[token.head].dep in self._subjects,
            phrase.determiner == "indefinite",
            phrase.determiner == "definite",
            phrase.determiner == "possessive",
            self._tokens[phrase.first].lower in ("this", "that") or phrase.pointing,
            bool(phrase.adjectives),
            phrase.kind == "description" and phrase.stop < len(self._tokens) and self._is_qualified(phrase),
            *(phrase.sort == sort for sort in _SORTS),
            scaled(phrase.first),
        ]

    def of_options(self, phrase: Phrase, figures: Sequence[Figure], *, new: bool, nobody: bool) -> Vectors:
        """A row for each figure, then one for "someone new" and one for "nobody", where those are possible."""
        traces = self._discourse.traces
        subjects = sorted(
            (trace.as_subject.first for x in figures if (trace := traces.get(x)) and trace.as_subject), reverse=True
        )
        streams = sorted(
            (last.first for x in figures if (trace := traces.get(x)) and (last := trace.by_stream[phrase.spoken])),
            reverse=True,
        )
        rows = np.zeros((len(figures) + new + nobody, _PAIR_WIDTH + 3), np.float32)
        bonds, deed = self._bonds(phrase), self._discourse.deed(phrase)
        common = self._tokens[self._tokens[phrase.head].head].pos in ("AUX", "ADP") or phrase.speaks
        for rank, figure in enumerate(figures):
            trace = traces.get(figure)
            if trace is None or trace.last.first > phrase.first:
                rows[rank, -3] = 1  # Someone who is named only later in the sentence.
                trace = Trace(phrase)
            rows[rank, :_PAIR_WIDTH] = [
                1 / (1 + rank),
                *self._recency(phrase, trace, subjects, streams),
                *(bond is figure or bond in figure.nouns for bond in bonds),
                *self._ahead(phrase, figure, trace),
                not common and deed in trace.deeds,
                *self._fit(phrase, figure, trace),
            ]
        if new:
            rows[len(figures), -2] = 1
        if nobody:
            rows[-1, -1] = 1
        return rows

    def _recency(self, phrase: Phrase, trace: Trace, subjects: list[int], streams: list[int]) -> tuple[float, ...]:
        last, in_stream, subject, noun = trace.last, trace.by_stream[phrase.spoken], trace.as_subject, trace.as_noun
        here, there = self._tokens[phrase.head], self._tokens[last.head]
        sentences = here.sentence - there.sentence
        quick, slow, lasting = trace.weights_at(phrase.first)
        return (
            _nearness(phrase, last),
            sentences == 0,
            sentences == 1,
            scaled(sentences),
            here.paragraph == there.paragraph,
            here.paragraph == there.paragraph + 1,
            last.kind == "pronoun",
            last.kind == "name",
            last.determiner == "indefinite",
            last.role == "subject",
            last.role == "object",
            last.role == "possessor",
            last.speaks,
            last.spoken == phrase.spoken,
            last.kind == "pronoun" and last.agreement == phrase.agreement,
            last.role == phrase.role,
            last.subject is not None and last.subject == phrase.subject,
            last.outer_subject is None,
            _nearness(phrase, in_stream),
            1 / (1 + streams.index(in_stream.first)) if in_stream else 0.0,
            _nearness(phrase, subject),
            1 / (1 + subjects.index(subject.first)) if subject else 0.0,
            _nearness(phrase, trace.as_noun),
            _nearness(phrase, trace.addressed),
            last.addressed,
            noun is not None and noun.determiner == "indefinite",
            noun is not None and noun.addressed,
            noun is not None and noun.role == "subject" and noun.outer_subject is None,
            noun is not None and noun.role == "possessor",
            noun is not None and self._tokens[noun.head].paragraph == here.paragraph,
            phrase.speaks and last.spoken and here.paragraph == there.paragraph,
            subject is not None
            and subject.outer_subject is None
            and here.sentence - self._tokens[subject.head].sentence < 2,
            math.log1p(quick),
            math.log1p(slow),
            math.log1p(lasting) / 2,
        )

    def _bonds(self, phrase: Phrase) -> tuple[Figure | str | None, ...]:
        """The figures, or their nouns, that the grammar and the talk around the phrase tie it to or part it from."""
        discourse, turn = self._discourse, self._turn_of.get(phrase)
        speakers = [None, None, *(speaker.whole for speaker in discourse.speakers[-2:])]
        subject = discourse.sign_at(phrase.subject) if phrase.role != "subject" else None
        voice = discourse.sign_at(turn.voice.head) if turn and turn.voice and phrase.spoken else None
        before, after = (
            discourse.sign_at(x.voice.head) if x and x.voice else None
            for x in ((turn.before, turn.after) if turn else (None, None))
        )
        called = [x for x in turn.phrases[:_MOST_IN_TURN] if x.addressed and x is not phrase] if turn else []
        return (
            subject,
            subject if phrase.role != "possessor" and not phrase.reflexive else None,
            discourse.sign_at(phrase.outer_subject),
            discourse.sign_at(self._tokens[phrase.head].head) if phrase.role == "possessor" else None,
            speakers[-1],
            speakers[-2],
            speakers[-1] if phrase.spoken else None,
            discourse.figure_at(phrase.first - 2),
            voice,
            before,
            after,
            discourse.sign_at(called[0].head) if called else None,
        )

    def _ahead(self, phrase: Phrase, figure: Figure, trace: Trace) -> tuple[float, ...]:
        """How often the figure's name or noun comes up around here, and how it next does."""
        key = figure if figure.named or trace.described is None else trace.described.noun
        places = self._places.get(key, ())
        here = bisect_left(places, phrase.stop)
        coming = self._uses[key][here] if here < len(places) else None
        same_sentence = coming is not None and self._tokens[coming.head].sentence == self._tokens[phrase.head].sentence
        return (
            math.log1p(here - bisect_left(places, phrase.first - _AROUND)) / 3,
            math.log1p(bisect_left(places, phrase.first + _AROUND) - here) / 3,
            1 - scaled(coming.first - phrase.stop) if coming else 0.0,
            same_sentence,
            same_sentence and coming is not None and coming.role == "subject",
            coming is not None and coming.subject == phrase.head and coming.role != "subject",
        )

    def _fit(self, phrase: Phrase, figure: Figure, trace: Trace) -> tuple[float, ...]:
        letter = phrase.agreement[:1] if phrase.kind == "pronoun" else (phrase.gender or " ")[0]
        letter = "n" if phrase.agreement == "mn" and "m" not in figure.agreement and "n" in figure.agreement else letter
        sign = {"f": 1, "m": -1}.get(letter, 0)
        noun, described, pronouns = trace.as_noun, trace.described, figure.pronouns.total()
        owner = self._discourse.owner_of(phrase)
        owners = [whose.whole for word, whose in figure.relations if word == phrase.noun] if owner else []
        said, mentions = figure.nouns[phrase.noun], len(figure.phrases)
        return (
            figure.named,
            min(math.log1p(mentions) / 4, 1.0),
            mentions == 1,
            pronouns / (mentions + 1),
            figure.gender is not None and sign != 0,
            0.0 if figure.gender else math.tanh(sign * figure.votes / 2),
            0.0 if figure.gender else math.tanh(sign * figure.lean / 2),
            phrase.kind == "pronoun" and noun is not None and letter in noun.agreement,
            figure.pronouns[phrase.agreement] / (pronouns + 1) if phrase.kind == "pronoun" else 0.0,
            figure.is_animal or figure.sorts["thing"] > 0,
            figure.sorts["young"] > 0,
            figure.sorts["kin"] > 0,
            figure.sorts["role"] > 0,
            not figure.named and not figure.nouns,
            trace.by_stream[False] is None,
            said > 0,
            min(math.log1p(said) / 2, 1.0),
            said / (figure.nouns.total() + 1),
            said == 0 and figure.sorts[phrase.sort] > 0,
            described is not None and described.noun == phrase.noun,
            not figure.adjectives.isdisjoint(phrase.adjectives),
            excludes(phrase.adjectives, figure, self._discourse.parse.language),
            owner in owners,
            bool(owners) and owner not in owners,
            owner is not None and any(whose.whole is figure for _, whose in owner.relations),
            self._likeness(phrase, described) if phrase.noun and described and not said else float(said > 0),
            described is not None and described.determiner == "possessive",
            described is not None and self._is_qualified(described),
            noun is not None and noun.predicate is False and noun.role == "other" and noun is trace.last,
            figure.nouns.total() == 0,
            not figure.families.isdisjoint(phrase.families),
            phrase.age * math.tanh(figure.age),
        )

    def _likeness(self, one: Phrase, other: Phrase) -> float:
        first, second = (self._encoding.packed_states[x.head].astype(np.float32) for x in (one, other))
        return float(first @ second) / (math.sqrt(float(first @ first) * float(second @ second)) or 1.0)

    def _is_qualified(self, phrase: Phrase) -> bool:
        """Whether a phrase or clause follows that says which one is meant: "the man at the door"."""
        after = self._discourse.parse.dependents.get(phrase.head, ())
        return any(i >= phrase.stop and self._tokens[i].pos in ("ADP", "VERB", "AUX") for i in after)

    def _is_rival(self, token: int | None, letters: str) -> bool:
        for letter in letters:
            places = self._rivals[letter, True]
            place = bisect_left(places, token or 0)
            if place < len(places) and places[place] == token:
                return True
        return False

    def _rival_nearness(self, phrase: Phrase, letters: str, *, subject: bool) -> float:
        gap = FAR
        for letter in letters:
            places = self._rivals[letter, subject]
            if place := bisect_left(places, phrase.first):
                gap = min(gap, phrase.first - places[place - 1])
        return 1 - scaled(gap)


def _nearness(phrase: Phrase, earlier: Phrase | None) -> float:
    return 1 - scaled(phrase.first - earlier.stop) if earlier else 0.0
