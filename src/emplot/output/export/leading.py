"""A plot cut down to its leading characters and events, for a picture that can be read."""

from dataclasses import replace

from emplot.model.plot import Plot


def leading_part(plot: Plot, count: int) -> Plot:
    """The `count` most central characters and most important events, with the links among them."""
    cast = {who.id for who in plot.characters[:count]}
    kept = {event.id for event in sorted(plot.events, key=lambda event: -event.importance)[:count]}
    episodes = (replace(p, events=tuple(event for event in p.events if event in kept)) for p in plot.episodes)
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
        links=tuple(link for link in plot.links if {link.cause, link.effect} <= kept),
        pruned=tuple(link for link in plot.pruned if {link.cause, link.effect} <= kept),
        episodes=tuple(episode for episode in episodes if episode.events),
    )
