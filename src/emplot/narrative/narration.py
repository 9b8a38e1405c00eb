"""What the narrator tells as happening now, as opposed to what is said, remembered or supposed."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from emplot.language import Language
from emplot.language.clause import Clause
from emplot.language.parse import Parse
from emplot.model.story import Mention, Speech, SpeechKind, direct_speech
from emplot.model.text import Span, within
from emplot.narrative.ranker import Mask
from emplot.narrative.story import Cast


@dataclass(frozen=True, slots=True)
class Utterance(Span):
    """A span of direct speech with the range of its tokens."""

    speech: Speech
    tokens: range


@dataclass(frozen=True, slots=True)
class Narration:
    """A text's clauses and tokens, sorted by whether they belong to the story's present. A mask has a value a token.

    Attributes:
        clauses: The clauses of the story's present, outside direct speech.
        utterances: The direct speech of the story's present, unlike '"Never," he had told her.'
        referents: The character that a token refers to, by the token's index.
        names: The tokens of the characters' names.
        words: All but punctuation.
        spoken: Direct speech.
        relayed: Indirect and free indirect speech.
        recalled: Sentences in the past perfect.
        listening: What comes between the parts of a quoted tale. It belongs to the frame, and not to the tale.
    """

    parse: Parse
    clauses: tuple[Clause, ...]
    utterances: tuple[Utterance, ...]
    referents: dict[int, str]
    names: Mask
    words: Mask
    spoken: Mask
    relayed: Mask
    recalled: Mask
    listening: Mask


def find_narration(parse: Parse, clauses: Sequence[Clause], cast: Cast, quoted: Sequence[Speech]) -> Narration:
    """Sort a text into its present and the rest. `quoted` is the speech before any of it turned out to be a tale."""
    direct = [Utterance(x.start, x.end, x, parse.covering(x)) for x in direct_speech(cast.dialogue)]
    spoken = _mask(parse, (utterance.tokens for utterance in direct))
    narrated = {clause.head: clause for clause in clauses if not spoken[clause.head]}
    recalled = _recalled(parse, narrated.values())
    recalled_before = np.append(0, recalled.cumsum())
    mentions = [(mention, parse.covering(mention)) for mention in cast.mentions]
    return Narration(
        parse,
        clauses=tuple(x for x in narrated.values() if not recalled[x.head] and _happens(x, narrated, parse)),
        utterances=tuple(x for x in direct if recalled_before[x.tokens.stop] <= recalled_before[x.tokens.start]),
        referents=_referents(parse, mentions),
        names=_mask(parse, (tokens for mention, tokens in mentions if mention.kind == "name")),
        words=word_mask(parse),
        spoken=spoken,
        relayed=speech_mask(parse, cast.dialogue, {"indirect", "free_indirect"}),
        recalled=recalled,
        listening=_listening(parse, cast, quoted),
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
    """Which tokens are words or numbers, and not punctuation."""
    return np.array([token.text[0].isalnum() for token in parse.tokens], np.bool_)


def speech_mask(parse: Parse, speech: Iterable[Speech], kinds: Collection[SpeechKind]) -> Mask:
    """Which tokens lie in speech of those kinds."""
    return _mask(parse, (parse.covering(span) for span in speech if span.kind in kinds))


def _mask(parse: Parse, ranges: Iterable[range]) -> Mask:
    mask = np.zeros(len(parse.tokens), np.bool_)
    for tokens in ranges:
        mask[tokens.start : tokens.stop] = True
    return mask


def _recalled(parse: Parse, clauses: Iterable[Clause]) -> Mask:
    """The sentences whose main clauses are all in the past perfect. "When he had eaten, he left" is not one."""
    looks_back: dict[int, bool] = {}
    for clause in clauses:
        if clause.role == "main" and clause.tense is not None:
            sentence = parse.tokens[clause.head].sentence
            looks_back[sentence] = looks_back.get(sentence, True) and clause.past_perfect
    return _mask(parse, (parse.sentences[sentence] for sentence, back in looks_back.items() if back))


def _happens(clause: Clause, narrated: dict[int, Clause], parse: Parse) -> bool:
    """Whether the clause asserts something of the story's present.

    A clause without a tense follows its parent: it happens after "began to", but not after "wanted to".
    """
    visited = set()
    while clause.mood == "statement" and clause.tense is None and clause.head not in visited:
        visited.add(clause.head)
        governed = clause.role == "complement" or parse.tokens[clause.head].has("VerbForm=Inf")
        parent = narrated.get(clause.parent) if clause.parent is not None else None
        if parent is None:
            return not governed
        if governed and (parent.negated or parent.verb not in parse.language.words.group("verbs", "entailing")):
            return False
        clause = parent
    return (
        clause.mood == "statement"
        and clause.tense not in ("past_perfect", "future")
        and not _is_claimed(clause, narrated, parse)
    )


def _is_claimed(clause: Clause, narrated: dict[int, Clause], parse: Parse) -> bool:
    """Whether the clause is only said or believed to hold, as after "she feared that", but not after "she saw that"."""
    parent = narrated.get(clause.parent) if clause.role == "complement" and clause.parent is not None else None
    return parent is not None and parent.verb in _claiming_verbs(parse.language)


@cache
def _claiming_verbs(language: Language) -> frozenset[str]:
    certain = language.words.group("verbs", "factive") | language.words.group("verbs", "entailing")
    return frozenset(verb for verb, kind in language.words.speech_verbs.items() if kind != "framing") - certain


def _referents(parse: Parse, mentions: Iterable[tuple[Mention, range]]) -> dict[int, str]:
    """Every word of a name, and the head of any other mention. In "her father", "her" keeps its own referent."""
    referents = {}
    for mention, tokens in sorted(mentions, key=lambda pair: pair[0].start - pair[0].end):
        for i in tokens:
            if len(tokens) == 1 or mention.kind == "name" or (head := parse.tokens[i].head) == i or head not in tokens:
                referents[i] = mention.character
    return referents
