"""The events and links that a diagram of the causal graph draws."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import pairwise

from networkx.utils import UnionFind

from emplot.model.plot import Plot
from emplot.output.leading import leading_part

EventIdPair = tuple[str, str]


@dataclass(frozen=True, slots=True)
class Diagram:
    """The part of a plot that is drawn, with what the drawing adds to it.

    `indirect` joins a cause to an effect that it reaches by `causal` links through events that are left out. `order`
    joins neighbours that nothing else holds together; it is for the layout, and is not drawn. `titles` has each
    episode's heading by its id. A title that only repeats a drawn event gives way to a number.
    """

    plot: Plot
    indirect: tuple[EventIdPair, ...]
    order: tuple[EventIdPair, ...]
    titles: Mapping[str, str]


def make_diagram(plot: Plot, count: int | None = None, *, possible: bool = False) -> Diagram:
    """Choose what to draw: all, or `count` characters and events from all through the plot."""
    part = plot if count is None else leading_part(plot, count, spread=True)
    part = replace(part, links=tuple(link for link in part.links if possible or link.kind != "possible"))
    indirect = tuple(_indirect_causes(plot, {event.id for event in part.events}))
    joined, order = UnionFind(), []
    for ends in (*((link.cause, link.effect) for link in part.links), *indirect):
        joined.union(*ends)
    for before, after in pairwise(event.id for event in part.events):
        if joined[before] != joined[after]:
            joined.union(before, after)
            order.append((before, after))
    drawn = {event.text.rstrip(".") for event in part.events}
    titles = {
        episode.id: f"Episode {number}" if episode.title.rstrip(".") in drawn else f"{number}. {episode.title}"
        for number, episode in enumerate(plot.episodes, 1)
    }
    return Diagram(part, indirect, tuple(order), titles)


def _indirect_causes(plot: Plot, kept: set[str]) -> Iterator[EventIdPair]:
    """For each kept event whose causes are all left out, the nearest kept event that leads to it."""
    causes = defaultdict(list)
    for link in sorted(plot.links, key=lambda link: -(1 if link.score is None else link.score)):
        if link.kind == "causal":
            causes[link.effect].append(link.cause)
    for effect in (event.id for event in plot.events if event.id in kept and kept.isdisjoint(causes[event.id])):
        queue = list(causes[effect])
        for cause in queue:
            if cause in kept:
                yield cause, effect
                break
            queue += [earlier for earlier in causes[cause] if earlier not in queue]
