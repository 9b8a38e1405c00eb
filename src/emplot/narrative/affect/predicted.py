"""emplot's own norms."""

from collections.abc import Sequence

from emplot.model.text import Language
from emplot.narrative.affect.norms import Affect


def predicted_norms(words: Sequence[str], language: Language) -> dict[str, Affect]:
    return {}
