"""Telling quoted speech from scare quotes and titles."""

from emplot.language.parse import Parse, Token
from emplot.narrative.speech.quotations import Quotation, find_quotations
from emplot.narrative.speech.verbs import speech_verb_class

LONGEST_PHRASE = 7  # Words. In the training data, a longer quotation inside a sentence mostly gives someone's words.
TAG_REACH = 4  # Tokens between a quotation and its verb of saying, as in `"Yes," the old man said`.

_BREAKS = frozenset(".!?…:-—–―")
_STOPS = _BREAKS | {",", ";"}


def find_utterances(parse: Parse) -> list[Quotation]:
    """The quotations that are speech, in order."""
    return [quotation for quotation in find_quotations(parse) if is_utterance(parse, quotation)]


def is_utterance(parse: Parse, quotation: Quotation) -> bool:
    """Whether the quotation gives words that someone says, thinks or writes, as opposed to naming something."""
    inside = parse.covering(quotation)
    words = [token for token in parse.tokens[inside.start : inside.stop] if token.text[0].isalnum()]
    if not words or quotation.bounds != "closed":
        return bool(words)
    paragraph = parse.paragraphs[words[0].paragraph]
    before = parse.tokens[max(paragraph.start, inside.start - TAG_REACH) : inside.start]
    after = parse.tokens[inside.stop : min(paragraph.stop, inside.stop + TAG_REACH + 1)]
    ending = _STOPS & set(parse.content[words[-1].end - 1 : quotation.end])
    if not before or before[-1].text[-1] in _BREAKS or before[-1].text in "\"')":
        stands_alone = not after or after[0].text[0] in _STOPS or speech_verb_class(parse, after[0]) is not None
        return bool(ending) or stands_alone or len(words) > LONGEST_PHRASE
    if before[-1].text in ",;" and any(speech_verb_class(parse, token) for token in before + after):
        return True
    if speech_verb_class(parse, before[-1]) == "saying" and not before[-1].has("VerbForm=Part"):
        return True
    if ending & {"!", "?"}:
        return True
    if _is_title(words):
        return False
    if before[-1].text in ",;" and ending:
        return True
    return len(words) > LONGEST_PHRASE or (words[0].text[0].isupper() and _is_sentence(words))


def _is_title(words: list[Token]) -> bool:
    """Mostly capitalised words that say nothing, as in "The Life and Opinions of Tristram Shandy"."""
    return sum(word.text.istitle() for word in words) * 2 > len(words) > 1 and not any(
        word.pos in ("VERB", "AUX", "PRON", "INTJ") for word in words
    )


def _is_sentence(words: list[Token]) -> bool:
    return any(word.has("VerbForm=Fin") and word.text.islower() for word in words)
