"""A language model's part in the analysis of one book, from its notes to its graph."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from emplot.causality.engine import EventMention
from emplot.causality.graph import EngineGraph, build_engine_graph
from emplot.causality.llm.book.context import BookContext
from emplot.causality.llm.book.events import evenly_spaced
from emplot.causality.llm.book.rewording import current_ids, make_renamer, reword_model_graph
from emplot.causality.llm.book.understanding import Understanding, event_share, understand
from emplot.causality.llm.book.world import merge_relations, merge_spans
from emplot.causality.llm.engine import LlmEngine
from emplot.causality.local.selection import choose_events
from emplot.model.causal import DroppedEvent, Summary
from emplot.model.story import Scene
from emplot.model.text import Span, index_at, overlap, within
from emplot.narrative.annotated import AnnotatedText
from emplot.narrative.corrections.model_cast import ModelCast
from emplot.narrative.story import Story
from emplot.world import with_world

_OFFERED = 3  # Times the limit, so that the local engine has events for any passage.


def read_with_model(engine: LlmEngine, book: AnnotatedText, limit: int) -> Understanding | None:
    """Ask the model about the whole book. With a batch folder that may raise `AnswersPending`."""
    return understand(_context_of(book, engine), limit) if book.parse.sentences and limit > 0 else None


def _context_of(book: AnnotatedText, engine: LlmEngine) -> BookContext:
    return BookContext(book.text, book.parse, book.clauses, engine.runner, engine.warn)


class ModelReading:
    """Gives the other stages what the model has understood of a book. Where it has nothing, emplot's own stands."""

    def __init__(self, book: AnnotatedText, engine: LlmEngine, limit: int, understanding: Understanding | None) -> None:
        self._book, self._engine, self._limit, self._understanding = (
            _context_of(book, engine),
            engine,
            limit,
            understanding,
        )

    @property
    def cast(self) -> ModelCast | None:
        return self._understanding.cast if self._understanding else None

    @property
    def dropped(self) -> tuple[DroppedEvent, ...]:
        return self._understanding.dropped if self._understanding else ()

    def summaries(self, story: Story) -> tuple[Summary, ...]:
        if self._understanding is None:
            return ()
        rename = make_renamer(self._understanding.cast, story)
        return tuple(replace(summary, text=rename(summary.text)) for summary in self._understanding.summaries)

    def with_world(
        self, story: Story, own_flashbacks: tuple[Span, ...] | None, own_places: Callable[[Story], Story]
    ) -> Story:
        """The story with the model's places, flashbacks and relations. Where it has not read, emplot's own stand."""
        if self._understanding is None or story.model_cast is None:
            return with_world(story, own_flashbacks, places=own_places)
        world, current, unread = (
            self._understanding.world,
            current_ids(self._understanding.cast, story),
            self._understanding.unread,
        )
        is_placed = all(any(overlap(scene, x) for x in world.scenes) for scene in story.scenes)
        story = with_world(story, own_flashbacks, places=None if is_placed else own_places, relations=bool(unread))

        def place_id(scene: Scene) -> str | None:
            shares = {overlap(scene, x): x.place for x in world.scenes}
            is_read = max(shares, default=0) > 0
            return shares[max(shares)] if is_read else scene.place

        scenes = tuple(replace(scene, place=place_id(scene)) for scene in story.scenes)
        used = {scene.place for scene in scenes}
        places = {x.id: x for x in (*story.places, *world.places) if x.id in used}
        between_two = (x for x in world.relations if len({current.get(x.a), current.get(x.b)} - {None}) == 2)
        relations = list(merge_relations(replace(x, a=current[x.a], b=current[x.b]) for x in between_two))
        pairs = {frozenset((x.a, x.b)) for x in relations}
        relations += [
            x
            for x in story.relations
            if x.evidence and index_at(x.evidence.start, unread) is not None and frozenset((x.a, x.b)) not in pairs
        ]
        flashbacks = merge_spans(
            [*world.flashbacks, *(x for passage in unread for x in within(passage, story.flashbacks))]
        )
        return replace(
            story, scenes=scenes, places=tuple(places.values()), relations=tuple(relations), flashbacks=flashbacks
        )

    def graph(self, story: Story, *, bonds: bool) -> EngineGraph:
        """The model's events, linked in the five passes."""
        if self._understanding is None:
            return build_engine_graph(choose_events(story, self._limit), story, self._engine, bonds=bonds)
        if story.model_cast is None and (self._understanding.cast.characters or story.characters):
            self._engine.warn("The model's cast, scenes, places and relations were not used.")
        events = sorted([*self._understanding.events, *self._local_events(story)], key=lambda event: event.start)
        return build_engine_graph(events, story, self._engine, bonds=bonds)

    def reworded(self, graph: EngineGraph, story: Story) -> EngineGraph:
        """The model's events with the story's names and ids."""
        return reword_model_graph(self._book, graph, self._understanding.cast, story) if self._understanding else graph

    def _local_events(self, story: Story) -> Sequence[EventMention]:
        """The local engine's events for the passages that the model failed on, or for all if it gave none."""
        if self._understanding is None or not self._understanding.events:
            self._engine.warn("The local engine wrote the events (the model gave no usable one).")
            return choose_events(story, self._limit)
        if not self._understanding.unread:
            return []
        own, best = sorted(choose_events(story, _OFFERED * self._limit), key=lambda x: x.start), []
        for passage in self._understanding.unread:
            ranked = sorted(within(passage, own), key=lambda x: -(x.importance or 0))
            best += ranked[: event_share(passage, self._limit, story.text.content)]
        return evenly_spaced(best, self._limit - len(self._understanding.events))
