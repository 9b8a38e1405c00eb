"""Fitting a probe, and the examples for `someone`, which people labelled (Soni et al., 2023)."""

from collections.abc import Iterator, Sequence
from itertools import accumulate

import numpy as np
from sklearn.linear_model import LogisticRegression

from emplot.language.annotation import annotate
from emplot.model.text import Span
from emplot.world.places.probes import mention_vectors
from evaluation.datasets import files
from evaluation.datasets.places import is_there, marked_place

_EXCERPTS_AT_ONCE = 200


def fit_probe(vectors: np.ndarray, labels: np.ndarray, strength: float) -> np.ndarray:
    """The weights of a logistic regression, with its bias at the end."""
    model = LogisticRegression(C=strength, max_iter=200).fit(vectors, labels)
    return np.append(model.coef_[0], model.intercept_).astype(np.float32)


def someone_examples(split: str) -> tuple[np.ndarray, np.ndarray]:
    """The vectors of each marked place, and whether the marked character is there at the time of the passage."""
    records = files.records("places", split)
    return np.concatenate(list(_place_vectors(records))), np.array([is_there(record) for record in records])


def _place_vectors(records: Sequence[dict]) -> Iterator[np.ndarray]:
    for first in range(0, len(records), _EXCERPTS_AT_ONCE):
        batch = records[first : first + _EXCERPTS_AT_ONCE]
        texts = [record["text"] + "\n\n" for record in batch]
        parse, encoding = annotate("".join(texts), "en")
        starts = accumulate(map(len, texts), initial=0)
        spans = [Span(at + x["place"]["start"], at + x["place"]["end"]) for x, at in zip(batch, starts, strict=False)]
        yield mention_vectors(parse, encoding, [marked_place(parse, span) for span in spans])
