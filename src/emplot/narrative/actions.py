"""Subject-verb-object triples from the narration."""

from collections.abc import Mapping
from typing import NamedTuple

from emplot.language.clause import Clause
from emplot.language.parse import Parse, Token
from emplot.model.text import Span, within
from emplot.narrative.narration import Narration

CONTENT_CLASSES = frozenset({"NOUN", "VERB", "ADJ", "ADV"})  # The German tagger calls a predicate adjective ADV.
LONGEST_LIST = 6  # Of coordinated subjects or objects. An inventory would otherwise outweigh its whole scene.


class Triple(NamedTuple):
    """The subject, verb and object of a clause. A subject or an object is a character's id, or else a lemma.

    Attributes:
        scene: The index of its scene.
        characters: The subject and the object, as far as they are characters, each once.
        words: The lemmas that carry its meaning. A negated clause has none: "she was not afraid" tells of no fear.
    """

    clause: Clause
    scene: int
    subject: str | None
    object: str | None
    subject_is_character: bool
    object_is_character: bool
    characters: tuple[str, ...]
    words: tuple[str, ...]


def extract_triples(scene: Span, index: int, narration: Narration) -> list[Triple]:
    """The triples of the scene with that index: one for each pair of an agent and a patient in a clause.

    What a copula says of its subject stands as its object.
    """
    words = narration.parse.language.words
    light, phase, unrealised = (words.group("verbs", group) for group in ("light", "phase", "unrealised"))
    triples: list[Triple] = []
    for clause in within(scene, narration.clauses):
        objects = clause.patients or (() if clause.complement is None else (clause.complement,))
        says_something = objects or (clause.agents and clause.verb not in light and clause.verb not in phase)
        describes = clause.passive and clause.tense is None and not clause.agents  # "The dog, exhausted, slept."
        if not says_something or describes or clause.modal in unrealised or not clause.verb[:1].isalpha():
            continue
        verbs = () if clause.verb in light else (clause.verb,)
        distinct: dict[object, Triple] = {}
        for agent in clause.agents[:LONGEST_LIST] or (None,):
            for patient in objects[:LONGEST_LIST] or (None,):
                triple = _triple(clause, index, agent, patient, verbs, narration)
                sides = (triple.subject, triple.object, triple.subject_is_character, triple.object_is_character)
                distinct.setdefault(sides, triple)
        triples += distinct.values()
    return triples


def _triple(
    clause: Clause, scene: int, agent: int | None, patient: int | None, verbs: tuple[str, ...], narration: Narration
) -> Triple:
    """`agent` and `patient` are tokens, and `verbs` holds the clause's verb unless that is a light one."""
    characters = {i: narration.referents[i] for i in (agent, patient) if i is not None and i in narration.referents}
    # In "he was a sailor" both are the same character, but the noun is what the clause tells.
    if clause.complement in characters and len(characters) == 2 and len(set(characters.values())) == 1:
        del characters[clause.complement]
    subject, subject_words = _participant(agent, characters, clause, narration.parse)
    object_, object_words = _participant(patient, characters, clause, narration.parse)
    is_character = agent in characters, patient in characters
    involved = dict.fromkeys(
        who for who, counts in zip((subject, object_), is_character, strict=True) if who and counts
    )
    words = () if clause.negated else (*verbs, *subject_words, *object_words)
    return Triple(clause, scene, subject, object_, *is_character, tuple(involved), words)


def _participant(
    index: int | None, characters: Mapping[int, str], clause: Clause, parse: Parse
) -> tuple[str | None, tuple[str, ...]]:
    """The character or lemma at a token, and that lemma again if it is a content word."""
    if index is None:
        return None, ()
    token = parse.tokens[index]
    if clause.negated and token.lower in parse.language.words.group("function-words", "nobody"):
        return None, ()
    if index in characters:
        return characters[index], ()
    lemma = _base_form(token)
    return lemma, (lemma,) if token.pos in CONTENT_CLASSES and token.text[0].isalpha() else ()


def _base_form(token: Token) -> str:
    """A noun in the nominative singular is its own lemma, whatever the lemmatiser makes of it."""
    if token.pos == "PRON":
        return token.lower
    return token.text if token.has("Case=Nom") and token.has("Number=Sing") and token.pos == "NOUN" else token.lemma
