"""Where scenes begin."""

from collections.abc import Sequence

from emplot.language.clause import Clause
from emplot.language.encoder import Encoding
from emplot.language.parse import Parse
from emplot.model.story import Speech
from emplot.model.text import Text


def find_scene_starts(
    text: Text,
    parse: Parse,
    encoding: Encoding,
    clauses: Sequence[Clause],
    speech: Sequence[Speech],
    min_words: int | None = None,
) -> list[int]:
    """Spans that cover the text: whole paragraphs of 400 words or so."""
    starts, latest = [0], 0
    for paragraph in parse.paragraphs:
        if paragraph.start - latest >= (min_words or 400):
            starts.append(parse.tokens[latest := paragraph.start].start)
    return starts
