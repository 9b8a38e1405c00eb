"""The breaks that the author marked: chapters, dividers such as `* * *`, and changes of teller."""

from collections.abc import Sequence

import numpy as np

from emplot.language.parse import Parse
from emplot.model.text import Span, Text
from emplot.narrative.scenes.sentences import SentenceFeatures
from emplot.reading.cleanup.typography import is_divider


def marked_breaks(
    text: Text, parse: Parse, sentences: SentenceFeatures, tellings: Sequence[Span] = ()
) -> dict[int, int]:
    """The index of each sentence that follows a break, with the offset at which its scene begins."""
    paragraphs = [parse.span(tokens) for tokens in parse.paragraphs]
    dividers = [span.end for span in paragraphs if is_divider(text.content[span.start : span.end])]
    # A tale may begin inside the sentence that introduces it.
    first_tokens = [parse.tokens[tokens.start] for telling in tellings if (tokens := parse.covering(telling))]
    edges = [parse.span(parse.sentences[token.sentence]).start for token in first_tokens]
    edges += [telling.end for telling in tellings]
    rows = np.searchsorted(sentences.starts, dividers + edges).tolist()
    breaks = {row: int(sentences.starts[row]) for row in rows if row < len(sentences.starts)}
    for chapter in reversed(text.chapters):
        breaks[int(np.searchsorted(sentences.starts, chapter.start))] = chapter.start
    return {row: start for row, start in breaks.items() if 0 < row < len(sentences.starts)}
