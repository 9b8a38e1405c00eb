"""Faults of form, for which a worded sentence is no event however much it matters."""

from emplot.causality.local.quoting import marks_among
from emplot.causality.local.voices import Voices
from emplot.causality.local.wording import Wording
from emplot.language.parse import Parse
from emplot.model.text import within

_ENDINGS = frozenset({".", "!", "?", "...", '"', "'"})


def flaws_of(voices: Voices, wording: Wording) -> dict[str, bool]:
    parse, tokens = voices.story.parse, wording.tokens
    sentence = parse.sentences[parse.tokens[tokens[0]].sentence]
    clauses = within(parse.span(range(tokens[0], tokens[-1] + 1)), voices.story.clauses)
    opening = next(parse.tokens[i] for i in sentence if parse.tokens[i].text[0].isalnum())
    speaker = voices.speech(tokens[0]) if wording.spoken else None
    own = speaker.speaker if speaker else voices.telling(tokens[0]).teller
    return {
        "no main clause": not any(x.role == "main" and x.tense and x.subjects for x in clauses),
        "begins midway": not opening.text[0].isupper(),
        "breaks off": wording.broken or _runs_on(parse, tokens[-1], sentence),
        "unpaired mark": len(marks_among(parse, tokens)) % 2 == 1,
        "gap": " … " in wording.statement,
        "speaks of their own self": any(x.character == own for x in wording.named),
    }


def _runs_on(parse: Parse, last: int, sentence: range) -> bool:
    """Whether the book's sentence goes on after what was taken for its end, or has none, as a heading has."""
    if any(parse.tokens[i].text[0].isalnum() for i in range(last + 1, sentence.stop)):
        return False
    following = parse.tokens[min(sentence.stop, len(parse.tokens) - 1)]
    goes_on = following.text[0].islower() and parse.tokens[sentence[-1]].text not in ('"', "'")
    return goes_on or parse.tokens[sentence[-1]].text not in _ENDINGS
