"""Where a text gives its characters' words and thoughts."""

from emplot.language.encoder import Encoding
from emplot.language.parse import Parse
from emplot.model.story import Speech
from emplot.narrative.speech.quotations import find_quotations
from emplot.narrative.speech.utterances import is_utterance


def find_speech(parse: Parse, encoding: Encoding) -> tuple[Speech, ...]:
    """All represented speech, thought and writing, sorted by start and as yet without speakers."""
    return tuple(Speech(x.start, x.end, "direct") for x in find_quotations(parse) if is_utterance(parse, x))
