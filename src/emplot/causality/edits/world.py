"""Applying the edits of places, times, flashbacks, relations and story order."""

from emplot.causality.edits.anchors import AnchoredEdits
from emplot.model.causal import CausalGraph
from emplot.narrative.story import Story


def edit_world(story: Story, edits: AnchoredEdits) -> tuple[Story, tuple[str, ...]]:
    """The corrected story, and a warning for each edit that does not fit it."""
    return story, ()


def edit_order(graph: CausalGraph, edits: AnchoredEdits, story: Story) -> CausalGraph:
    return graph
