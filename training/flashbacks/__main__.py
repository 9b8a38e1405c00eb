"""Train the files in `weights/chronology`: python -m training.flashbacks"""

from collections.abc import Iterable, Sequence

import numpy as np

from emplot.narrative.story import Story
from emplot.storage.weights import WEIGHTS, arrays
from evaluation.datasets.plots import labelled_novels, story_of
from training.flashbacks.classifier import fitted
from training.flashbacks.examples import Example, examples
from training.flashbacks.reach import fitted_reach
from training.trees import save_trees

FOLDER = WEIGHTS / "chronology"


def train(labelled: Sequence[Example], novels: Iterable[tuple[Story, Sequence[dict]]]) -> None:
    """The reach is learned in the passages that the new classifier marks."""
    probe, features, boosters = fitted(labelled)
    FOLDER.mkdir(exist_ok=True)
    for name, booster in boosters.items():
        save_trees(name, booster, FOLDER)
    _save("probe", {name: values.astype(np.float16) for name, values in probe.items()})
    _save("features", features)
    features["reach"], booster = fitted_reach(novels)
    save_trees("reach", booster, FOLDER)
    _save("features", features)


def _save(name: str, values: dict) -> None:
    np.savez_compressed(FOLDER / f"{name}.npz", allow_pickle=False, **values)
    arrays.cache_clear()


if __name__ == "__main__":
    train(list(examples()), ((story_of(gold), gold["events"]) for gold in labelled_novels("train")))
