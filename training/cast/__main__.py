"""Rebuild weights/cast.npz: python -m training.cast"""

import gc
from dataclasses import asdict

import numpy as np
import torch

from emplot.narrative.cast.page import page_of
from emplot.storage.weights import WEIGHTS
from training.cast import passages
from training.cast.probes import train_probes
from training.cast.ranking import choices_in, naming_choices, train_ranker

OWN_WEIGHT = 2.0  # The model-labelled passages alone have German, animals and fairy tales.
# Naming and joining have few choices to learn from, and one wrong join costs a whole character. With four networks
# and one reading, a small change of the rules moved the score on LitBank by four points.
MANY_SEEDS = range(1, 11)
READINGS = 3


def main() -> None:
    torch.set_num_threads(1)
    gc.disable()
    weighted = [(x, 1.0) for x in passages.litbank("train")] + [(x, OWN_WEIGHT) for x in passages.own("train")]
    probes = train_probes([passage for passage, _ in weighted])
    books = [(x, page_of(x.parse, x.encoding, x.quotes, probes), weight) for x, weight in weighted]
    names = [choice for passage, page, _ in books for choice in naming_choices(page, passage.referent)]
    names += [choice for page, referent in passages.novels("train") for choice in naming_choices(page, referent)]
    naming = train_ranker(names, (24, 12), 10, MANY_SEEDS)
    clean = [choice for passage, page, weight in books for choice in choices_in(passage, page, naming, None, weight)[0]]
    firsts = [train_ranker(clean, (48, 24), 7, [seed]) for seed in range(READINGS)]
    readings = [choices_in(passage, page, naming, x, weight) for x in firsts for passage, page, weight in books]
    # Choices made after a faultless reading teach too much trust in the last pronoun, so fewer of those count.
    referring = clean[::2] + [choice for choices, _ in readings[: len(books)] for choice in choices]
    joining = [choice for _, choices in readings for choice in choices]
    rankers = {
        "naming": naming,
        "referring": train_ranker(referring, (48, 20), 14, [1, 2, 3, 4]),
        "joining": train_ranker(joining, (24, 12), 14, MANY_SEEDS),
    }
    arrays = {f"{name}.{part}": array for name, ranker in rankers.items() for part, array in asdict(ranker).items()}
    halves = {name: array.astype(np.float16) for name, array in {"probes": probes, **arrays}.items()}
    np.savez_compressed(WEIGHTS / "cast.npz", **halves)
    print(f"cast.npz: {len(referring)} choices of referring, {len(joining)} of joining and {len(names)} of naming")


if __name__ == "__main__":
    main()
