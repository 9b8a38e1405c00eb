"""A scene's, an action's and a character's measures, put together."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import replace

from emplot.model.story import Action, Character, Scene
from emplot.model.text import Span
from emplot.narrative.actions import Triple
from emplot.narrative.affect.norms import Affect, mean_affect
from emplot.narrative.interactions import added_kinds, find_interactions, kind_scores, talk_share
from emplot.narrative.kinds import ActionKind
from emplot.narrative.narration import Narration
from emplot.narrative.story import Cast


def measure_scene(
    span: Span,
    present: Set[str],
    triples: Sequence[Triple],
    narration: Narration,
    cast: Cast,
    kinds: Sequence[ActionKind],
    ratings: Mapping[str, Affect],
) -> Scene:
    """Everything but weight and relevance, which need the temporal and the causal graph."""
    affect = mean_affect((word for triple in triples for word in triple.words), ratings)
    scores = kind_scores(triples, kinds, narration)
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
        interactions=find_interactions(span, present, triples, cast.dialogue, kinds, ratings, narration),
    )


def rate_action(triple: Triple, ratings: Mapping[str, Affect]) -> Action:
    affect = mean_affect(triple.words, ratings)
    return replace(triple.action, valence=affect.valence, arousal=affect.arousal)


def rate_characters(
    characters: Iterable[Character], triples: Iterable[Triple], ratings: Mapping[str, Affect]
) -> tuple[Character, ...]:
    """Each with the mean of the words in the triples of which it is the subject or the object."""
    words: dict[str, list[str]] = defaultdict(list)
    for triple in triples:
        for who in triple.characters:
            words[who] += triple.words
    affects = ((character, mean_affect(words[character.id], ratings)) for character in characters)
    return tuple(replace(character, valence=x.valence, arousal=x.arousal) for character, x in affects)
