"""Direct speech inside a long speech: the dialogue of a tale that someone tells."""

from collections.abc import Sequence

from emplot.language.parse import Parse
from emplot.model.story import Speech
from emplot.narrative.speech.marks import DOUBLE_MARKS, SINGLE_MARKS
from emplot.narrative.speech.quotations import quotations_within
from emplot.narrative.speech.utterances import is_utterance

LONG_SPEECH = 120  # Tokens. A tale may be told in several such turns.

_MARKS = DOUBLE_MARKS + SINGLE_MARKS


def nested_speech(parse: Parse, turns: Sequence[Sequence[range]]) -> list[Speech]:
    """The direct speech that is quoted within the long turns. Each turn is given as the tokens of its pieces."""
    found = []
    for pieces in turns:
        if sum(map(len, pieces)) >= LONG_SPEECH:
            insides = [parse.span(inside) for piece in pieces if (inside := _less_marks(parse, piece, pieces[0]))]
            quoted = (x for x in quotations_within(parse, insides) if x.bounds in ("closed", "continued"))
            found += [Speech(x.start, x.end, "direct") for x in quoted if is_utterance(parse, x)]
    return found


def _less_marks(parse: Parse, piece: range, opening: range) -> range:
    """The piece without the marks of the speech itself."""
    mark = parse.tokens[opening.start].text
    if mark not in _MARKS:
        return piece
    opens, closes = (parse.tokens[i].text == mark for i in (piece.start, piece[-1]))
    return range(piece.start + opens, piece.stop - closes)
