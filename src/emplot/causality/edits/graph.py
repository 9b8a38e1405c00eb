"""An engine's graph with a user's edits. All that an edit does not name stays as the engine has it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache

from emplot.causality.classes import Classes, classify
from emplot.causality.edits.anchors import AnchoredEdits
from emplot.causality.edits.applying import EditedEvents, agent_in, edit_events, edit_links
from emplot.causality.edits.order import edit_order
from emplot.causality.edits.search import PassageSearch
from emplot.causality.engine import Chain, Engine
from emplot.causality.graph import EngineGraph, event_id, events_of, finished, vectors_of
from emplot.causality.local.engine import LocalEngine
from emplot.causality.order import estimated_ranks
from emplot.causality.passes import Linking, ask_why
from emplot.causality.sentences import EventSentence, read_sentences
from emplot.model.causal import CausalGraph, Event
from emplot.model.text import Language, Span, place_of
from emplot.narrative.story import Story
from emplot.storage.memo import Memo


class GraphEditor:
    """Applies edits to `own`, a graph in the wording of `story`. It was found in the `uncorrected` story.

    `memo` must be empty, or have served only that graph, in whatever wording.
    """

    def __init__(self, own: EngineGraph, story: Story, uncorrected: Callable[[], Story], memo: Memo) -> None:
        self._own, self._story, self._uncorrected, self._memo = own, story, uncorrected, memo
        self._language = story.text.language

    def edited(self, edits: AnchoredEdits, search: PassageSearch, engine: Engine, *, bonds: bool) -> CausalGraph:
        """Of an event that an edit adds, the engine is asked why. It joins the episode of the event before it."""
        own, story = self._own, self._story
        edited = edit_events(own.tellings, edits, story, search)
        events = events_of(edited.tellings, self._classes(edited), story.scenes)
        ids = {event_id(source): x.id for source, x in zip(edited.sources, events, strict=True) if source is not None}
        found = own.linking.renumbered(ids) + self._links_of_added(edited, events, engine, bonds=bonds)
        found = edit_links(found, edited, events, self._language)
        if all(event.order is None for event in events):
            events = tuple(replace(x, order=rank) for x, rank in zip(events, self._ranks(edited), strict=True))
        titles = [telling.episode for telling in edited.tellings]
        episodes = [None if source is None or not own.episodes else own.episodes[source] for source in edited.sources]
        graph = finished(Chain(self._language, events, vectors_of(()), story), found, engine, titles, episodes)
        return edit_order(replace(graph, warnings=edited.warnings + graph.warnings), edits, story, search)

    def _classes(self, edited: EditedEvents) -> list[Classes]:
        """Only the user's own words are classified."""
        own, classes = self._own, []
        for index, (telling, source) in enumerate(zip(edited.tellings, edited.sources, strict=True)):
            if source is not None and telling.text == own.tellings[source].text:
                classes.append(own.classes[source])
            else:
                sentence = _read_alone(telling.statement or telling.text, self._language)
                classes += classify([replace(sentence, place=index, share=index / len(edited.tellings))])
        return classes

    def _links_of_added(self, edited: EditedEvents, events: Sequence[Event], engine: Engine, *, bonds: bool) -> Linking:
        """The local engine reads the other events as it first worded them, so that no correction moves these links."""
        added = [index for index, source in enumerate(edited.sources) if source is None]
        if not added:
            return Linking()

        def ask() -> Linking:
            return ask_why(self._chain(edited, events), engine, added, Linking(), bonds=bonds)

        if not isinstance(engine, LocalEngine):
            return ask()
        own = [(x.start, x.end, x.quoted, x.statement or x.text) for x in map(edited.tellings.__getitem__, added)]
        return self._memo.get("links of added events", (edited.sources, own), ask)

    def _chain(self, edited: EditedEvents, events: Sequence[Event]) -> Chain:
        """The events as they stand in the uncorrected story, but for their `text`."""
        story, first = self._uncorrected(), self._own.first_worded
        read = self._memo.get(
            "sentences", (), lambda: read_sentences([x.statement or x.text for x in first], self._language)
        )
        placed, sentences = [], []
        for index, (event, telling, source) in enumerate(zip(events, edited.tellings, edited.sources, strict=True)):
            if source is None:
                sentence = _read_alone(telling.statement or telling.text, self._language)
                telling = replace(telling, agent=None if telling.quoted else agent_in(telling.text, story.characters))
            else:
                sentence, telling = read[source], first[source]
                event = replace(event, stac=self._own.classes[source][0], index=self._own.classes[source][1])
            scene = place_of(telling.start, story.scenes)
            placed.append(replace(event, start=telling.start, end=telling.end, scene=scene, agent=telling.agent))
            sentences.append(replace(sentence, place=index, share=index / len(events)))
        return Chain(self._language, tuple(placed), vectors_of(sentences), story, tuple(sentences))

    def _ranks(self, edited: EditedEvents) -> list[int]:
        """In story time. They are estimated again only for an added event, or for other flashbacks."""
        own, story = self._own, self._story
        if own.ranks and None not in edited.sources and story.flashbacks == own.flashbacks:
            return [own.ranks[source] for source in edited.sources if source is not None]
        pairs = zip(edited.tellings, edited.sources, strict=True)
        told = [telling if source is None else own.first_worded[source] for telling, source in pairs]
        spans = sorted({Span(x.start, x.end) for x in (*own.first_worded, *told)}, key=lambda x: (x.start, x.end))
        tellings = None if story.flashbacks == own.flashbacks else story.tellings

        def estimate() -> dict[Span, int]:
            first = self._uncorrected()
            timed = replace(first, flashbacks=story.flashbacks, tellings=tellings or first.tellings)
            return dict(zip(spans, estimated_ranks(spans, timed), strict=True))

        ranks = self._memo.get("ranks", (spans, story.flashbacks, tellings), estimate)
        return [ranks[Span(x.start, x.end)] for x in told]


@lru_cache(maxsize=512)
def _read_alone(text: str, language: Language) -> EventSentence:
    """The encoder's result varies a little with the other sentences of a batch."""
    return read_sentences([text], language)[0]
