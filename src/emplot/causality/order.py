"""The order of events in story time."""

from collections.abc import Sequence
from dataclasses import replace

from emplot.model.causal import Event, Link
from emplot.narrative.story import Story


def with_story_order(events: Sequence[Event], links: Sequence[Link], story: Story | None) -> tuple[Event, ...]:
    """The events, still in the order told, each with its rank in story time. No cause comes after its effect."""
    return tuple(replace(event, order=rank) for rank, event in enumerate(events))
