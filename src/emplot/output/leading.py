"""A plot cut down to its leading characters and events."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from emplot.model.causal import Event
from emplot.model.plot import Plot
from emplot.output.summary import by_importance


def leading_part(plot: Plot, count: int, *, spread: bool = False) -> Plot:
    """The `count` most central characters and most important events, with the links among them.

    `spread` takes the turning points, and other events from every stretch of the story. Otherwise a novel's picture
    shows one knot of the plot.
    """
    cast = {who.id for who in plot.characters[:count]}
    kept = {event.id for event in _ranked(plot.events, max(count // 3, 1) if spread else 1)[:count]}
    episodes = (replace(p, events=tuple(event for event in p.events if event in kept)) for p in plot.episodes)
    return replace(
        plot,
        characters=plot.characters[:count],
        mentions=tuple(mention for mention in plot.mentions if mention.character in cast),
        tellings=tuple(telling for telling in plot.tellings if telling.teller is None or telling.teller in cast),
        scenes=tuple(
            replace(
                scene,
                present=tuple(who for who in scene.present if who in cast),
                interactions=tuple(pair for pair in scene.interactions if cast.issuperset(pair.characters)),
            )
            for scene in plot.scenes
        ),
        relations=tuple(relation for relation in plot.relations if {relation.a, relation.b} <= cast),
        events=tuple(event for event in plot.events if event.id in kept),
        links=tuple(link for link in plot.links if {link.cause, link.effect} <= kept),
        pruned=tuple(link for link in plot.pruned if {link.cause, link.effect} <= kept),
        episodes=tuple(episode for episode in episodes if episode.events),
    )


def _ranked(events: Sequence[Event], stretches: int) -> list[Event]:
    """The turning points, then the most important event of each stretch, then the second of each, and so on."""
    stretch_of = {event.id: index * stretches // len(events) for index, event in enumerate(events)}
    taken: Counter[int] = Counter()
    ranks = {}
    for event in by_importance(events):
        taken[stretch_of[event.id]] += 1
        ranks[event] = 0 if event.turning else taken[stretch_of[event.id]]
    return sorted(ranks, key=ranks.__getitem__)
