"""Finding the passage that some words quote, or retell with names in place of pronouns."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from math import log

from emplot.language import get_language
from emplot.language.parse import Parse
from emplot.model.text import Span, Text, within
from emplot.narrative.corrections.concordance import Concordance, concordance_of, folded_words
from emplot.narrative.story import Story

# Shares of a wording's weight. They were chosen on the retold events of emplot 0.1.0, whose passages are known.
LEAST_SHARE = 0.7  # A sentence that has less of the wording is no match.
CLEAR_LEAD = 0.15  # A sentence that comes closer than this to the best one is a match too.
CLEAR_PAIRS = 2  # Pairs of words by which one of several matches must lead.
_CONTENT_WORDS = frozenset({"NOUN", "PROPN", "VERB", "ADJ", "ADV", "NUM"})
_SPEAKER = re.compile(r"""^[^:“”„"]{1,80}:\s*(?=[“„"'‘»«])""")
_GLOSS = re.compile(r"\[[^\]]*\]?")


@dataclass(frozen=True, slots=True)
class SentenceMatch(Span):
    """A sentence, and the share of a wording that it has, from 0 to 1."""

    share: float


class QuotationSearch:
    """Finds passages of one text by quotations from it."""

    def __init__(self, text: Text, parse: Parse) -> None:
        self.text, self._parse = text, parse

    @property
    def concordance(self) -> Concordance:
        return concordance_of(self.text.content)

    @cached_property
    def sentences(self) -> list[Span]:
        return list(map(self._parse.span, self._parse.sentences))

    def quoted(self, words: str, *, exactly: bool = True) -> list[Span]:
        """Where the book has the words, which may have a speaker before them and names in brackets, as an event has."""
        for attempt in (re.sub(r"[\[\]]", " ", words), _GLOSS.sub(" ", _SPEAKER.sub("", words))):
            if found := self.concordance.find(attempt, exactly=exactly):
                return [anchor.whole for anchor in found]
        return []

    def whole_sentences(self, span: Span) -> Span:
        """The span, widened to the ends of its first and last sentence."""
        touched = [span, *(x for x in self.sentences if x.start < span.end and span.start < x.end)]
        return Span(min(x.start for x in touched), max(x.end for x in touched))


class PassageSearch(QuotationSearch):
    """Finds passages of one story by a quotation, or by a retelling that uses its characters' names."""

    def __init__(self, story: Story) -> None:
        super().__init__(story.text, story.parse)
        self._story = story

    def retold(self, words: str) -> list[SentenceMatch]:
        """The sentences that have most of the wording's content words, by inverse sentence frequency; best first."""
        terms = {self._lemmas.get(word, word) for word in folded_words(words)} - self._stop_words
        sentences_with = {term: self._index.get(term, set()) for term in sorted(terms)}
        weights = {term: log(1 + len(self.sentences) / max(len(found), 1)) for term, found in sentences_with.items()}
        missing: dict[int, float] = {}
        for number in sorted(set().union(*sentences_with.values())):
            missing[number] = sum(weights[term] for term, found in sentences_with.items() if number not in found)
        shares = {number: 1 - weight / sum(weights.values()) for number, weight in missing.items()}
        best = max(shares.values(), default=0.0)
        close = [number for number, share in shares.items() if best >= LEAST_SHARE and share > best - CLEAR_LEAD]
        matches = [SentenceMatch(self.sentences[x].start, self.sentences[x].end, shares[x]) for x in close]
        return sorted(matches, key=lambda match: -match.share)

    def closest_in_order(self, words: str, passages: Sequence[Span]) -> list[Span]:
        """The one passage that clearly has most of the wording's pairs of adjacent words, or else all."""
        content, wanted = self._story.text.content, set(pairwise(folded_words(words)))
        shared = {x: len(wanted.intersection(pairwise(folded_words(content[x.start : x.end])))) for x in passages}
        leading = [x for x in passages if shared[x] > max(shared.values()) - CLEAR_PAIRS]
        return leading if len(leading) == 1 else list(passages)

    @cached_property
    def _lemmas(self) -> dict[str, str]:
        """Each form of a word with its commonest lemma in the book, so that a wording needs no parse."""
        counts: dict[str, Counter[str]] = defaultdict(Counter)
        for token in self._story.parse.tokens:
            forms, lemmas = folded_words(token.text), folded_words(token.lemma)
            if len(forms) == len(lemmas) == 1:
                counts[forms[0]][lemmas[0]] += 1
        return {form: found.most_common(1)[0][0] for form, found in counts.items()}

    @cached_property
    def _stop_words(self) -> set[str]:
        """Function words, and the verbs with which a retelling frames speech."""
        balance = Counter[str]()
        for token in self._story.parse.tokens:
            for term in self._terms(token.text):
                balance[term] += 1 if token.pos in _CONTENT_WORDS else -1
        light = self._terms(" ".join(get_language(self._story.text.language).words.group("stop-words", "links")))
        return {term for term, lead in balance.items() if lead < 0} | light

    @cached_property
    def _index(self) -> dict[str, set[int]]:
        """An inverted index from lemmas to sentences. A sentence also has the names of its mentions and its speaker."""
        story, index = self._story, defaultdict(set)
        names = {one.id: self._terms(" ".join([one.name, f"{one.name}s", *one.aliases])) for one in story.characters}
        speakers = defaultdict(set)
        for speech in story.speech:
            for token in story.parse.covering(speech):
                speakers[story.parse.tokens[token].sentence].add(speech.speaker)
        for number, sentence in enumerate(self.sentences):
            people = {mention.character for mention in within(sentence, story.mentions)} | speakers[number]
            terms = self._terms(story.text.content[sentence.start : sentence.end])
            for term in terms.union(*(names.get(person or "", ()) for person in people)):
                index[term].add(number)
        return index

    def _terms(self, text: str) -> set[str]:
        return {self._lemmas.get(word, word) for word in folded_words(text)}
