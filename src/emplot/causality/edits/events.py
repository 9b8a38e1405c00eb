"""Applying the edits: to the engine's events, and then to the links."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from difflib import SequenceMatcher

from emplot.causality.edits.anchors import AnchoredEdits, EditAnchors, EventAnchor, best_matches
from emplot.causality.edits.entries import OrderEdit
from emplot.causality.edits.file import EventEdit, LinkEdit
from emplot.causality.edits.search import PassageSearch
from emplot.causality.edits.targets import NoTarget, Target, find_passage, find_target, guess_warning, unapplied_warning
from emplot.causality.engine import EventMention
from emplot.causality.local.quoting import marks
from emplot.causality.passes import LinkSet
from emplot.causality.phrases import phrase
from emplot.model.causal import Event, Link
from emplot.model.text import LanguageCode, Span, overlap, place_of
from emplot.narrative.corrections.concordance import folded_words, has_words
from emplot.narrative.story import Story

_NO_QUOTATION_MARKS = str.maketrans("", "", '"“”„»«')


@dataclass(frozen=True, slots=True)
class EditedEvents:
    """The events in the order told, each link edit with the indices of its cause and effect, and what did not fit.

    `sources` has for each event its index among the engine's, or None if an edit added it. `turning` says for
    the index of some events whether the user takes them for turning points.
    """

    tellings: tuple[EventMention, ...]
    sources: tuple[int | None, ...]
    links: tuple[tuple[int, int, LinkEdit], ...]
    warnings: tuple[str, ...]
    turning: Mapping[int, bool]


def edit_events(
    tellings: Sequence[EventMention], edits: AnchoredEdits, story: Story, search: PassageSearch
) -> EditedEvents:
    """Drop, reword and add events. One that is reworded, linked or moved, and that the engine lacks, is added."""
    editor = _Editor(tellings, edits.anchors, story, search)
    # A mark may be meant for an event that a later edit words.
    for where, event in sorted(edits.events, key=lambda placed: placed[1].only_marks):
        with editor.warning_of_misfit(where, is_drop=event.drop or (event.only_marks and not event.turning)):
            (editor.mark_event if event.only_marks else editor.edit_event)(where, event)
    ends = {}
    # A link can be dropped only when all events are there.
    for number, (where, link) in sorted(enumerate(edits.links), key=lambda numbered: numbered[1][1].drop):
        with editor.warning_of_misfit(where, is_drop=link.drop):
            if found := editor.ends_of(where, link):
                ends[number] = found
    for _, move in edits.order:
        with suppress(NoTarget):  # The edit warns of that when it is applied.
            editor.add_moved(move)
    kept = sorted((x for x in editor.entries if not x.is_dropped), key=lambda x: (x.telling.start, x.telling.end))
    links = [(kept.index(ends[n][0]), kept.index(ends[n][1]), edits.links[n][1]) for n in sorted(ends)]
    own = {entry: index for index, entry in enumerate(editor.entries[: len(tellings)])}
    edited, sources = tuple(entry.telling for entry in kept), tuple(map(own.get, kept))
    turning = {index: entry.turning for index, entry in enumerate(kept) if entry.turning is not None}
    return EditedEvents(edited, sources, tuple(links), tuple(dict.fromkeys(editor.warnings)), turning)


def edit_links(found: LinkSet, edited: EditedEvents, events: Sequence[Event], language: LanguageCode) -> LinkSet:
    """Add and drop links. `events` are those of `edited`, in its order."""
    links, pruned = {(link.cause, link.effect): link for link in found.links}, list(found.pruned)
    for cause_index, effect_index, edit in edited.links:
        cause, effect = events[cause_index].id, events[effect_index].id
        if edit.drop and (cause, effect) not in links:
            continue
        reason = edit.reason or phrase(language, "user")
        pruned = [link for link in pruned if (link.cause, link.effect) != (cause, effect)]
        if edit.drop:
            pruned.append(links.pop((cause, effect)).pruned("user", reason))
        else:
            links[cause, effect] = Link(
                cause=cause, effect=effect, score=1.0, reason=reason, step="user", origin="user"
            )
    return LinkSet(tuple(links.values()), tuple(pruned))


def unquoted(passage: str) -> str:
    """On one line, and without double quotation marks."""
    return " ".join(passage.split()).translate(_NO_QUOTATION_MARKS)


@dataclass(eq=False, slots=True)
class _Entry:
    """An event while it is edited. `target` is the passage for which an edit has changed or made it."""

    telling: EventMention
    first_wording: str
    target: Target | None = None
    is_added: bool = False
    is_dropped: bool = False
    turning: bool | None = None


class _Editor:
    def __init__(
        self, tellings: Sequence[EventMention], anchors: EditAnchors, story: Story, search: PassageSearch
    ) -> None:
        self._tellings, self._anchors, self._story, self._search = tellings, anchors, story, search
        self.entries = [_Entry(telling, telling.text) for telling in tellings]
        self.warnings: list[str] = []

    @contextmanager
    def warning_of_misfit(self, where: str, *, is_drop: bool) -> Iterator[None]:
        """A drop is satisfied if no event tells any passage that it may mean."""
        try:
            yield
        except NoTarget as error:
            kept = [entry.telling for entry in self.entries if not entry.is_dropped]
            if not is_drop or error.candidates is None or any(overlap(x, y) for x in error.candidates for y in kept):
                self.warnings.append(unapplied_warning(where, error))

    def edit_event(self, where: str, edit: EventEdit) -> None:
        if edit.passage:
            target = find_passage(edit.passage, self._search)
            # A graph that was carried over has the user's events already.
            same = (x for x in self.entries if (x.telling.origin, x.telling.text) == ("user", edit.text))
            known = next((x for x in same if overlap(target, x.telling) and x.target is None), None)
            entry = known or self._add(target, self._worded(target, edit.text))
            entry.target, entry.is_added, entry.turning = target, True, edit.turning
            return
        target = find_target(edit.find, self._anchors.events.get(edit.find), self._tellings, self._search)
        found = self._entries_at(target, with_added=False)
        found = [entry for entry in found if has_words(entry.first_wording, edit.find)] or found
        self._warn_if_unsure(where, edit.find, target)
        if edit.drop:
            for entry in found:
                entry.target, entry.is_dropped = target, True
        elif found:
            entry = found[0]
            if entry.target and target.wording != entry.telling.text:
                self.warnings.append(f"{where}: an earlier edit changes the same event, and this one replaces it.")
            entry.telling = replace(entry.telling, text=edit.text, origin="user", quoted=False, statement=None)
            entry.target, entry.is_dropped, entry.turning = target, False, edit.turning
        else:
            self._add(target, self._worded(self._room_for(target), edit.text)).turning = edit.turning

    def mark_event(self, where: str, edit: EventEdit) -> None:
        """A turning point that the engine has not chosen is added."""
        target = self._target_of_kept(edit.find, self._anchors.events.get(edit.find))
        self._warn_if_unsure(where, edit.find, target)
        entry = next(iter(self._entries_at(target, with_added=True)), None)
        if edit.turning and entry and entry.is_dropped:
            raise NoTarget("another edit drops its event")
        if entry or edit.turning:
            (entry or self._add_quoted(target)).turning = edit.turning

    def ends_of(self, where: str, edit: LinkEdit) -> tuple[_Entry, _Entry] | None:
        """The cause and the effect. None for a link to be dropped that cannot be there."""
        targets = [self._target_of_end(words) for words in (edit.cause, edit.effect)]
        for words, target in zip((edit.cause, edit.effect), targets, strict=True):
            self._warn_if_unsure(where, words, target)
        cause, effect = (next(iter(self._entries_at(x, with_added=True)), None) for x in targets)
        is_dropped = any(entry and entry.is_dropped for entry in (cause, effect))
        if edit.drop and (is_dropped or not cause or not effect or cause is effect):
            return None
        if is_dropped:
            raise NoTarget("another edit drops its cause or its effect")
        if cause is effect:
            # If they are two clauses of one sentence, the second needs an event of its own.
            clauses = [self._clause(edit.cause, targets[0]), self._clause(edit.effect, targets[1])]
            were_two = len({target.wording for target in targets} - {None}) == 2
            if overlap(*clauses) and not were_two:
                raise NoTarget("cause and effect are the same event")
            effect, targets = None, clauses
        return cause or self._add_quoted(targets[0]), effect or self._add_quoted(targets[1])

    def add_moved(self, edit: OrderEdit) -> None:
        """Add the event that is to move, and the one next to which it goes unless its scene has another."""
        moved = self._target_of_end(edit.find)
        stretch = Span(moved.start, self._target_of_end(edit.until).end) if edit.until else moved
        landmarks = [self._target_of_end(words) for words in (edit.before, edit.after) if words]
        if stretch.end <= stretch.start:
            return
        if not any(overlap(stretch, entry.telling) for entry in self.entries):
            self._add_quoted(moved)
        for landmark in landmarks:
            scene = self._story.scenes[place_of(landmark.start, self._story.scenes) or 0]
            others = (x.telling for x in self.entries if not x.is_dropped and not overlap(stretch, x.telling))
            is_told = any(overlap(landmark, entry.telling) for entry in self.entries)
            if not is_told and not any(scene.start <= x.start < scene.end for x in others):
                self._add_quoted(landmark)

    def _target_of_end(self, words: str) -> Target:
        return self._target_of_kept(words, self._anchors.links.get(words))

    def _target_of_kept(self, words: str, anchor: EventAnchor | None) -> Target:
        """An event in the user's own words comes first, unless the words are anchored to another."""
        kept = [entry.telling for entry in self.entries if not entry.is_dropped]
        worded = [kept[index] for index in best_matches(words, [telling.text for telling in kept])]
        own = [x for x in worded if x.origin == "user" and not x.quoted and _may_mean(anchor, x)]
        if len(own) == 1:
            return Target(own[0].start, own[0].end, own[0].text)
        return find_target(words, anchor, kept, self._search)

    def _clause(self, words: str, target: Target) -> Target:
        """The part of the target that the words quote, or else all of it."""
        quoted = next((span for span in self._search.quoted(words) if overlap(span, target)), target)
        return replace(target, start=quoted.start, end=quoted.end)

    def _entries_at(self, target: Target, *, with_added: bool) -> list[_Entry]:
        """The events that tell the passage, the closest first, but for those that an edit gave to another clause."""
        found = [entry for entry in self.entries if overlap(target, entry.telling)]
        if same := [entry for entry in found if target.wording in (entry.telling.text, entry.first_wording)]:
            return same
        found = [x for x in found if (with_added or not x.is_added) and not _is_apart(target, x.target)]

        def closeness(entry: _Entry) -> tuple[bool, float, float]:
            telling = entry.telling
            united = max(target.end, telling.end) - min(target.start, telling.start)
            likeness = SequenceMatcher(None, target.wording or "", entry.first_wording).ratio()
            return not entry.is_dropped, overlap(target, telling) / united, likeness

        return sorted(found, key=closeness, reverse=True)

    def _room_for(self, target: Target) -> Span:
        """The sentence of the passage, or just the passage where another event has that sentence."""
        sentence = max(self._search.sentences, key=lambda span: overlap(span, target))
        return target if any(overlap(sentence, entry.telling) for entry in self.entries) else sentence

    def _add(self, target: Target, telling: EventMention) -> _Entry:
        self.entries.append(_Entry(telling, telling.text, target))
        return self.entries[-1]

    def _worded(self, span: Span, text: str) -> EventMention:
        """The user's event. Its agent is the character with whose name it begins."""
        words = folded_words(text)
        names = ((one.id, folded_words(name)) for one in self._story.characters for name in (one.name, *one.aliases))
        agent = next((key for key, name in names if name and words[: len(name)] == name), None)
        return EventMention(span.start, span.end, text, agent=agent, origin="user")

    def _add_quoted(self, target: Target) -> _Entry:
        """An event in the book's words, after its speaker: an earlier wording may name people as they no longer are."""
        story, span = self._story, self._room_for(target)
        speakers = {x.speaker for x in story.speech if x.kind == "direct" and overlap(x, target)}
        names = [one.name for one in story.characters if one.id in speakers]
        statement = unquoted(story.text.content[span.start : span.end])
        opening, closing = marks(story.parse, "outer")
        quotation = f"{opening}{statement}{closing}"
        text = f"{names[0]}: {quotation}" if len(names) == 1 else quotation
        return self._add(
            target, EventMention(span.start, span.end, text, origin="user", quoted=True, statement=statement)
        )

    def _warn_if_unsure(self, where: str, words: str, target: Target) -> None:
        if not target.is_sure:
            self.warnings.append(guess_warning(where, words, target, self._story.text.content))


def _may_mean(anchor: EventAnchor | None, telling: EventMention) -> bool:
    return anchor is None or has_words(telling.text, anchor.wording)


def _is_apart(one: Target, other: Target | None) -> bool:
    """Whether the two were events of their own, though one sentence may hold both."""
    return other is not None and not overlap(one, other) and bool(one.wording or other.wording)
