"""Speech tags beside words that have no quotation marks: `Nein! rief die Marquise`, `Come in, said he`."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from emplot.language.parse import Parse, Token
from emplot.narrative.speech.verbs import speech_verb_class

_LONGEST_TAG = 10  # Tokens.
_OUTCRIES = frozenset({"!", "?", "--", "..."})
_STOPS = frozenset({",", ";", ":", ".", "!", "?", "--"})
_SUBJECT_WORDS = ("PRON", "DET", "PROPN", "NOUN")


class UnquotedSpeechTag(NamedTuple):
    """A tag whose verb stands before its subject, and the words of its sentence before and after it."""

    before: range
    tag: range
    after: range


def find_unquoted_tags(parse: Parse, quoted: Sequence[bool]) -> Iterator[UnquotedSpeechTag]:
    """The speech tags that follow words without marks. `quoted` says which tokens are in quotation marks."""
    for sentence in parse.sentences:
        start = sentence.start
        for verb in parse.tokens[sentence.start + 2 : sentence.stop - 1]:
            before = parse.tokens[verb.i - 1]
            if before.text in (":", ";") or (before.text == "--" and verb.text[0].isupper()):
                start = verb.i
            elif (before.text == "," or before.text in _OUTCRIES) and not any(quoted[verb.i - 2 : verb.i + 1]):
                stop = next((x.i for x in parse.tokens[verb.i : sentence.stop] if x.text in _STOPS), sentence.stop)
                if start < verb.i - 1 and _is_tag(parse, range(start, verb.i), verb, stop):
                    yield UnquotedSpeechTag(range(start, verb.i), range(verb.i, stop), range(stop, sentence.stop))
                    start = stop


def find_leading_tags(parse: Parse) -> Iterator[range]:
    """The tags such as `Kohlhaas erwiderte:`, as far back as the last punctuation."""
    for colon in (token for token in parse.tokens[1:] if token.text == ":"):
        verb, start = parse.tokens[colon.i - 1], colon.i - 1
        while start and colon.i - start < _LONGEST_TAG and parse.tokens[start - 1].text[0].isalnum():
            start -= 1
        words = parse.tokens[start : colon.i]
        if (
            speech_verb_class(parse, verb) == "saying"
            and verb.has("Tense=Past")
            and not any(x.has("Person=1") for x in words)
        ):
            yield range(start, colon.i)


def _is_tag(parse: Parse, before: range, verb: Token, stop: int) -> bool:
    if (
        not verb.text.islower()
        or speech_verb_class(parse, verb) not in ("saying", "framing")
        or verb.has("VerbForm=Part")
    ):
        return False
    subject = parse.tokens[verb.i + 1]
    phrase = parse.tokens[subject.i : min(stop, subject.i + 4)]
    if subject.pos not in _SUBJECT_WORDS or not any(x.has("Case=Nom") or x.pos == "PROPN" for x in phrase):
        return False
    if parse.tokens[verb.i - 1].text in _OUTCRIES and parse.tokens[verb.i - 1].text != "--":
        return True
    # "Als er kam, sagte er nichts" has the same word order, and "Er stand auf, nannte sie ..." a subject of its own.
    words = parse.tokens[before.start : before.stop]
    personal = any(x.has("Person=2") or x.has("Person=1") for x in words)
    narrated = any(x.has("Tense=Past") and x.has("VerbForm=Fin") for x in words)
    return stop - verb.i <= _LONGEST_TAG and (personal or not narrated) and not (narrated and verb.has("Person=1"))
