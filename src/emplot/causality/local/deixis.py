"""The words of an event that point to something outside it, so that it cannot be understood on its own."""

from emplot.causality.local.token_index import TokenIndex
from emplot.causality.local.wording import EventWording
from emplot.language.parse import Token
from emplot.model.story import Mention
from emplot.narrative.mentions.table import NONE

_NOUNS = ("NOUN", "PROPN")
_PAUSES = (",", ";", ":", "--")


class Deictics:
    """An event's words, and which of them have nothing in the event to point to."""

    def __init__(self, token_index: TokenIndex, wording: EventWording) -> None:
        self._token_index, self._parse = token_index, token_index.story.parse
        self._language, self._labels = self._parse.language, self._parse.language.labels
        self._listed = self._language.words.groups("deixis")
        self._words = [self._parse.tokens[i] for i in wording.tokens]
        self._explained = {self._parse.covering(mention).start for mention in wording.named}
        self._open = wording.open

    def loose(self) -> list[Token]:
        """The words for a person, a fact or a place that the event does not give."""
        tests = self._lacks_person, self._lacks_clause, self._lacks_place
        return [x for x in self._words if x.i not in self._explained and any(test(x) for test in tests)]

    def demonstratives(self) -> list[Token]:
        """The "this" and "that" before a noun that the event has not mentioned."""
        return [x for x in self._words if self._lacks_mention(x)]

    def identified(self) -> list[Token]:
        """The "it" and "they" of which the sentence says what they are."""
        listed = self._listed["thing"] | self._listed["things"]
        return [x for x in self._words if x.lower in listed and self._is_identified(x)]

    def _things(self) -> list[Token]:
        """The nouns that are neither persons nor times."""
        nouns = (x for x in self._words if x.pos in _NOUNS and x.entity not in self._labels.person_entities)
        return [x for x in nouns if self._mention(x) is None and not self._is_time(x)]

    def loose_things(self) -> list[Token]:
        """The "it" and "they" for a thing that the event does not name."""
        return [x for x in self._words if self._lacks_thing(x)]

    def is_plural(self, word: Token) -> bool:
        """Whether the word is a plural noun or a "they"."""
        return word.lower in self._listed["things"] or word.has("Number=Plur")

    def _lacks_person(self, word: Token) -> bool:
        """A "he" or "she" that comes before the one whom it means."""
        person, genders, use = self._language.words.pronouns.get(word.lower, (0, "", ""))
        if person != 3 or genders == "n" or use not in ("plain", "possessive") or word.pos not in ("PRON", "DET"):
            return False
        if self._is_polite(word):
            return False
        before = [x for x in self._words if x.i < word.i and (x.pos in _NOUNS or x.i in self._explained)]
        if (mention := self._mention(word)) is None or use == "possessive":
            return not before
        met = {own.character for x in before if (own := self._mention(x))}
        return word.i in self._open or mention.character not in met

    def _lacks_thing(self, word: Token) -> bool:
        """An "it" or a "they" that follows no noun of its number, unless the sentence says what it is."""
        if word.lower in self._listed["things"]:
            nouns = (x for x in self._words if x.i < word.i and x.pos in _NOUNS)
            met = self._is_polite(word) or any(self.is_plural(x) or x.dep in self._labels.conjunct for x in nouns)
        elif word.lower in self._listed["thing"]:
            met = self._is_dummy(word) or any(x.i < word.i and not self.is_plural(x) for x in self._things())
        else:
            return False
        return not met and not self._is_identified(word)

    def _lacks_mention(self, word: Token) -> bool:
        """As in "that story", where no story has been mentioned and none is described."""
        noun = self._parse.tokens[word.head]
        if (
            word.lower not in self._listed["demonstrative"]
            or word.pos != "DET"
            or noun.i <= word.i
            or self._is_time(noun)
        ):
            return False
        mentioned = any(x.i < word.i and x.lemma == noun.lemma for x in self._words)
        return not mentioned and not any(x.dep in self._labels.noun_description for x in self._after(noun, noun))

    def _lacks_clause(self, word: Token) -> bool:
        """A "this" or "thereby" that follows no clause, and leads to none."""
        is_listed = word.lower in self._listed["discourse"] and word.tag in self._labels.discourse_deixis_tags
        if not is_listed or word.pos == "DET":
            return False
        before = [x for x in self._words if x.i < word.i]
        follows = any(x.pos in ("VERB", "AUX") for x in before) and any(x.text in _PAUSES for x in before)
        return not follows and all(x.pos == "PUNCT" for x in self._after(word, word))

    def _lacks_place(self, word: Token) -> bool:
        is_dummy = word.tag in self._labels.existential_tags or word.dep in self._labels.expletive
        points = word.lower in self._listed["place"] and not is_dummy
        return points and not any(x.i < word.i for x in self._things())

    def _is_dummy(self, word: Token) -> bool:
        """As in "it was plain that she had gone"."""
        siblings = self._after(word, self._parse.tokens[word.head])
        extraposed = word.dep in self._labels.subject and any(x.dep in self._labels.extraposed_clause for x in siblings)
        return extraposed or word.dep in self._labels.expletive

    def _is_identified(self, word: Token) -> bool:
        """As in "it was a silver brooch"."""
        verb = self._parse.tokens[word.head]
        said = any(x.dep in self._labels.predicative and x.pos in _NOUNS for x in self._after(word, verb))
        is_subject = word.dep in self._labels.subject and word.dep not in self._labels.expletive
        return said and is_subject and verb.lemma in self._language.words.group("verbs", "copula")

    def _is_polite(self, word: Token) -> bool:
        """Whether the word is a polite "you", as German "Sie" is with a capital inside a sentence."""
        return word.text in self._language.words.group("function-words", "polite") and word.i != self._words[0].i

    def _is_time(self, word: Token) -> bool:
        return word.lemma.lower() in self._listed["time"]

    def _after(self, word: Token, head: Token) -> list[Token]:
        """What follows the word and depends on the head."""
        return [x for x in self._words if x.i > word.i and x.head == head.i]

    def _mention(self, word: Token) -> Mention | None:
        mention = self._token_index.mention_at[word.i]
        return None if mention == NONE else self._token_index.story.mentions[mention]
