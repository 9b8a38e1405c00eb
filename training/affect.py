"""Train the norms of valence and arousal: python -m training.affect

A kernel ridge regression over the encoder's and the parser's word vectors rates the words of fiction, which are stored
as a table for each language. A small network then learns those tables from the encoder and the letters alone, for all
other words.
"""

import gzip
from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np
import torch
from scipy import linalg, sparse
from sklearn.linear_model import Ridge

from emplot.language.annotation import parse_text
from emplot.language.clause import clauses_of
from emplot.language.encoder import embed, unit
from emplot.language.parser import pipeline
from emplot.model.text import LANGUAGE_NAMES
from emplot.narrative.actions import CONTENT_CLASSES
from emplot.narrative.affect.predicted import BUCKETS, affect_network, letter_ngrams, plain_spelling, predict_affect
from emplot.reading.book import read_book
from emplot.storage.atomic import write_whole
from emplot.storage.cache import cached
from emplot.storage.features import dimension_names
from emplot.storage.networks import Network
from emplot.storage.weights import WEIGHTS
from evaluation.datasets import files
from evaluation.datasets.affect import model_labelled_words, published_words
from training.networks import Trainable, export_network, linear_layer

SEED = 0
OWN, GLASGOW, TRANSLATED, HISTEMO = range(4)
# Chosen on a tenth of the ratings, held out.
SHARPNESS, PARSER_SHARE, SOURCE_SHARE, LETTER_RIDGE = 2.0, 0.7, 0.3, 8.0
# Of each source. The last two were made by machines from other lists.
NOISE = np.array([0.2, 0.2, 0.8, 0.8], np.float32)
HIDDEN, EPOCHS, BATCH, WEIGHT_DECAY = 128, 12, 200, 1.5e-3


@dataclass(frozen=True)
class WordRating:
    """A word's valence and arousal, from -1 to 1, and the list that they are from."""

    word: str
    language: str
    source: int
    values: tuple[float, float]


def published_ratings(name: str, language: str, source: int) -> list[WordRating]:
    """A list of the data folder, on -1 to 1. The senses of a word are averaged."""
    senses = defaultdict(list)
    for sense, valence, arousal in published_words(name):
        if word := plain_spelling(sense.partition(" (")[0]):
            senses[word].append((valence, arousal))
    values = np.array([np.mean(rated, axis=0) for rated in senses.values()])
    values = values * 0.3 if source == HISTEMO else (values - 5) / 4  # HistEmo has z-scores; the others spread by 0.3.
    return [WordRating(word, language, source, tuple(row)) for word, row in zip(senses, values, strict=True)]


def own_ratings(language: str) -> list[WordRating]:
    return [
        WordRating(plain_spelling(word), language, OWN, ((valence - 5) / 4, (arousal - 5) / 4))
        for word, valence, arousal in model_labelled_words(language)
    ]


def ratings_for(language: str) -> list[WordRating]:
    if language == "en":
        return own_ratings("en") + own_ratings("de") + published_ratings("en-glasgow", "en", GLASGOW)
    translated, induced = (
        published_ratings("de-glasgow-translated", "de", TRANSLATED),
        published_ratings("de-histemo-1870-1899", "de", HISTEMO),
    )
    return own_ratings("en") + own_ratings("de") + translated + induced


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


def encoder_vectors(words: list[str]) -> np.ndarray:
    lower = [word.lower() for word in words]
    return cached("words", "\n".join(["training", *lower]), lambda: {"vectors": embed(lower)})["vectors"]


def parser_vectors(words: list[str], language: str) -> np.ndarray:
    """The static word vectors of the parser's model, centred and of unit length. An unknown word has zeros."""
    vocabulary = pipeline(language).vocab

    def vector(word: str) -> np.ndarray:
        known = next((x for x in (word, word.replace("ss", "ß"), word.split()[0]) if vocabulary.has_vector(x)), word)
        return vocabulary.get_vector(known)

    vectors = np.array([vector(word) for word in words], np.float32)
    present = vectors.any(axis=1, keepdims=True)
    return unit((vectors - vectors.mean(axis=0)) * present)


@dataclass(frozen=True)
class WordVectors:
    """Words as the kernel sees them. `parser` is zero for a word of the other language."""

    encoder: np.ndarray
    parser: np.ndarray

    def __getitem__(self, rows: np.ndarray | slice) -> "WordVectors":
        return WordVectors(self.encoder[rows], self.parser[rows])

    def kernel(self, others: "WordVectors") -> np.ndarray:
        kernel = np.exp(SHARPNESS * (self.encoder @ others.encoder.T - 1))
        kernel += PARSER_SHARE * np.exp(-SHARPNESS) * np.expm1(SHARPNESS * (self.parser @ others.parser.T))
        return kernel


def fit_kernel_ridge(words: WordVectors, sources: np.ndarray, values: np.ndarray) -> np.ndarray:
    """The lists disagree, most of all on arousal, so each has a part of the model to itself beside the shared one."""
    kernel = words.kernel(words)
    kernel *= np.where(sources[:, None] == sources, np.float32(1 + SOURCE_SHARE), np.float32(1))
    kernel[np.diag_indices_from(kernel)] += NOISE[sources]
    return linalg.cho_solve(linalg.cho_factor(kernel.T, overwrite_a=True), values)


def rate_words(words: WordVectors, known: WordVectors, weights: np.ndarray) -> np.ndarray:
    blocks = [words[start : start + 2000].kernel(known) @ weights for start in range(0, len(words.encoder), 2000)]
    return np.clip(np.concatenate(blocks), -1, 1)


def table_for(language: str) -> tuple[list[str], np.ndarray, np.ndarray]:
    """The table's words, their vectors and their ratings."""
    ratings = ratings_for(language)
    listed_words = sorted(words_of_fiction(language) | {x.word for x in ratings if x.language == language})
    foreign = [x.word for x in ratings if x.language != language]
    vectors = np.concatenate([encoder_vectors(listed_words), encoder_vectors(foreign)])
    parser = parser_vectors(listed_words, language)
    words = WordVectors(unit(vectors - vectors.mean(axis=0)), np.pad(parser, ((0, len(foreign)), (0, 0))))
    row = {(word, True): i for i, word in enumerate(listed_words)}
    row |= {(word, False): len(listed_words) + i for i, word in enumerate(foreign)}
    rows = np.array([row[x.word, x.language == language] for x in ratings])
    sources, values = np.array([x.source for x in ratings]), np.array([x.values for x in ratings], np.float32)

    # English valence is the mean of the Glasgow raters' and ours. Arousal is ours: they found pleasant words the
    # most arousing and violent ones only middling, which would make a battle calmer than a picnic.
    leaning = np.array([(sources == OWN) / 2 + (sources == GLASGOW) / 2, sources == OWN], np.float32).T
    weights = fit_kernel_ridge(words[rows], sources, values) * (1 + SOURCE_SHARE * leaning)
    return listed_words, vectors[: len(listed_words)], rate_words(words[: len(listed_words)], words[rows], weights)


def fit_hidden_layer(vectors: np.ndarray, values: np.ndarray) -> Network:
    """The network with the part that reads the encoder fitted, and no weights for the letters."""
    torch.manual_seed(SEED)
    width = vectors.shape[1]
    initial = linear_layer("hidden", width, HIDDEN) | linear_layer("output", HIDDEN, 2)
    no_letters = {"ngrams": np.zeros((1 + BUCKETS, 2), np.float32)}
    # Unit vectors have small entries, from which Adam learns slowly without a gain.
    network = Trainable(affect_network, initial, fixed=no_letters, gains={"hidden": width**0.5})
    inputs, targets = (torch.as_tensor(array, dtype=torch.float32) for array in (vectors, values))
    batches = [batch for _ in range(EPOCHS) for batch in torch.randperm(len(inputs)).split(BATCH)]
    optimiser = torch.optim.Adam(network.parameters(), weight_decay=WEIGHT_DECAY)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 3e-3, total_steps=len(batches))
    for batch in batches:
        predicted = network(vectors=inputs[batch], ngrams=torch.zeros(len(batch), 1, dtype=torch.int64))
        optimiser.zero_grad()
        torch.nn.functional.mse_loss(predicted, targets[batch]).backward()
        optimiser.step()
        schedule.step()
    return network.to_network({"vectors": dimension_names("word vector", width)})


def fit_network(words: list[str], vectors: np.ndarray, values: np.ndarray) -> Network:
    """The hidden layer and a ridge regression over letter n-grams, each fitted alone and mixed on held-out words."""
    held = np.random.default_rng(SEED).random(len(words)) < 0.1
    lower = [word.lower() for word in words]
    network = fit_hidden_layer(vectors[~held], values[~held])
    ngrams = list(map(letter_ngrams, lower))
    cells = np.repeat(np.arange(len(words)), list(map(len, ngrams))), np.concatenate(ngrams)
    letters = sparse.csr_array((np.ones(len(cells[0])), cells), shape=(len(words), 1 + BUCKETS))
    ridge = Ridge(LETTER_RIDGE, fit_intercept=False).fit(letters[~held], values[~held])

    by_encoder = predict_affect([lower[i] for i in np.flatnonzero(held)], vectors[held], network)
    by_letters = ridge.predict(letters[held])
    shares = np.linalg.lstsq(np.column_stack([by_encoder.ravel(), by_letters.ravel()]), values[held].ravel())[0]
    mixed = shares[0] * by_encoder + shares[1] * by_letters
    for name, predicted in {"encoder": by_encoder, "letters": by_letters, "both": mixed}.items():
        r = [np.corrcoef(predicted[:, i], values[held, i])[0, 1] for i in range(2)]
        print(f"{name} against the tables, on held-out words: r of valence {r[0]:.2f}, of arousal {r[1]:.2f}")
    scaled = {name: network.weights[name] * shares[0] for name in ("output", "output bias")}
    return replace(network, weights={**network.weights, **scaled, "ngrams": ridge.coef_.T * shares[1]})


def export(network: Network) -> None:
    ngrams = np.random.default_rng(SEED).integers(1 + BUCKETS, size=(3, 8))
    export_network("affect", network, {"vectors": (len(ngrams),)}, {"ngrams": ngrams})


def main() -> None:
    torch.set_num_threads(1)
    tables = {language: table_for(language) for language in LANGUAGE_NAMES}
    for language, (words, _, values) in tables.items():
        rows = zip(words, np.round(values, 2) + 0.0, strict=True)
        lines = "".join(f"{word}\t{valence:.2f}\t{arousal:.2f}\n" for word, (valence, arousal) in rows)
        write_whole(WEIGHTS / f"affect-{language}.tsv.gz", gzip.compress(lines.encode(), mtime=0))
        print(f"{language}: {len(words)} words in the table")
    vectors, values = (np.concatenate([table[part] for table in tables.values()]) for part in (1, 2))
    listed_words = [word for words, _, _ in tables.values() for word in words]
    export(fit_network(listed_words, vectors, values))


if __name__ == "__main__":
    main()
