"""How likely a retelling is to be grammatical, true to the text and clear."""

from collections.abc import Sequence
from itertools import takewhile
from math import prod

import numpy as np

from emplot.causality.local.salience import Option
from emplot.language.encoder import Vectors
from emplot.language.retelling import Setting, loose_ends

_MARKS = (
    "cut=1 cut=2 two-verbs own-words said=statement said=supposed said=command said=question no-object reordered "
    "carried-subject from-passive group thing presented unparsed stranded attribute-cut points-back "
    "subject-case two-objects "
    "subject=name subject=description subject=pronoun"
)
_PARTS = ("NOUN", "PROPN", "VERB", "AUX", "ADP", "ADV", "PRON", "CCONJ", "SCONJ")


def soundness(table: Vectors, weights: Vectors) -> Vectors:
    """The chance that each retelling is sound, by logistic models, one a column, whose last weight is the bias.

    One learned from sentences judged against their passage, and one from sentences judged alone. Both must pass it.
    """
    chances: Vectors = ((1 + np.tanh((table @ weights[:-1] + weights[-1]) / 2)) / 2).prod(axis=1)
    return chances


def soundness_table(setting: Setting, options: Sequence[Option]) -> Vectors:
    counts = np.log1p(np.abs(np.array([_signs(setting, option) for option in options], np.float32)))
    return np.hstack([counts, [x.vector for x in options], [x.verb_state for x in options]], dtype=np.float32)


def _signs(setting: Setting, option: Option) -> list[float]:
    parse, retelling, clause = setting.parse, option.retelling, option.clause
    sentence, kept = parse.sentences[option.sentence], set(retelling.tokens)
    words = [parse.tokens[i] for i in retelling.tokens]
    inside = [parse.tokens[i] for i in range(min(kept), max(kept)) if i not in kept]
    following = parse.tokens[min(max(kept) + 1, len(parse.tokens) - 1)]
    lost = [child for word in words for child in parse.children(word) if child.i not in kept and child.pos != "PUNCT"]
    pronouns = [
        word.i for word in words if word.i in setting.references and setting.references[word.i].kind == "pronoun"
    ]
    subject = clause.subjects[0] if clause.subjects else clause.head
    doubts = [_doubt(setting, number) for number in pronouns] or [(0, 0)]
    quotation = setting.quotations.get(clause.head)
    sure = [setting.references[number].certainty for number in pronouns]
    rest = parse.tokens[max(kept) + 1 : sentence.stop]
    tail, resumed = list(takewhile(lambda word: word.pos != "PUNCT", rest)), [x for x in rest if x.pos != "PUNCT"][:1]
    named = {mark.partition("=")[2] for mark in retelling.marks if mark.startswith(("named=", "opens="))}
    verbs = [word for word in words if word.pos in ("VERB", "AUX")]
    return [
        *(len(tail), *(bool(tail) and tail[0].pos == part for part in ("CCONJ", "SCONJ", "ADP"))),
        *(sum(word.pos in ("NOUN", "PRON", "PROPN") for word in part) for part in (tail, inside)),
        *(any(word.lower in loose_ends(parse.language)["sequel"] for word in resumed), following.text in (":", '"')),
        *(kind in named for kind in ("es", "sie", "speaker", "hearer", "owner")),
        *(sum(word.pos == "PRON" and word.i not in setting.references for word in words), len(verbs)),
        sum(word.pos == "PROPN" and word.i not in setting.references for word in words),
        *(parse.tokens[subject].pos == "NOUN", len(words) / (max(kept) - min(kept) + 1)),
        any(word.lower in loose_ends(parse.language)["pointer"] for word in words),
        prod(sure) * (quotation.speaker_certainty if quotation else 1),
        *(min(sure, default=1), setting.references[subject].certainty if subject in setting.references else 1),
        *((quotation.speaker_certainty, quotation.addressee_certainty) if quotation else (1, 1)),
        *(mark in retelling.marks for mark in _MARKS.split()),
        sum(mark.startswith("named=") for mark in retelling.marks),
        *(len(retelling.text.split()), len(sentence), len(inside), sum(word.pos == "VERB" for word in inside)),
        *(
            len(lost),
            sum(word.pos in ("VERB", "AUX") for word in lost),
            following.pos != "PUNCT",
            following.text == ".",
        ),
        *(abs(clause.head - subject), subject > clause.head, min(kept) - sentence.start, retelling.text.count(",")),
        sum(word.text in ("--", '"', ":", "(") for word in inside),
        sum(1 for _ in parse.ancestors(parse.tokens[clause.head])),
        *(
            clause.role == "main",
            clause.role == "relative",
            clause.mood == "supposed",
            bool(clause.modal),
            clause.negated,
        ),
        *(clause.tense == "present", clause.complement is not None, bool(clause.patients), retelling.agent is not None),
        *(len(pronouns), max(gap for gap, _ in doubts), max(rivals for _, rivals in doubts)),
        *(sum(word.pos == part for word in words) for part in _PARTS),
        *(words[-1].pos == part for part in ("NOUN", "VERB", "ADP", "ADV")),
        len({word.lower for word in words}) / len(words),
    ]


def _doubt(setting: Setting, pronoun: int, reach: int = 150) -> tuple[int, int]:
    """How many tokens ago the pronoun's figure was named, and how often another of its gender has come up since."""
    figure, rivals = setting.references[pronoun].figure, 0
    if setting.parse.tokens[pronoun].has("Person=1"):
        return 0, 0
    for number in range(pronoun - 1, max(-1, pronoun - reach), -1):
        other = setting.references.get(number)
        if other and other.kind != "pronoun" and number == other.tokens.start:
            if other.figure == figure:
                return pronoun - number, rivals
            rivals += other.figure.gender in (figure.gender, None)
    return reach, rivals
