"""Rebuild weights/cast.npz: python -m training.cast"""

import gc
from dataclasses import asdict

import numpy as np
import torch

from emplot.narrative.cast.page import page_of
from emplot.storage.weights import WEIGHTS
from training.cast import passages
from training.cast.probes import train_probes
from training.cast.ranking import choices_in, train_ranker

OWN_WEIGHT = 1.5  # The model-labelled passages alone have German, animals and fairy tales.


def main() -> None:
    torch.set_num_threads(1)
    gc.disable()
    weighted = [(x, 1.0) for x in passages.litbank("train")] + [(x, OWN_WEIGHT) for x in passages.own("train")]
    probes = train_probes([passage for passage, _ in weighted])
    books = [(x, page_of(x.parse, x.encoding, x.quotes, probes), weight) for x, weight in weighted]
    clean = [choice for passage, page, weight in books for choice in choices_in(passage, page, None, weight)[0]]
    first = train_ranker(clean, (48, 24), 6, [0])
    readings = [choices_in(passage, page, first, weight) for passage, page, weight in books]
    referring = clean + [choice for choices, _ in readings for choice in choices]
    joining = [choice for _, choices in readings for choice in choices]
    rankers = {
        "referring": train_ranker(referring, (56, 24), 8, [1, 2]),
        "joining": train_ranker(joining, (24, 12), 14, [1, 2, 3, 4]),
    }
    arrays = {f"{name}.{part}": array for name, ranker in rankers.items() for part, array in asdict(ranker).items()}
    halves = {name: array.astype(np.float16) for name, array in {"probes": probes, **arrays}.items()}
    np.savez_compressed(WEIGHTS / "cast.npz", **halves)
    print(f"cast.npz: trained on {len(referring)} choices of referring and {len(joining)} of joining")


if __name__ == "__main__":
    main()
