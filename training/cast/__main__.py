"""Rebuild weights/cast.npz: python -m training.cast"""

from dataclasses import asdict

import numpy as np
import torch

from emplot.narrative.cast.ranker import CAST_WEIGHTS
from training.cast import passages
from training.cast.probes import train_probes
from training.cast.ranking import choices_in, train_ranker

OWN_REPEATS = 2  # The model-labelled passages alone have German, animals and fairy tales, so they count double.


def main() -> None:
    torch.set_num_threads(1)
    litbank, own = passages.litbank("train"), passages.own("train")
    probes = train_probes(litbank)
    choices, ranker = [], None
    for seeds in ([0], [1, 2, 3]):
        choices += [choice for passage in litbank for choice in choices_in(passage, probes, ranker)]
        choices += [choice for passage in own for choice in choices_in(passage, probes, ranker)] * OWN_REPEATS
        ranker = train_ranker(choices, seeds)
    arrays = {"probes": probes, **asdict(ranker)}
    np.savez_compressed(CAST_WEIGHTS, **{name: array.astype(np.float16) for name, array in arrays.items()})
    print(f"{CAST_WEIGHTS.name}: trained on {len(choices)} choices")


if __name__ == "__main__":
    main()
