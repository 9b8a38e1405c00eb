"""Draw the random samples of emplot's output that a blind judge is shown. The task `judged` counts the verdicts.

python -m evaluation.labelling.samples graphs|places|relations SHEET_FOLDER RESULT_FOLDER...

Each result's folder must have the name that its book has in `labels/novels`. `guidelines/verdicts.md` and
`guidelines/places.md` say how to judge. The verdicts go into `evaluation/measures/verdicts`.
"""

import argparse
import csv
import json
import random
from collections.abc import Iterator, Mapping
from pathlib import Path

import emplot
from emplot.model.text import LANGUAGE_NAMES
from evaluation.labelling.verdicts import Item, items_of, write_sheet

GRAPH_ITEMS = {"events": 100, "causal": 100, "possible": 15}  # In each language. A `possible` link claims nothing.
SCENES = 40  # In each language, shared equally between its books.
TIMES = 8  # Of each book.
RELATIONS = 50

Plots = Mapping[str, emplot.Plot]


def write_graph_sheets(folder: Path, plots: Plots) -> None:
    for language in LANGUAGE_NAMES:
        own = {name: plot for name, plot in plots.items() if plot.language == language}
        write_sheet(folder / f"{language}.txt", list(_graph_samples(own)))


def write_place_sheet(folder: Path, plots: Plots) -> None:
    """Random scenes with their place, and random stated times, each followed by the text of its scene."""
    parts = []
    for book, plot in plots.items():
        generator, names = random.Random(book), {place.id: place.name for place in plot.places}
        count = SCENES // sum(other.language == plot.language for other in plots.values())
        scenes = generator.sample(plot.scenes, min(count, len(plot.scenes)))
        times = [(scene, "time", words) for scene in plot.scenes for words in (scene.time, scene.gap) if words]
        items = [(scene, "place", names.get(scene.place or "")) for scene in scenes]
        for scene, field, value in items + generator.sample(times, min(TIMES, len(times))):
            item = {"book": book, "lang": plot.language, "start": scene.start, "end": scene.end, "field": field}
            passage = " ".join(plot.text[scene.start : scene.end].split())
            parts.append(f"{json.dumps(item | {'value': value}, ensure_ascii=False)}\n{passage}\n\n")
    (folder / "places.txt").write_text("".join(parts), encoding="utf-8")


def write_relation_sheet(folder: Path, plots: Plots) -> None:
    """The rows of `relations.tsv`, less the verdict and its note."""
    pool = []
    for book, plot in plots.items():
        names = {character.id: character.name for character in plot.characters}
        pool += [(book, names[x.a], x.kind, names[x.b], x.evidence.start, x.evidence.end) for x in plot.relations]
    drawn = sorted(random.Random(0).sample(range(len(pool)), min(RELATIONS, len(pool))))
    with (folder / "relations.tsv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter="\t", lineterminator="\n").writerows(pool[index] for index in drawn)


def _graph_samples(plots: Plots) -> Iterator[tuple[str, list[Item]]]:
    """The sheet shows the ends of a drawn link too, and says nothing of its kind. Only drawn items get a `sample`."""
    pools: dict[str, list[tuple[str, tuple[int, ...]]]] = {sample: [] for sample in GRAPH_ITEMS}
    for book, plot in plots.items():
        index = {event.id: i for i, event in enumerate(plot.events)}
        pools["events"] += [(book, (i,)) for i in index.values()]
        for link in (link for link in plot.links if link.kind in pools):
            pools[link.kind].append((book, (index[link.cause], index[link.effect])))
    generator, drawn = random.Random(0), {}
    for sample, pool in pools.items():
        drawn |= dict.fromkeys(generator.sample(pool, min(GRAPH_ITEMS[sample], len(pool))), sample)
    for book, plot in plots.items():
        own = {events: sample for (name, events), sample in drawn.items() if name == book}
        shown = sorted({event for events in own for event in events})
        samples = {">".join(f"e{shown.index(event) + 1}" for event in events): x for events, x in own.items()}
        links = sorted((shown.index(events[0]), shown.index(events[1])) for events in own if len(events) == 2)
        text, items = items_of(book, plot.text, [plot.events[event] for event in shown], links)
        yield text, [item | {"sample": samples.get(item["key"])} for item in items]


def main() -> None:
    writers = {"graphs": write_graph_sheets, "places": write_place_sheet, "relations": write_relation_sheet}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sample", choices=writers)
    parser.add_argument("sheets", type=Path)
    parser.add_argument("results", type=Path, nargs="+")
    arguments = parser.parse_args()
    arguments.sheets.mkdir(parents=True, exist_ok=True)
    writers[arguments.sample](arguments.sheets, {x.name: emplot.load(x) for x in sorted(arguments.results)})


if __name__ == "__main__":
    main()
