"""The first step: each passage is read once, for its events, people, tellers, scenes, flashbacks and relations.

A request holds nothing but the text, so no correction and no change to emplot's own cast makes it new.
"""

from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import ceil
from typing import Annotated, Literal, TypeVar, get_args

from msgspec import Struct

from emplot.causality.llm import excerpts
from emplot.causality.llm.book.context import BookContext
from emplot.causality.llm.book.grounding import contains_words, find_quotation, locate_event
from emplot.causality.llm.book.notes import (
    ChapterPart,
    EventNote,
    Notes,
    PersonNote,
    RelationNote,
    SceneNote,
    VoiceNote,
)
from emplot.causality.llm.book.wording import LONGEST_NAME, LONGEST_REMARK, LONGEST_SUMMARY, as_name, as_sentence
from emplot.causality.llm.request import MalformedAnswer, Request, build_request, clean_text, match_choice, one_line
from emplot.causality.llm.source import LlmSource
from emplot.model.causal import DroppedEvent
from emplot.model.story import Gender, RelationKind
from emplot.model.text import Span, place_of

WORDS_PER_EVENT = 18  # Our most densely labelled fables have about this many.
SURPLUS, FEWEST_ASKED = 1.3, 5  # More is noted than the plot can hold, since only the end shows what mattered.
LEAD_IN = 800  # Characters of the text before a passage, by which its reader can tell who is speaking.
LONGER_PROMPT = 2000  # Characters by which this request's instructions exceed those that `Source.room` allows for.
READ_PER_ANSWERED = 7  # Characters of text whose notes take a token at most.
NOTE_TOKENS = 130  # Of the answer, for an event with its share of the other notes.
SHORTEST_PASSAGE = 500  # Characters, however small the context.
DEEPEST_LEVEL = 3


class Summarised(Struct):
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
    summaries: list[Summarised] = []
    people: list[ReadPerson] = []
    voices: list[ReadTeller] = []
    scenes: list[ReadScene] = []
    flashbacks: list[ReadFlashback] = []
    relations: list[ReadRelation] = []
    events: list[ReadEvent]


Beginning = TypeVar("Beginning", ReadTeller, ReadScene)


@dataclass(frozen=True, slots=True)
class ReadingPassage:
    """Sentences of the book, and about how many events to note in them."""

    sentences: range
    aim: int


def take_notes(book: BookContext, events: int) -> Notes:
    """The notes on the whole book, with enough events to choose so many from."""
    room, wanted = passage_room(book.runner.source), notes_wanted(book.text.content, events)
    cut = excerpts.split_passages(book.parse, book.text.chapters, room, fewest_passages(wanted, book.runner.source))
    notes = Notes()
    for outcome in book.runner.ask(
        [ReadingPassage(sentences, max(FEWEST_ASKED, ceil(wanted / len(cut)))) for sentences in cut],
        lambda passage: _request(book, passage),
        lambda passage, answer: _notes(book, passage.sentences, answer),
        _halve,
    ):
        span = _stretch(book, outcome.part.sentences)
        if outcome.answer is None:
            opening = one_line(book.text.content[span.start : span.end], 60)
            book.warn(f"The local engine read the passage “{opening}” ({outcome.trouble}).")
        notes += outcome.answer or Notes(unread=(span,))
    return notes


def passage_room(source: LlmSource) -> int:
    return max(SHORTEST_PASSAGE, min(source.room, source.book_room - LONGER_PROMPT - LEAD_IN, _answerable(source)))


def notes_wanted(content: str, events: int) -> int:
    return min(ceil(SURPLUS * events), len(content.split()) // WORDS_PER_EVENT + 2)


def fewest_passages(notes: int, source: LlmSource) -> int:
    """So many that no answer outgrows its room."""
    return ceil(notes / max(FEWEST_ASKED, source.answer_tokens // NOTE_TOKENS))


def _answerable(source: LlmSource) -> int:
    return READ_PER_ANSWERED * source.answer_tokens


def _halve(passage: ReadingPassage) -> list[ReadingPassage]:
    halves = excerpts.halves(passage.sentences)
    return [ReadingPassage(range(half[0], half[-1] + 1), ceil(passage.aim / 2)) for half in halves]


def _request(book: BookContext, passage: ReadingPassage) -> Request:
    sentences, start = passage.sentences, _stretch(book, passage.sentences).start
    return build_request(
        "read",
        ReadingAnswer,
        language=book.text.language,
        aim=passage.aim,
        whole=len(sentences) == len(book.parse.sentences),
        before=book.text.content[max(0, start - LEAD_IN) : start].partition(" ")[2],
        sections=[
            (title, excerpts.numbered_text(book.parse, part, part.start - sentences.start + 1))
            for title, part in _sections(book, sentences)
        ],
    )


def _sections(book: BookContext, sentences: range) -> list[tuple[str, range]]:
    """The title of each chapter that the passage reaches into, and the sentences that it has of it."""
    titles = {excerpts.sentence_at(book.parse, chapter.start): chapter.title for chapter in book.text.chapters}
    within = place_of(excerpts.span_of_sentences(book.parse, sentences).start, book.text.chapters)
    titles.setdefault(sentences.start, "" if within is None else book.text.chapters[within].title)
    cuts = [*sorted(first for first in titles if first in sentences), sentences.stop]
    return [(one_line(titles[first], LONGEST_NAME), range(first, stop)) for first, stop in pairwise(cuts)]


def _stretch(book: BookContext, sentences: range) -> Span:
    """The text of the sentences up to the next one, so that stretches cover the book without gaps."""
    return Span(_start(book, sentences.start), _start(book, sentences.stop))


def _start(book: BookContext, sentence: int) -> int:
    """A chapter's first sentence begins where the chapter does, with any marks that are no token."""
    parse = book.parse
    if not 0 < sentence < len(parse.sentences):
        return len(book.text.content) if sentence else 0
    first, chapters = parse.sentences[sentence].start, book.text.chapters
    following = bisect_left(chapters, parse.tokens[first - 1].end, key=lambda chapter: chapter.start)
    return min([parse.tokens[first].start, *(chapter.start for chapter in chapters[following : following + 1])])


def _notes(book: BookContext, sentences: range, answer: ReadingAnswer) -> Notes:
    passage = _stretch(book, sentences)
    events, loose = _events(book, sentences, answer.events)
    people = _people(book, passage, answer)
    summaries = {one.section: clean_text(one.summary, LONGEST_SUMMARY) for one in answer.summaries}
    if not events and not (any(summaries.values()) and len(sentences) < len(book.parse.sentences)):
        raise MalformedAnswer("it is empty")  # Only a part of a book may tell no event.
    sections = [(_stretch(book, part), title) for title, part in _sections(book, sentences)]
    return Notes(
        passages=(passage,),
        sections=tuple(
            ChapterPart(span.start, span.end, title, summaries.get(number, ""))
            for number, (span, title) in enumerate(sections, 1)
        ),
        people=tuple(people.values()),
        voices=tuple(
            VoiceNote(
                span.start,
                span.end,
                _known_as(voice.teller, people),
                min(max(voice.level, 1), DEEPEST_LEVEL),
                clean_text(voice.what, LONGEST_REMARK),
            )
            for span, voice in _stretches(book, sentences, answer.voices)
        ),
        scenes=tuple(
            SceneNote(
                span.start,
                span.end,
                as_name(scene.place, book.text.language),
                tuple(dict.fromkeys(filter(None, (_known_as(name, people) for name in scene.present)))),
            )
            for span, scene in _stretches(book, sentences, answer.scenes)
        ),
        flashbacks=tuple(
            _stretch(book, part)
            for one in answer.flashbacks
            if one.first >= 1 and (part := sentences[one.first - 1 : max(one.last, 0)])
        ),
        relations=tuple(sorted(_relations(book, sentences, answer.relations, people), key=lambda x: x.start)),
        events=events,
        dropped=tuple(DroppedEvent(text=text, dropped_by="evidence") for text in loose),
    )


def _events(
    book: BookContext, sentences: range, written: Sequence[ReadEvent]
) -> tuple[tuple[EventNote, ...], list[str]]:
    """The events that can be tied to the text, each once, and the wording of those that cannot."""
    tied: dict[tuple[str, int], EventNote] = {}
    loose: dict[str, None] = {}
    for entry in written:
        text = as_sentence(entry.event)
        span = locate_event(book, sentences, sentences.start + entry.sentence - 1, entry.quote, text) if text else None
        if span is None:
            loose[text] = None
        else:
            tied.setdefault((text, span.start), EventNote(span.start, span.end, text, min(max(entry.weight, 1), 3)))
    if len(tied) < len(loose):
        raise MalformedAnswer("most of its events cannot be found in the sentences that it names")
    return tuple(sorted(tied.values(), key=lambda note: note.start)), list(filter(None, loose))


def _people(book: BookContext, passage: Span, answer: ReadingAnswer) -> dict[str, PersonNote]:
    """By the key of the name, with any teller who is none of them. Only names that the passage has are kept."""
    content = book.text.content[passage.start : passage.end]
    people: dict[str, PersonNote] = {}
    for one in answer.people:
        if name := as_name(one.name, book.text.language):
            forms = dict.fromkeys(clean_text(words, LONGEST_NAME) for words in one.called)
            called = tuple(words for words in forms if words and contains_words(words, content))
            gender = match_choice(get_args(Gender), one.gender)
            note = PersonNote(passage.start, passage.end, name, called, gender, clean_text(one.who, LONGEST_REMARK))
            people.setdefault(_key(name), note)
    for voice in answer.voices:
        if (name := as_name(voice.teller, book.text.language)) and not _known_as(name, people):
            people[_key(name)] = PersonNote(passage.start, passage.end, name)
    return people


def _known_as(name: str, people: Mapping[str, PersonNote]) -> PersonNote | None:
    """Whoever has the name, or else the only one who is called so."""
    called = [person for person in people.values() if _key(name) in map(_key, person.called)]
    return people.get(_key(name), called[0] if len(called) == 1 else None)


def _key(name: str) -> str:
    return clean_text(name, LONGEST_NAME).casefold()


def _stretches(book: BookContext, sentences: range, entries: Sequence[Beginning]) -> Iterator[tuple[Span, Beginning]]:
    """Each entry with the text from its sentence to that of the next. The first reaches back to the passage's start."""
    by_first = {sentences[one.sentence - 1]: one for one in entries if 1 <= one.sentence <= len(sentences)}
    firsts: list[int] = sorted(by_first)
    for first, (start, stop) in zip(firsts, pairwise([sentences.start, *firsts[1:], sentences.stop]), strict=False):
        yield _stretch(book, range(start, stop)), by_first[first]


def _relations(
    book: BookContext, sentences: range, written: Sequence[ReadRelation], people: Mapping[str, PersonNote]
) -> Iterator[RelationNote]:
    for one in written:
        a, b, kind = _known_as(one.a, people), _known_as(one.b, people), match_choice(get_args(RelationKind), one.kind)
        quoted = find_quotation(book.parse, sentences, sentences.start + one.sentence - 1, one.quote)
        if a and b and a != b and kind and quoted:
            shown = book.parse.span(book.parse.sentences[excerpts.sentence_at(book.parse, quoted.start)])
            yield RelationNote(shown.start, shown.end, a, b, kind)
