"""Train the norms of valence and arousal: python -m training.affect

A kernel ridge regression over the encoder's and the parser's word vectors rates the words of fiction, which are stored
as a table for each language. A small model then learns those tables from the encoder and the letters alone, for all
other words.
"""

import gzip
import io
from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from scipy import linalg, sparse
from sklearn.linear_model import Ridge
from sklearn.neural_network import MLPRegressor

from emplot.language.annotation import parse_text
from emplot.language.clause import clauses_of
from emplot.language.encoder import embed, unit
from emplot.language.parser import pipeline
from emplot.model.text import LANGUAGE_NAMES
from emplot.narrative.actions import CONTENT_CLASSES
from emplot.narrative.affect.predicted import BUCKETS, letter_runs, plain_spelling
from emplot.reading.book import read_book
from emplot.storage.atomic import write_whole
from emplot.storage.cache import cached
from emplot.storage.weights import WEIGHTS
from evaluation.datasets import files
from evaluation.datasets.affect import model_labelled_words, published_words

SEED = 0
OWN, GLASGOW, TRANSLATED, HISTEMO = range(4)
# Chosen on a tenth of the ratings, held out.
SHARPNESS, PARSER_SHARE, SOURCE_SHARE, LETTER_RIDGE = 2.0, 0.7, 0.3, 8.0
NOISE = np.array(
    [0.2, 0.2, 0.8, 0.8], np.float32
)  # Of each source. The last two were made by machines from other lists.


@dataclass(frozen=True)
class Rating:
    word: str
    language: str
    source: int
    values: tuple[float, float]


def listed(name: str, language: str, source: int) -> list[Rating]:
    """A list of the data folder, on -1 to 1. The senses of a word are averaged."""
    senses = defaultdict(list)
    for sense, valence, arousal in published_words(name):
        if word := plain_spelling(sense.partition(" (")[0]):
            senses[word].append((valence, arousal))
    values = np.array([np.mean(rated, axis=0) for rated in senses.values()])
    values = values * 0.3 if source == HISTEMO else (values - 5) / 4  # HistEmo has z-scores; the others spread by 0.3.
    return [Rating(word, language, source, tuple(row)) for word, row in zip(senses, values, strict=True)]


def own(language: str) -> list[Rating]:
    return [
        Rating(plain_spelling(word), language, OWN, ((valence - 5) / 4, (arousal - 5) / 4))
        for word, valence, arousal in model_labelled_words(language)
    ]


def ratings_for(language: str) -> list[Rating]:
    if language == "en":
        return own("en") + own("de") + listed("en-glasgow", "en", GLASGOW)
    translated, induced = (
        listed("de-glasgow-translated", "de", TRANSLATED),
        listed("de-histemo-1870-1899", "de", HISTEMO),
    )
    return own("en") + own("de") + translated + induced


def words_of_fiction(language: str) -> set[str]:
    """Every lemma that could stand in a triple, from the training sets' fiction."""
    name = {"en": "litbank", "de": "redewiedergabe"}[language]
    texts = [record["text"] for record in files.records(name, "train") if record.get("fictional", True)]
    texts += [read_book(path).content for path in sorted((files.folder() / f"stories-{language}").glob("*.txt"))]
    words = set()
    for text in texts:
        parse = parse_text(text, language)
        words |= {clause.verb for clause in clauses_of(parse)}
        words |= {token.lemma for token in parse.tokens if token.pos in CONTENT_CLASSES - {"VERB"}}
    return {plain_spelling(word) for word in words if word.replace(" ", "").isalpha()}


def encoded(words: list[str]) -> np.ndarray:
    lower = [word.lower() for word in words]
    return cached("words", "\n".join(["training", *lower]), lambda: {"vectors": embed(lower)})["vectors"]


def parser_vectors(words: list[str], language: str) -> np.ndarray:
    vocabulary = pipeline(language).vocab

    def vector(word: str) -> np.ndarray:
        known = next((x for x in (word, word.replace("ss", "ß"), word.split()[0]) if vocabulary.has_vector(x)), word)
        return vocabulary.get_vector(known)

    vectors = np.array([vector(word) for word in words], np.float32)
    present = vectors.any(axis=1, keepdims=True)
    return unit((vectors - vectors.mean(axis=0)) * present)


@dataclass(frozen=True)
class Words:
    """Words as the kernel sees them. `parser` is zero for a word of the other language."""

    encoder: np.ndarray
    parser: np.ndarray

    def __getitem__(self, rows: np.ndarray | slice) -> "Words":
        return Words(self.encoder[rows], self.parser[rows])

    def likeness(self, others: "Words") -> np.ndarray:
        kernel = np.exp(SHARPNESS * (self.encoder @ others.encoder.T - 1))
        kernel += PARSER_SHARE * np.exp(-SHARPNESS) * np.expm1(SHARPNESS * (self.parser @ others.parser.T))
        return kernel


def fit(words: Words, sources: np.ndarray, values: np.ndarray) -> np.ndarray:
    """The lists disagree, most of all on arousal, so each has a part of the model to itself beside the shared one."""
    kernel = words.likeness(words)
    kernel *= np.where(sources[:, None] == sources, np.float32(1 + SOURCE_SHARE), np.float32(1))
    kernel[np.diag_indices_from(kernel)] += NOISE[sources]
    return linalg.cho_solve(linalg.cho_factor(kernel.T, overwrite_a=True), values)


def rate(words: Words, known: Words, weights: np.ndarray) -> np.ndarray:
    blocks = [words[start : start + 2000].likeness(known) @ weights for start in range(0, len(words.encoder), 2000)]
    return np.clip(np.concatenate(blocks), -1, 1)


def table_for(language: str) -> tuple[list[str], np.ndarray, np.ndarray]:
    """The table's words, their vectors and their ratings."""
    ratings = ratings_for(language)
    listed_words = sorted(words_of_fiction(language) | {x.word for x in ratings if x.language == language})
    foreign = [x.word for x in ratings if x.language != language]
    vectors = np.concatenate([encoded(listed_words), encoded(foreign)])
    parser = parser_vectors(listed_words, language)
    words = Words(unit(vectors - vectors.mean(axis=0)), np.pad(parser, ((0, len(foreign)), (0, 0))))
    row = {(word, True): i for i, word in enumerate(listed_words)}
    row |= {(word, False): len(listed_words) + i for i, word in enumerate(foreign)}
    rows = np.array([row[x.word, x.language == language] for x in ratings])
    sources, values = np.array([x.source for x in ratings]), np.array([x.values for x in ratings], np.float32)

    # English valence is the mean of the Glasgow raters' and ours. Arousal is ours: they found pleasant words the
    # most arousing and violent ones only middling, which would make a battle calmer than a picnic.
    leaning = np.array([(sources == OWN) / 2 + (sources == GLASGOW) / 2, sources == OWN], np.float32).T
    weights = fit(words[rows], sources, values) * (1 + SOURCE_SHARE * leaning)
    return listed_words, vectors[: len(listed_words)], rate(words[: len(listed_words)], words[rows], weights)


def train_guesser(words: list[str], vectors: np.ndarray, values: np.ndarray) -> dict[str, np.ndarray]:
    """A network over the encoder and a regression over runs of letters, mixed as suits held-out words."""
    held = np.random.default_rng(SEED).random(len(words)) < 0.1
    gain = np.sqrt(vectors.shape[1], dtype=np.float32)  # Unit vectors have small parts, from which Adam learns slowly.
    network = MLPRegressor(
        hidden_layer_sizes=(128,), alpha=0.3, early_stopping=True, n_iter_no_change=2, random_state=SEED
    )
    network.fit(vectors[~held] * gain, values[~held])
    runs = [letter_runs(word.lower()) for word in words]
    cells = np.repeat(np.arange(len(words)), list(map(len, runs))), np.concatenate(runs)
    letters = sparse.csr_array((np.ones(len(cells[0])), cells), shape=(len(words), BUCKETS))
    ridge = Ridge(LETTER_RIDGE, fit_intercept=False).fit(letters[~held], values[~held])

    guesses = network.predict(vectors[held] * gain), ridge.predict(letters[held])
    shares = np.linalg.lstsq(np.column_stack([guess.ravel() for guess in guesses]), values[held].ravel())[0]
    for name, guess in {"encoder": guesses[0], "letters": guesses[1], "both": np.tensordot(shares, guesses, 1)}.items():
        r = [np.corrcoef(guess[:, i], values[held, i])[0, 1] for i in range(2)]
        print(f"{name} against the tables, on held-out words: r of valence {r[0]:.2f}, of arousal {r[1]:.2f}")
    (hidden, output), (hidden_bias, output_bias) = network.coefs_, network.intercepts_
    weights = {"hidden": hidden * gain, "hidden_bias": hidden_bias, "letters": ridge.coef_.T * shares[1]}
    weights |= {"output": output * shares[0], "output_bias": output_bias * shares[0]}
    return {name: array.astype(np.float16) for name, array in weights.items()}


def main() -> None:
    tables = {language: table_for(language) for language in LANGUAGE_NAMES}
    for language, (words, _, values) in tables.items():
        rows = zip(words, np.round(values, 2) + 0.0, strict=True)
        lines = "".join(f"{word}\t{valence:.2f}\t{arousal:.2f}\n" for word, (valence, arousal) in rows)
        write_whole(WEIGHTS / f"affect-{language}.tsv.gz", gzip.compress(lines.encode(), mtime=0))
        print(f"{language}: {len(words)} words in the table")
    vectors, values = (np.concatenate([table[part] for table in tables.values()]) for part in (1, 2))
    listed_words = [word for words, _, _ in tables.values() for word in words]
    weights, packed = train_guesser(listed_words, vectors, values), io.BytesIO()
    np.savez_compressed(packed, **weights)
    write_whole(WEIGHTS / "affect.npz", packed.getvalue())


if __name__ == "__main__":
    main()
