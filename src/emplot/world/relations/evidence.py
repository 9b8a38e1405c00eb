"""All that a book gives on its relations, gathered once and free of any trained weights."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from emplot.language.encoder import Vectors
from emplot.model.story import Character
from emplot.narrative.story import Story
from emplot.world.relations.address_forms import Manners, manners_in
from emplot.world.relations.cues import Cue
from emplot.world.relations.name_cues import NameCounts, name_cues, namings_of
from emplot.world.relations.noun_cues import noun_cues
from emplot.world.relations.nouns import RelationNoun, nouns_in
from emplot.world.relations.passages import PairPassage, passages_in
from emplot.world.relations.referents import Referents
from emplot.world.relations.tone import tone_features
from emplot.world.relations.word_cues import topics_in, word_cues


@dataclass(frozen=True, slots=True)
class CharacterTraits:
    """`roles` counts the nouns for a relation that stand for this character, whoever their owner is.

    `age` is the mean of 1 for each description that says old and -1 for young. `scenes` are those with them present.
    `mentioned_at` and `named_at` hold the tokens of all their mentions, and of their names.
    """

    character: Character
    naming: NameCounts
    mentioned_at: Sequence[int]
    named_at: Sequence[int]
    roles: Counter[str]
    age: float
    scenes: frozenset[int]

    @property
    def mentions(self) -> int:
        return len(self.mentioned_at)

    @property
    def named(self) -> bool:
        return bool(self.naming.uses) or self.character.narrator


@dataclass(frozen=True, slots=True)
class RelationEvidence:
    """`tones` has a row of tone features for each passage, and `topics` the topics of its words."""

    people: Mapping[str, CharacterTraits]
    cues: Sequence[Cue]
    passages: Sequence[PairPassage]
    tones: Vectors
    topics: Sequence[frozenset[str]]
    manners: Manners
    length: int


def evidence_in(story: Story) -> RelationEvidence:
    referents, passages = Referents(story), passages_in(story)
    nouns, topics, namings = nouns_in(referents), topics_in(referents), namings_of(referents)
    return RelationEvidence(
        people=_people(referents, nouns, namings),
        cues=[*noun_cues(referents, nouns), *word_cues(referents, topics, passages), *name_cues(referents, namings)],
        passages=passages,
        tones=tone_features(story, passages),
        topics=[frozenset(topics[i] for i in passage.tokens if i in topics) for passage in passages],
        manners=manners_in(referents),
        length=len(story.text.content),
    )


def _people(
    referents: Referents, nouns: Sequence[RelationNoun], namings: Mapping[str, NameCounts]
) -> dict[str, CharacterTraits]:
    story = referents.story
    roles: dict[str, Counter[str]] = defaultdict(Counter)
    for noun in nouns:
        equal = noun.phrase.same_as if noun.phrase and noun.phrase.same_as is not None else noun.token.i
        if party := referents.at(equal):
            roles[party[0]][noun.role] += 1
    ages: dict[str, list[int]] = defaultdict(list)
    for phrase in referents.phrases:
        if phrase.kind == "description" and (party := referents.at(phrase.head)):
            ages[party[0]].append(phrase.age)
    mentioned_at, named_at = defaultdict[str, list[int]](list), defaultdict[str, list[int]](list)
    for mention in story.mentions:
        token = story.parse.covering(mention).start
        mentioned_at[mention.character].append(token)
        if mention.kind == "name":
            named_at[mention.character].append(token)
    return {
        who.id: CharacterTraits(
            who,
            namings[who.id],
            mentioned_at[who.id],
            named_at[who.id],
            roles[who.id],
            sum(ages[who.id]) / (len(ages[who.id]) + 1),
            frozenset(number for number, scene in enumerate(story.scenes) if who.id in scene.present),
        )
        for who in story.characters
    }
