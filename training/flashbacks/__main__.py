"""Train the files in `weights/chronology`: python -m training.flashbacks"""

from evaluation.datasets.plots import labelled_novels
from evaluation.datasets.texts import analyse_story
from training.flashbacks.classifier import fit_classifier
from training.flashbacks.examples import flashback_examples
from training.flashbacks.reach import fit_reach
from training.weights import save_arrays, save_trees


def main() -> None:
    probe, rounds = fit_classifier(list(flashback_examples()))
    save_arrays("chronology/probe", probe)
    for name, trees in rounds.items():
        save_trees(f"chronology/{name}", trees)
    # The reach is learned last, in the passages that the new classifier marks.
    novels = ((analyse_story(plot["text"], plot["lang"]), plot["events"]) for plot in labelled_novels("train"))
    save_trees("chronology/reach", fit_reach(novels))


if __name__ == "__main__":
    main()
