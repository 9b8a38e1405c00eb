"""What the tagger is told of each token, beside its state in the encoder.

Most of it is put in terms that hold for every language, which is how what German labels teach carries over to English.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from operator import attrgetter

import numpy as np
from numpy.typing import NDArray

from emplot.language.parse import Parse, Token
from emplot.narrative.speech.quotations import Quotation
from emplot.narrative.speech.unquoted import find_unquoted_tags
from emplot.narrative.speech.verbs import is_speech_noun, speech_verb_class

Numbers = NDArray[np.int32]

COLUMNS = 11
NEUTRAL_COLUMNS = 6  # The first columns. The others hold the language's own words and labels.
MARKS_NEARBY = 2000  # Tokens. This near to quoted speech, speech without marks is unexpected,
BARE_SHARE = 0.2  # unless there are so many tags without marks for each quotation.

_NEUTRAL_MORPHOLOGY = ("Person", "Tense", "VerbForm", "Poss")


@dataclass(frozen=True, slots=True)
class TaggerFeatures:
    """The tagger's input, by token.

    `ids` has a row of feature indices for each token. `verbs` is the verb of its clause, and `parents` the word that
    this verb depends on. `marked` says whether the text around it puts speech in quotation marks.
    """

    ids: Numbers
    verbs: Numbers
    parents: Numbers
    marked: NDArray[np.bool_]


def token_features(parse: Parse, quotations: Sequence[Quotation], number: Callable[[str], int]) -> TaggerFeatures:
    """The tagger's input for a text. `number` gives the index of a feature in the tagger's vocabulary."""
    code, subjunctives = parse.language.code, parse.language.words.group("function-words", "subjunctive")

    def of_word(text: str, lemma: str, pos: str, tag: str, morph: str) -> tuple[str, ...]:
        shared = [part for part in morph.split("|") if part.startswith(_NEUTRAL_MORPHOLOGY)]
        subjunctive = "Mood=Sub" in morph or text.lower() in subjunctives
        return (
            f"class {pos if text[0].isalnum() else text[:3]}",
            f"form {pos} {' '.join(shared)} {subjunctive:d}",
            f"{code} word {text.lower()}",
            f"{code} lemma {lemma.lower()}",
            f"{code} tag {tag} {text[-2:].lower() if pos in ('VERB', 'AUX') else text[0].isupper()}",
            f"{code} morphology {morph}",
        )

    def of_context(act: str | None, opens: str, quoted: str, marked: bool) -> tuple[str, ...]:
        return f"act {act}", f"opens {opens}", f"quoted {quoted}", f"marked {marked:d}"

    def of_role(dep: str, leftward: bool) -> tuple[str, ...]:
        return (f"{code} role {dep} {leftward:d}",)

    def columns(name: Callable[..., tuple[str, ...]], arguments: Iterable[tuple[object, ...]]) -> Numbers:
        """A row for each token. Most tokens repeat an earlier one's arguments, and their features are named once."""
        distinct: dict[tuple[object, ...], int] = {}
        rows = [distinct.setdefault(each, len(distinct)) for each in arguments]
        return np.array([list(map(number, name(*each))) for each in distinct], np.int32)[rows]

    tokens, (quoted, marked) = parse.tokens, _quoted(parse, quotations)
    acts = [
        "noun" if token.pos == "NOUN" and is_speech_noun(parse, token) else speech_verb_class(parse, token)
        for token in tokens
    ]
    ids = np.hstack(
        [
            columns(of_context, zip(acts, _openings(parse), quoted, marked, strict=True)),
            columns(of_word, map(attrgetter("text", "lemma", "pos", "tag", "morph"), tokens)),
            columns(of_role, ((token.dep, token.head < token.i) for token in tokens)),
        ]
    )
    return TaggerFeatures(ids.reshape(-1, COLUMNS), *_clause_verbs(parse), np.array(marked))


def _openings(parse: Parse) -> list[str]:
    """For each token, the largest unit that it opens. The root of a tree counts as opening that."""
    openings = ["tree" if token.head == token.i else "nothing" for token in parse.tokens]
    for name, units in (("sentence", parse.sentences), ("paragraph", parse.paragraphs)):
        for unit in units:
            openings[unit.start] = name
    return openings


def _quoted(parse: Parse, quotations: Sequence[Quotation]) -> tuple[list[str], list[bool]]:
    """For each token, the kind of quotation that it is in, and whether the text around it uses quotation marks."""
    quoted = ["no"] * len(parse.tokens)
    changes = np.zeros((2, len(parse.tokens) + 2 * MARKS_NEARBY + 1), np.int32)
    for quotation in quotations:
        inside = parse.covering(quotation)
        quoted[inside.start : inside.stop] = [quotation.bounds] * len(inside)
        if quotation.bounds in ("closed", "continued"):
            changes[0, [inside.start, inside.stop + 2 * MARKS_NEARBY]] += (1, -1)
    for unquoted in find_unquoted_tags(parse, [kind != "no" for kind in quoted]):
        changes[1, [unquoted.tag.start, unquoted.tag.start + 2 * MARKS_NEARBY]] += (1, -1)
    with_marks, without = changes.cumsum(axis=1)[:, MARKS_NEARBY : MARKS_NEARBY + len(parse.tokens)]
    return quoted, ((with_marks > 0) & (without < np.maximum(with_marks * BARE_SHARE, 2))).tolist()


def _clause_verbs(parse: Parse) -> tuple[Numbers, Numbers]:
    """Each token's clause verb, and that verb's head.

    An auxiliary and the verb that it helps are one clause, whichever of them the language's trees put on top.
    """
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
