"""A language model's part in the analysis of one book, from its notes to its graph."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from emplot.causality.engine import EventMention
from emplot.causality.graph import EngineGraph, build_engine_graph
from emplot.causality.llm.book.context import BookContext
from emplot.causality.llm.book.events import evenly_spaced
from emplot.causality.llm.book.rewording import current_ids, make_renamer, reword_graph
from emplot.causality.llm.book.understanding import Understanding, event_share, understand
from emplot.causality.llm.book.world import merge_relations, merge_spans
from emplot.causality.llm.engine import LlmEngine
from emplot.causality.local.selection import choose_events
from emplot.model.causal import DroppedEvent, Summary
from emplot.model.story import Scene
from emplot.model.text import Span, overlap, place_of, within
from emplot.narrative.annotated import AnnotatedText
from emplot.narrative.corrections.model_cast import ModelCast
from emplot.narrative.story import Story
from emplot.world import with_world

_OFFERED = 3  # Times the limit, so that the local engine has events for any passage.


def read_with_model(engine: LlmEngine, book: AnnotatedText, limit: int) -> Understanding | None:
    """Ask the model about the whole book. With a batch folder that may raise `AnswersPending`."""
    return understand(_asked_about(book, engine), limit) if book.parse.sentences and limit > 0 else None


def _asked_about(book: AnnotatedText, engine: LlmEngine) -> BookContext:
    return BookContext(book.text, book.parse, book.clauses, engine.runner, engine.warn)


class ModelReading:
    """What the model has `found` in a book, as the other stages need it."""

    def __init__(self, book: AnnotatedText, engine: LlmEngine, limit: int, found: Understanding | None) -> None:
        self._book, self._engine, self._limit, self._found = _asked_about(book, engine), engine, limit, found

    @property
    def cast(self) -> ModelCast | None:
        return self._found.cast if self._found else None

    @property
    def dropped(self) -> tuple[DroppedEvent, ...]:
        return self._found.dropped if self._found else ()

    def summaries(self, story: Story) -> tuple[Summary, ...]:
        if self._found is None:
            return ()
        rename = make_renamer(self._found.cast, story)
        return tuple(replace(summary, text=rename(summary.text)) for summary in self._found.summaries)

    def with_world(
        self, story: Story, own_flashbacks: tuple[Span, ...] | None, own_places: Callable[[Story], Story]
    ) -> Story:
        """The story with the model's places, flashbacks and relations. Where it has not read, emplot's own stand."""
        if self._found is None or story.model_cast is None:
            return with_world(story, own_flashbacks, places=own_places)
        world, now, unread = self._found.world, current_ids(self._found.cast, story), self._found.unread
        is_placed = all(any(overlap(scene, x) for x in world.settings) for scene in story.scenes)
        story = with_world(story, own_flashbacks, places=None if is_placed else own_places, relations=bool(unread))

        def place(scene: Scene) -> str | None:
            shares = {overlap(scene, x): x.place for x in world.settings}
            is_read = max(shares, default=0) > 0
            return shares[max(shares)] if is_read else scene.place

        scenes = tuple(replace(scene, place=place(scene)) for scene in story.scenes)
        used = {scene.place for scene in scenes}
        places = {x.id: x for x in (*story.places, *world.places) if x.id in used}
        between_two = (x for x in world.relations if len({now.get(x.a), now.get(x.b)} - {None}) == 2)
        relations = list(merge_relations(replace(x, a=now[x.a], b=now[x.b]) for x in between_two))
        pairs = {frozenset((x.a, x.b)) for x in relations}
        relations += [
            x
            for x in story.relations
            if x.evidence and place_of(x.evidence.start, unread) is not None and frozenset((x.a, x.b)) not in pairs
        ]
        flashbacks = merge_spans(
            [*world.flashbacks, *(x for passage in unread for x in within(passage, story.flashbacks))]
        )
        return replace(
            story, scenes=scenes, places=tuple(places.values()), relations=tuple(relations), flashbacks=flashbacks
        )

    def graph(self, story: Story, *, bonds: bool) -> EngineGraph:
        """The model's events, linked in the five passes."""
        if self._found is None:
            return build_engine_graph(choose_events(story, self._limit), story, self._engine, bonds=bonds)
        if story.model_cast is None and (self._found.cast.characters or story.characters):
            self._engine.warn("The model's cast, scenes, places and relations were not used.")
        events = sorted([*self._found.events, *self._local_events(story)], key=lambda event: event.start)
        return build_engine_graph(events, story, self._engine, bonds=bonds)

    def reworded(self, graph: EngineGraph, story: Story) -> EngineGraph:
        """The model's events with the story's names and ids."""
        return reword_graph(self._book, graph, self._found.cast, story) if self._found else graph

    def _local_events(self, story: Story) -> Sequence[EventMention]:
        """For the passages that the model failed on, or for the whole book if none of its events is usable."""
        if self._found is None or not self._found.events:
            self._engine.warn("The local engine wrote the events (the model gave no usable one).")
            return choose_events(story, self._limit)
        if not self._found.unread:
            return []
        own, best = sorted(choose_events(story, _OFFERED * self._limit), key=lambda x: x.start), []
        for passage in self._found.unread:
            ranked = sorted(within(passage, own), key=lambda x: -(x.importance or 0))
            best += ranked[: event_share(passage, self._limit, story.text.content)]
        return evenly_spaced(best, self._limit - len(self._found.events))
