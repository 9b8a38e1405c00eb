"""Beside the plot: the model settles places, relations and long flashbacks for the whole book."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, get_args

from msgspec import Struct

from emplot.causality.llm.book.cast import SettledCast
from emplot.causality.llm.book.context import BookContext
from emplot.causality.llm.book.grounding import contains_words
from emplot.causality.llm.book.notes import Notes, RelationNote
from emplot.causality.llm.book.wording import as_name
from emplot.causality.llm.excerpts import batches, halves
from emplot.causality.llm.request import MalformedAnswer, Request, build_request, clipped_line, match_choice
from emplot.model.story import DIRECTED, Place, Relation, RelationKind
from emplot.model.text import Span, within
from emplot.narrative.cast.characters import slug, unique_id

PASSAGE_ROOM = 4000  # Characters of room for the summaries, places and relations of one passage.
LONGEST_EVIDENCE = 140  # Characters that a request shows.
PLACE_WORDS = 4
PLACE_STEM = 5  # Letters of a place's longest word that the book must have, since a model may inflect it.

PlaceNote = tuple[int, str]
"""The start of a passage, and a name that its reader gave to a place."""


class MergedPlace(Struct):
    name: str
    notes: list[int]


class SettledRelation(Struct):
    note: int
    kind: Annotated[str, RelationKind]
    first: int
    last: int


class WorldAnswer(Struct):
    places: list[MergedPlace]
    relations: list[SettledRelation]
    earlier: list[int] = []


@dataclass(frozen=True, slots=True)
class SettledScene(Span):
    """A scene of the model's, and the id of its place."""

    place: str | None


@dataclass(frozen=True, slots=True)
class SettledWorld:
    """The places, scenes, relations and flashbacks of the whole book, as the model has them."""

    places: tuple[Place, ...]
    scenes: tuple[SettledScene, ...]
    relations: tuple[Relation, ...]
    flashbacks: tuple[Span, ...]


@dataclass(frozen=True, slots=True)
class _PartWorld:
    names: dict[PlaceNote, str]
    relations: list[Relation]
    earlier: list[Span]


def settle_world(book: BookContext, notes: Notes, cast: SettledCast) -> SettledWorld:
    """Merge the passages' places and relations.

    Those of a single passage, or that the model fails on, stay as noted.
    """
    parts = batches(notes.passages, book.room // PASSAGE_ROOM)
    settled = [_as_noted(notes, cast, part) for part in parts]
    if len(notes.passages) > 1:
        settled = []
        for result in book.runner.ask(
            parts,
            lambda part: _request(book, notes, cast, part),
            lambda part, answer: _read(book, notes, cast, part, answer),
            halves,
        ):
            if result.answer is None:
                book.warn(f"Places and relations are as each passage's notes have them ({result.failure}).")
            settled.append(result.answer or _as_noted(notes, cast, result.part))
    places, scenes = _places(book, notes, {note: name for one in settled for note, name in one.names.items()})
    relations = merge_relations(relation for one in settled for relation in one.relations)
    flashbacks = merge_spans([*notes.flashbacks, *(span for one in settled for span in one.earlier)])
    return SettledWorld(places, scenes, relations, flashbacks)


def merge_spans(spans: Iterable[Span]) -> tuple[Span, ...]:
    """The spans in order, with those that touch or overlap as one."""
    kept: list[Span] = []
    for span in sorted(spans, key=lambda span: span.start):
        if kept and span.start <= kept[-1].end:
            kept[-1] = Span(kept[-1].start, max(kept[-1].end, span.end))
        else:
            kept.append(Span(span.start, span.end))
    return tuple(kept)


def _place_notes(notes: Notes, part: Sequence[Span]) -> dict[PlaceNote, Span]:
    """The place notes of the passages, each with its first scene."""
    found: dict[PlaceNote, Span] = {}
    for passage in part:
        for scene in filter(lambda scene: scene.place, within(passage, notes.scenes)):
            found.setdefault((passage.start, scene.place), scene)
    return found


def _relation_notes(notes: Notes, cast: SettledCast, part: Sequence[Span]) -> list[RelationNote]:
    return [x for passage in part for x in within(passage, notes.relations) if cast.ids[x.a] != cast.ids[x.b]]


def _relation(note: RelationNote, cast: SettledCast, kind: RelationKind, span: Span) -> Relation:
    a, b = cast.ids[note.a], cast.ids[note.b]
    return Relation(span.start, span.end, a, b, kind, Span(note.start, note.end), "llm")


def _as_noted(notes: Notes, cast: SettledCast, part: Sequence[Span]) -> _PartWorld:
    whole = Span(part[0].start, part[-1].end)
    return _PartWorld({}, [_relation(x, cast, x.kind, whole) for x in _relation_notes(notes, cast, part)], [])


def _request(book: BookContext, notes: Notes, cast: SettledCast, part: Sequence[Span]) -> Request:
    def listed(note: RelationNote) -> tuple[str, str, str, int, str]:
        a, b = (cast.people[cast.ids[who]].name for who in (note.a, note.b))
        return a, note.kind, b, notes.section_number(note), clipped_line(book.words(note), LONGEST_EVIDENCE)

    return build_request(
        "world",
        WorldAnswer,
        sections=notes.sections_to_show(Span(part[0].start, part[-1].end), book.room // 2),
        places=[(name, notes.section_number(scene)) for (_, name), scene in _place_notes(notes, part).items()],
        relations=list(map(listed, _relation_notes(notes, cast, part))),
    )


def _read(book: BookContext, notes: Notes, cast: SettledCast, part: Sequence[Span], answer: WorldAnswer) -> _PartWorld:
    places = dict(enumerate(_place_notes(notes, part), 1))
    relation_notes, sections = (
        dict(enumerate(_relation_notes(notes, cast, part), 1)),
        dict(enumerate(notes.sections, 1)),
    )
    names = {
        places[number]: name
        for one in answer.places
        for number in one.notes
        if number in places and (name := as_name(one.name, book.text.language))
    }
    if 2 * len(names) < len(places):
        raise MalformedAnswer("it leaves out most of the listed places")
    relations = []
    for one in answer.relations:
        if one.note in relation_notes and (kind := match_choice(get_args(RelationKind), one.kind)):
            note, first, last = (
                relation_notes[one.note],
                *(min(max(x, 1), len(sections)) for x in sorted((one.first, one.last))),
            )
            # Which of the two is the parent or employer is known only if the note says so too.
            if kind == note.kind or kind not in DIRECTED:
                relations.append(_relation(note, cast, kind, Span(sections[first].start, sections[last].end)))
    return _PartWorld(names, relations, [sections[number] for number in answer.earlier if number in sections])


def _places(
    book: BookContext, notes: Notes, names: dict[PlaceNote, str]
) -> tuple[tuple[Place, ...], tuple[SettledScene, ...]]:
    """The places, and the scenes with their ids. A place's name must be short, and its longest word in the book."""

    def is_valid(name: str) -> bool:
        words = name.split()
        return 0 < len(words) <= PLACE_WORDS and contains_words(max(words, key=len)[:PLACE_STEM], book.text.content)

    places: dict[str, Place] = {}
    scenes = []
    for passage in notes.passages:
        for scene in within(passage, notes.scenes):
            name = next(filter(is_valid, (names.get((passage.start, scene.place), ""), scene.place)), "")
            if name:
                taken = [place.id for place in places.values()]
                place = places.get(name.casefold()) or Place(unique_id(slug(name), taken), name)
                is_new = scene.place.casefold() not in map(str.casefold, (place.name, *place.aliases))
                places[name.casefold()] = replace(place, aliases=(*place.aliases, *[scene.place] * is_new))
            scenes.append(SettledScene(scene.start, scene.end, places[name.casefold()].id if name else None))
    return tuple(places.values()), tuple(scenes)


def merge_relations(relations: Iterable[Relation]) -> tuple[Relation, ...]:
    """One relation for each pair and kind, from the first stretch to the last."""
    alike: dict[object, list[Relation]] = defaultdict(list)
    for one in relations:
        alike[one.kind, (one.a, one.b) if one.kind in DIRECTED else frozenset((one.a, one.b))].append(one)
    joined = (replace(x[0], start=min(y.start for y in x), end=max(y.end for y in x)) for x in alike.values())
    return tuple(sorted(joined, key=lambda relation: relation.start))
