"""An engine's graph with a user's edits. All that an edit does not name stays as the engine has it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache

from emplot.causality.classes import Classes, classify
from emplot.causality.edits.anchors import AnchoredEdits
from emplot.causality.edits.draft import strip_quotes
from emplot.causality.edits.events import EditedEvents, edit_events
from emplot.causality.edits.links import edit_links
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

_SourcedEvent = tuple[int | None, EventMention]
"""An event after its index among the engine's, or after None if an edit added it."""


class GraphEditor:
    """Applies edits to `engine_graph`, which was found in the `uncorrected` story and is worded as in `story`.

    `memo` must be empty, or have served only that graph, in whatever wording.
    """

    def __init__(self, engine_graph: EngineGraph, story: Story, uncorrected: Callable[[], Story], memo: Memo) -> None:
        self._graph, self._story, self._uncorrected, self._memo = engine_graph, story, uncorrected, memo
        self._language = story.text.language

    def apply(self, edits: AnchoredEdits, search: PassageSearch, engine: Engine, *, bonds: bool) -> CausalGraph:
        """The finished graph with the edits.

        An added event is linked by the fourth pass, and joins the episode before it.
        """
        engine_graph, story = self._graph, self._story
        edited = edit_events(engine_graph.event_mentions, edits, story, search)
        events = build_events(edited.mentions, self._classify(edited), story.scenes)
        events = tuple(replace(x, turning=edited.turning.get(index, x.turning)) for index, x in enumerate(events))
        ids = {event_id(source): x.id for source, x in zip(edited.sources, events, strict=True) if source is not None}
        found = engine_graph.link_set.renumbered(ids) + self._link_added(edited, search, engine, bonds=bonds)
        found = edit_links(found, edited, events, self._language)
        if all(event.order is None for event in events):
            events = tuple(replace(x, order=rank) for x, rank in zip(events, self._story_ranks(edited), strict=True))
        titles = [mention.episode for mention in edited.mentions]
        episodes = [
            None if source is None or not engine_graph.episodes else engine_graph.episodes[source]
            for source in edited.sources
        ]
        graph = finish_graph(Chain(self._language, events, stack_vectors(()), story), found, engine, titles, episodes)
        return edit_order(replace(graph, warnings=edited.warnings + graph.warnings), edits, story, search)

    def prepare(self) -> None:
        """Load the models and compute what an edit may need, so that the first one is quick."""
        self._uncorrected()
        classify(self._original_sentences()[:1])
        parse_arrays(segment(".", self._language), self._language)
        embed(["."])

    def _classify(self, edited: EditedEvents) -> list[Classes]:
        """Each event's classes. Only those in the user's own words are classified again."""
        engine_graph, classes = self._graph, []
        for index, (mention, source) in enumerate(zip(edited.mentions, edited.sources, strict=True)):
            if source is not None and mention.text == engine_graph.event_mentions[source].text:
                classes.append(engine_graph.classes[source])
            else:
                sentence = _read_alone(mention.statement or mention.text, self._language)
                classes += classify([replace(sentence, position=index, share=index / len(edited.mentions))])
        return classes

    def _link_added(self, edited: EditedEvents, search: PassageSearch, engine: Engine, *, bonds: bool) -> LinkSet:
        """Links for the events that the edits add. A language model is shown all events as they are now.

        The local engine reads its own as it first worded them, dropped ones too, and an added one in the book's words.
        So no other correction moves these links, nor has to wait for them.
        """
        if None not in edited.sources:
            return LinkSet()
        current: list[_SourcedEvent] = list(zip(edited.sources, edited.mentions, strict=True))
        if not isinstance(engine, LocalEngine):
            return self._ask_why(current, engine, bonds=bonds)
        added: list[tuple[str | None, _SourcedEvent]] = [
            (event_id(index), (None, _in_book_words(mention, search)))
            for index, (source, mention) in enumerate(current)
            if source is None
        ]
        current_ids = {source: event_id(index) for index, source in enumerate(edited.sources)}
        # An event that was dropped for one of the user's would only take its links.
        original = [
            (current_ids.get(source), (source, mention))
            for source, mention in enumerate(self._graph.original_mentions)
            if source in current_ids or not any(overlap(mention, new) for _, (_, new) in added)
        ]
        in_order = sorted([*added, *original], key=lambda row: (row[1][1].start, row[1][1].end))
        shown = [event for _, event in in_order]
        found = self._memo.get("links of added events", shown, lambda: self._ask_why(shown, engine, bonds=bonds))
        return found.renumbered({event_id(index): key for index, (key, _) in enumerate(in_order) if key})

    def _ask_why(self, shown: Sequence[_SourcedEvent], engine: Engine, *, bonds: bool) -> LinkSet:
        """Run the fourth pass for the added events among those shown."""
        story, sentences, classes = self._uncorrected(), [], []
        for index, (source, mention) in enumerate(shown):
            if source is None:
                sentence = _read_alone(mention.statement or mention.text, self._language)
            else:
                sentence = self._original_sentences()[source]
            sentences.append(replace(sentence, position=index, share=index / len(shown)))
            classes += classify(sentences[-1:]) if source is None else [self._graph.classes[source]]
        events = build_events([mention for _, mention in shown], classes, story.scenes)
        chain = Chain(self._language, events, stack_vectors(sentences), story, tuple(sentences))
        added = [index for index, (source, _) in enumerate(shown) if source is None]
        return refine_isolated_events(chain, engine, added, LinkSet(), bonds=bonds)

    def _original_sentences(self) -> Sequence[EventSentence]:
        lines = [mention.statement or mention.text for mention in self._graph.original_mentions]
        return self._memo.get("sentences", (), lambda: read_sentences(lines, self._language))

    def _story_ranks(self, edited: EditedEvents) -> list[int]:
        """Each event's rank in story time.

        They are estimated again only for an added event, or for other flashbacks.
        """
        engine_graph, story = self._graph, self._story
        if engine_graph.ranks and None not in edited.sources and story.flashbacks == engine_graph.flashbacks:
            return [engine_graph.ranks[source] for source in edited.sources if source is not None]
        pairs = zip(edited.mentions, edited.sources, strict=True)
        told = [mention if source is None else engine_graph.original_mentions[source] for mention, source in pairs]
        spans = sorted(
            {Span(x.start, x.end) for x in (*engine_graph.original_mentions, *told)}, key=lambda x: (x.start, x.end)
        )
        tellings = None if story.flashbacks == engine_graph.flashbacks else story.tellings

        def estimate() -> dict[Span, int]:
            first = self._uncorrected()
            timed = replace(first, flashbacks=story.flashbacks, tellings=tellings or first.tellings)
            return dict(zip(spans, estimate_story_ranks(spans, timed), strict=True))

        ranks = self._memo.get("ranks", (spans, story.flashbacks, tellings), estimate)
        return [ranks[Span(x.start, x.end)] for x in told]


def _in_book_words(mention: EventMention, search: PassageSearch) -> EventMention:
    span = mention if mention.quoted else search.whole_sentences(mention)
    words = strip_quotes(search.text.content[span.start : span.end])
    return EventMention(mention.start, mention.end, words, origin="user")


@lru_cache(maxsize=512)
def _read_alone(text: str, language: LanguageCode) -> EventSentence:
    """Parse and embed one sentence. In a batch, the encoder's result would vary a little with the others."""
    return read_sentences([text], language)[0]
