"""The centrality, role and polarity of each character, and the personal weight of each scene."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean
from typing import Literal

from emplot.model.story import Character, Scene
from emplot.network.closeness import temporal_closeness

DIGITS = 6
# Shares of the cast's highest, chosen by reading stories. Closeness alone would favour anyone who meets the lead late.
MAIN_CENTRALITY = 0.55
MAIN_PRESENCE = 0.2
MAIN_SCENES = 3  # And at least so many scenes, or half of the lead's if that is less.
FAINT_VALENCE = 0.02  # About the standard error of a lead's valence in a short story. Nearer to 0, its sign is chance.


def with_centrality(
    characters: Sequence[Character], scenes: Sequence[Scene]
) -> tuple[tuple[Character, ...], tuple[Scene, ...]]:
    """Return the characters with centrality, role and polarity, most central first, and the scenes with their weight.

    Of two equally central characters the one in more scenes comes first, and then the one that was given first.
    """
    steps = [scene.present for scene in scenes]
    centrality, teneto = temporal_closeness(steps), temporal_closeness(steps, "teneto")
    appearances = Counter(character for step in steps for character in step)
    highest, most_appearances = max(centrality.values(), default=0.0), max(appearances.values(), default=0)
    main_appearances = max(MAIN_PRESENCE * most_appearances, min(MAIN_SCENES, most_appearances / 2))

    def with_role(character: Character) -> Character:
        closeness, scene_count = centrality.get(character.id, 0.0), appearances[character.id]
        main = scene_count > 0 and closeness >= MAIN_CENTRALITY * highest and scene_count >= main_appearances
        return replace(
            character,
            centrality=round(closeness, DIGITS),
            teneto_closeness=round(teneto.get(character.id, 0.0), DIGITS),
            role="main" if main else "supporting",
            polarity=_polarity(character.valence),
        )

    def with_weight(scene: Scene) -> Scene:
        weight = round(fmean(centrality[who] for who in scene.present), DIGITS) if scene.present else None
        return replace(scene, weight=weight)

    cast = sorted(map(with_role, characters), key=lambda character: (-character.centrality, -appearances[character.id]))
    return tuple(cast), tuple(map(with_weight, scenes))


def _polarity(valence: float | None) -> Literal["positive", "negative"] | None:
    if valence is None or abs(valence) < FAINT_VALENCE:
        return None
    return "positive" if valence > 0 else "negative"
