"""The second step: with all passages in view, the model settles who is who and who tells what."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from math import ceil

from msgspec import Struct

from emplot.causality.llm.book.context import BookContext
from emplot.causality.llm.book.notes import Notes, PersonNote, VoiceNote
from emplot.causality.llm.book.reading import DEEPEST_LEVEL
from emplot.causality.llm.book.wording import LONGEST_REMARK, as_name
from emplot.causality.llm.excerpts import batches, halves
from emplot.causality.llm.request import MalformedAnswer, Request, build_request, clean_text
from emplot.model.story import Character, Telling
from emplot.model.text import Span
from emplot.narrative.cast.characters import free_id, slug

PERSON_ROOM = 220  # Characters of room for one noted person, with a share of the summaries.
LISTED_FORMS = 5


class MergedPerson(Struct):
    name: str
    who: str
    notes: list[int]


class SettledVoice(Struct):
    voice: int
    teller: int
    level: int


class CastAnswer(Struct):
    characters: list[MergedPerson]
    voices: list[SettledVoice] = []


@dataclass(frozen=True, slots=True)
class SettledPerson:
    """Someone of the book, with what each passage noted of them."""

    name: str
    who: str
    notes: tuple[PersonNote, ...]

    @property
    def called(self) -> list[str]:
        return [*dict.fromkeys(words for note in self.notes for words in note.called if words != self.name)][
            :LISTED_FORMS
        ]

    @property
    def noted_as(self) -> list[str]:
        return [*dict.fromkeys(note.name for note in self.notes if note.name != self.name)][:LISTED_FORMS]


@dataclass(frozen=True, slots=True)
class SettledCast:
    """`people` are by id, and `ids` says whom each note means."""

    people: Mapping[str, SettledPerson]
    ids: Mapping[PersonNote, str]
    tellings: tuple[Telling, ...]

    @property
    def characters(self) -> tuple[Character, ...]:
        def character(key: str, person: SettledPerson) -> Character:
            genders = [note.gender for note in person.notes if note.gender]
            return Character(key, person.name, gender=max(genders, key=genders.count, default=None))

        return tuple(character(key, person) for key, person in self.people.items())


def settle_cast(book: BookContext, notes: Notes) -> SettledCast:
    """A book whose people do not fit one request goes by parts, and then its commonest people across them."""
    people, voices = [SettledPerson(note.name, note.who, (note,)) for note in notes.people], list(notes.voices)
    most = max(2, book.room // PERSON_ROOM)
    if len(notes.passages) > 1 and people:
        parts = batches(people, most)
        people, voices = _asked(book, notes, parts, voices)
        if len(parts) > 1:
            common = sorted(people, key=lambda person: -len(person.notes))[:most]
            joined, _ = _asked(book, notes, [[person for person in people if person in common]], [])
            people = [*joined, *(person for person in people if person not in common)]
    by_id: dict[str, SettledPerson] = {}
    for person in sorted(_by_name(people), key=lambda person: -len(person.notes)):
        by_id[free_id(slug(person.name), by_id)] = person
    ids = {note: key for key, person in by_id.items() for note in person.notes}
    return SettledCast(by_id, ids, tuple(nest_tellings(voices, ids, len(book.text.content))))


def _asked(
    book: BookContext, notes: Notes, parts: Sequence[Sequence[SettledPerson]], voices: Sequence[VoiceNote]
) -> tuple[list[SettledPerson], list[VoiceNote]]:
    people, settled = list[SettledPerson](), dict[VoiceNote, VoiceNote]()
    for outcome in book.runner.ask(
        parts,
        lambda part: _request(book, notes, part, _voices_of(part, voices)),
        lambda part, answer: _read(book, part, _voices_of(part, voices), answer),
        halves,
    ):
        if outcome.answer is None:
            book.warn(f"People of different passages were joined by their names alone ({outcome.trouble}).")
        joined, changed = outcome.answer or (outcome.part, {})
        people += joined
        settled |= changed
    return people, [settled.get(voice, voice) for voice in voices]


def _span_of(part: Sequence[SettledPerson]) -> Span:
    noted = [note for person in part for note in person.notes]
    return Span(min(note.start for note in noted), max(note.end for note in noted))


def _voices_of(part: Sequence[SettledPerson], voices: Sequence[VoiceNote]) -> list[VoiceNote]:
    span, known = _span_of(part), {note for person in part for note in person.notes}
    return [x for x in voices if span.start <= x.start < span.end and (x.teller is None or x.teller in known)]


def _request(book: BookContext, notes: Notes, part: Sequence[SettledPerson], voices: Sequence[VoiceNote]) -> Request:
    numbers = {note: number for number, person in enumerate(part, 1) for note in person.notes}
    return build_request(
        "cast",
        CastAnswer,
        language=book.text.language,
        sections=notes.summarised(_span_of(part), book.room // 3),
        people=[(person, notes.section_number(person.notes[0])) for person in part],
        voices=[(x, notes.section_number(x), numbers[x.teller] if x.teller else 0) for x in voices],
    )


def _read(
    book: BookContext, part: Sequence[SettledPerson], voices: Sequence[VoiceNote], answer: CastAnswer
) -> tuple[list[SettledPerson], dict[VoiceNote, VoiceNote]]:
    """Whoever the answer leaves out stays a person apart."""
    left, people = dict(enumerate(part, 1)), []
    for one in answer.characters:
        if (name := as_name(one.name, book.text.language)) and (own := [left.pop(x) for x in one.notes if x in left]):
            noted = sorted((note for person in own for note in person.notes), key=lambda note: note.start)
            people.append(SettledPerson(name, clean_text(one.who, LONGEST_REMARK) or own[0].who, tuple(noted)))
    if 2 * len(left) > len(part):
        raise MalformedAnswer("it leaves out most of the listed people")
    in_one_passage = sum(len(person.notes) - len({note.start for note in person.notes}) for person in people)
    if in_one_passage > ceil(len(part) / 4):
        raise MalformedAnswer("it joins many people whom the reader of one passage kept apart")
    settled = {
        voices[one.voice - 1]: replace(
            voices[one.voice - 1],
            teller=part[one.teller - 1].notes[0] if one.teller else None,
            level=min(max(one.level, 1), DEEPEST_LEVEL),
        )
        for one in answer.voices
        if 1 <= one.voice <= len(voices) and 0 <= one.teller <= len(part)
    }
    return [*people, *left.values()], settled


def _by_name(people: Sequence[SettledPerson]) -> list[SettledPerson]:
    """Later requests and the events know people by name alone, so those of one name are one."""
    namesakes: dict[str, list[SettledPerson]] = defaultdict(list)
    for person in people:
        namesakes[person.name.casefold()].append(person)
    return [replace(same[0], notes=tuple(x for one in same for x in one.notes)) for same in namesakes.values()]


def nest_tellings(voices: Sequence[VoiceNote], ids: Mapping[PersonNote, str], length: int) -> Iterator[Telling]:
    """From voices that follow each other to tellings that lie in each other. Level 1 covers the text."""
    outer: list[str | None] = [next((ids[x.teller] if x.teller else None for x in voices if x.level == 1), None)]
    stacks: list[tuple[Span, tuple[str | None, ...]]] = []
    for voice in voices:
        outer = [*outer[: voice.level - 1], ids[voice.teller] if voice.teller else None]
        stacks.append((voice, tuple(outer)))
    tellings = []
    for level in range(1, DEEPEST_LEVEL + 1):
        for tellers, group in groupby(stacks, lambda entry, level=level: entry[1][:level]):  # type: ignore[misc]
            spans = [span for span, _ in group]
            if len(tellers) == level:
                tellings.append(Telling(spans[0].start, spans[-1].end, level, tellers[-1]))
    own = [telling for telling in tellings if telling.level == 1]
    starts = [0, *(telling.start for telling in own[1:])]
    covering = [replace(x, start=a, end=b) for x, a, b in zip(own, starts, [*starts[1:], length], strict=False)]
    yield from sorted([*covering, *tellings[len(own) :]], key=lambda telling: (telling.start, telling.level))
