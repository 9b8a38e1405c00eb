"""Renaming the kinds of interaction that the user added, where they have the name of one of emplot's columns."""

from collections.abc import Mapping
from dataclasses import replace

from emplot.model.plot import Plot

# The columns and attributes beside which a kind stands, less those that a file of kinds is refused for.
_TAKEN = frozenset(
    ("place", "place_name", "time", "gap", "flashback", "together", "warmth", "relation", "parent", "employer")
)


def with_distinct_kinds(plot: Plot) -> Plot:
    """The user's kind `warmth` becomes `warmth_kind`, so that neither hides the other."""
    if all(_TAKEN.isdisjoint(scene.kinds) for scene in plot.scenes):
        return plot
    scenes = []
    for scene in plot.scenes:
        pairs = tuple(replace(pair, kinds=_renamed(pair.kinds)) for pair in scene.interactions)
        scenes.append(replace(scene, kinds=_renamed(scene.kinds), interactions=pairs))
    return replace(plot, scenes=tuple(scenes))


def _renamed(kinds: Mapping[str, float]) -> dict[str, float]:
    return {f"{name}_kind" if name in _TAKEN else name: score for name, score in kinds.items()}
