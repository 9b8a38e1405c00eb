"""A graph as a judge sees it."""

from dataclasses import dataclass

from emplot.model.plot import Plot
from emplot.model.text import LanguageCode


@dataclass(frozen=True, slots=True)
class JudgedEvent:
    text: str
    episode: str = ""
    decision: bool = False


@dataclass(frozen=True, slots=True)
class JudgedGraph:
    """Events, and causal links between their places. Scores, reasons and origins would give the maker away."""

    nodes: tuple[JudgedEvent, ...]
    links: tuple[tuple[int, int], ...]


@dataclass(frozen=True, slots=True)
class JudgedStory:
    """A story with one graph of it."""

    name: str
    text: str
    language: LanguageCode
    graph: JudgedGraph


def judged_story(name: str, plot: Plot) -> JudgedStory:
    titles = {event: episode.title for episode in plot.episodes for event in episode.events}
    place = {event.id: number for number, event in enumerate(plot.events)}
    nodes = tuple(JudgedEvent(event.text, titles.get(event.id, ""), event.decision) for event in plot.events)
    links = sorted((place[link.cause], place[link.effect]) for link in plot.links if link.kind == "causal")
    return JudgedStory(name, plot.text, plot.language, JudgedGraph(nodes, tuple(links)))
