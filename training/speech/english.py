"""Labels by rule for indirect, reported and free indirect speech in English, which has no labelled set.

Only clear cases are labelled. The tagger is left to judge the others by what it learns from German.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from emplot.language.parse import Parse, Token
from emplot.narrative.speech.verbs import is_speech_noun, speech_verb_class

_CONTENT = ("ccomp", "xcomp", "acl")
_OTHER_CLAUSE = ("ccomp", "advcl", "conj", "parataxis", "relcl")
_ASIDES = ("i", "you")  # "I think", "you know": more a manner of speaking than a thought.
_NEVER_CONTENT = frozenset({"mean", "feel", "learn", "forget", "speak", "talk", "read"})
_MUSING = frozenset({"would", "must", "might", "ought", "perhaps", "surely", "yes", "course", "really", "anyhow"})


def rule_labels(parse: Parse, direct: NDArray[np.bool_]) -> NDArray[np.float32]:
    """For each token, whether it is in indirect, reported and free indirect speech: 1, 0, or NaN if in doubt."""
    labels = np.zeros((len(parse.tokens), 3), np.float32)
    labels[:, 2] = _free_indirect(parse, direct)
    found = list(_spans(parse, direct))
    for value in (np.nan, 1.0):
        for column, tokens, sure in found:
            if sure == (value == 1.0):
                labels[[token.i for token in tokens], column] = value
    return labels


def _free_indirect(parse: Parse, direct: NDArray[np.bool_]) -> NDArray[np.float32]:
    """A narrator in the third person does not ask or exclaim in the past tense: a character does."""
    labels = np.zeros(len(parse.tokens), np.float32)
    sure = []
    for number, sentence in enumerate(parse.sentences):
        tokens = parse.tokens[sentence.start : sentence.stop]
        if any(x.has("Person=1") or x.has("Person=2") or x.tag in ("VBZ", "VBP") or direct[x.i] for x in tokens):
            continue
        if tokens[-1].text in ("?", "!") and any(x.tag in ("VBD", "MD") for x in tokens):
            sure.append(sentence)
            near = parse.sentences[max(0, number - 2) : number + 3]
            labels[near[0].start : near[-1].stop] = np.nan
        elif any(x.lower in _MUSING for x in tokens):
            labels[sentence.start : sentence.stop] = np.nan
    for sentence in sure:
        labels[sentence.start : sentence.stop] = 1
    labels[direct] = 0
    return labels


def _spans(parse: Parse, direct: NDArray[np.bool_]) -> Iterator[tuple[int, list[Token], bool]]:
    for token in parse.tokens:
        act = (
            speech_verb_class(parse, token) if token.pos == "VERB" else "noun" if is_speech_noun(parse, token) else None
        )
        if not act or _frames_direct(parse, token, direct):
            continue
        content = [child for child in parse.children(token, *_CONTENT) if _is_content(parse, token, child)]
        subject = parse.child(token, "nsubj")
        aside = act == "thinking" and subject and subject.lower in _ASIDES and token.has("Tense=Pres")
        for child in content:
            marked = parse.child(child, "mark") is not None
            plain = act != "framing" and not aside and token.lemma not in _NEVER_CONTENT and child.i > token.i
            yield 0, parse.subtree(child), marked or plain
        if not content:
            verb = (
                token if act != "noun" else next((x for x in parse.ancestors(token) if x.pos in ("VERB", "AUX")), token)
            )
            yield 1, list(_own_clause(parse, verb)), act == "saying" and not parse.child(token, *_CONTENT)


def _frames_direct(parse: Parse, verb: Token, direct: NDArray[np.bool_]) -> bool:
    sentence = parse.sentences[verb.sentence]
    return not direct[verb.i] and bool(direct[sentence.start : sentence.stop + 1].any())


def _is_content(parse: Parse, governor: Token, child: Token) -> bool:
    infinitive = any(x.tag == "TO" for x in parse.children(child, "aux"))
    if child.dep == "ccomp":
        between = parse.tokens[min(child.i, governor.i) : max(child.i, governor.i)]
        return not any(x.text in (";", ":", '"', "--") for x in between)
    if speech_verb_class(parse, governor) == "framing":
        return False
    return infinitive or parse.child(child, "mark") is not None


def _own_clause(parse: Parse, top: Token) -> Iterator[Token]:
    yield top
    for child in parse.children(top):
        if child.dep not in (*_OTHER_CLAUSE, "cc") or (child.dep == "conj" and child.pos not in ("VERB", "AUX")):
            yield from parse.subtree(child)
