"""The labelled passages of `labels/places.jsonl`, and the stories of their books."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from emplot.language.parse import Parse
from emplot.model.text import LanguageCode, Span, Text
from emplot.narrative.stages import read_story
from emplot.narrative.story import Story
from emplot.reading.assembly import assemble_verbatim
from emplot.reading.formats.plain import read_plain
from emplot.world.places.mentions import PlaceMention
from evaluation.datasets.books import LABELS, novel

THERE = ("in", "near", "to", "through")


@dataclass(frozen=True)
class Passage(Span):
    """A stretch of text, with the nouns and names that each say rightly where it is set."""

    places: Sequence[str]


def labelled(split: str) -> dict[str, list[Passage]]:
    """The passages of each book, by its name in `labels/novels`."""
    records = map(json.loads, (LABELS / "places.jsonl").read_text(encoding="utf-8").splitlines())
    return {x["book"]: [Passage(*passage) for passage in x["passages"]] for x in records if x["split"] == split}


def story_of(book: str) -> Story:
    labels = novel(book)
    return story_from(labels.content, labels.language)


def story_from(content: str, language: LanguageCode) -> Story:
    chapters = assemble_verbatim(read_plain(content), content).chapters
    return read_story(Text(content, language, chapters=chapters))


def places_at(span: Span, passages: Sequence[Passage]) -> Sequence[str] | None:
    """The labels at the middle of the span, or None where there are none."""
    middle = (span.start + span.end) // 2
    return next((passage.places for passage in passages if passage.start <= middle < passage.end), None)


def is_among(mention: PlaceMention, places: Sequence[str]) -> bool:
    """Whether a label is the mention's noun or name, in any spelling."""
    return not {_plain(mention.word), _plain(mention.key)}.isdisjoint(map(_plain, places))


@cache
def _plain(name: str) -> str:
    return "".join(filter(str.isalpha, name.casefold())).replace("th", "t").replace("c", "k")


def is_there(record: dict) -> bool:
    return record["relation"] in THERE and record["tense"] == "ongoing"


def marked_place(parse: Parse, span: Span) -> PlaceMention:
    inside = parse.covering(span)
    head = next((i for i in inside if parse.tokens[i].head not in inside or parse.tokens[i].head == i), inside[-1])
    return PlaceMention(inside.start, head, "", "", "named", False)
