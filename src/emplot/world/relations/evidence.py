"""All that a book gives on its relations, gathered once and free of any trained weights."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from emplot.language.encoder import Vectors
from emplot.model.story import Character
from emplot.narrative.story import Story
from emplot.world.relations.address_forms import AddressForms, find_address_forms
from emplot.world.relations.cues import RelationCue
from emplot.world.relations.name_cues import NameCounts, count_names, name_cues
from emplot.world.relations.noun_cues import noun_cues
from emplot.world.relations.nouns import RelationNoun, find_relation_nouns
from emplot.world.relations.passages import PairPassage, find_pair_passages
from emplot.world.relations.referents import Referents
from emplot.world.relations.tone import tone_features
from emplot.world.relations.word_cues import find_topics, word_cues


@dataclass(frozen=True, slots=True)
class CharacterTraits:
    """What a book shows of one character that bears on their relations.

    `roles` counts the nouns for a relation that stand for them, whoever the owner is. `age` is the mean of 1 for each
    description that says old and -1 for young. `scenes` are those with them present. `mentioned_at` and `named_at`
    hold the tokens of all their mentions, and of their names.
    """

    character: Character
    names: NameCounts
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
        return bool(self.names.uses) or self.character.narrator


@dataclass(frozen=True, slots=True)
class RelationEvidence:
    """A book's evidence on relations. `tones` has the tone features of each passage, and `topics` its topics."""

    people: Mapping[str, CharacterTraits]
    cues: Sequence[RelationCue]
    passages: Sequence[PairPassage]
    tones: Vectors
    topics: Sequence[frozenset[str]]
    address_forms: AddressForms
    length: int


def gather_relation_evidence(story: Story) -> RelationEvidence:
    """Find the story's cues for relations, its passages about pairs, and the traits of its characters."""
    referents, passages = Referents(story), find_pair_passages(story)
    nouns, topics, name_counts = find_relation_nouns(referents), find_topics(referents), count_names(referents)
    return RelationEvidence(
        people=_people(referents, nouns, name_counts),
        cues=[
            *noun_cues(referents, nouns),
            *word_cues(referents, topics, passages),
            *name_cues(referents, name_counts),
        ],
        passages=passages,
        tones=tone_features(story, passages),
        topics=[frozenset(topics[i] for i in passage.tokens if i in topics) for passage in passages],
        address_forms=find_address_forms(referents),
        length=len(story.text.content),
    )


def _people(
    referents: Referents, nouns: Sequence[RelationNoun], name_counts: Mapping[str, NameCounts]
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
            name_counts[who.id],
            mentioned_at[who.id],
            named_at[who.id],
            roles[who.id],
            sum(ages[who.id]) / (len(ages[who.id]) + 1),
            frozenset(number for number, scene in enumerate(story.scenes) if who.id in scene.present),
        )
        for who in story.characters
    }
