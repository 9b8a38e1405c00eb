"""Places and stated times, against people's labels and a model's stored verdicts. Nothing was tuned on either.

`python -m evaluation.measures.places` prints the samples that the verdicts are on, with their text.
"""

import json
import os
import random
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean

from emplot.model.text import Span
from emplot.world.places import with_places
from emplot.world.places.mentions import find_place_mentions
from emplot.world.times import with_stated_times
from evaluation.datasets.books import novel
from evaluation.datasets.files import Record, json_lines
from evaluation.datasets.places import is_there, marked_place
from evaluation.datasets.texts import analyse_story
from evaluation.measures.bench import Bench, set_f1

VERDICTS = Path(__file__).parent / "verdicts" / "world" / "places.jsonl"
SCENES = {"dracula": 10, "frankenstein": 10, "pimpernel": 10, "treasure": 10, "goldelse": 20, "majorat": 20}
TIMES = 8  # Of each book.
PLACE_TYPES = ("FAC", "LOC", "GPE", "VEH")


def measure(bench: Bench) -> dict[str, float]:
    os.environ["EMPLOT_DATA"] = str(bench.data)
    counts = Counter(f"{x['lang']} {x['field']} {x['verdict']}" for x in json_lines(VERDICTS))
    return grounding(bench.records("places")) | mentions(bench.records("litbank")) | dict(sorted(counts.items()))


def grounding(records: list[Record]) -> dict[str, float]:
    """How often people put the character at the marked place, where emplot sets the scene there and where not."""
    there: dict[bool, list[bool]] = {True: [], False: []}
    for record in records:
        story, span = with_places(analyse_story(record["text"], "en")), Span(**record["place"])
        scene = next(x for x in story.scenes if x.start <= span.start < x.end)
        names = [name for x in story.places if x.id == scene.place for name in (x.name, *x.aliases)]
        head = story.parse.tokens[marked_place(story.parse, span).head].lower
        there[head in re.findall(r"\w+", " ".join(names).lower())].append(is_there(record))
    return {"chosen": len(there[True]), "there if chosen": fmean(there[True]), "there if not": fmean(there[False])}


def mentions(records: list[Record]) -> dict[str, float]:
    """Precision, recall and F1 of the heads of nouns and names for places."""
    found, gold = set(), set()
    for number, record in enumerate(records):
        story = analyse_story(record["text"], "en")
        marked = [x for x in record["mentions"] if x["type"] in PLACE_TYPES and x["kind"] != "PRON"]
        gold |= {(number, marked_place(story.parse, Span(x["start"], x["end"])).head) for x in marked}
        found |= {(number, mention.head) for mention in find_place_mentions(story)}
    hits = len(found & gold)
    return {
        "mention precision": hits / len(found),
        "mention recall": hits / len(gold),
        "mention F1": set_f1(found, gold),
    }


def samples() -> Iterator[tuple[Record, str]]:
    """Random scenes of the `test` novels with their place, and random stated times, each with the scene's text."""
    for book, count in SCENES.items():
        labels = novel(book)
        story, draw = (
            with_places(with_stated_times(analyse_story(labels.content, labels.language))),
            random.Random(book),
        )
        names = {place.id: place.name for place in story.places}
        stated = [(x, "time", words) for x in story.scenes for words in (x.time, x.gap) if words]
        items = [(x, "place", names.get(x.place or "")) for x in draw.sample(story.scenes, count)]
        for scene, field, value in items + draw.sample(stated, min(TIMES, len(stated))):
            where = {"book": book, "lang": story.text.language, "start": scene.start, "end": scene.end}
            yield where | {"field": field, "value": value}, story.text.content[scene.start : scene.end]


if __name__ == "__main__":
    for item, text in samples():
        print(json.dumps(item, ensure_ascii=False), " ".join(text.split()), sep="\n", end="\n\n")
