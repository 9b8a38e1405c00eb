"""Moving events in story time."""

from collections.abc import Sequence
from dataclasses import replace

from emplot.causality.edits.anchors import AnchoredEdits
from emplot.causality.edits.entries import OrderEdit
from emplot.causality.edits.search import PassageSearch
from emplot.causality.edits.targets import (
    NoTarget,
    Target,
    find_target,
    guess_warning,
    shorten_passage,
    unapplied_warning,
)
from emplot.causality.engine import EventMention
from emplot.model.causal import CausalGraph, Event
from emplot.model.text import Span, index_at, overlap
from emplot.narrative.story import Story


def edit_order(graph: CausalGraph, edits: AnchoredEdits, story: Story, search: PassageSearch) -> CausalGraph:
    """The graph with new ranks. The other events keep their order, and a link that now runs backwards is warned of."""
    if not edits.order:
        return graph
    editor = _OrderEditor(graph.events, edits, story, search)
    movers: dict[str, str] = {}
    for where, edit in edits.order:
        try:
            movers |= dict.fromkeys(editor.move(where, edit), where)
        except NoTarget as error:
            editor.warnings.append(unapplied_warning(where, error))
    ranks = {event.id: rank for rank, event in enumerate(editor.in_story_order)}
    texts = {event.id: shorten_passage(event.text) for event in graph.events}
    for link in graph.links:
        mover = movers.get(link.effect) or movers.get(link.cause)
        if mover and link.kind == "causal" and ranks[link.cause] > ranks[link.effect]:
            conflict = f"{texts[link.effect]!r} now happens before its cause {texts[link.cause]!r}"
            editor.warnings.append(f"{mover}: {conflict}. Drop that link, or move the other event too.")
    events = tuple(replace(event, order=ranks[event.id]) for event in graph.events)
    return replace(graph, events=events, warnings=(*graph.warnings, *editor.warnings))


class _OrderEditor:
    def __init__(self, events: Sequence[Event], edits: AnchoredEdits, story: Story, search: PassageSearch) -> None:
        self._anchors, self._story, self._search = edits.anchors, story, search
        self._passages = {event: EventMention(event.start or 0, event.end or 0, event.text) for event in events}
        self.in_story_order = sorted(events, key=lambda event: event.order or 0)
        self.warnings: list[str] = []

    def move(self, where: str, edit: OrderEdit) -> list[str]:
        """Apply the edit, and return the ids of the events that it moved."""
        moved = self._events_to_move(where, edit)
        rest = [event for event in self.in_story_order if event not in moved]
        index = 0 if edit.first else len(rest)
        if words := edit.before or edit.after:
            index = rest.index(self._neighbour(where, words, rest)) + bool(edit.after)
        self.in_story_order = [*rest[:index], *moved, *rest[index:]]
        return [event.id for event in moved]

    def _events_to_move(self, where: str, edit: OrderEdit) -> list[Event]:
        target = self._target(where, edit.find)
        if not edit.until:
            moved = self._events_at(target)[:1]
        elif (last := self._target(where, edit.until)).end <= target.start:
            raise NoTarget("its `until` stands before its `find` in the book")
        else:
            moved = [x for x in self.in_story_order if overlap(self._passages[x], Span(target.start, last.end))]
        if not moved:
            raise NoTarget(f"no event tells the passage {edit.find!r}")
        return moved

    def _neighbour(self, where: str, words: str, rest: Sequence[Event]) -> Event:
        """The event that the words name. Where the engine has not chosen it, the nearest one of its scene."""
        target, scenes = self._target(where, words), self._story.scenes
        if found := self._events_at(target):
            if found[0] not in rest:
                raise NoTarget(f"the event of {words!r} is one of those that it moves")
            return found[0]
        near = [event for event in rest if event.scene == index_at(target.start, scenes)]
        if not near:
            raise NoTarget(f"no event tells the passage {words!r}")
        nearest = min(near, key=lambda event: abs(self._passages[event].start - target.start))
        self.warnings.append(guess_warning(where, words, self._passages[nearest], self._story.text.content))
        return nearest

    def _target(self, where: str, words: str) -> Target:
        target = find_target(words, self._anchors.links.get(words), list(self._passages.values()), self._search)
        if not target.is_sure:
            self.warnings.append(guess_warning(where, words, target, self._story.text.content))
        return target

    def _events_at(self, target: Target) -> list[Event]:
        """The events that tell the passage, the closest first."""
        found = [event for event, passage in self._passages.items() if overlap(passage, target)]
        return sorted(found, key=lambda x: (x.text != target.wording, x.inferred, -overlap(self._passages[x], target)))
