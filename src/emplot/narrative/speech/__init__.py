"""Where a text gives its characters' words and thoughts."""

from emplot.language.encoder import Encoding
from emplot.language.parse import Parse
from emplot.model.story import Speech


def find_speech(parse: Parse, encoding: Encoding) -> tuple[Speech, ...]:
    """All represented speech, thought and writing, sorted by start and as yet without speakers."""
    found = []
    for paragraph in parse.paragraphs:
        marks = [token for token in parse.tokens[paragraph.start : paragraph.stop] if token.text == '"']
        closers = [*marks[1::2], parse.tokens[paragraph[-1]]]
        found += [Speech(a.start, b.end, "direct") for a, b in zip(marks[::2], closers, strict=False)]
    return tuple(found)
