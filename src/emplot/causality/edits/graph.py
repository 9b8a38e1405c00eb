"""An engine's graph with a user's edits. All that an edit does not name stays as the engine has it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache

from emplot.causality.classes import Classes, classify
from emplot.causality.edits.anchors import AnchoredEdits
from emplot.causality.edits.events import EditedEvents, edit_events, edit_links, unquoted
from emplot.causality.edits.order import edit_order
from emplot.causality.edits.search import PassageSearch
from emplot.causality.engine import Chain, Engine, EventMention
from emplot.causality.graph import EngineGraph, build_events, event_id, finish_graph, stack_vectors
from emplot.causality.local.engine import LocalEngine
from emplot.causality.order import estimate_story_ranks
from emplot.causality.passes import LinkSet, refine_isolated_events
from emplot.causality.sentences import EventSentence, read_sentences
from emplot.language.encoder import embed
from emplot.language.parser import parse_arrays
from emplot.language.segmentation import segment
from emplot.model.causal import CausalGraph
from emplot.model.text import LanguageCode, Span, overlap
from emplot.narrative.story import Story
from emplot.storage.memo import Memo


class GraphEditor:
    """Applies edits to `own`, a graph in the wording of `story`. It was found in the `uncorrected` story.

    `memo` must be empty, or have served only that graph, in whatever wording.
    """

    def __init__(self, own: EngineGraph, story: Story, uncorrected: Callable[[], Story], memo: Memo) -> None:
        self._own, self._story, self._uncorrected, self._memo = own, story, uncorrected, memo
        self._language = story.text.language

    def apply(self, edits: AnchoredEdits, search: PassageSearch, engine: Engine, *, bonds: bool) -> CausalGraph:
        """Of an event that an edit adds, the engine is asked why. It joins the episode of the event before it."""
        own, story = self._own, self._story
        edited = edit_events(own.event_mentions, edits, story, search)
        events = build_events(edited.tellings, self._classes(edited), story.scenes)
        events = tuple(replace(x, turning=edited.turning.get(index, x.turning)) for index, x in enumerate(events))
        ids = {event_id(source): x.id for source, x in zip(edited.sources, events, strict=True) if source is not None}
        found = own.link_set.renumbered(ids) + self._links_of_added(edited, search, engine, bonds=bonds)
        found = edit_links(found, edited, events, self._language)
        if all(event.order is None for event in events):
            events = tuple(replace(x, order=rank) for x, rank in zip(events, self._ranks(edited), strict=True))
        titles = [telling.episode for telling in edited.tellings]
        episodes = [None if source is None or not own.episodes else own.episodes[source] for source in edited.sources]
        graph = finish_graph(Chain(self._language, events, stack_vectors(()), story), found, engine, titles, episodes)
        return edit_order(replace(graph, warnings=edited.warnings + graph.warnings), edits, story, search)

    def prepare(self) -> None:
        """Load and find what an edit may need."""
        self._uncorrected()
        classify(self._first_sentences()[:1])
        parse_arrays(segment(".", self._language), self._language)
        embed(["."])

    def _classes(self, edited: EditedEvents) -> list[Classes]:
        """Only the user's own words are classified."""
        own, classes = self._own, []
        for index, (telling, source) in enumerate(zip(edited.tellings, edited.sources, strict=True)):
            if source is not None and telling.text == own.event_mentions[source].text:
                classes.append(own.classes[source])
            else:
                sentence = _read_alone(telling.statement or telling.text, self._language)
                classes += classify([replace(sentence, place=index, share=index / len(edited.tellings))])
        return classes

    def _links_of_added(self, edited: EditedEvents, search: PassageSearch, engine: Engine, *, bonds: bool) -> LinkSet:
        """A language model is shown the events as they are now.

        The local engine reads its own as it first worded them, dropped ones too, and an added one in the book's words.
        So no other correction moves these links, nor has to wait for them.
        """
        first, pairs = self._own.original_mentions, list(zip(edited.sources, edited.tellings, strict=True))
        ids = [event_id(index) for index in range(len(pairs))]
        if None not in edited.sources:
            return LinkSet()
        if not isinstance(engine, LocalEngine):
            return self._asked_why(pairs, engine, bonds=bonds)
        content, kept = search.text.content, dict(zip(edited.sources, ids, strict=True))
        listed: list[tuple[str | None, int | None, EventMention]] = []
        for key, (source, telling) in zip(ids, pairs, strict=True):
            if source is None:
                span = telling if telling.quoted else search.whole_sentences(telling)
                words = unquoted(content[span.start : span.end])
                listed.append((key, None, EventMention(telling.start, telling.end, words, origin="user")))
        # An event that was dropped for one of the user's would only take its links.
        staying = (n for n, x in enumerate(first) if n in kept or not any(overlap(x, y) for *_, y in listed))
        listed = sorted([*listed, *[(kept.get(n), n, first[n]) for n in staying]], key=lambda x: (x[2].start, x[2].end))
        read = [(source, telling) for _, source, telling in listed]
        found = self._memo.get("links of added events", read, lambda: self._asked_why(read, engine, bonds=bonds))
        return found.renumbered({event_id(index): key for index, (key, _, _) in enumerate(listed) if key})

    def _asked_why(self, listed: Sequence[tuple[int | None, EventMention]], engine: Engine, *, bonds: bool) -> LinkSet:
        """Each event comes with its index among the engine's, or None if it is one to be asked about."""
        story, sentences, classes = self._uncorrected(), [], []
        for index, (source, telling) in enumerate(listed):
            if source is None:
                sentence = _read_alone(telling.statement or telling.text, self._language)
            else:
                sentence = self._first_sentences()[source]
            sentences.append(replace(sentence, place=index, share=index / len(listed)))
            classes += classify(sentences[-1:]) if source is None else [self._own.classes[source]]
        events = build_events([telling for _, telling in listed], classes, story.scenes)
        chain = Chain(self._language, events, stack_vectors(sentences), story, tuple(sentences))
        added = [index for index, (source, _) in enumerate(listed) if source is None]
        return refine_isolated_events(chain, engine, added, LinkSet(), bonds=bonds)

    def _first_sentences(self) -> Sequence[EventSentence]:
        lines = [telling.statement or telling.text for telling in self._own.original_mentions]
        return self._memo.get("sentences", (), lambda: read_sentences(lines, self._language))

    def _ranks(self, edited: EditedEvents) -> list[int]:
        """In story time. They are estimated again only for an added event, or for other flashbacks."""
        own, story = self._own, self._story
        if own.ranks and None not in edited.sources and story.flashbacks == own.flashbacks:
            return [own.ranks[source] for source in edited.sources if source is not None]
        pairs = zip(edited.tellings, edited.sources, strict=True)
        told = [telling if source is None else own.original_mentions[source] for telling, source in pairs]
        spans = sorted({Span(x.start, x.end) for x in (*own.original_mentions, *told)}, key=lambda x: (x.start, x.end))
        tellings = None if story.flashbacks == own.flashbacks else story.tellings

        def estimate() -> dict[Span, int]:
            first = self._uncorrected()
            timed = replace(first, flashbacks=story.flashbacks, tellings=tellings or first.tellings)
            return dict(zip(spans, estimate_story_ranks(spans, timed), strict=True))

        ranks = self._memo.get("ranks", (spans, story.flashbacks, tellings), estimate)
        return [ranks[Span(x.start, x.end)] for x in told]


@lru_cache(maxsize=512)
def _read_alone(text: str, language: LanguageCode) -> EventSentence:
    """The encoder's result varies a little with the other sentences of a batch."""
    return read_sentences([text], language)[0]
