"""The part of a sentence that an event quotes: a speech without its tag, and of a long sentence what matters most."""

import math
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

import numpy as np

from emplot.causality.local.plot_words import plot_word_kind
from emplot.causality.local.token_index import TokenIndex
from emplot.language.encoder import Vectors, unit
from emplot.language.parse import Parse, Token
from emplot.model.text import within
from emplot.narrative.mentions.table import NONE

LONG = 28  # Words. A longer sentence is cut, but only between parts that each stand by themselves.
SHORTEST_PART = 7
_LONGEST_TAG = 12  # Tokens.
_SUBJECT_REACH = 4  # Tokens after "and".
# What a part gains by a word such as "died", and by opening its sentence. A later part is more often unclear.
_PLOT_WORD, _OPENING = 0.06, 0.03


def count_words(parse: Parse, tokens: Sequence[int]) -> int:
    """How many of the tokens are words."""
    return sum(parse.tokens[i].text[0].isalnum() for i in tokens)


def spoken_part(token_index: TokenIndex, sentence: range) -> list[int]:
    """The longest speech in the sentence, less its tag; or nothing if the sentence is mostly narration."""
    parse, speeches, speaker = token_index.story.parse, list[list[int]](), None
    for position, run in groupby(sentence, token_index.said_at.__getitem__):
        if position != NONE:
            tokens, last = list(run), speaker
            speaker = token_index.said[position].speaker
            goes_on = speeches and speaker == last and tokens[0] - speeches[-1][-1] <= _LONGEST_TAG
            speeches[-1].extend(tokens) if goes_on else speeches.append(tokens)
    longest = max(speeches, key=len, default=[])
    return longest if 2 * count_words(parse, longest) >= count_words(parse, sentence) else []


def most_salient_part(token_index: TokenIndex, tokens: Sequence[int], probe: Vectors) -> Sequence[int]:
    """The tokens, or of a long sentence the part that matters most. `probe` scores a mean of word vectors."""
    parse = token_index.story.parse
    if count_words(parse, tokens) <= LONG:
        return tokens
    cuts = [0, *_cuts(token_index, tokens), len(tokens)]
    stops = sorted({*cuts, *_early_ends(token_index, tokens)})
    parts = []
    for start in cuts:
        whole = [tokens[start:stop] for stop in stops if count_words(parse, tokens[start:stop]) >= SHORTEST_PART]
        parts += [part for rank, part in enumerate(whole) if count_words(parse, part) <= LONG or rank == 0]
    # What happens is not cut off for being told late.
    plot_words = [i for i in tokens if plot_word_kind(parse, parse.tokens[i])]
    if plot_words and not any(i in part for part in parts for i in plot_words):
        parts = [next(x for stop in stops if plot_words[0] in (x := tokens[:stop]))]

    def salience(part: Sequence[int]) -> float:
        mean = unit(token_index.story.encoding.packed_states[list(part)].astype(np.float32).mean(axis=0))
        gain = _PLOT_WORD * math.sqrt(sum(i in part for i in plot_words)) + _OPENING * (part[0] == tokens[0])
        return float(mean @ probe) + 0.02 * math.log(min(len(part), LONG)) + gain

    return max(parts, key=salience, default=tokens)


def _cuts(token_index: TokenIndex, tokens: Sequence[int]) -> Iterator[int]:
    """Where a part may begin: at a main clause with its own subject, after a semicolon or a comma and "and"."""
    parse = token_index.story.parse
    clauses = within(parse.span(range(tokens[0], tokens[-1] + 1)), token_index.story.clauses)
    mains = [x for x in clauses if x.role == "main" and x.tense and x.subjects]
    conjunctions = parse.language.words.group("function-words", "and")
    for position, (before, word) in enumerate(pairwise(parse.tokens[i] for i in tokens), start=1):
        following = next((x for x in mains if min(x.subjects) >= word.i), None)
        if not following or not any(x.head < before.i for x in mains):
            continue
        joined = (
            before.text == "," and word.lower in conjunctions and min(following.subjects) - word.i <= _SUBJECT_REACH
        )
        if (joined and following.mood == "statement") or (before.text == ";" and not _depends(parse, word)):
            yield position


def _early_ends(token_index: TokenIndex, tokens: Sequence[int]) -> Iterator[int]:
    """Where a part may end: at a comma and "and" that go on to another deed, if the statement so far is whole."""
    parse = token_index.story.parse
    clauses = within(parse.span(range(tokens[0], tokens[-1] + 1)), token_index.story.clauses)
    mains = {x.head for x in clauses if x.role == "main" and x.asserted and not x.negated and x.subjects}
    conjunctions = parse.language.words.group("function-words", "and")
    for position, (comma, word) in enumerate(pairwise(parse.tokens[i] for i in tokens), start=1):
        if comma.text != "," or word.lower not in conjunctions:
            continue
        told = [x for x in clauses if x.head < comma.i]
        following = next((x for x in clauses if x.head > word.i), None)
        unfinished = any(parse.tokens[i].head > comma.i for i in tokens[: position - 1])
        if told and told[-1].head in mains and following and following.head in mains and not unfinished:
            yield position


def _depends(parse: Parse, word: Token) -> bool:
    """Whether what the word opens still hangs on the sentence before, as the "that" of a report does."""
    following = parse.tokens[min(word.i + 1, len(parse.tokens) - 1)]
    return any(x.lower in parse.language.words.group("function-words", "continuation") for x in (word, following))
