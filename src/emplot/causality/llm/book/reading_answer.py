"""The form of a model's answer about one passage, and checking it against the text to make `Notes`."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Annotated, Literal, TypeVar, get_args

from msgspec import Struct

from emplot.causality.llm import excerpts
from emplot.causality.llm.book.context import BookContext
from emplot.causality.llm.book.grounding import contains_words, find_quotation, locate_event
from emplot.causality.llm.book.notes import (
    DEEPEST_LEVEL,
    ChapterPart,
    EventNote,
    Notes,
    PersonNote,
    RelationNote,
    SceneNote,
    TellerNote,
)
from emplot.causality.llm.book.sections import chapter_parts, covered_span
from emplot.causality.llm.book.wording import LONGEST_NAME, LONGEST_REMARK, LONGEST_SUMMARY, as_name, as_sentence
from emplot.causality.llm.request import MalformedAnswer, clean_text, match_choice
from emplot.model.causal import DroppedEvent
from emplot.model.story import Gender, RelationKind
from emplot.model.text import Span


class ReadSummary(Struct):
    section: int
    summary: str


class ReadPerson(Struct):
    name: str
    called: list[str] = []
    gender: Annotated[str, Literal[Gender, "unknown"]] = "unknown"
    who: str = ""


class ReadTeller(Struct):
    sentence: int
    teller: str = ""
    level: int = 1
    what: str = ""


class ReadScene(Struct):
    sentence: int
    place: str = ""
    present: list[str] = []


class ReadFlashback(Struct):
    first: int
    last: int


class ReadRelation(Struct):
    a: str
    kind: Annotated[str, RelationKind]
    b: str
    sentence: int
    quote: str = ""


class ReadEvent(Struct):
    event: str
    sentence: int
    quote: str = ""
    weight: int = 2


class ReadingAnswer(Struct, kw_only=True):
    summaries: list[ReadSummary] = []
    people: list[ReadPerson] = []
    voices: list[ReadTeller] = []
    scenes: list[ReadScene] = []
    flashbacks: list[ReadFlashback] = []
    relations: list[ReadRelation] = []
    events: list[ReadEvent]


_Entry = TypeVar("_Entry", ReadTeller, ReadScene)


def notes_from_answer(book: BookContext, sentences: range, answer: ReadingAnswer) -> Notes:
    """The notes on a passage. What the text does not bear out is left out; too much of that is a `MalformedAnswer`."""
    passage = covered_span(book, sentences)
    events, ungrounded = _event_notes(book, sentences, answer.events)
    people = _person_notes(book, passage, answer)
    summaries = {one.section: clean_text(one.summary, LONGEST_SUMMARY) for one in answer.summaries}
    if not events and not (any(summaries.values()) and len(sentences) < len(book.parse.sentences)):
        raise MalformedAnswer("it is empty")  # Only a part of a book may tell no event.
    sections = []
    for number, (title, part) in enumerate(chapter_parts(book, sentences), 1):
        span = covered_span(book, part)
        sections.append(ChapterPart(span.start, span.end, title, summaries.get(number, "")))
    flashbacks = [sentences[one.first - 1 : max(one.last, 0)] for one in answer.flashbacks if one.first >= 1]
    return Notes(
        passages=(passage,),
        sections=tuple(sections),
        people=tuple(people.values()),
        tellers=tuple(_teller_notes(book, sentences, answer.voices, people)),
        scenes=tuple(_scene_notes(book, sentences, answer.scenes, people)),
        flashbacks=tuple(covered_span(book, part) for part in flashbacks if part),
        relations=tuple(sorted(_relation_notes(book, sentences, answer.relations, people), key=lambda x: x.start)),
        events=events,
        dropped=tuple(DroppedEvent(text=text, dropped_by="evidence") for text in ungrounded),
    )


def _teller_notes(
    book: BookContext, sentences: range, written: Sequence[ReadTeller], people: Mapping[str, PersonNote]
) -> Iterator[TellerNote]:
    for span, one in _with_spans(book, sentences, written):
        teller, level = _person_called(one.teller, people), min(max(one.level, 1), DEEPEST_LEVEL)
        yield TellerNote(span.start, span.end, teller, level, clean_text(one.what, LONGEST_REMARK))


def _scene_notes(
    book: BookContext, sentences: range, written: Sequence[ReadScene], people: Mapping[str, PersonNote]
) -> Iterator[SceneNote]:
    for span, one in _with_spans(book, sentences, written):
        present = dict.fromkeys(person for name in one.present if (person := _person_called(name, people)))
        yield SceneNote(span.start, span.end, as_name(one.place, book.text.language), tuple(present))


def _event_notes(
    book: BookContext, sentences: range, written: Sequence[ReadEvent]
) -> tuple[tuple[EventNote, ...], list[str]]:
    """The events that can be tied to the text, each once, and the wording of those that cannot."""
    grounded: dict[tuple[str, int], EventNote] = {}
    ungrounded: dict[str, None] = {}
    for entry in written:
        text = as_sentence(entry.event)
        span = locate_event(book, sentences, sentences.start + entry.sentence - 1, entry.quote, text) if text else None
        if span is None:
            ungrounded[text] = None
        else:
            grounded.setdefault((text, span.start), EventNote(span.start, span.end, text, min(max(entry.weight, 1), 3)))
    if len(grounded) < len(ungrounded):
        raise MalformedAnswer("most of its events cannot be found in the sentences that it names")
    return tuple(sorted(grounded.values(), key=lambda note: note.start)), list(filter(None, ungrounded))


def _person_notes(book: BookContext, passage: Span, answer: ReadingAnswer) -> dict[str, PersonNote]:
    """The people by the key of their name, with any teller who is none of them. An alias must be in the passage."""
    content = book.text.content[passage.start : passage.end]
    people: dict[str, PersonNote] = {}
    for one in answer.people:
        if name := as_name(one.name, book.text.language):
            forms = dict.fromkeys(clean_text(words, LONGEST_NAME) for words in one.called)
            called = tuple(words for words in forms if words and contains_words(words, content))
            gender = match_choice(get_args(Gender), one.gender)
            note = PersonNote(passage.start, passage.end, name, called, gender, clean_text(one.who, LONGEST_REMARK))
            people.setdefault(_name_key(name), note)
    for told in answer.voices:
        if (name := as_name(told.teller, book.text.language)) and not _person_called(name, people):
            people[_name_key(name)] = PersonNote(passage.start, passage.end, name)
    return people


def _person_called(name: str, people: Mapping[str, PersonNote]) -> PersonNote | None:
    """Whoever has the name, or else the only one who is called so."""
    called = [person for person in people.values() if _name_key(name) in map(_name_key, person.called)]
    return people.get(_name_key(name), called[0] if len(called) == 1 else None)


def _name_key(name: str) -> str:
    return clean_text(name, LONGEST_NAME).casefold()


def _with_spans(book: BookContext, sentences: range, entries: Sequence[_Entry]) -> Iterator[tuple[Span, _Entry]]:
    """Each entry with the text from its sentence to that of the next. The first reaches back to the passage's start."""
    by_first = {sentences[one.sentence - 1]: one for one in entries if 1 <= one.sentence <= len(sentences)}
    firsts: list[int] = sorted(by_first)
    for first, (start, stop) in zip(firsts, pairwise([sentences.start, *firsts[1:], sentences.stop]), strict=False):
        yield covered_span(book, range(start, stop)), by_first[first]


def _relation_notes(
    book: BookContext, sentences: range, written: Sequence[ReadRelation], people: Mapping[str, PersonNote]
) -> Iterator[RelationNote]:
    for one in written:
        a, b, kind = (
            _person_called(one.a, people),
            _person_called(one.b, people),
            match_choice(get_args(RelationKind), one.kind),
        )
        quoted = find_quotation(book.parse, sentences, sentences.start + one.sentence - 1, one.quote)
        if a and b and a != b and kind and quoted:
            shown = book.parse.span(book.parse.sentences[excerpts.sentence_at(book.parse, quoted.start)])
            yield RelationNote(shown.start, shown.end, a, b, kind)
