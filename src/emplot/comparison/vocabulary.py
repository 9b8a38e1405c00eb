"""Counting the nouns, verbs and adjectives of books."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.sparse import csr_array

from emplot.comparison.outline import Outline
from emplot.language import get_language
from emplot.model.text import LanguageCode

Voice = Literal["narration", "speech"]
Bag = Mapping[str, int]

VOICES: tuple[Voice, ...] = ("narration", "speech")


@dataclass(frozen=True, slots=True)
class WordFrequencies:
    """How often each word occurs in a corpus, and in how many of its books."""

    books: int
    counts: Counter[str]
    book_counts: Counter[str]

    def most_frequent(self) -> list[str]:
        return sorted(self.counts, key=lambda word: (-self.counts[word], word))


def bags(book: Outline, voice: Voice) -> list[Bag]:
    """The words of each scene's narration, or of its speech."""
    return [scene.narration if voice == "narration" else scene.speech for scene in book.words]


def all_words(book: Outline, voices: Sequence[Voice] = VOICES) -> Counter[str]:
    words: Counter[str] = Counter()
    for voice in voices:
        for bag in bags(book, voice):
            words.update(bag)
    return words


def without_general_words(words: Bag, language: LanguageCode) -> dict[str, int]:
    """The counts without the words that any scene may have, such as "say", "go" and "thing"."""
    general = get_language(language).words.group("stop-words", "topics")
    return {word: count for word, count in words.items() if word not in general and len(word) > 1}


def word_frequencies(books: Iterable[Bag]) -> WordFrequencies:
    counts: Counter[str] = Counter()
    book_counts: Counter[str] = Counter()
    count = 0
    for words in books:
        count += 1
        counts.update(words)
        book_counts.update(words.keys())
    return WordFrequencies(count, counts, book_counts)


def count_table(documents: Sequence[Bag], vocabulary: Sequence[str]) -> csr_array:
    """The document-term matrix. Words outside the vocabulary are left out."""
    column = {word: index for index, word in enumerate(vocabulary)}
    rows = np.repeat(np.arange(len(documents)), [len(bag) for bag in documents])
    columns = np.array([column.get(word, -1) for bag in documents for word in bag], dtype=np.int64)
    counts = np.array([count for bag in documents for count in bag.values()], dtype=np.float64)
    known = columns >= 0
    return csr_array((counts[known], (rows[known], columns[known])), shape=(len(documents), len(vocabulary)))


def scene_table(book: Outline) -> tuple[list[str], csr_array]:
    """The book's own vocabulary, and its scenes by those words, with speech and narration together."""
    narration, speech = bags(book, "narration"), bags(book, "speech")
    vocabulary = sorted(set().union(*narration, *speech))
    return vocabulary, count_table(narration, vocabulary) + count_table(speech, vocabulary)
