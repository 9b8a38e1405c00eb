"""Carrying over a causal graph that a language model made for the first release.

That release asked other questions, so its stored answers fit none of today's. What they gave is in the folder's
plot.json, of which a copy is kept. The graph comes from that copy for as long as the book and the model are the same.
"""

from collections.abc import Mapping
from pathlib import Path

from emplot.analysis.record import PAID_PLOT, PLOT, BookFolder
from emplot.causality.engine import EventMention
from emplot.causality.graph import EngineGraph, event_id
from emplot.causality.passes import LinkSet
from emplot.model.errors import InputError
from emplot.model.plot import Plot, Provenance
from emplot.model.text import Span
from emplot.narrative.corrections.concordance import Concordance
from emplot.narrative.story import Story
from emplot.output import plot_json

MARK: Mapping[str, str] = {"causal graph": "emplot 0.1.0"}  # Among the models of a result that was carried over.

_DECISIVE = ("llm", "events", "chapters")


def holds_paid_graph(folder: BookFolder) -> bool:
    """Whether its plot.json is one that the first release wrote with a language model."""
    return folder.is_of_first_release and bool(folder.settings_of_result.get("llm"))


def load_paid_plot(folder: Path, wanted: Provenance) -> Plot | None:
    """The result of the first release, if it is of that book and model, and the model has not been asked anew since."""
    held = BookFolder(folder)
    is_superseded = held.settings_of_result.get("llm") and not MARK.items() <= held.models_of_result.items()
    if is_superseded and not holds_paid_graph(held):
        return None
    try:
        plot = plot_json.load(folder / (PLOT if holds_paid_graph(held) else PAID_PLOT))
    except InputError:  # There is none, or it is damaged.
        return None
    made = plot.provenance
    is_alike = all(made.settings.get(name) == wanted.settings.get(name) for name in _DECISIVE)
    return plot if is_alike and made.source_sha256 == wanted.source_sha256 else None


def migrate_graph(plot: Plot, story: Story) -> EngineGraph:
    """An old plot's graph, tied to today's text and cast. A user's own links are left to the edits file."""
    from emplot.causality.llm.book.grounding import agent_of

    names = {character.id: character.name for character in plot.characters}
    titles = {event: episode.title for episode in plot.episodes for event in episode.events}
    mentions = tuple(
        EventMention(
            span.start,
            span.end,
            event.text,
            agent=agent_of(names.get(event.agent or "", ""), event.text, story.characters),
            decision=event.decision,
            origin=event.origin,
            episode=titles.get(event.id),
        )
        for event, span in zip(plot.events, _spans(plot, story.text.content), strict=True)
    )
    classes = tuple((event.stac, event.index) for event in plot.events)
    links = tuple(link for link in plot.links if link.kind != "sequence" and link.origin != "user")
    ids = {event.id: event_id(index) for index, event in enumerate(plot.events)}
    return EngineGraph(mentions, mentions, classes, LinkSet(links, plot.pruned).renumbered(ids))


def _spans(plot: Plot, content: str) -> list[Span]:
    """Each event's span in today's text. One whose words are gone gets an empty span after the event before it."""
    old = [Span(event.start or 0, event.end or 0) for event in plot.events]
    if content == plot.text:
        return old
    before, now, spans = Concordance(plot.text), Concordance(content), [Span(0, 0)]
    for span in old:
        spans.append(now.locate(before.excerpt(span)) or Span(spans[-1].end, spans[-1].end))
    return spans[1:]
