"""Train the files in `weights/chronology`: python -m training.flashbacks"""

from collections.abc import Iterable, Sequence

from emplot.narrative.story import Story
from evaluation.datasets.plots import labelled_novels, story_of
from training.flashbacks.classifier import fitted
from training.flashbacks.examples import Example, examples
from training.flashbacks.reach import fitted_reach
from training.weights import save_arrays, save_trees


def train(labelled: Sequence[Example], novels: Iterable[tuple[Story, Sequence[dict]]]) -> None:
    """The reach is learned in the passages that the new classifier marks."""
    probe, rounds = fitted(labelled)
    save_arrays("chronology/probe", probe)
    for name, trees in rounds.items():
        save_trees(f"chronology/{name}", trees)
    save_trees("chronology/reach", fitted_reach(novels))


if __name__ == "__main__":
    train(list(examples()), ((story_of(gold), gold["events"]) for gold in labelled_novels("train")))
