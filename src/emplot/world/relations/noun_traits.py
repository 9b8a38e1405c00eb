"""What speaks for and against a character as the bearer or the owner of one noun."""

from collections.abc import Iterator

from emplot.model.text import index_at
from emplot.world.relations.lexicon import function_words
from emplot.world.relations.nouns import RelationNoun
from emplot.world.relations.referents import Referents

REACH = 30  # Tokens, about a sentence, within which other mentions bear on the noun.
# By these the bearer is in the sentence as someone else. Nobody says "my sister" to her, or of herself.
CLASHES = frozenset({"bearer says it", "bearer hears it", "bearer joined by and", "bearer in the clause"})


def noun_traits(referents: Referents, noun: RelationNoun, bearer: str, owner: str, distance: int) -> Iterator[str]:
    """The binary features of one noun's cue. `distance` is from the noun to the mention of one of the two."""
    here, story = noun.token.i, referents.story
    voice, speech = referents.voice_at(here), referents.speech_at(here)
    yield referents.stance_at(noun.token)
    for name, who in (("bearer", bearer), ("owner", owner)):
        if voice and voice[0] == who:
            yield f"{name} says it"
        if speech and speech.addressee == who:
            yield f"{name} hears it"
    if (scene := index_at(noun.token.start, story.scenes)) is not None:
        present = story.scenes[scene].present
        yield f"{'spoken' if speech else 'narrated'}, bearer {'present' if bearer in present else 'absent'}"
    if noun.phrase and noun.phrase.speaks:
        yield "speech tag"
    if noun.phrase and noun.phrase.addressed:
        yield "addressed"
    if noun.phrase:
        yield from (f"adjective {word}" for word in noun.phrase.adjectives[:1])
    if (chosen := referents.at(here)) and chosen[0] != bearer:
        yield "the cast takes it for another"
    yield from _by_neighbours(referents, noun, bearer, owner)
    if 0 <= here + distance < len(referents.parse.tokens) and distance:
        other = referents.parse.tokens[here + distance]
        same_paragraph = other.paragraph == noun.token.paragraph
        yield "same sentence" if other.sentence == noun.token.sentence else f"same paragraph {same_paragraph}"


def _by_neighbours(referents: Referents, noun: RelationNoun, bearer: str, owner: str) -> Iterator[str]:
    here, tokens = noun.token.i, referents.parse.tokens
    near = [
        (here + distance, x) for distance, x in referents.around(here, REACH) if x is not referents.mentions.get(here)
    ]
    own = [token for token, x in near if x.character == bearer]
    if any(_are_joined(referents, noun, token) for token in own):
        yield "bearer joined by and"
    elif (clause := referents.clause_of(noun.token)) and any(referents.clause_of(tokens[x]) is clause for x in own):
        yield "bearer in the clause"
    gender = referents.genders[bearer]
    following = (x for token, x in near if token > here and x.character != owner)
    if next_one := next((x for x in following if referents.genders[x.character] == gender), None):
        yield f"next {next_one.kind} is {'the bearer' if next_one.character == bearer else 'another'}"
    if noun.whose and referents.manner_at(noun.whose.i) == "person 3":
        earlier = [x for token, x in near if token < noun.whose.i]
        rivals = {x.character for x in earlier if referents.genders[x.character] == referents.genders[owner]}
        named = any(x.character == owner and x.kind == "name" for x in earlier)
        yield f"owner {'just' if named else 'not'} named, {'a' if rivals - {owner} else 'no'} rival"


def _are_joined(referents: Referents, noun: RelationNoun, token: int) -> bool:
    """As in "her father and Mary", and in "Mary and her father"."""
    tokens, joints = referents.parse.tokens, function_words(referents.language, "and")
    if token > noun.token.i:
        return token == noun.token.i + 2 and tokens[token - 1].lower in joints
    return referents.parse.covering(referents.mentions[token]).stop == noun.first - 1 and (
        tokens[noun.first - 1].lower in joints
    )
