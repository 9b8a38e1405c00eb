"""The measures of scenes, actions and characters: affect, kinds of action and talk."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import replace

from emplot.model.story import Action, Character, Scene
from emplot.model.text import Span
from emplot.narrative.actions import Triple
from emplot.narrative.affect.norms import Affect, mean_affect
from emplot.narrative.interactions import added_kinds, find_interactions, kind_scores, matching_kinds, talk_share
from emplot.narrative.kinds import ActionKind
from emplot.narrative.narration import Narration


def measure_scene(
    span: Span,
    present: Set[str],
    triples: Sequence[Triple],
    narration: Narration,
    kinds: Sequence[ActionKind],
    ratings: Mapping[str, Affect],
) -> Scene:
    """A scene with its measures, but for weight and relevance, which need the temporal and the causal graph."""
    affect = mean_affect((word for triple in triples for word in triple.words), ratings)
    triple_kinds = [matching_kinds(triple, kinds, narration) for triple in triples]
    scores = kind_scores(triple_kinds, kinds, len(triples))
    return Scene(
        span.start,
        span.end,
        present=tuple(sorted(present)),
        valence=affect.valence,
        arousal=affect.arousal,
        fight=scores["fight"],
        erotic=scores["erotic"],
        talk=talk_share(span, narration),
        kinds=added_kinds(scores),
        interactions=find_interactions(span, present, triples, triple_kinds, kinds, ratings, narration),
    )


def rate_action(triple: Triple, ratings: Mapping[str, Affect]) -> Action:
    """The triple as an action, with the mean affect of its words."""
    clause, affect = triple.clause, mean_affect(triple.words, ratings)
    return Action(
        clause.start,
        clause.end,
        triple.scene,
        triple.subject,
        clause.verb,
        triple.object,
        negated=clause.negated,
        subject_is_character=triple.subject_is_character,
        object_is_character=triple.object_is_character,
        valence=affect.valence,
        arousal=affect.arousal,
    )


def rate_characters(
    characters: Iterable[Character], triples: Iterable[Triple], ratings: Mapping[str, Affect]
) -> tuple[Character, ...]:
    """The characters, each with the mean affect of the triples of which it is the subject or the object."""
    words: dict[str, list[str]] = defaultdict(list)
    for triple in triples:
        for who in triple.characters:
            words[who] += triple.words
    affects = ((character, mean_affect(words[character.id], ratings)) for character in characters)
    return tuple(replace(character, valence=x.valence, arousal=x.arousal) for character, x in affects)
