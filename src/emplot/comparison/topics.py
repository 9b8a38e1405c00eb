"""Topics: latent Dirichlet allocation over speech and narration, each taken as documents of their own."""

import math
import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from emplot.comparison.arrays import Floats, principal_axes
from emplot.comparison.outline import Outline
from emplot.comparison.vocabulary import (
    VOICES,
    Voice,
    all_words,
    bags,
    count_table,
    without_general_words,
    word_frequencies,
)
from emplot.model import progress

SEGMENT_WORDS = 200  # The nouns, verbs and adjectives in about 500 tokens, the segment of Konle and Jannidis.
MOST_TOPICS = 150  # Theirs, for 1.7 million segments.
DIMENSIONS = 4  # Theirs too.
MOST_SEGMENTS = 20_000  # Keeps training to minutes; a larger corpus is sampled.
MOST_BOOKS = 2_000
MOST_WORDS = 20_000
FEWEST_WORDS = 1_500  # Short stories share few words, so rarer ones are let in until there are this many.
LEAST_BOOK_SHARE = 0.05  # A rarer word makes a topic of one book's setting.
LEAST_COVERAGE = 0.1  # Books of another language stay well below this, and those of the same well above.
SWEEPS = 200  # Of Gibbs sampling; the likelihood is nearly flat by then.
INFERENCE_ROUNDS = 20
TOPIC_PRIOR = 0.1
WORD_PRIOR = 0.01
RELEVANCE = 0.6  # The weight of frequency against distinctiveness in ranking words, from Sievert and Shirley (2014).


@dataclass(frozen=True, slots=True)
class TopicModel:
    """An LDA model. `words` is topics by `vocabulary`, each row a distribution.

    `axes` has, for each voice, the principal components that reduce its topics to a few dimensions.
    """

    vocabulary: tuple[str, ...]
    words: Floats
    axes: Floats

    def top_words(self, topic: int, count: int) -> list[str]:
        """The topic's most relevant words. Those that have only the prior's weight are left out."""
        weights = self.words[topic]
        typical = np.log(weights) - (1 - RELEVANCE) * np.log(self.words.mean(axis=0))
        own = weights > weights.min() if np.ptp(weights) else weights > 0
        return [self.vocabulary[index] for index in np.argsort(-typical, kind="stable") if own[index]][:count]

    def covers(self, book: Outline) -> bool:
        """Whether the topics know enough of the book's words to say anything about it."""
        words = Counter(without_general_words(all_words(book), book.language))
        return sum(words[word] for word in self.vocabulary) >= LEAST_COVERAGE * words.total()


def train_topics(
    books: Sequence[Outline],
    *,
    count: int | None = None,
    most: int = MOST_TOPICS,
    voices: Sequence[Voice] = VOICES,
    least_book_share: float = LEAST_BOOK_SHARE,
) -> TopicModel:
    """Train LDA on segments of the books. The same books give the same model.

    Without `count`, the number of topics is half the root of the number of segments, and at most `most`.
    """
    chosen = range(0, len(books), math.ceil(len(books) / MOST_BOOKS))
    used_in = (without_general_words(all_words(books[index], voices), books[index].language) for index in chosen)
    vocabulary = _vocabulary(used_in, least_book_share)
    rng = np.random.default_rng(0)
    segments: list[tuple[Voice, list[str]]] = []
    for index in chosen:
        own = list(_segments(books[index], voices, frozenset(vocabulary), rng))
        segments += [own[k] for k in sorted(rng.permutation(len(own))[: MOST_SEGMENTS // len(chosen)])]
    if not segments:
        return TopicModel((), np.zeros((0, 0)), np.zeros((len(VOICES), 0, DIMENSIONS)))
    count = count or max(2, min(most, round(math.sqrt(len(segments)) / 2)))
    used, words, mixtures = _gibbs_sample([segment for _, segment in segments], count)
    voice_of_segment = np.array([voice for voice, _ in segments])
    axes = np.stack([principal_axes(np.sqrt(mixtures[voice_of_segment == voice]), DIMENSIONS) for voice in VOICES])
    return TopicModel(used, words, axes)


def scene_topics(model: TopicModel, book: Outline, voice: Voice) -> tuple[Floats, Floats]:
    """Scenes by topics, each row a distribution; and how many words each row rests on.

    Expectation maximisation with the topics held fixed. Unlike sampling, it gives a scene the same topics wherever in
    the book it stands.
    """
    table = count_table(bags(book, voice), model.vocabulary)
    count = len(model.words)
    mixtures = np.ones((table.shape[0], count)) / max(1, count)
    rows = np.repeat(np.arange(table.shape[0]), np.diff(table.indptr))
    of_word = model.words.T[table.indices]
    for _ in range(INFERENCE_ROUNDS):
        expected = np.einsum("ij,ij->i", mixtures[rows], of_word)
        ratios = csr_array((table.data / expected, table.indices, table.indptr), shape=table.shape)
        mixtures = mixtures * (ratios @ model.words.T) + TOPIC_PRIOR
        mixtures /= mixtures.sum(axis=1, keepdims=True)
    return mixtures, table.sum(axis=1)


def reduced_topics(model: TopicModel, book: Outline) -> Floats:
    """Scenes by the reduced topics of narration and then of speech; NaN where a scene has none of that voice."""
    if not book.scenes:
        return np.full((1, len(VOICES) * DIMENSIONS), np.nan)
    columns = []
    for voice, axes in zip(VOICES, model.axes, strict=True):
        mixtures, sizes = scene_topics(model, book, voice)
        columns.append(np.where(sizes[:, None] > 0, np.sqrt(mixtures) @ axes, np.nan))
    return np.hstack(columns)


def _vocabulary(books: Iterator[dict[str, int]], least_book_share: float) -> list[str]:
    frequencies = word_frequencies(books)
    enough = min(sorted(frequencies.book_counts.values())[-FEWEST_WORDS:], default=0)
    needed = max(min(2, frequencies.books), min(enough, least_book_share * frequencies.books))
    return [word for word in frequencies.most_frequent() if frequencies.book_counts[word] >= needed][:MOST_WORDS]


def _segments(
    book: Outline, voices: Sequence[Voice], vocabulary: frozenset[str], rng: np.random.Generator
) -> Iterator[tuple[Voice, list[str]]]:
    """Cut a book into bags of words. A long scene is dealt out into several, and short ones are joined."""
    for voice in voices:
        words: list[str] = []
        for index, bag in enumerate(bags(book, voice), start=1):
            words += [word for word in sorted(bag) if word in vocabulary for _ in range(bag[word])]
            if 2 * len(words) > SEGMENT_WORDS or (words and index == len(book.scenes)):
                rng.shuffle(words)
                parts = max(1, round(len(words) / SEGMENT_WORDS))
                yield from ((voice, words[part::parts]) for part in range(parts))
                words = []


def _gibbs_sample(segments: list[list[str]], count: int) -> tuple[tuple[str, ...], Floats, Floats]:
    """The vocabulary, topics by words, and segments by topics. The largest topic comes first."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)  # Its C types lack a __module__.
        import tomotopy

    lda = tomotopy.LDAModel(k=count, alpha=TOPIC_PRIOR, eta=WORD_PRIOR, seed=1)
    lda.optim_interval = 0  # The prior stays the one that `scene_topics` assumes.
    for segment in segments:
        lda.add_doc(segment)
    for done in range(10, SWEEPS + 1, 10):
        lda.train(10, workers=1)  # More workers would give another model on each run.
        progress.report("Learning topics", done, SWEEPS)
    order = np.argsort(-np.asarray(lda.get_count_by_topics(), dtype=np.int64), kind="stable")
    words = np.array([lda.get_topic_word_dist(int(topic)) for topic in order], dtype=np.float64)
    mixtures = np.array([document.get_topic_dist() for document in lda.docs], dtype=np.float64)
    return tuple(lda.used_vocabs), words, mixtures[:, order]
