"""Subject-verb-object triples from the narration."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

from emplot.language.clause import Clause
from emplot.language.parse import Token
from emplot.model.story import Action
from emplot.model.text import Span, within
from emplot.narrative.narration import Narration

CONTENT_CLASSES = frozenset({"NOUN", "VERB", "ADJ", "ADV"})  # The German tagger calls a predicate adjective ADV.
LONGEST_LIST = 6  # Of coordinated subjects or objects. An inventory would otherwise outweigh its whole scene.


@dataclass(frozen=True, slots=True)
class Triple:
    """An action with what its measures rest on: the lemmas that carry its meaning, and the clause that tells it.

    What is denied has no such lemmas: "she was not afraid" tells of no fear.
    """

    action: Action
    words: tuple[str, ...]
    clause: Clause

    @property
    def characters(self) -> tuple[str, ...]:
        """The subject and the object, as far as they are characters."""
        action = self.action
        sides = ((action.subject, action.subject_is_character), (action.object, action.object_is_character))
        return tuple(dict.fromkeys(who for who, is_character in sides if who and is_character))


def extract_triples(scene: Span, number: int, narration: Narration) -> list[Triple]:
    """One triple for each pair of an agent and a patient. What a copula says of its subject stands as its object."""
    return [triple for clause in within(scene, narration.clauses) for triple in _triples(clause, number, narration)]


def _triples(clause: Clause, scene: int, narration: Narration) -> Iterator[Triple]:
    tokens, referents = narration.parse.tokens, narration.referents
    language = narration.parse.language
    light = clause.verb in language.words.group("verbs", "light")
    objects = clause.patients or (() if clause.complement is None else (clause.complement,))
    helps = light or clause.verb in language.words.group("verbs", "phase")
    describes = clause.passive and clause.tense is None and not clause.agents  # "The dog, exhausted, slept."
    unrealised = clause.modal in language.words.group("verbs", "unrealised")
    if not clause.verb[:1].isalpha() or describes or unrealised or not (objects or (clause.agents and not helps)):
        return

    def named(token: int | None, cast: dict[int, str]) -> str | None:
        if token is None or (
            clause.negated and tokens[token].lower in language.words.group("function-words", "nobody")
        ):
            return None
        return cast.get(token) or _base_form(tokens[token])

    seen = set()
    sides: list[tuple[int | None, ...]] = [side[:LONGEST_LIST] or (None,) for side in (clause.agents, objects)]
    for agent, patient in product(*sides):
        # In "he was a sailor" both are the same character, but the noun is what the clause tells.
        cast = {i: referents[i] for i in (agent, patient) if i is not None and i in referents}
        if clause.complement in cast and len(cast) == 2 and len(set(cast.values())) == 1:
            del cast[clause.complement]
        action = Action(
            clause.start,
            clause.end,
            scene,
            named(agent, cast),
            clause.verb,
            named(patient, cast),
            negated=clause.negated,
            subject_is_character=agent in cast,
            object_is_character=patient in cast,
        )
        if action not in seen:
            seen.add(action)
            things = [tokens[i] for i in (agent, patient) if i is not None and i not in cast]
            words = [_base_form(thing) for thing in things if thing.pos in CONTENT_CLASSES and thing.text[0].isalpha()]
            yield Triple(action, () if clause.negated else tuple(words) if light else (clause.verb, *words), clause)


def _base_form(token: Token) -> str:
    """A noun in the nominative singular is its own lemma, whatever the lemmatiser makes of it."""
    if token.pos == "PRON":
        return token.lower
    return token.text if token.has("Case=Nom") and token.has("Number=Sing") and token.pos == "NOUN" else token.lemma
