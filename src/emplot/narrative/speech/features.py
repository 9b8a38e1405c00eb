"""What the tagger is told of each token, beside its state in the encoder.

Most of it is put in terms that hold for every language, which is how what German labels teach carries over to English.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from emplot.language.parse import Parse, Token
from emplot.narrative.speech.quotations import Quotation
from emplot.narrative.speech.unquoted import bare_tags
from emplot.narrative.speech.verbs import act_of, names_speech

Numbers = NDArray[np.int32]

COLUMNS = 11
NEUTRAL_COLUMNS = 6  # The first columns. The others hold the language's own words and labels.
MARKS_NEARBY = 2000  # Tokens. This near to quoted speech, speech without marks is unexpected,
BARE_SHARE = 0.2  # unless there are so many tags without marks for each quotation.

_NEUTRAL_MORPHOLOGY = ("Person", "Tense", "VerbForm", "Poss")


@dataclass(frozen=True, slots=True)
class Features:
    """`cues` has a row of numbered cues for each token. `verbs` is the verb of its clause, and `parents` the word
    that this verb depends on. `marked` says whether the text around it puts speech in quotation marks."""

    cues: Numbers
    verbs: Numbers
    parents: Numbers
    marked: NDArray[np.bool_]


def token_features(parse: Parse, quotations: Sequence[Quotation], number: Callable[[str], int]) -> Features:
    """`number` gives the place of a cue in the tagger's vocabulary."""
    language = parse.language

    @cache
    def of_word(text: str, lemma: str, pos: str, tag: str, morph: str) -> tuple[int, ...]:
        shared = [part for part in morph.split("|") if part.startswith(_NEUTRAL_MORPHOLOGY)]
        subjunctive = "Mood=Sub" in morph or text.lower() in language.words.group("function-words", "subjunctive")
        cues = (
            f"class {pos if text[0].isalnum() else text[:3]}",
            f"form {pos} {' '.join(shared)} {subjunctive:d}",
            f"{language.code} word {text.lower()}",
            f"{language.code} lemma {lemma.lower()}",
            f"{language.code} tag {tag} {text[-2:].lower() if pos in ('VERB', 'AUX') else text[0].isupper()}",
            f"{language.code} morphology {morph}",
        )
        return tuple(map(number, cues))

    @cache
    def of_place(dep: str, leftward: bool, act: str | None, opens: str, quoted: str, marked: bool) -> tuple[int, ...]:
        cues = (f"act {act}", f"opens {opens}", f"quoted {quoted}", f"marked {marked:d}")
        return tuple(map(number, (*cues, f"{language.code} role {dep} {leftward:d}")))

    quoted, marked = _quoted(parse, quotations)
    rows = []
    for token in parse.tokens:
        word = of_word(token.text, token.lemma, token.pos, token.tag, token.morph)
        act = "noun" if names_speech(parse, token) else act_of(parse, token)
        place = of_place(token.dep, token.head < token.i, act, _opens(parse, token), quoted[token.i], marked[token.i])
        rows.append(place[:-1] + word + place[-1:])
    return Features(np.array(rows, np.int32).reshape(-1, COLUMNS), *_clause_verbs(parse), np.array(marked))


def _opens(parse: Parse, token: Token) -> str:
    if parse.sentences[token.sentence].start != token.i:
        return "tree" if token.head == token.i else "nothing"
    return "paragraph" if parse.paragraphs[token.paragraph].start == token.i else "sentence"


def _quoted(parse: Parse, quotations: Sequence[Quotation]) -> tuple[list[str], list[bool]]:
    """For each token, the kind of quotation that it is in, and whether the text around it uses quotation marks."""
    quoted = ["no"] * len(parse.tokens)
    signs = np.zeros((2, len(parse.tokens) + 2 * MARKS_NEARBY + 1), np.int32)
    for quotation in quotations:
        inside = parse.covering(quotation)
        quoted[inside.start : inside.stop] = [quotation.bounds] * len(inside)
        if quotation.bounds in ("closed", "continued"):
            signs[0, [inside.start, inside.stop + 2 * MARKS_NEARBY]] += (1, -1)
    for bare in bare_tags(parse, [kind != "no" for kind in quoted]):
        signs[1, [bare.tag.start, bare.tag.start + 2 * MARKS_NEARBY]] += (1, -1)
    with_marks, without = signs.cumsum(axis=1)[:, MARKS_NEARBY : MARKS_NEARBY + len(parse.tokens)]
    return quoted, ((with_marks > 0) & (without < np.maximum(with_marks * BARE_SHARE, 2))).tolist()


def _clause_verbs(parse: Parse) -> tuple[Numbers, Numbers]:
    """An auxiliary and the verb that it helps are one clause, whichever of them the language's trees put on top."""
    tokens, labels = parse.tokens, parse.language.labels

    def tops_clause(token: Token) -> bool:
        if token.pos not in ("VERB", "AUX") or token.dep in labels.auxiliary:
            return False
        return (
            token.has("VerbForm=Fin") or token.dep not in labels.verb_under_auxiliary or tokens[token.head].pos != "AUX"
        )

    heads = np.array([token.head for token in tokens], np.int32)
    verbs = np.array([token.i if tops_clause(token) else token.head for token in tokens], np.int32)
    while not np.array_equal(further := verbs[verbs], verbs):
        verbs = further
    return verbs, heads[verbs]
