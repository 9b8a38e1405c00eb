"""What the narrator tells as happening now, as opposed to what is said, remembered or supposed."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from emplot.language import Language
from emplot.language.clause import Clause
from emplot.language.parse import Parse
from emplot.model.story import Mention, Speech, SpeechKind
from emplot.model.text import within
from emplot.narrative.story import Cast

Mask = NDArray[np.bool_]


@dataclass(frozen=True, slots=True)
class Narration:
    """`clauses` are those of the story's present, outside direct speech. `referents` maps tokens to characters.

    The masks have a place for each token: `words` leaves out punctuation, `spoken` is direct speech, `relayed` is
    indirect and free indirect speech, and `recalled` marks sentences in the past perfect. `listening` is what
    comes between the parts of a quoted tale: it belongs to the scene of its telling, and not to the tale.
    """

    parse: Parse
    clauses: tuple[Clause, ...]
    referents: dict[int, str]
    words: Mask
    spoken: Mask
    relayed: Mask
    recalled: Mask
    listening: Mask


def find_narration(parse: Parse, clauses: Sequence[Clause], cast: Cast, quoted: Sequence[Speech]) -> Narration:
    """`quoted` is the speech as it was found, before any of it turned out to be a tale."""
    speech, mentions = cast.dialogue, cast.mentions
    spoken, listening = speech_mask(parse, speech, {"direct"}), _listening(parse, cast, quoted)
    told = {clause.head: clause for clause in clauses if not spoken[clause.head]}
    recalled = _recalled(parse, told.values())
    return Narration(
        parse,
        tuple(clause for clause in told.values() if not recalled[clause.head] and _happens(clause, told, parse)),
        _referents(parse, mentions),
        word_mask(parse),
        spoken,
        speech_mask(parse, speech, {"indirect", "free_indirect"}),
        recalled,
        listening,
    )


def _listening(parse: Parse, cast: Cast, quoted: Sequence[Speech]) -> Mask:
    listening, kept = np.zeros(len(parse.tokens), np.bool_), {(x.start, x.end) for x in cast.dialogue}
    for tale in (telling for telling in cast.tellings if telling.level > 1):
        parts = [x for x in within(tale, quoted) if x.kind == "direct" and (x.start, x.end) not in kept]
        if parts and parts[0].start == tale.start and parts[-1].end == tale.end:
            tokens = parse.covering(tale)
            listening[tokens.start : tokens.stop] = ~speech_mask(parse, parts, {"direct"})[tokens.start : tokens.stop]
    return listening


def word_mask(parse: Parse) -> Mask:
    return np.fromiter((token.text[0].isalnum() for token in parse.tokens), np.bool_, len(parse.tokens))


def speech_mask(parse: Parse, speech: Iterable[Speech], kinds: Collection[SpeechKind]) -> Mask:
    """Which tokens lie in speech of those kinds."""
    mask = np.zeros(len(parse.tokens), np.bool_)
    for span in speech:
        if span.kind in kinds:
            tokens = parse.covering(span)
            mask[tokens.start : tokens.stop] = True
    return mask


def _recalled(parse: Parse, clauses: Iterable[Clause]) -> Mask:
    """The sentences whose main clauses are all in the past perfect. "When he had eaten, he left" is not one."""
    looks_back: dict[int, bool] = {}
    for clause in clauses:
        if clause.role == "main" and clause.tense is not None:
            sentence = parse.tokens[clause.head].sentence
            looks_back[sentence] = looks_back.get(sentence, True) and clause.past_perfect
    mask = np.zeros(len(parse.tokens), np.bool_)
    for sentence, back in looks_back.items():
        mask[parse.sentences[sentence].start : parse.sentences[sentence].stop] = back
    return mask


def _happens(clause: Clause, told: dict[int, Clause], parse: Parse) -> bool:
    """A clause without a tense follows its parent. It happens after "began to", but not after "wanted to"."""
    visited = set()
    while clause.mood == "statement" and clause.tense is None and clause.head not in visited:
        visited.add(clause.head)
        governed = clause.role == "complement" or parse.tokens[clause.head].has("VerbForm=Inf")
        parent = told.get(clause.parent) if clause.parent is not None else None
        if parent is None:
            return not governed
        if governed and (parent.negated or parent.verb not in parse.language.words.group("verbs", "entailing")):
            return False
        clause = parent
    return (
        clause.mood == "statement"
        and clause.tense not in ("past_perfect", "future")
        and not _is_claimed(clause, told, parse)
    )


def _is_claimed(clause: Clause, told: dict[int, Clause], parse: Parse) -> bool:
    """Whether the clause is only said or believed to hold, as after "she feared that", but not after "she saw that"."""
    parent = told.get(clause.parent) if clause.role == "complement" and clause.parent is not None else None
    return parent is not None and parent.verb in _claiming_verbs(parse.language)


@cache
def _claiming_verbs(language: Language) -> frozenset[str]:
    certain = language.words.group("verbs", "factive") | language.words.group("verbs", "entailing")
    return frozenset(verb for verb, kind in language.words.speech_verbs.items() if kind != "framing") - certain


def _referents(parse: Parse, mentions: Iterable[Mention]) -> dict[int, str]:
    """Every word of a name, and the head of any other mention. In "her father", "her" keeps its own referent."""
    referents = {}
    for mention in sorted(mentions, key=lambda mention: mention.start - mention.end):
        tokens = parse.covering(mention)
        for i in tokens:
            head = parse.tokens[i].head
            if mention.kind == "name" or head == i or head not in tokens:
                referents[i] = mention.character
    return referents
