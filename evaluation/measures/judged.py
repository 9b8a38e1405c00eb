"""A model's stored verdicts on random samples of emplot's events, links, places, times and relations.

`evaluation.labelling.samples` draws the samples. A verdict holds for one output, so each sample's row `unchanged`
gives the share of its items that emplot still gives exactly as they were judged.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from evaluation.datasets import books, files
from evaluation.datasets.files import Record, json_lines
from evaluation.datasets.verdicts import digest
from evaluation.labelling.verdicts import VERDICTS
from evaluation.measures.metrics import Scores, Table, share, span_at, table
from evaluation.measures.novels import analyze_labelled, untuned_novels
from evaluation.measures.runner import Runner

FOLDER = Path(__file__).parent / "verdicts"
OUTCOMES = {
    "events": VERDICTS["event"],
    "causal": ("yes",),
    "possible": ("yes",),
    "place": ("right", "wrong", "none"),
    "time": ("right",),
}


def measure(runner: Runner) -> Table:
    graphs = [item for item in json_lines(FOLDER / "graphs.jsonl") if item["sample"]]
    places = json_lines(FOLDER / "places.jsonl")
    relations = files.table(FOLDER / "relations.tsv")
    works = [books.novel(name) for name in sorted({item["work"] for item in graphs})]
    plots = {labels.name: plot for labels, plot in analyze_labelled(runner, "judged", works) + untuned_novels(runner)}
    verdicts = [(plots[x["work"]]["language"], x["sample"], x["verdict"]) for x in graphs]
    verdicts += [(x["lang"], x["field"], x["verdict"]) for x in places]
    return table(
        emplot=verdict_scores(verdicts) | _relation_scores(relations) | _unchanged(graphs, places, relations, plots)
    )


def verdict_scores(verdicts: Iterable[tuple[str, str, str]]) -> Scores:
    """The share of each outcome in each sample, from the language, the sample and the verdict of each item."""
    samples = defaultdict(list)
    for language, sample, verdict in verdicts:
        samples[language, sample].append(verdict)
    return {
        f"{language} {sample} {outcome}": share(verdict == outcome for verdict in own)
        for (language, sample), own in sorted(samples.items())
        for outcome in OUTCOMES[sample]
    }


def has_graph_item(plot: Record, item: Record) -> bool:
    """Whether the plot has this event in the same words, or this link with the same kind."""
    if "event" in item:
        return any(
            [x["start"], x["end"]] == item["event"] and digest(x["text"]) == item["wording"] for x in plot["events"]
        )
    spans = {event["id"]: [event["start"], event["end"]] for event in plot["events"]}
    return item["link"] in [
        [spans[x["cause"]], spans[x["effect"]]] for x in plot["links"] if x["kind"] == item["sample"]
    ]


def has_scene_item(plot: Record, item: Record) -> bool:
    """Whether the plot has this scene, with the same place or time."""
    scene, names = span_at(plot["scenes"], item["start"]), {place["id"]: place["name"] for place in plot["places"]}
    values = [names.get(scene["place"])] if item["field"] == "place" else [scene["time"], scene["gap"]]
    return (scene["start"], scene["end"]) == (item["start"], item["end"]) and item["value"] in values


def has_relation(plot: Record, item: Record) -> bool:
    """Whether the plot has this relation between the same names, with the same evidence."""
    names = {character["id"]: character["name"] for character in plot["characters"]}
    judged = (item["a"], item["kind"], item["b"], {"start": int(item["start"]), "end": int(item["end"])})
    return any((names[x["a"]], x["kind"], names[x["b"]], x["evidence"]) == judged for x in plot["relations"])


def _relation_scores(items: Sequence[Record]) -> Scores:
    return {
        "relations true": share(item["verdict"] != "false" for item in items),
        "relations shown": share(item["verdict"] == "true" for item in items),
    }


def _unchanged(
    graphs: Sequence[Record], places: Sequence[Record], relations: Sequence[Record], plots: Mapping[str, Record]
) -> Scores:
    return {
        "events unchanged": share(has_graph_item(plots[x["work"]], x) for x in graphs if "event" in x),
        "links unchanged": share(has_graph_item(plots[x["work"]], x) for x in graphs if "link" in x),
        "places unchanged": share(has_scene_item(plots[x["book"]], x) for x in places),
        "relations unchanged": share(has_relation(plots[x["book"]], x) for x in relations),
    }
