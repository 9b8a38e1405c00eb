"""Subject-verb-object triples from the narration."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

from emplot.language.clause import Clause
from emplot.language.words import word_list
from emplot.model.story import Action
from emplot.model.text import Span, within
from emplot.narrative.narration import Narration

CONTENT_CLASSES = frozenset({"NOUN", "VERB", "ADJ", "ADV"})  # The German tagger calls a predicate adjective ADV.
LONGEST_LIST = 6  # Of coordinated subjects or objects. An inventory would otherwise outweigh its whole scene.


@dataclass(frozen=True, slots=True)
class Triple:
    """An action with what its measures rest on: the lemmas that carry its meaning, and the clause that tells it."""

    action: Action
    words: tuple[str, ...]
    clause: Clause

    @property
    def characters(self) -> tuple[str, ...]:
        """The subject and the object, as far as they are characters."""
        action = self.action
        sides = ((action.subject, action.subject_is_character), (action.object, action.object_is_character))
        return tuple(dict.fromkeys(who for who, is_character in sides if who and is_character))


def triples_in(scene: Span, number: int, narration: Narration) -> list[Triple]:
    """One triple for each pair of an agent and a patient. What a copula says of its subject stands as its object."""
    return [triple for clause in within(scene, narration.clauses) for triple in _triples(clause, number, narration)]


def _triples(clause: Clause, scene: int, narration: Narration) -> Iterator[Triple]:
    tokens, referents = narration.parse.tokens, narration.referents
    light = clause.verb in word_list(narration.parse.language, "light-verbs")
    objects = clause.patients or (() if clause.complement is None else (clause.complement,))
    if not clause.verb[:1].isalpha() or not (objects or (clause.agents and not light)):
        return

    def named(token: int | None) -> str | None:
        if token is None:
            return None
        return referents.get(token) or (tokens[token].lower if tokens[token].pos == "PRON" else tokens[token].lemma)

    seen = set()
    sides: list[tuple[int | None, ...]] = [side[:LONGEST_LIST] or (None,) for side in (clause.agents, objects)]
    for agent, patient in product(*sides):
        action = Action(
            clause.start,
            clause.end,
            scene,
            named(agent),
            clause.verb,
            named(patient),
            negated=clause.negated,
            subject_is_character=agent in referents,
            object_is_character=patient in referents,
        )
        if action not in seen:
            seen.add(action)
            things = [tokens[i] for i in (agent, patient) if i is not None and i not in referents]
            words = [thing.lemma for thing in things if thing.pos in CONTENT_CLASSES and thing.lemma[:1].isalpha()]
            yield Triple(action, tuple(words) if light else (clause.verb, *words), clause)
