"""The stored results of `--llm` against the reference graphs, beside the default engine on the same texts."""

import json
from collections.abc import Sequence
from pathlib import Path

from evaluation.datasets.files import Record, read
from evaluation.datasets.reference_graphs import novel_graphs, story_graphs
from evaluation.measures.chronology import found_event_times, order_scores, probe_scores
from evaluation.measures.events import STORY_EVENTS, novel_scores, story_scores
from evaluation.measures.metrics import Scores, Table, table
from evaluation.measures.novels import EVENTS, dev_graphs, people_of
from evaluation.measures.people import people_scores
from evaluation.measures.places import place_scores
from evaluation.measures.relations import relation_scores
from evaluation.measures.runner import Pair, Runner

FOLDER = Path(__file__).parent / "llm-results"
NOVELS = ("carmilla", "jekyll", "sandmann", "scuderi")  # Each is part of a reference graph's id.

# What the measures read of a plot. It holds offsets, ids and the names of places, and no sentence of the book.
GRAPH_FIELDS = {"events": ("id", "start", "end", "order", "turning"), "links": ("cause", "effect", "kind")}
NOVEL_FIELDS = GRAPH_FIELDS | {
    "characters": ("id", "narrator"),
    "mentions": ("start", "end", "character"),
    "tellings": ("start", "end", "level", "teller"),
    "scenes": ("start", "end", "present", "place"),
    "places": ("id", "name"),
    "flashbacks": ("start", "end"),
    "relations": ("start", "end", "a", "b", "kind"),
}


def measure(runner: Runner) -> Table:
    stories = runner.analyze("story", story_graphs(), events=STORY_EVENTS)
    novels = [(gold, plot) for gold, plot in dev_graphs(runner) if _is_chosen(gold)]
    return table("stories", llm=story_scores(_stored(stories)), default=story_scores(stories)) | table(
        llm=_novel_scores(_stored(novels)), default=_novel_scores(novels)
    )


def ask(runner: Runner) -> None:
    """Analyse the texts with the runner's language model, and store the results in place of the present ones."""
    stories = runner.analyze("story", story_graphs(), events=STORY_EVENTS)
    novels = runner.analyze("novel", [gold for gold in novel_graphs() if _is_chosen(gold)], events=EVENTS)
    FOLDER.mkdir(exist_ok=True)
    for books, fields in ((stories, GRAPH_FIELDS), (novels, NOVEL_FIELDS)):
        for gold, plot in books:
            (FOLDER / f"{gold['id']}.json").write_text(pack(plot, fields), encoding="utf-8")


def pack(plot: Record, fields: dict[str, tuple[str, ...]]) -> str:
    """JSON with one line for each of the plot's lists, which holds its fields as columns. Pronouns are left out."""
    lines = []
    for name, columns in fields.items():
        items = [item for item in plot[name] if item.get("kind") != "pronoun"]
        packed = {column: [item[column] for item in items] for column in columns}
        lines.append(f'"{name}":{json.dumps(packed, ensure_ascii=False, separators=(",", ":"))}')
    return "{\n" + ",\n".join(lines) + "\n}\n"


def unpack(packed: str) -> Record:
    return {
        name: [dict(zip(columns, values, strict=True)) for values in zip(*columns.values(), strict=True)]
        for name, columns in json.loads(packed).items()
    }


def _is_chosen(gold: Record) -> bool:
    return any(name in gold["id"] for name in NOVELS)


def _stored(books: Sequence[Pair]) -> list[Pair]:
    return [(gold, unpack(read(FOLDER / f"{gold['id']}.json"))) for gold, _ in books]


def _novel_scores(novels: Sequence[Pair]) -> Scores:
    people = people_scores((people_of(gold), plot) for gold, plot in novels)
    order = order_scores(found_event_times(gold, plot) for gold, plot in novels)
    return novel_scores(novels) | people | place_scores(novels) | probe_scores(novels) | order | relation_scores(novels)
