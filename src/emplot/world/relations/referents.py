"""Who is meant at each token, and what kind of sentence it stands in."""

from collections.abc import Iterator
from functools import cached_property, partial

import numpy as np

from emplot.language.clause import Clause
from emplot.language.mention_candidate import MentionCandidate
from emplot.language.parse import Token
from emplot.language.people import propose_candidates
from emplot.model.story import Mention, Speech, direct_speech, teller_at
from emplot.model.text import Span, index_at, within
from emplot.narrative.stage_cache import cached_stage_value
from emplot.narrative.story import Story
from emplot.world.relations.lexicon import function_words, lexicon
from emplot.world.relations.passages import Party, certainty_of, party_of


class Referents:
    """A story's mentions, phrases and clauses by token."""

    def __init__(self, story: Story) -> None:
        self.story, self.parse, self.language = story, story.parse, story.parse.language
        self.genders = {character.id: character.gender for character in story.characters}
        self.clauses = {clause.head: clause for clause in story.clauses}
        self._quotations = direct_speech(story.dialogue)
        self.mentions: dict[int, Mention] = {}
        for mention in sorted(story.mentions, key=lambda mention: mention.start - mention.end):
            self.mentions |= dict.fromkeys(self.parse.covering(mention), mention)

    @cached_property
    def phrases(self) -> list[MentionCandidate]:
        """The names, descriptions and pronouns, with every noun for a relation among the descriptions."""
        nouns = {noun.lower(): "kin" for _, *row in self.language.words.rows("world/relation-nouns") for noun in row}
        spoken = self.story.narration.spoken
        find = partial(propose_candidates, self.parse, spoken.tolist(), nouns)
        return cached_stage_value(
            "kin", self.story.text, list[MentionCandidate], find, nouns, np.packbits(spoken).tobytes()
        )

    def at(self, token: int) -> Party | None:
        mention = self.mentions.get(token)
        return party_of(mention) if mention else None

    def name_at(self, token: int) -> Mention | None:
        mention = self.mentions.get(token)
        return mention if mention and mention.kind == "name" else None

    def manner_at(self, token: int) -> str:
        """Whether the character there is given by a name, a description, or a pronoun of which person."""
        mention = self.mentions.get(token)
        if mention is None or mention.kind != "pronoun":
            return mention.kind if mention else "plural"
        person, _, _ = self.language.words.pronouns.get(self.parse.tokens[token].lower, (3, "", ""))
        return f"person {person}"

    def joined_before(self, token: int) -> Party | None:
        """Tom, for the mention of Mary in "Tom and Mary"."""
        joint = self.parse.covering(self.mentions[token]).start - 1 if token in self.mentions else -1
        return (
            self.at(joint - 1)
            if joint > 0 and self.parse.tokens[joint].lower in function_words(self.language, "and")
            else None
        )

    def role_of(self, word: str) -> str:
        """The role that a noun for a relation names, or else nothing."""
        return (lexicon(self.language, "relation-nouns").of_word(word) or "").partition(" ")[0]

    def speech_at(self, token: int) -> Speech | None:
        index = index_at(self.parse.tokens[token].start, self._quotations)
        return None if index is None else self._quotations[index]

    def voice_at(self, token: int) -> Party | None:
        """Who says the word: the speaker of its quotation, or else the teller."""
        if speech := self.speech_at(token):
            return (speech.speaker, certainty_of(speech.speaker_certainty)) if speech.speaker else None
        teller = teller_at(self.parse.tokens[token].start, self.story.tellings)
        return (teller, 1.0) if teller else None

    def sentence_at(self, token: int) -> Span:
        return self.parse.span(self.parse.sentences[self.parse.tokens[token].sentence])

    def around(self, token: int, reach: int) -> Iterator[tuple[int, Mention]]:
        """The mentions within so many tokens, each with its distance, which is negative before the token."""
        first, stop = max(0, token - reach), min(len(self.parse.tokens), token + reach)
        for mention in within(self.parse.span(range(first, stop)), self.story.mentions):
            yield self.parse.covering(mention).start - token, mention

    def clause_of(self, token: Token) -> Clause | None:
        return next((self.clauses[x.i] for x in (token, *self.parse.ancestors(token)) if x.i in self.clauses), None)

    def is_unreal(self, token: Token) -> bool:
        """Whether the token's clause is denied, asked, supposed or still to come."""
        clause = self.clause_of(token)
        return clause is not None and (clause.negated or not clause.asserted)

    def stance_at(self, token: Token) -> str:
        """Whether the token stands in a question, in what someone says or thinks to be so, or in a plain statement."""
        sentence, clause = self.parse.sentences[token.sentence], self.clause_of(token)
        if any(self.parse.tokens[i].text == "?" for i in range(token.i, sentence.stop)):
            return "asked"
        return "reported" if clause and clause.role == "complement" else "stated"

    def linked(self, token: Token) -> Iterator[Token]:
        """Whom a preposition ties to the word: "a sister of Tom", "in love with Tom"."""
        for link in self.parse.children(token):
            if link.lower in function_words(self.language, "link"):
                yield from self.parse.children(link, *self.language.labels.prepositional_object)

    def possessor(self, noun: Token) -> Token | None:
        """The word that says whose the noun is: "his", "Tom's", "des Grafen"."""
        labels = self.language.labels.possessor
        return next((x for x in self.parse.children(noun) if x.dep in labels or x.has("Poss=Yes")), None)
