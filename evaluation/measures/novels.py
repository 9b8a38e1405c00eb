"""The model-labelled whole novels, each with emplot's plot. Several tasks share these analyses."""

from collections.abc import Sequence

from evaluation.datasets import books
from evaluation.datasets.books import NOBODY, Labels
from evaluation.datasets.files import Record
from evaluation.datasets.plots import labelled_novels
from evaluation.datasets.reference_graphs import novel_graphs
from evaluation.measures.runner import Pair, Runner

EVENTS = 60

LabelledPlot = tuple[Labels, Record]


def analyze_labelled(runner: Runner, job: str, labelled: Sequence[Labels], **settings: int) -> list[LabelledPlot]:
    texts = [{"text": labels.content, "lang": labels.language} for labels in labelled]
    return [(labels, plot) for labels, (_, plot) in zip(labelled, runner.analyze(job, texts, **settings), strict=True)]


def untuned_novels(runner: Runner) -> list[LabelledPlot]:
    """The six `test` novels, with the labels of their people."""
    return analyze_labelled(runner, "test-novel", books.novels("test"), events=EVENTS)


def untuned_graphs(runner: Runner) -> list[Pair]:
    """The four of them whose events are labelled too."""
    plots = {labels.name: plot for labels, plot in untuned_novels(runner)}
    return [(gold, plots[gold["id"]]) for gold in labelled_novels("test")]


def dev_graphs(runner: Runner) -> list[Pair]:
    """The eleven `dev` novels, whose reference graphs label people, events, places and relations."""
    return runner.analyze("novel", novel_graphs(), events=EVENTS)


def people_of(gold: Record) -> Labels:
    """The people of a reference graph, in the form that the `test` novels have."""
    return Labels(
        gold["id"],
        gold["text"],
        gold["lang"],
        names={" ".join(form.split()): person["name"] for person in gold["characters"] for form in person["names"]},
        people={person["name"]: person for person in gold["characters"]},
        tellings=[(x["start"], x["end"], x["level"], x["teller"] or NOBODY) for x in gold["tellings"]],
        present=[(probe["at"], probe["present"]) for probe in gold["probes"]],
    )
