"""The stories and novels whose events are labelled, in one form, and as the narrative stages read them."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from emplot.model.text import Span, Text
from emplot.narrative.stages import read_story
from emplot.narrative.story import Story
from emplot.network.centrality import with_centrality
from emplot.reading.assembly import assemble_verbatim
from emplot.reading.formats.plain import read_plain
from evaluation.datasets import books, story_graphs
from evaluation.datasets.files import LABELS
from evaluation.datasets.matching import match_events

Gold = dict[str, Any]  # `id`, `lang`, `text`, `edges`, and `events` with their `text` and `spans`.


def story_of(gold: Gold) -> Story:
    chapters = assemble_verbatim(read_plain(gold["text"]), gold["text"]).chapters
    story = read_story(Text(gold["text"], gold["lang"], chapters=chapters))
    characters, scenes = with_centrality(story.characters, story.scenes)
    return replace(story, characters=characters, scenes=scenes)


def labelled_novels(split: str) -> Iterator[Gold]:
    for book in books.novels(split):
        if (path := LABELS / "novel-events" / f"{book.name}.jsonl").exists():
            events = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
            edges = [[cause, effect] for effect, event in enumerate(events) for cause in event["causes"]]
            yield {"id": book.name, "lang": book.language, "text": book.content, "events": events, "edges": edges}


def labelled_works() -> list[Gold]:
    """The stories and single chapters, and then the whole novels."""
    return [*story_graphs.labelled(), *labelled_novels("train")]


def is_novel(gold: Gold) -> bool:
    return any("turning" in event for event in gold["events"])


def matched(gold: Gold, found: Sequence[Span]) -> dict[int, int]:
    """For each found event that tells a labelled one, the place of that one."""
    return match_events(gold["events"], [{"start": span.start, "end": span.end} for span in found])
