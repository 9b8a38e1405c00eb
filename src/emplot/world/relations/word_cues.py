"""Cues from words of love, marriage, enmity and service: "he married her", "her hatred of Tom", "Yes, sir"."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

from emplot.language.parse import Token
from emplot.world.relations.cues import CueSource, RelationCue
from emplot.world.relations.lexicon import lexicon
from emplot.world.relations.passages import PairPassage, Party, party_of
from emplot.world.relations.referents import Referents

# What the one who does or says it is to the other, by the topics of `relation-words.txt`.
ROLES = {
    "love": "lover",
    "fond": "lover",
    "caress": "lover",
    "marry": "spouse",
    "betroth": "lover",
    "endear": "lover",
    "hate": "enemy",
    "harm": "enemy",
    "villain": "enemy",
    "befriend": "friend",
    "employ": "employer",
    "order": "employer",
    "serve": "employee",
    "defer": "employee",
}
_FORMS_OF_ADDRESS = frozenset({"endear", "defer"})


def find_topics(referents: Referents) -> dict[int, str]:
    """The topic of each token that has one."""
    listed = lexicon(referents.language, "relation-words")
    return {token.i: topic for token in referents.parse.tokens if (topic := listed.of(token))}


def word_cues(referents: Referents, topics: dict[int, str], passages: Sequence[PairPassage]) -> Iterator[RelationCue]:
    """A `verb` cue where the grammar ties two characters to such a word, and else a `topic` cue for its passage."""
    tokens, tied = referents.parse.tokens, set()
    for i, topic in topics.items():
        if topic in ROLES and topic not in _FORMS_OF_ADDRESS:
            for one, two in partners(referents, tokens[i]):
                tied.add(i)
                manners = f"{referents.manner_at(one)} to {referents.manner_at(two)}"
                doer, other = (party_of(referents.mentions[x]) for x in (one, two))
                yield _cue(referents, i, topic, doer, other, "verb", manners)
    for passage in passages:
        for i in passage.tokens:
            if i in tied or (topic := topics.get(i, "")) not in ROLES or passage.channel == "nearby":
                continue
            if topic not in _FORMS_OF_ADDRESS or passage.channel == "said_to":
                parties = (passage.source, passage.certainty), (passage.target, 1.0)
                cue = _cue(referents, i, topic, *parties, "topic", *_topic_traits(tokens[i], passage))
                yield replace(cue, word=f"{topic} {passage.channel}")


def _topic_traits(word: Token, passage: PairPassage) -> Iterator[str]:
    """Whether the two are those who are mentioned nearest to the word, and how."""
    nearest = dict.fromkeys(x.character for x in sorted(passage.mentions, key=lambda x: abs(x.start - word.start)))
    first_two = len({*list(nearest)[:2]} & {*passage.pair})
    yield f"{passage.channel} with {first_two} nearest and {len(nearest.keys() - {*passage.pair})} others"
    yield f"{len({x.character for x in passage.mentions if x.kind == 'name'} & {*passage.pair})} named"
    yield f"length {len(passage.tokens).bit_length()}"


def _cue(
    referents: Referents, token: int, topic: str, doer: Party, other: Party, source: CueSource, *traits: str
) -> RelationCue:
    word = referents.parse.tokens[token]
    sentence, unreal = referents.sentence_at(token), referents.is_unreal(word)
    return RelationCue(
        start=sentence.start,
        end=sentence.end,
        bearer=doer[0],
        owner=other[0],
        role="lover" if topic == "marry" and unreal else ROLES[topic],
        source=source,
        word=topic,
        token=token,
        bearer_certainty=doer[1],
        owner_certainty=other[1],
        unreal=unreal,
        spoken=bool(referents.story.narration.spoken[token]),
        traits=(*traits, referents.stance_at(word), f"lemma {word.lemma.lower()}"),
    )


def partners(referents: Referents, word: Token) -> Iterator[tuple[int, int]]:
    """The tokens of who does it, and to whom. A noun or participle takes them from its possessor or its clause."""
    clause = referents.clause_of(word)
    if clause is None:
        return
    doers, others = list(clause.agents or clause.subjects), [x.i for x in referents.linked(word)]
    if clause.head == word.i:
        others += [*clause.patients, *(clause.subjects if clause.passive else ())]
        others = others or doers[1:]  # "Tom and Mary married."
    elif whose := referents.possessor(word):
        doers = [whose.i]
    elif word.head == clause.head:
        others += [x.i for x in referents.linked(referents.parse.tokens[clause.head])]
    mentions = referents.mentions
    for doer, other in product(doers, dict.fromkeys(others)):
        if doer in mentions and other in mentions and mentions[doer].character != mentions[other].character:
            yield doer, other
