"""The model-labelled plots that the causal engine learns from: those of stories, of novels and of everyday happenings.

A plot is a record with `id`, `lang`, `text`, `events` and `edges`. An event has its paraphrase under `text`, and under
`spans` the offsets of the sentences that tell it, the best first. An edge holds the indices of a cause and its effect.
"""

from collections.abc import Iterator
from zlib import crc32

from evaluation.datasets import books, story_graphs
from evaluation.datasets.files import LABELS, Record, json_lines, read

FOLDS = 5


def labelled_novels(split: str) -> Iterator[Record]:
    """The plots of `labels/novel-events`. Their events also have `turning`, and their `order` in story time."""
    for book in books.novels(split):
        if (path := LABELS / "novel-events" / f"{book.name}.jsonl").exists():
            events = json_lines(path)
            edges = [[cause, effect] for effect, event in enumerate(events) for cause in event["causes"]]
            yield {"id": book.name, "lang": book.language, "text": book.content, "events": events, "edges": edges}


def labelled_works() -> list[Record]:
    """The plots for training: those of the stories and single chapters, and then those of whole novels."""
    return [*story_graphs.labelled(), *labelled_novels("train")]


def is_novel(plot: Record) -> bool:
    return any("turning" in event for event in plot["events"])


def fold_of(work: str) -> int:
    """A work's fold in cross-validation. Chapters of one novel share one, as do all of the Grimms' tales."""
    group = "grimm" if work.startswith("grimm") else work.rstrip("0123456789")
    return crc32(group.encode()) % FOLDS


def linked_passages() -> Iterator[Record]:
    """Links between a work's own words: records with `id`, `lang`, `text`, `spans`, and `edges` between the spans.

    Those of a story are from `labels/extracted-links.jsonl`. Those of a novel join the best sentences of its events.
    """
    extracted = {record["id"]: record for record in json_lines(LABELS / "extracted-links.jsonl")}
    for plot in labelled_works():
        work = {key: plot[key] for key in ("id", "lang", "text")}
        if is_novel(plot):
            yield work | {"spans": [event["spans"][0] for event in plot["events"]], "edges": plot["edges"]}
        elif plot["id"] in extracted:
            yield work | extracted[plot["id"]]


def everyday_stories() -> Iterator[Record]:
    """The model-written stories of `labels/everyday.txt`: `id`, `edges`, and five sentences as `events`."""
    for index, line in enumerate(read(LABELS / "everyday.txt").splitlines()):
        events, _, links = line.partition("||")
        edges = [[int(number) - 1 for number in link.split(">")] for link in links.split()]
        yield {"id": f"everyday {index}", "events": [event.strip() for event in events.split("|")], "edges": edges}
