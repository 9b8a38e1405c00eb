"""emplot's own norms: a table of common words, and a small model over the encoder and the letters for the rest."""

import gzip
import re
import unicodedata
import zlib
from collections.abc import Sequence
from functools import cache

import numpy as np

from emplot.language.encoder import embed
from emplot.language.models import ENCODER
from emplot.model.text import LanguageCode
from emplot.narrative.affect.norms import Affect
from emplot.storage.cache import cached
from emplot.storage.weights import WEIGHTS, arrays

DIGITS = 2  # The ratings are no finer than this.
LONGEST_WORD = 60
BUCKETS = 1 << 16
RUNS = (3, 4, 5)  # Letters. The encoder makes little of a rare compound, whose parts these find.

_LETTERS = re.compile(r"[^\W\d_](?:.*[^\W\d_])?")


def predicted_norms(words: Sequence[str], language: LanguageCode) -> dict[str, Affect]:
    """A rating for every word that has a letter in it."""
    table = _table(language)
    spelled = {word: spelling for word in words if (spelling := plain_spelling(word))}
    listed = {word: next((table[x] for x in _cases(plain) if x in table), None) for word, plain in spelled.items()}
    rare = sorted({plain.lower() for word, plain in spelled.items() if listed[word] is None})
    guessed = dict(zip(rare, _guess(rare), strict=True))
    return {word: listed[word] or guessed[plain.lower()] for word, plain in spelled.items()}


def plain_spelling(word: str) -> str:
    """Without the marks around it, and with one spelling for ß and ss, and for old and new umlauts."""
    letters = _LETTERS.search(unicodedata.normalize("NFKC", word[:LONGEST_WORD].replace("\u0364", "\u0308")))
    return letters[0].replace("ß", "ss") if letters else ""


def letter_runs(word: str) -> list[int]:
    """The word's runs of letters, each hashed to one of BUCKETS."""
    marked = f" {word} "
    runs = (marked[start : start + size] for size in RUNS for start in range(len(marked) - size + 1))
    return [zlib.crc32(run.encode(errors="replace")) % BUCKETS for run in runs]


def _cases(word: str) -> tuple[str, ...]:
    """As written first: "Arm" is a limb, and "arm" is poor."""
    return word, word.lower(), word.capitalize()


@cache
def _table(language: LanguageCode) -> dict[str, Affect]:
    lines = gzip.decompress((WEIGHTS / f"affect-{language}.tsv.gz").read_bytes()).decode().splitlines()
    rows = (line.split("\t") for line in lines)
    return {word: Affect(float(valence), float(arousal)) for word, valence, arousal in rows}


def _guess(words: list[str]) -> list[Affect]:
    if not words:
        return []
    vectors = cached("words", "\n".join([ENCODER, *words]), lambda: {"vectors": embed(words).astype(np.float16)})
    weights = arrays("affect")
    hidden = np.maximum(vectors["vectors"].astype(np.float32) @ weights["hidden"] + weights["hidden_bias"], 0)
    spelled = np.array([weights["letters"][letter_runs(word)].sum(axis=0) for word in words])
    ratings = np.clip(hidden @ weights["output"] + weights["output_bias"] + spelled, -1, 1)
    return [Affect(*(round(value, DIGITS) + 0.0 for value in row)) for row in ratings.tolist()]
