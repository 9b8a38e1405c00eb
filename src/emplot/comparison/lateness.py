"""How much a scene's words are those of an ending, and not of an exposition: see docs/models/lateness.md.

Books begin by describing people and places, and end in love, death and resolution. The weight of each lemma was learned
from where in other novels it stands. A scene's own position plays no part, so its value moves with it.
"""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from emplot.comparison.arrays import Floats, ratio
from emplot.model.text import LanguageCode
from emplot.storage.weights import arrays

_RARE = 1e-4  # A share of a book's words. It keeps a word that occurs once from counting most; by cross-validation.


def lateness(language: LanguageCode, vocabulary: Sequence[str], scenes: csr_array) -> Floats:
    """The lateness of each scene, from the counts of `vocabulary` in it. NaN without words; the whole book has 0."""
    stored = arrays(f"comparison/lateness-{language}")
    weight_of = dict(zip(stored["lemmas"].tolist(), stored["weights"].tolist(), strict=True))
    weights = np.array([weight_of.get(word, 0.0) for word in vocabulary])
    return weighted_deviations(scenes, weights[:, None])[:, 0]


def weighted_deviations(scenes: csr_array, weights: Floats) -> Floats:
    """How far each scene's share of each word lies from the book's, in Pearson residuals, times words by weights."""
    usual = scenes.sum(axis=0) / max(1, scenes.sum())
    scaled = weights / np.sqrt(usual + _RARE)[:, None]
    return np.asarray(ratio(scenes @ scaled, scenes.sum(axis=1)[:, None]) - usual @ scaled)
