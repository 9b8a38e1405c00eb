"""What a model notes while it reads a book passage by passage. Every note points at the text."""

from dataclasses import dataclass, fields

from emplot.model.causal import DroppedEvent
from emplot.model.story import Gender, RelationKind
from emplot.model.text import Span, index_at

DEEPEST_LEVEL = 3  # Of a telling.


@dataclass(frozen=True, slots=True)
class ChapterPart(Span):
    """The part of a chapter that lies in one passage."""

    title: str
    summary: str


@dataclass(frozen=True, slots=True)
class PersonNote(Span):
    """Someone as the reader of one passage knows them. The span is the passage, in which `called` means this person."""

    name: str
    called: tuple[str, ...] = ()
    gender: Gender | None = None
    who: str = ""


@dataclass(frozen=True, slots=True)
class TellerNote(Span):
    """A stretch with one teller. Those of a passage cover it, and do not overlap."""

    teller: PersonNote | None
    level: int
    what: str = ""


@dataclass(frozen=True, slots=True)
class SceneNote(Span):
    """A scene, with the model's name for its place, and who is there."""

    place: str
    present: tuple[PersonNote, ...]


@dataclass(frozen=True, slots=True)
class RelationNote(Span):
    """A relation between two people. The span is the sentence that shows it."""

    a: PersonNote
    b: PersonNote
    kind: RelationKind


@dataclass(frozen=True, slots=True)
class EventNote(Span):
    """An event, with a `weight` from 1 to 3. The span is the clause that tells it."""

    text: str
    weight: int


@dataclass(frozen=True, slots=True)
class Notes:
    """The notes on some passages, each list in the order of the text. On the `unread` ones the model failed."""

    passages: tuple[Span, ...] = ()
    sections: tuple[ChapterPart, ...] = ()
    people: tuple[PersonNote, ...] = ()
    tellers: tuple[TellerNote, ...] = ()
    scenes: tuple[SceneNote, ...] = ()
    flashbacks: tuple[Span, ...] = ()
    relations: tuple[RelationNote, ...] = ()
    events: tuple[EventNote, ...] = ()
    dropped: tuple[DroppedEvent, ...] = ()
    unread: tuple[Span, ...] = ()

    def __add__(self, later: "Notes") -> "Notes":
        return Notes(*(getattr(self, field.name) + getattr(later, field.name) for field in fields(self)))

    def section_number(self, span: Span) -> int:
        """The number of the section in which the span begins, from 1."""
        return (index_at(span.start, self.sections) or 0) + 1

    def sections_to_show(self, span: Span, room: int) -> list[tuple[int, ChapterPart]]:
        """The numbered sections that a request about the span shows: all, or else as many of its own as fit."""
        numbered = list(enumerate(self.sections, 1))
        own = [(number, x) for number, x in numbered if x.start < span.end and span.start < x.end]
        for shown in (numbered, own):
            if (size := sum(len(x.summary) + len(x.title) for _, x in shown)) <= room:
                return shown
        return own[:: size // max(room, 1) + 1]
