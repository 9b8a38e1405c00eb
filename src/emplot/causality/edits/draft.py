"""The list of events while edits are applied to it: finding the events of a passage, and adding new ones."""

from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from emplot.causality.edits.search import PassageSearch
from emplot.causality.edits.targets import Target
from emplot.causality.engine import EventMention
from emplot.model.text import Span, jaccard, overlap
from emplot.narrative.corrections.concordance import folded_words
from emplot.narrative.story import Story

_NO_QUOTATION_MARKS = str.maketrans("", "", '"“”„»«')


@dataclass(eq=False, slots=True)
class DraftEvent:
    """An event while it is edited. `target` is the passage for which an edit has changed or made it."""

    mention: EventMention
    original_text: str
    target: Target | None = None
    is_added: bool = False
    is_dropped: bool = False
    turning: bool | None = None


class EventDraft:
    """A mutable list of a story's events. The engine's come first, in their order, and dropped ones stay listed."""

    def __init__(self, mentions: Sequence[EventMention], story: Story, search: PassageSearch) -> None:
        self._story, self._search = story, search
        self.events = [DraftEvent(mention, mention.text) for mention in mentions]

    @property
    def kept(self) -> list[EventMention]:
        """The events that no edit has dropped."""
        return [event.mention for event in self.events if not event.is_dropped]

    def tells(self, span: Span) -> bool:
        """Whether any event, dropped or not, overlaps the span."""
        return any(overlap(span, event.mention) for event in self.events)

    def events_at(self, target: Target, *, with_added: bool) -> list[DraftEvent]:
        """The events that tell the passage, the closest first, but for those that an edit gave to another clause."""
        found = [event for event in self.events if overlap(target, event.mention)]
        if same := [event for event in found if target.wording in (event.mention.text, event.original_text)]:
            return same
        found = [x for x in found if (with_added or not x.is_added) and not _are_separate(target, x.target)]

        def closeness(event: DraftEvent) -> tuple[bool, float, float]:
            similarity = SequenceMatcher(None, target.wording or "", event.original_text).ratio()
            return not event.is_dropped, jaccard(target, event.mention), similarity

        return sorted(found, key=closeness, reverse=True)

    def event_at(self, target: Target) -> DraftEvent | None:
        """The closest event that tells the passage, the user's own included."""
        return next(iter(self.events_at(target, with_added=True)), None)

    def free_span(self, target: Target) -> Span:
        """The span for a new event: the passage's sentence, or just the passage if another event has that sentence."""
        sentence = max(self._search.sentences, key=lambda span: overlap(span, target))
        return target if self.tells(sentence) else sentence

    def add_worded(self, target: Target, span: Span, text: str) -> DraftEvent:
        """Add an event in the user's words. Its agent is the character with whose name it begins."""
        words = folded_words(text)
        names = ((one.id, folded_words(name)) for one in self._story.characters for name in (one.name, *one.aliases))
        agent = next((key for key, name in names if name and words[: len(name)] == name), None)
        return self._add(target, EventMention(span.start, span.end, text, agent=agent, origin="user"))

    def add_quoted(self, target: Target) -> DraftEvent:
        """Add an event in the book's words, after its speaker. An earlier wording may have outdated names."""
        story, span = self._story, self.free_span(target)
        speakers = {x.speaker for x in story.speech if x.kind == "direct" and overlap(x, target)}
        names = [one.name for one in story.characters if one.id in speakers]
        statement = strip_quotes(story.text.content[span.start : span.end])
        opening, closing = story.parse.language.words.outer_marks
        quotation = f"{opening}{statement}{closing}"
        text = f"{names[0]}: {quotation}" if len(names) == 1 else quotation
        mention = EventMention(span.start, span.end, text, origin="user", quoted=True, statement=statement)
        return self._add(target, mention)

    def _add(self, target: Target, mention: EventMention) -> DraftEvent:
        self.events.append(DraftEvent(mention, mention.text, target))
        return self.events[-1]


def strip_quotes(passage: str) -> str:
    """The passage on one line, without double quotation marks."""
    return " ".join(passage.split()).translate(_NO_QUOTATION_MARKS)


def _are_separate(one: Target, other: Target | None) -> bool:
    """Whether the two were events of their own, though one sentence may hold both."""
    return other is not None and not overlap(one, other) and bool(one.wording or other.wording)
