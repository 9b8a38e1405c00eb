"""A graph as a judge sees it."""

from dataclasses import dataclass

from emplot.model.plot import Plot
from emplot.model.text import LanguageCode


@dataclass(frozen=True, slots=True)
class JudgedEvent:
    """An event with only what a judge may see."""

    text: str
    episode: str = ""
    decision: bool = False


@dataclass(frozen=True, slots=True)
class JudgedGraph:
    """Events, and causal links between their indices. Scores, reasons and origins would give the maker away."""

    events: tuple[JudgedEvent, ...]
    links: tuple[tuple[int, int], ...]


@dataclass(frozen=True, slots=True)
class JudgedStory:
    """A story with one graph of it."""

    name: str
    text: str
    language: LanguageCode
    graph: JudgedGraph


def judged_story(name: str, plot: Plot) -> JudgedStory:
    """The plot's text and graph, with only what a judge may see."""
    titles = {event: episode.title for episode in plot.episodes for event in episode.events}
    indices = {event.id: number for number, event in enumerate(plot.events)}
    events = tuple(JudgedEvent(event.text, titles.get(event.id, ""), event.decision) for event in plot.events)
    links = sorted((indices[link.cause], indices[link.effect]) for link in plot.links if link.kind == "causal")
    return JudgedStory(name, plot.text, plot.language, JudgedGraph(events, tuple(links)))
