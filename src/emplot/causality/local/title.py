"""The sentences that tell of what a book's title names, a cue of summarising since Edmundson (1969)."""

import re

import numpy as np

from emplot.causality.local.plot_words import plot_word_kind, plot_word_kinds
from emplot.causality.local.salience import SentenceVectors
from emplot.narrative.ranker import Mask


def tells_of_title(sentences: SentenceVectors) -> Mask:
    """Marks the sentences with one of the title's nouns, or with a verb for its plot word, such as "murder"."""
    story = sentences.token_index.story
    words, kinds = set(re.findall(r"\w+", (story.text.title or "").lower())), plot_word_kinds(story.parse.language)
    if named := {kinds[word] for word in words & kinds.keys()}:
        found = [x.pos == "VERB" and plot_word_kind(story.parse, x) in named for x in story.parse.tokens]
    else:
        found = [x.pos == "NOUN" and x.lemma.lower() in words for x in story.parse.tokens]
    return np.asarray(sentences.sum(found) > 0)
