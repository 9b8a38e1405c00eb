"""emplot's own norms: a table of common words, and a small network over the encoder and the letters for the rest."""

import gzip
import re
import unicodedata
import zlib
from collections.abc import Sequence
from functools import cache

import numpy as np

from emplot.language.encoder import Vectors, embed
from emplot.language.models import ENCODER
from emplot.model.text import LanguageCode
from emplot.narrative.affect.norms import Affect
from emplot.storage.cache import cached
from emplot.storage.features import FeatureTable
from emplot.storage.networks import Backend, Network, Tensor, Weights, linear, padded_indices, relu
from emplot.storage.weights import WEIGHTS, load_network

DIGITS = 2  # The ratings are no finer than this.
LONGEST_WORD = 60
BUCKETS = 1 << 16
NGRAM_SIZES = (3, 4, 5)  # Letters. The encoder makes little of a rare compound, whose parts these find.

_LETTERS = re.compile(r"[^\W\d_](?:.*[^\W\d_])?")


def predicted_norms(words: Sequence[str], language: LanguageCode) -> dict[str, Affect]:
    """A rating for every word that has a letter in it."""
    table = _load_table(language)
    spelled = {word: spelling for word in words if (spelling := plain_spelling(word))}
    listed = {word: _look_up(plain, table) for word, plain in spelled.items()}
    rare = sorted({plain.lower() for word, plain in spelled.items() if listed[word] is None})
    predicted = dict(zip(rare, _rate_rare_words(rare), strict=True))
    return {word: listed[word] or predicted[plain.lower()] for word, plain in spelled.items()}


def plain_spelling(word: str) -> str:
    """Without the marks around it, and with one spelling for ß and ss, and for old and new umlauts."""
    letters = _LETTERS.search(unicodedata.normalize("NFKC", word[:LONGEST_WORD].replace("\u0364", "\u0308")))
    return letters[0].replace("ß", "ss") if letters else ""


def affect_network(backend: Backend, weights: Weights, vectors: Tensor, ngrams: Tensor) -> Tensor:
    """Valence and arousal of each word: a hidden layer over its vector, plus a linear model of its letter n-grams."""
    return linear(weights, "output", relu(linear(weights, "hidden", vectors))) + backend.embed(
        weights["ngrams"], ngrams
    )


def predict_affect(words: Sequence[str], vectors: Vectors, network: Network) -> Vectors:
    """A row of valence and arousal, from -1 to 1, for each word in lower case and its embedding."""
    ngrams = padded_indices(list(map(letter_ngrams, words)))
    return network(vectors=FeatureTable.from_vectors("word vector", vectors), ngrams=ngrams).clip(-1, 1)


def letter_ngrams(word: str) -> list[int]:
    """The word's letter n-grams, each hashed to a row from 1 to BUCKETS."""
    marked = f" {word} "
    ngrams = (marked[start : start + size] for size in NGRAM_SIZES for start in range(len(marked) - size + 1))
    return [1 + zlib.crc32(ngram.encode(errors="replace")) % BUCKETS for ngram in ngrams]


def _look_up(word: str, table: dict[str, Affect]) -> Affect | None:
    """As written first: "Arm" is a limb, and "arm" is poor."""
    return next((table[form] for form in (word, word.lower(), word.capitalize()) if form in table), None)


@cache
def _load_table(language: LanguageCode) -> dict[str, Affect]:
    lines = gzip.decompress((WEIGHTS / f"affect-{language}.tsv.gz").read_bytes()).decode().splitlines()
    rows = (line.split("\t") for line in lines)
    return {word: Affect(float(valence), float(arousal)) for word, valence, arousal in rows}


def _rate_rare_words(words: list[str]) -> list[Affect]:
    if not words:
        return []
    vectors = cached("words", "\n".join([ENCODER, *words]), lambda: {"vectors": embed(words).astype(np.float16)})
    ratings = predict_affect(words, vectors["vectors"], load_network("affect", affect_network))
    return [Affect(*(round(value, DIGITS) + 0.0 for value in row)) for row in ratings.tolist()]
