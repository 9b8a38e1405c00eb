"""Faults for which a worded sentence is no event however much it matters, and doubts that count against it."""

from emplot.causality.local.deixis import Deictics
from emplot.causality.local.quoting import quotation_marks
from emplot.causality.local.token_index import TokenIndex
from emplot.causality.local.wording import EventWording
from emplot.language import Language
from emplot.language.parse import Parse, Token
from emplot.model.text import within
from emplot.narrative.mentions.table import NONE

_ENDINGS = frozenset({".", "!", "?", "...", '"', "'"})

# What is left of the acceptability. About half of the judged events with a loose word are acceptable, two thirds of
# those with "this" or "that" before a noun, four fifths of those with a doubt, and nine tenths of the others.
LOOSE, DEMONSTRATIVE, DOUBT = 0.5, 0.7, 0.93


def find_flaws(token_index: TokenIndex, wording: EventWording) -> dict[str, bool]:
    """Whether the event has each fault of form, by name."""
    parse, tokens = token_index.story.parse, wording.tokens
    sentence = parse.sentences[parse.tokens[tokens[0]].sentence]
    clauses = within(parse.span(range(tokens[0], tokens[-1] + 1)), token_index.story.clauses)
    opening = next(parse.tokens[i] for i in sentence if parse.tokens[i].text[0].isalnum())
    speaker = token_index.speech(tokens[0]) if wording.spoken else None
    own = speaker.speaker if speaker else token_index.telling(tokens[0]).teller
    return {
        "no main clause": not any(x.role == "main" and x.tense and x.subjects for x in clauses),
        "begins midway": not opening.text[0].isupper(),
        "breaks off": wording.broken or _runs_on(parse, tokens[-1], sentence),
        "unpaired mark": len(quotation_marks(parse, tokens)) % 2 == 1,
        "gap": " … " in wording.statement,
        "speaks of their own self": any(x.character == own for x in wording.named),
    }


def has_flaw(token_index: TokenIndex, wording: EventWording) -> bool:
    """Whether the event has a fault of form, or an "it" or "them" for a thing that it does not name."""
    return any(find_flaws(token_index, wording).values()) or bool(Deictics(token_index, wording).loose_things())


def clarity(token_index: TokenIndex, wording: EventWording) -> float:
    """The share of its acceptability that an event keeps. The trained model makes too little of these doubts."""
    words, deictics = [token_index.story.parse.tokens[i] for i in wording.tokens], Deictics(token_index, wording)
    language = token_index.story.parse.language
    things = language.words.group("deixis", "thing")
    doubts = {
        "cut": "… " in wording.text or " …" in wording.text,
        "wanders": sum(x.text == "--" for x in words) > 1 or any(x.text == "..." for x in words),
        "holds speech": not wording.spoken and bool((token_index.said_at[list(wording.tokens)] != NONE).any()),
        "replies or asks": is_reply_word(language, words[0]) or words[-1].text == "?",
        "it": any(x.lower in things and x.pos == "PRON" for x in words[1:]),
    }
    return (
        (LOOSE if deictics.loose() else 1)
        * (DEMONSTRATIVE if deictics.demonstratives() else 1)
        * DOUBT ** sum(doubts.values())
    )


def is_reply_word(language: Language, word: Token) -> bool:
    """Whether the word is an interjection, or a "yes" or "no"."""
    return word.pos == "INTJ" or word.tag in language.labels.answer_particle_tags


def _runs_on(parse: Parse, last: int, sentence: range) -> bool:
    """Whether the book's sentence goes on after what was taken for its end, or has none, as a heading has."""
    if any(parse.tokens[i].text[0].isalnum() for i in range(last + 1, sentence.stop)):
        return False
    following = parse.tokens[min(sentence.stop, len(parse.tokens) - 1)]
    numbered = following.text.isdigit() and following.paragraph == parse.tokens[last].paragraph  # "No. 3"
    goes_on = (following.text[0].islower() or numbered) and parse.tokens[sentence[-1]].text not in ('"', "'")
    return goes_on or parse.tokens[sentence[-1]].text not in _ENDINGS
