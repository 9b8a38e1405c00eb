"""Labels of places: our own in `labels/places.jsonl`, and people's in the set `places` (Soni et al., 2023)."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from emplot.language.parse import Parse
from emplot.model.text import Span
from emplot.world.places.mentions import PlaceMention
from evaluation.datasets.files import LABELS, Record, json_lines
from evaluation.datasets.matching import match_spans

THERE = ("in", "near", "to", "through")


@dataclass(frozen=True)
class PlacedPassage(Span):
    """A stretch of text, with the nouns and names that each say rightly where it is set."""

    places: Sequence[str]


def placed_passages(split: str) -> dict[str, list[PlacedPassage]]:
    """The labelled passages of each book, by its name in `labels/novels`."""
    books = (record for record in json_lines(LABELS / "places.jsonl") if record["split"] == split)
    return {book["book"]: [PlacedPassage(*passage) for passage in book["passages"]] for book in books}


def places_at(spans: Sequence[Span], passages: Sequence[PlacedPassage]) -> list[Sequence[str] | None]:
    """For each span, the places of the passage that it overlaps most, or None where there is no label."""
    matches = match_spans(spans, passages)
    return [passages[matches[index]].places if index in matches else None for index in range(len(spans))]


def is_among(mention: PlaceMention, places: Sequence[str]) -> bool:
    """Whether one of the labelled places is the mention's noun or name, in any spelling."""
    return not {_plain(mention.word), _plain(mention.key)}.isdisjoint(map(_plain, places))


@cache
def _plain(name: str) -> str:
    return "".join(filter(str.isalpha, name.casefold())).replace("th", "t").replace("c", "k")


def is_there(record: Record) -> bool:
    """Whether, in a record of the set `places`, the character is at the place at the time of the passage."""
    return record["relation"] in THERE and record["tense"] == "ongoing"


def marked_place(parse: Parse, span: Span) -> PlaceMention:
    """A span that people marked as a place, as a mention with its syntactic head."""
    inside = parse.covering(span)
    head = next((i for i in inside if parse.tokens[i].head not in inside or parse.tokens[i].head == i), inside[-1])
    return PlaceMention(inside.start, head, "", "", "named", False)
