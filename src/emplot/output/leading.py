"""A plot cut down to its leading characters and events, for a picture that can be read."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from emplot.model.causal import Link
from emplot.model.plot import Plot

INDIRECT = "By way of events that are left out."


def leading_part(plot: Plot, count: int, *, bridged: bool = False) -> Plot:
    """The `count` most central characters and most important events, with the links among them.

    `bridged` adds links with the reason `INDIRECT`, without which a novel's picture falls apart into single events.
    """
    cast = {who.id for who in plot.characters[:count]}
    kept = {event.id for event in sorted(plot.events, key=lambda event: -event.importance)[:count]}
    episodes = (replace(p, events=tuple(event for event in p.events if event in kept)) for p in plot.episodes)
    links = tuple(link for link in plot.links if {link.cause, link.effect} <= kept)
    return replace(
        plot,
        characters=plot.characters[:count],
        mentions=tuple(mention for mention in plot.mentions if mention.character in cast),
        scenes=tuple(
            replace(
                scene,
                present=tuple(who for who in scene.present if who in cast),
                interactions=tuple(met for met in scene.interactions if cast.issuperset(met.characters)),
            )
            for scene in plot.scenes
        ),
        events=tuple(event for event in plot.events if event.id in kept),
        links=(*links, *(_bridges(plot, kept) if bridged else ())),
        pruned=tuple(link for link in plot.pruned if {link.cause, link.effect} <= kept),
        episodes=tuple(episode for episode in episodes if episode.events),
    )


def _bridges(plot: Plot, kept: set[str]) -> Iterator[Link]:
    """For each kept event whose causes are all left out, a link from the nearest kept event that leads to it."""
    causes = defaultdict(list)
    for link in sorted(plot.links, key=lambda link: -(1 if link.score is None else link.score)):
        if link.kind == "causal":
            causes[link.effect].append(link.cause)
    for effect in (event.id for event in plot.events if event.id in kept and kept.isdisjoint(causes[event.id])):
        queue = list(causes[effect])
        for cause in queue:
            if cause in kept:
                yield Link(cause=cause, effect=effect, reason=INDIRECT, step="connect")
                break
            queue += [earlier for earlier in causes[cause] if earlier not in queue]
