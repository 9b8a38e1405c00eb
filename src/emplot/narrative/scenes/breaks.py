"""The breaks that the author marked: chapters, and dividers such as `* * *`."""

import numpy as np

from emplot.language.parse import Parse
from emplot.model.text import Text
from emplot.narrative.scenes.sentences import Sentences
from emplot.reading.typography import is_divider


def marked_breaks(text: Text, parse: Parse, sentences: Sentences) -> dict[int, int]:
    """The number of each sentence that follows a break, with the offset at which its scene begins."""
    paragraphs = [parse.span(tokens) for tokens in parse.paragraphs]
    dividers = [span.end for span in paragraphs if is_divider(text.content[span.start : span.end])]
    rows = np.searchsorted(sentences.starts, dividers).tolist()
    breaks = {row: int(sentences.starts[row]) for row in rows if row < len(sentences.starts)}
    for chapter in reversed(text.chapters):
        breaks[int(np.searchsorted(sentences.starts, chapter.start))] = chapter.start
    return {row: start for row, start in breaks.items() if 0 < row < len(sentences.starts)}
