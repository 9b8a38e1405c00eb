"""Cues from nouns for a relation: "his sister Mary", "Come, father", "Aunt Janet", "the two friends"."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import replace
from itertools import islice

from emplot.language.mention_candidate import MentionCandidate
from emplot.language.parse import Token
from emplot.model.story import Mention
from emplot.model.text import index_at
from emplot.world.relations.cues import CueSource, RelationCue
from emplot.world.relations.lexicon import function_words
from emplot.world.relations.noun_traits import noun_traits
from emplot.world.relations.nouns import RelationNoun, is_part_of_name, is_unreal, owners_of
from emplot.world.relations.passages import Party, certainty_of
from emplot.world.relations.referents import Referents

REACH = 60  # Tokens, about three sentences, within which a noun's bearer or owner is looked for.
MOST_GUESSES = 5  # Bearers that are tried for a noun whose own the text does not state.
MOST_OWNERS = 3  # Likewise, for "the mother" with no owner.

Bearer = tuple[Party, CueSource, int]  # Who, by what, and how many tokens away.


def noun_cues(referents: Referents, nouns: Sequence[RelationNoun]) -> Iterator[RelationCue]:
    """A cue for each noun and each pair of characters who may be its bearer and its owner."""
    equated: dict[int, list[MentionCandidate]] = defaultdict(list)
    for phrase in referents.phrases:
        if phrase.same_as is not None:
            equated[phrase.same_as].append(phrase)
    for noun in nouns:
        stated = list(_stated_bearers(referents, noun, equated))
        owners = list(owners_of(referents, noun, stated[0][0][0] if stated else None))
        if not owners and not noun.whose:
            yield from _ownerless(referents, noun, stated)
        for owner, how in owners:
            bearers = stated if stated and noun.phrase else [*stated, *_guessed_bearers(referents, noun)]
            fitting = list(islice(_fitting(referents, noun, bearers, {owner[0]}), MOST_GUESSES))
            for rank, (bearer, source, distance) in enumerate(fitting):
                yield _cue(referents, noun, bearer, owner, source, distance, how, f"{rank + 1} of {len(fitting)}")


def _cue(
    referents: Referents,
    noun: RelationNoun,
    bearer: Party,
    owner: Party,
    source: CueSource,
    distance: int,
    *traits: str,
) -> RelationCue:
    sentence, unreal = referents.sentence_at(noun.token.i), is_unreal(referents, noun)
    return RelationCue(
        start=sentence.start,
        end=sentence.end,
        bearer=bearer[0],
        owner=owner[0],
        role="lover" if unreal and noun.role == "spouse" else noun.role,  # "Be my wife" is said by a lover.
        source=source,
        word=noun.word,
        token=noun.token.i,
        bearer_certainty=bearer[1],
        owner_certainty=owner[1],
        unreal=unreal,
        spoken=bool(referents.story.narration.spoken[noun.token.i]),
        distance=distance,
        traits=(*traits, *noun_traits(referents, noun, bearer[0], owner[0], distance)),
    )


def _fitting(
    referents: Referents, noun: RelationNoun, bearers: Sequence[Bearer], excluded: Set[str]
) -> Iterator[Bearer]:
    """Each character once, if their gender does not speak against it."""
    seen = set(excluded)
    for bearer in bearers:
        who = bearer[0][0]
        if who not in seen and (not noun.gender or referents.genders[who] in (None, noun.gender)):
            seen.add(who)
            yield bearer


def _stated_bearers(
    referents: Referents, noun: RelationNoun, equated: Mapping[int, Sequence[MentionCandidate]]
) -> Iterator[Bearer]:
    """Whom the grammar of the sentence makes the noun's bearer."""
    phrase, here = noun.phrase, noun.token.i
    found: list[tuple[int, CueSource]] = []
    if referents.name_at(here + 1) and not noun.token.has("Number=Plur"):
        found.append((here + 1, "title" if is_part_of_name(referents, noun) else "apposition"))
    if phrase and phrase.same_as is not None and not phrase.addressed:
        found.append((phrase.same_as, "predicate" if phrase.predicate else "apposition"))
    if phrase:
        found += [(x.head, "apposition") for x in equated.get(here, ()) if x.kind == "name" and not x.addressed]
        found += [(x, "beside") for x in _names_beside(referents, noun)]
    else:
        found += [(x, "apposition") for x in _listed_after(referents, noun.token)]
    named = referents.at(noun.whose.i) if noun.whose and referents.name_at(noun.whose.i) else None
    bearers = [(party, source, token - here) for token, source in found if (party := referents.at(token))]
    return _fitting(referents, noun, bearers, {named[0]} if named else set())


def _names_beside(referents: Referents, noun: RelationNoun) -> Iterator[int]:
    """A name that only a comma or a dash parts from the noun. The parser misses many such appositions."""
    tokens = referents.parse.tokens
    last = noun.whose.i if noun.whose and noun.whose.i > noun.token.i else noun.token.i
    first = noun.first
    if noun.whose and noun.whose.i == first and (owner := referents.name_at(first)):
        first = referents.parse.covering(owner).start
    speech = referents.speech_at(noun.token.i)
    for mark, token in ((last + 1, last + 2), (first - 1, first - 2)):
        name = referents.name_at(token)
        if name and tokens[mark].text in (",", "--", "(") and not (speech and speech.addressee == name.character):
            yield token


def _listed_after(referents: Referents, plural: Token) -> Iterator[int]:
    """The names in "his daughters, Cora and Alice", and in "Cora and Alice, his daughters"."""
    parse, language = referents.parse, referents.language
    waiting = parse.children(plural, *language.labels.apposition)
    if plural.dep in language.labels.apposition:
        waiting.append(parse.tokens[plural.head])
    while waiting:
        token = waiting.pop()
        waiting += parse.children(token, *language.labels.conjunct, *language.labels.coordinator)
        if referents.name_at(token.i):
            yield token.i


def _guessed_bearers(referents: Referents, noun: RelationNoun) -> Iterator[Bearer]:
    """The one spoken to, the cast's choice, those named close by, and the others who are in the scene."""
    here, story = noun.token.i, referents.story
    speech = referents.speech_at(here)
    if noun.phrase and noun.phrase.addressed and speech and speech.addressee:
        yield (speech.addressee, certainty_of(speech.addressee_certainty)), "address", 0
    if party := referents.at(here):
        yield party, "reference", 0
    for distance, mention in _nearest(referents, here):
        if mention.kind == "name":
            yield (mention.character, 1.0), "neighbour", distance
    scene = index_at(noun.token.start, story.scenes)
    if scene is not None and noun.role not in ("friend", "enemy"):
        yield from (((who, 1.0), "present", len(story.scenes[scene].present)) for who in story.scenes[scene].present)


def _nearest(referents: Referents, token: int) -> list[tuple[int, Mention]]:
    return sorted(referents.around(token, REACH), key=lambda near: abs(near[0]))


def _ownerless(referents: Referents, noun: RelationNoun, stated: Sequence[Bearer]) -> Iterator[RelationCue]:
    """ "The two friends" may be the two who were last mentioned, and "the mother" that of someone close by."""
    here, tokens = noun.token.i, referents.parse.tokens
    near: list[Bearer] = [
        ((x.character, certainty_of(x.certainty)), "bridge", at) for at, x in _nearest(referents, here)
    ]
    beside = [tokens[i].lower for i in range(here + 1, min(here + 3, len(tokens)))]
    joined = len(beside) == 2 and beside[0] in function_words(referents.language, "and")
    mutual = joined and noun.role in ("sibling", "spouse") and referents.role_of(beside[1]) == noun.role
    if mutual or noun.word in function_words(referents.language, "pair"):
        speech, sentence = referents.speech_at(here), referents.parse.sentences[noun.token.sentence]
        says_we = any(tokens[i].lower in function_words(referents.language, "we") for i in sentence)
        if says_we and speech and speech.speaker and speech.addressee:
            near = [((speech.speaker, 1.0), "pair", 0), ((speech.addressee, 1.0), "pair", 0)]
        pair = list(islice(_fitting(referents, replace(noun, gender="") if mutual else noun, near, set()), 2))
        if len(pair) == 2:
            yield _cue(referents, noun, pair[0][0], pair[1][0], "pair", abs(pair[1][2]))
    elif noun.phrase and noun.phrase.determiner != "indefinite" and noun.phrase.sort not in ("anyone", "young"):
        bearer = stated[0][0] if stated else referents.at(here)
        others = _fitting(referents, replace(noun, gender=""), near, {bearer[0]}) if bearer else iter(())
        for rank, (owner, _, distance) in enumerate(islice(others, MOST_OWNERS)):
            traits = f"owner {rank + 1} nearest", f"bearer {'stated' if stated else 'guessed'}"
            yield _cue(referents, noun, bearer or owner, owner, "bridge", distance, *traits)
