"""The second step: with all passages in view, the model settles who is who and who tells what."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from math import ceil

from msgspec import Struct

from emplot.causality.llm.book.context import BookContext
from emplot.causality.llm.book.notes import DEEPEST_LEVEL, Notes, PersonNote, TellerNote
from emplot.causality.llm.book.wording import LONGEST_REMARK, as_name
from emplot.causality.llm.excerpts import batches, halves
from emplot.causality.llm.request import MalformedAnswer, Request, build_request, clean_text
from emplot.model.story import Character, Telling
from emplot.model.text import Span
from emplot.narrative.cast.characters import slug, unique_id

PERSON_ROOM = 220  # Characters of room for one noted person, with a share of the summaries.
LISTED_FORMS = 5


class MergedPerson(Struct):
    name: str
    who: str
    notes: list[int]


class SettledTeller(Struct):
    voice: int
    teller: int
    level: int


class CastAnswer(Struct):
    characters: list[MergedPerson]
    voices: list[SettledTeller] = []


@dataclass(frozen=True, slots=True)
class SettledPerson:
    """Someone of the book, with what each passage noted of them."""

    name: str
    who: str
    notes: tuple[PersonNote, ...]

    @property
    def called(self) -> list[str]:
        forms = dict.fromkeys(words for note in self.notes for words in note.called if words != self.name)
        return list(forms)[:LISTED_FORMS]

    @property
    def noted_as(self) -> list[str]:
        return [*dict.fromkeys(note.name for note in self.notes if note.name != self.name)][:LISTED_FORMS]


@dataclass(frozen=True, slots=True)
class SettledCast:
    """The book's people by id, and its tellings. `ids` says whom each note means."""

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
    """Merge the people of all passages into one cast.

    If they do not fit one request, they go by parts, and then the most often noted go once more across the parts.
    """
    people, tellers = [SettledPerson(note.name, note.who, (note,)) for note in notes.people], list(notes.tellers)
    most = max(2, book.room // PERSON_ROOM)
    if len(notes.passages) > 1 and people:
        parts = batches(people, most)
        people, tellers = _ask_to_merge(book, notes, parts, tellers)
        if len(parts) > 1:
            common = sorted(people, key=lambda person: -len(person.notes))[:most]
            joined, _ = _ask_to_merge(book, notes, [[person for person in people if person in common]], [])
            people = [*joined, *(person for person in people if person not in common)]
    by_id: dict[str, SettledPerson] = {}
    for person in sorted(_merge_namesakes(people), key=lambda person: -len(person.notes)):
        by_id[unique_id(slug(person.name), by_id)] = person
    ids = {note: key for key, person in by_id.items() for note in person.notes}
    return SettledCast(by_id, ids, tuple(nest_tellings(tellers, ids, len(book.text.content))))


def _ask_to_merge(
    book: BookContext, notes: Notes, parts: Sequence[Sequence[SettledPerson]], tellers: Sequence[TellerNote]
) -> tuple[list[SettledPerson], list[TellerNote]]:
    people, settled = list[SettledPerson](), dict[TellerNote, TellerNote]()
    for result in book.runner.ask(
        parts,
        lambda part: _request(book, notes, part, _tellers_in(part, tellers)),
        lambda part, answer: _read(book, part, _tellers_in(part, tellers), answer),
        halves,
    ):
        if result.answer is None:
            book.warn(f"People of different passages were joined by their names alone ({result.failure}).")
        joined, changed = result.answer or (result.part, {})
        people += joined
        settled |= changed
    return people, [settled.get(stretch, stretch) for stretch in tellers]


def _span_of(part: Sequence[SettledPerson]) -> Span:
    noted = [note for person in part for note in person.notes]
    return Span(min(note.start for note in noted), max(note.end for note in noted))


def _tellers_in(part: Sequence[SettledPerson], tellers: Sequence[TellerNote]) -> list[TellerNote]:
    span, known = _span_of(part), {note for person in part for note in person.notes}
    return [x for x in tellers if span.start <= x.start < span.end and (x.teller is None or x.teller in known)]


def _request(book: BookContext, notes: Notes, part: Sequence[SettledPerson], tellers: Sequence[TellerNote]) -> Request:
    numbers = {note: number for number, person in enumerate(part, 1) for note in person.notes}
    return build_request(
        "cast",
        CastAnswer,
        language=book.text.language,
        sections=notes.sections_to_show(_span_of(part), book.room // 3),
        people=[(person, notes.section_number(person.notes[0])) for person in part],
        voices=[(x, notes.section_number(x), numbers[x.teller] if x.teller else 0) for x in tellers],
    )


def _read(
    book: BookContext, part: Sequence[SettledPerson], tellers: Sequence[TellerNote], answer: CastAnswer
) -> tuple[list[SettledPerson], dict[TellerNote, TellerNote]]:
    """The merged people, and the tellers that the answer changes. Whoever it leaves out stays a person apart."""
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
        tellers[one.voice - 1]: replace(
            tellers[one.voice - 1],
            teller=part[one.teller - 1].notes[0] if one.teller else None,
            level=min(max(one.level, 1), DEEPEST_LEVEL),
        )
        for one in answer.voices
        if 1 <= one.voice <= len(tellers) and 0 <= one.teller <= len(part)
    }
    return [*people, *left.values()], settled


def _merge_namesakes(people: Sequence[SettledPerson]) -> list[SettledPerson]:
    """Make those of one name one person, since later requests and the events know people by name alone."""
    namesakes: dict[str, list[SettledPerson]] = defaultdict(list)
    for person in people:
        namesakes[person.name.casefold()].append(person)
    return [replace(same[0], notes=tuple(x for one in same for x in one.notes)) for same in namesakes.values()]


def nest_tellings(tellers: Sequence[TellerNote], ids: Mapping[PersonNote, str], length: int) -> Iterator[Telling]:
    """From stretches of one teller each, which follow each other, to nested tellings. Level 1 covers the text."""
    outer: list[str | None] = [next((ids[x.teller] if x.teller else None for x in tellers if x.level == 1), None)]
    nested: list[tuple[Span, tuple[str | None, ...]]] = []
    for stretch in tellers:
        outer = [*outer[: stretch.level - 1], ids[stretch.teller] if stretch.teller else None]
        nested.append((stretch, tuple(outer)))
    tellings = []
    for level in range(1, DEEPEST_LEVEL + 1):
        for path, group in groupby(nested, lambda entry, level=level: entry[1][:level]):  # type: ignore[misc]
            spans = [span for span, _ in group]
            if len(path) == level:
                tellings.append(Telling(spans[0].start, spans[-1].end, level, path[-1]))
    own = [telling for telling in tellings if telling.level == 1]
    starts = [0, *(telling.start for telling in own[1:])]
    covering = [replace(x, start=a, end=b) for x, a, b in zip(own, starts, [*starts[1:], length], strict=False)]
    yield from sorted([*covering, *tellings[len(own) :]], key=lambda telling: (telling.start, telling.level))
