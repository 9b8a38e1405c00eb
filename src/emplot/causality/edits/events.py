"""Applying the edits to an engine's events: dropping, rewording, marking and adding them."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace

from emplot.causality.edits.anchors import AnchoredEdits, EditAnchors, EventAnchor, best_matches
from emplot.causality.edits.draft import DraftEvent, EventDraft
from emplot.causality.edits.entries import EventEdit, LinkEdit, OrderEdit
from emplot.causality.edits.search import PassageSearch
from emplot.causality.edits.targets import NoTarget, Target, find_passage, find_target, guess_warning, unapplied_warning
from emplot.causality.engine import EventMention
from emplot.model.text import Span, index_at, overlap
from emplot.narrative.corrections.concordance import has_words
from emplot.narrative.story import Story


@dataclass(frozen=True, slots=True)
class EditedEvents:
    """The events after the edits, in the order told, and a warning for each edit that did not fit.

    `sources` has each event's index among the engine's, or None if an edit added it. `links` has each link edit with
    the indices of its cause and effect. `turning` says, by index, which events the user has marked or unmarked.
    """

    mentions: tuple[EventMention, ...]
    sources: tuple[int | None, ...]
    links: tuple[tuple[int, int, LinkEdit], ...]
    warnings: tuple[str, ...]
    turning: Mapping[int, bool]


def edit_events(
    mentions: Sequence[EventMention], edits: AnchoredEdits, story: Story, search: PassageSearch
) -> EditedEvents:
    """Drop, reword and add events. One that is reworded, linked or moved, and that the engine lacks, is added."""
    editor = _EventEditor(mentions, edits.anchors, story, search)
    # A mark may be meant for an event that a later edit words.
    for where, edit in sorted(edits.events, key=lambda located: located[1].only_marks):
        with editor.warn_if_no_target(where, is_drop=edit.drop or (edit.only_marks and not edit.turning)):
            if edit.only_marks:
                editor.mark_event(where, edit)
            elif edit.passage:
                editor.add_event(edit)
            else:
                editor.change_event(where, edit)
    ends = {}
    # A link can be dropped only when all events are there.
    for number, (where, link) in sorted(enumerate(edits.links), key=lambda numbered: numbered[1][1].drop):
        with editor.warn_if_no_target(where, is_drop=link.drop):
            if found := editor.link_ends(where, link):
                ends[number] = found
    for _, move in edits.order:
        with suppress(NoTarget):  # The edit warns of that when it is applied.
            editor.add_moved_events(move)

    drafted = editor.draft.events
    kept = sorted((x for x in drafted if not x.is_dropped), key=lambda x: (x.mention.start, x.mention.end))
    engine_indices = {event: index for index, event in enumerate(drafted[: len(mentions)])}
    return EditedEvents(
        mentions=tuple(event.mention for event in kept),
        sources=tuple(map(engine_indices.get, kept)),
        links=tuple((kept.index(ends[n][0]), kept.index(ends[n][1]), edits.links[n][1]) for n in sorted(ends)),
        warnings=tuple(dict.fromkeys(editor.warnings)),
        turning={index: event.turning for index, event in enumerate(kept) if event.turning is not None},
    )


class _EventEditor:
    """Applies one edit after the other to its `draft`, and collects the warnings."""

    def __init__(
        self, mentions: Sequence[EventMention], anchors: EditAnchors, story: Story, search: PassageSearch
    ) -> None:
        self._mentions, self._anchors, self._story, self._search = mentions, anchors, story, search
        self.draft = EventDraft(mentions, story, search)
        self.warnings: list[str] = []

    @contextmanager
    def warn_if_no_target(self, where: str, *, is_drop: bool) -> Iterator[None]:
        """Turn `NoTarget` into a warning. A drop needs none if no event tells any passage that it may mean."""
        try:
            yield
        except NoTarget as error:
            kept = self.draft.kept
            if not is_drop or error.candidates is None or any(overlap(x, y) for x in error.candidates for y in kept):
                self.warnings.append(unapplied_warning(where, error))

    def add_event(self, edit: EventEdit) -> None:
        target = find_passage(edit.passage, self._search)
        # A graph that was carried over has the user's events already.
        same = (x for x in self.draft.events if (x.mention.origin, x.mention.text) == ("user", edit.text))
        known = next((x for x in same if overlap(target, x.mention) and x.target is None), None)
        event = known or self.draft.add_worded(target, target, edit.text)
        event.target, event.is_added, event.turning = target, True, edit.turning

    def change_event(self, where: str, edit: EventEdit) -> None:
        """Drop or reword the event that `find` names."""
        target = find_target(edit.find, self._anchors.events.get(edit.find), self._mentions, self._search)
        found = self.draft.events_at(target, with_added=False)
        found = [event for event in found if has_words(event.original_text, edit.find)] or found
        self._warn_if_unsure(where, edit.find, target)
        if edit.drop:
            for event in found:
                event.target, event.is_dropped = target, True
        elif found:
            event = found[0]
            if event.target and target.wording != event.mention.text:
                self.warnings.append(f"{where}: an earlier edit changes the same event, and this one replaces it.")
            event.mention = replace(event.mention, text=edit.text, origin="user", quoted=False, statement=None)
            event.target, event.is_dropped, event.turning = target, False, edit.turning
        else:
            self.draft.add_worded(target, self.draft.free_span(target), edit.text).turning = edit.turning

    def mark_event(self, where: str, edit: EventEdit) -> None:
        """Mark or unmark a turning point. One that the engine has not chosen is added."""
        target = self._find_among_kept(edit.find, self._anchors.events.get(edit.find))
        self._warn_if_unsure(where, edit.find, target)
        event = self.draft.event_at(target)
        if edit.turning and event and event.is_dropped:
            raise NoTarget("another edit drops its event")
        if event or edit.turning:
            (event or self.draft.add_quoted(target)).turning = edit.turning

    def link_ends(self, where: str, edit: LinkEdit) -> tuple[DraftEvent, DraftEvent] | None:
        """The link's cause and effect, which are added if need be. None for a drop of a link that cannot exist."""
        targets = [self._find_linked(words) for words in (edit.cause, edit.effect)]
        for words, target in zip((edit.cause, edit.effect), targets, strict=True):
            self._warn_if_unsure(where, words, target)
        cause, effect = map(self.draft.event_at, targets)
        is_dropped = any(event and event.is_dropped for event in (cause, effect))
        if edit.drop and (is_dropped or not cause or not effect or cause is effect):
            return None
        if is_dropped:
            raise NoTarget("another edit drops its cause or its effect")
        if cause is effect:
            # If they are two clauses of one sentence, the second needs an event of its own.
            clauses = [self._quoted_part(edit.cause, targets[0]), self._quoted_part(edit.effect, targets[1])]
            were_two = len({target.wording for target in targets} - {None}) == 2
            if overlap(*clauses) and not were_two:
                raise NoTarget("cause and effect are the same event")
            effect, targets = None, clauses
        return cause or self.draft.add_quoted(targets[0]), effect or self.draft.add_quoted(targets[1])

    def add_moved_events(self, edit: OrderEdit) -> None:
        """Add the event that is to move, and the one next to which it goes unless its scene has another."""
        moved = self._find_linked(edit.find)
        stretch = Span(moved.start, self._find_linked(edit.until).end) if edit.until else moved
        neighbours = [self._find_linked(words) for words in (edit.before, edit.after) if words]
        if stretch.end <= stretch.start:
            return
        if not self.draft.tells(stretch):
            self.draft.add_quoted(moved)
        for neighbour in neighbours:
            scene = self._story.scenes[index_at(neighbour.start, self._story.scenes) or 0]
            unmoved = (mention for mention in self.draft.kept if not overlap(stretch, mention))
            if not self.draft.tells(neighbour) and not any(scene.start <= x.start < scene.end for x in unmoved):
                self.draft.add_quoted(neighbour)

    def _find_linked(self, words: str) -> Target:
        return self._find_among_kept(words, self._anchors.links.get(words))

    def _find_among_kept(self, words: str, anchor: EventAnchor | None) -> Target:
        """The passage that the words mean. The user's own event comes first, unless they are anchored to another."""
        kept = self.draft.kept
        matching = [kept[index] for index in best_matches(words, [mention.text for mention in kept])]
        by_user = [mention for mention in matching if mention.origin == "user" and not mention.quoted]
        by_user = [mention for mention in by_user if anchor is None or has_words(mention.text, anchor.wording)]
        if len(by_user) == 1:
            return Target(by_user[0].start, by_user[0].end, by_user[0].text)
        return find_target(words, anchor, kept, self._search)

    def _quoted_part(self, words: str, target: Target) -> Target:
        """The part of the target that the words quote, or else all of it."""
        quoted = next((span for span in self._search.quoted(words) if overlap(span, target)), target)
        return replace(target, start=quoted.start, end=quoted.end)

    def _warn_if_unsure(self, where: str, words: str, target: Target) -> None:
        if not target.is_sure:
            self.warnings.append(guess_warning(where, words, target, self._story.text.content))
