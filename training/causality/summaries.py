"""Which sentences of a story people's summaries retell. SQuALITY has four of each, but does not align them."""

import re
from collections.abc import Sequence

import numpy as np

from emplot.causality.local.salience import SentenceVectors
from emplot.language.annotation import annotate
from emplot.language.encoder import unit

LEAST_LIKENESS = 0.3


def retold(sentences: SentenceVectors, summaries: Sequence[str]) -> np.ndarray:
    """For each sentence, the share of the summaries that have one which is more like it than like any other.

    Likeness is the mean of that in rare words and that in meaning. A summary mostly keeps the story's order.
    """
    story, votes = sentences.voices.story, np.zeros(sentences.count)
    rarity = np.log((sentences.count + 1) / (sentences.contents.sum(axis=0) + 1))
    centre, numbers = story.encoding.sentences.mean(axis=0), {x: n for n, x in enumerate(sentences.lemmas)}
    words, meanings = unit(sentences.contents.toarray() * rarity), unit(story.encoding.sentences - centre)
    for summary in summaries:
        parse, encoding = annotate(re.sub(r"\s+", " ", summary), "en")
        bags = np.zeros((len(parse.sentences), len(numbers)))
        for token in parse.tokens:
            if token.pos in ("NOUN", "VERB", "ADJ") and token.lemma.lower() in numbers:
                bags[token.sentence, numbers[token.lemma.lower()]] = 1
        likeness = (unit(bags * rarity) @ words.T + unit(encoding.sentences - centre) @ meanings.T) / 2
        astray = np.abs(np.subtract.outer(*(np.linspace(0, 1, size) for size in likeness.shape)))
        likeness -= 0.15 * astray
        votes[np.unique(likeness.argmax(axis=1)[likeness.max(axis=1) >= LEAST_LIKENESS])] += 1 / len(summaries)
    return votes
