"""Which sentences of a story people's summaries retell. SQuALITY has four of each, but does not align them."""

import re
from collections.abc import Sequence

import numpy as np

from emplot.causality.local.salience import SentenceVectors
from emplot.language.annotation import annotate
from emplot.language.encoder import unit

LEAST_SIMILARITY = 0.3
ORDER_PENALTY = 0.15  # For a match between the start of one text and the end of the other.


def retold_share(sentences: SentenceVectors, summaries: Sequence[str]) -> np.ndarray:
    """For each sentence, the share of the summaries that have a sentence whose best match it is.

    Similarity is the mean of two cosines, of TF-IDF vectors and of embeddings, less a penalty for being out of order.
    """
    story, votes = sentences.token_index.story, np.zeros(sentences.count)
    idf = np.log((sentences.count + 1) / (sentences.contents.sum(axis=0) + 1))
    centre, columns = story.encoding.sentences.mean(axis=0), {x: n for n, x in enumerate(sentences.lemmas)}
    words, meanings = unit(sentences.contents.toarray() * idf), unit(story.encoding.sentences - centre)
    for summary in summaries:
        parse, encoding = annotate(re.sub(r"\s+", " ", summary), "en")
        bags = np.zeros((len(parse.sentences), len(columns)))
        for token in parse.tokens:
            if token.pos in ("NOUN", "VERB", "ADJ") and token.lemma.lower() in columns:
                bags[token.sentence, columns[token.lemma.lower()]] = 1
        similarity = (unit(bags * idf) @ words.T + unit(encoding.sentences - centre) @ meanings.T) / 2
        distance = np.abs(np.subtract.outer(*(np.linspace(0, 1, size) for size in similarity.shape)))
        similarity -= ORDER_PENALTY * distance
        votes[np.unique(similarity.argmax(axis=1)[similarity.max(axis=1) >= LEAST_SIMILARITY])] += 1 / len(summaries)
    return votes
