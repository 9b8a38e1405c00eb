"""A plot cut down to its leading characters and events, for a picture that can be read."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from emplot.model.causal import Event, Link
from emplot.model.plot import Plot

INDIRECT = "By way of events that are left out."


def leading_part(plot: Plot, count: int, *, pictured: bool = False) -> Plot:
    """The `count` most central characters and most important events, with the links among them.

    `pictured` takes the events from every stretch of the story, and adds links with the reason `INDIRECT`. Otherwise a
    novel's picture shows one knot of the plot, or falls apart into single events.
    """
    cast = {who.id for who in plot.characters[:count]}
    kept = {event.id for event in _ranked(plot.events, max(count // 3, 1) if pictured else 1)[:count]}
    episodes = (replace(p, events=tuple(event for event in p.events if event in kept)) for p in plot.episodes)
    links = tuple(link for link in plot.links if {link.cause, link.effect} <= kept)
    return replace(
        plot,
        characters=plot.characters[:count],
        mentions=tuple(mention for mention in plot.mentions if mention.character in cast),
        tellings=tuple(telling for telling in plot.tellings if telling.teller is None or telling.teller in cast),
        scenes=tuple(
            replace(
                scene,
                present=tuple(who for who in scene.present if who in cast),
                interactions=tuple(met for met in scene.interactions if cast.issuperset(met.characters)),
            )
            for scene in plot.scenes
        ),
        events=tuple(event for event in plot.events if event.id in kept),
        links=(*links, *(_bridges(plot, kept) if pictured else ())),
        pruned=tuple(link for link in plot.pruned if {link.cause, link.effect} <= kept),
        episodes=tuple(episode for episode in episodes if episode.events),
    )


def _ranked(events: Sequence[Event], stretches: int) -> list[Event]:
    """The most important event of each stretch, then the second of each, and so on."""
    taken: Counter[int] = Counter()
    turns = {}
    for place, event in sorted(enumerate(events), key=lambda placed: -placed[1].importance):
        stretch = place * stretches // len(events)
        taken[stretch] += 1
        turns[event] = taken[stretch]
    return sorted(turns, key=turns.__getitem__)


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
