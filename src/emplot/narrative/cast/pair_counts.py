"""Counts of how two clusters occur together. Some kinds suggest two people, and others one."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from emplot.language.people import are_joined, joins_names
from emplot.narrative.mentions import Document
from emplot.narrative.mentions.table import NONE, lookup
from emplot.narrative.ranker import Indices, Mask

PAIR_KINDS = {
    "acts on": "one acts on, owns or is joined by 'and' to the other, with no third-person pronoun to doubt",
    "converses": "speech tags give them a turn and the reply to it, or one calls the other",
    "may act on": "as 'acts on', but through a pronoun",
    "may converse": "as 'converses', but with a speaker who is inferred",
    "shares sentence": "both are named or described in one sentence",
    "discusses": "one speaks of the other",
    "answers": "one speaks just before or after the other is called",
    "resumes": "one has the next turn but one after the other",
    "follows": "one is the next that the narration names or describes",
    "near": "the same where one of the two is in speech",
    "equals": "apposition or 'to be' makes them one",
    "renames": "the text gives one the other's name: 'known as', 'alias', 'my name is'",
}
# These show whom a vocative refers to.
VOCATIVE_KINDS = {
    "answers by tag": "a speech tag gives one the reply to a turn in which the other is called",
    "is in the talk": "one is the nearest other speaker to a turn in which the other is called",
}
PairCounts = dict[int, dict[int, Counter[str]]]

_NEAR = 100  # Tokens.
_TALK_REACH = 5  # Turns.
_SENTENCE_REACH = 4  # Nominal mentions that each is compared with, which keeps a list of guests from counting much.


def count_pairs(document: Document, labels: Indices, speakers: Indices) -> PairCounts:
    """For each two clusters, the count of each of the `PAIR_KINDS` and `VOCATIVE_KINDS`. The counts are symmetric.

    `labels` has the cluster of each mention, and `speakers` that of each turn's speaker; either may be NONE.
    """
    pair_counts: PairCounts = defaultdict(lambda: defaultdict(Counter))
    between_mentions = ((kind, labels[one], labels[other]) for kind, one, other in _mention_pairs(document, labels))
    for kind, ones, others in (*between_mentions, *_dialogue_pairs(document, labels, speakers)):
        known = (ones != NONE) & (others != NONE) & (ones != others)
        for (one, other), count in Counter(zip(ones[known].tolist(), others[known].tolist(), strict=True)).items():
            pair_counts[one][other][kind] += count
            pair_counts[other][one][kind] += count
    return pair_counts


def is_explicit(document: Document) -> Mask:
    """Which mentions need no resolving: names, descriptions, and the narrator's "I" and "me"."""
    return document.mentions.is_nominal | document.mentions.is_narrator


def _mention_pairs(document: Document, labels: Indices) -> Iterator[tuple[str, Indices, Indices]]:
    table, phrases, explicit = document.mentions, document.phrases, is_explicit(document)
    reflexive = np.array([phrase.reflexive for phrase in phrases], np.bool_)
    indefinite = np.array([phrase.determiner == "indefinite" for phrase in phrases], np.bool_)
    free = ~(table.is_vocative | table.is_predicate | reflexive | indefinite) & (table.same_as == NONE)
    acted_on = np.flatnonzero(free & table.is_object & (table.subject != NONE))
    owned = np.flatnonzero(~table.is_predicate & (table.owner != NONE))
    joined = np.flatnonzero([are_joined(document.parse, one, other) for one, other in pairwise(phrases)])
    for ones, others in ((acted_on, table.subject[acted_on]), (owned, table.owner[owned]), (joined, joined + 1)):
        together, sure = table.turn[ones] == table.turn[others], explicit[ones] & explicit[others]
        yield "acts on", ones[together & sure], others[together & sure]
        yield "may act on", ones[together & ~sure], others[together & ~sure]

    equated = np.flatnonzero(table.is_nominal & (table.same_as != NONE) & ~table.is_vocative)
    yield "equals", equated, table.same_as[equated]
    renamed = np.flatnonzero([x.renames and x.same_as is not None for x in phrases])
    renamed = renamed[table.same_as[renamed] != NONE]
    yield "renames", renamed, table.same_as[renamed]
    names = np.flatnonzero(table.is_name)
    aliased = np.flatnonzero([joins_names(document.parse, phrases[i], phrases[j]) for i, j in pairwise(names.tolist())])
    yield "renames", names[aliased], names[aliased + 1]

    nominals = np.flatnonzero(table.is_nominal & (labels != NONE))
    for step in range(1, _SENTENCE_REACH + 1):
        ones, others = nominals[:-step], nominals[step:]
        shared = (table.sentence[ones] == table.sentence[others]) & (table.turn[ones] == table.turn[others])
        shared &= table.same_as[others] != ones
        yield "shares sentence", ones[shared], others[shared]
    narrated = nominals[table.depth[nominals] == 0]
    ones, others = narrated[:-1], narrated[1:]
    close = (table.first[others] - table.first[ones] < _NEAR) & (table.sentence[ones] != table.sentence[others])
    yield "follows", ones[close], others[close]
    ones, others = nominals[:-1], nominals[1:]
    close = (table.first[others] - table.first[ones] < _NEAR) & (table.turn[ones] != table.turn[others])
    yield "near", ones[close], others[close]


def _dialogue_pairs(document: Document, labels: Indices, speakers: Indices) -> Iterator[tuple[str, Indices, Indices]]:
    table, turns = document.mentions, document.turns
    tagged = np.where(np.append(is_explicit(document), False)[turns.tag], lookup(labels, turns.tag), NONE)
    inferred = np.where(tagged == NONE, speakers, NONE)
    yield "converses", tagged, lookup(tagged, turns.reply)
    yield "may converse", tagged, np.where(turns.reply == NONE, lookup(tagged, turns.after), NONE)
    yield "may converse", inferred, lookup(speakers, turns.after)
    yield "may converse", tagged, lookup(inferred, turns.after)
    yield "resumes", tagged, lookup(tagged, lookup(turns.after, turns.after))

    vocatives = np.flatnonzero(table.is_vocative & (table.same_as == NONE))
    own = table.turn[vocatives]
    yield "converses", labels[vocatives], tagged[own]
    yield "may converse", labels[vocatives], inferred[own]
    for neighbours in (turns.before, turns.after):
        other = lookup(speakers, neighbours[own])
        yield "answers", labels[vocatives], np.where(other != speakers[own], other, NONE)
    yield "answers by tag", labels[vocatives], lookup(tagged, turns.after[own])
    for neighbours in (turns.before, turns.after):
        there, nearest = own, np.full(len(own), NONE)
        for _ in range(_TALK_REACH):
            there = lookup(neighbours, there)
            other = lookup(speakers, there)
            nearest = np.where(
                (nearest == NONE) & (other != speakers[own]) & (other != labels[vocatives]), other, nearest
            )
        yield "is in the talk", labels[vocatives], nearest
    discussed = np.flatnonzero(table.is_nominal & ~table.is_vocative & (table.turn != NONE) & (table.same_as == NONE))
    yield "discusses", labels[discussed], speakers[table.turn[discussed]]
    own_names = np.flatnonzero(
        table.is_name & ~table.is_possessor & ~table.is_vocative & (lookup(table.person, table.same_as) == 1)
    )
    own_names = own_names[(table.turn[own_names] == NONE) | (lookup(turns.tag, table.turn[own_names]) != NONE)]
    yield "renames", labels[own_names], labels[table.same_as[own_names]]
