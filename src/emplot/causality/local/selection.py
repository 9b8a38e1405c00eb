"""Choosing the sentences that tell a story. They are chosen first, and worded afterwards."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from emplot.causality.engine import EventMention
from emplot.causality.importance import TURNING_POINTS
from emplot.causality.local.acceptability import MEAN_STATE_FEATURES, form_columns, soundness_columns
from emplot.causality.local.deixis import Deictics
from emplot.causality.local.flaws import clarity, has_flaw
from emplot.causality.local.plot_relevance import CENTRED_STATE_FEATURES, weight_columns
from emplot.causality.local.plot_words import kind_of
from emplot.causality.local.salience import SentenceVectors, first_guesses, load_salience_probes, salience_columns
from emplot.causality.local.title import tells_of_title
from emplot.causality.local.token_index import TokenIndex, voices_of
from emplot.causality.local.wording import EventWording, wording_of
from emplot.causality.sentences import word_classes
from emplot.language.encoder import WIDTH, Vectors, unit
from emplot.model.text import within
from emplot.narrative.ranker import Indices, Mask
from emplot.narrative.story import Story
from emplot.storage.features import FeatureTable
from emplot.storage.weights import load_probe, trees

WORDED_PER_EVENT, FEWEST_WORDED = 6, 400  # Only the most salient sentences are worded.
ENDING = 0.04  # The last share of the text, or its last two sentences, has one of the first ten events.

# Set by cross-validation on the labelled novels, and on dev.
CROWDING = 0.2  # What an event takes from the worth of those in its stretch of the book.
ALIKE, SAME = 0.5, 0.01  # From this likeness on a sentence loses worth, down to this share if it is the same.
SALIENCE_POWER, GRAVE_GAIN = 0.5, 0.5
TALK = 0.75  # Speech comes back to a happening many times, and narration tells it once.
SAME_KIND = (
    0.7  # What is left of a turning point's worth for each other one that tells of a death too, or of a wedding.
)
# A long sentence holds a key event more often than a short one, but tells it no more plainly.
LENGTH_POWER, SHORT = 0.3, 15
# Soundness costs key events, so the less an event matters, the surer it must be: between these ranks, from and to.
RANKS, LEAST_SOUNDNESS = (25, 120), (0.5, 0.85)
# With so many events to a token, as in a short story, each explains the next and may be that much less sure.
DENSITIES, LENIENCE = (1 / 220, 1 / 140), (0.0, 0.5)
SOUNDNESS_POWERS = (3.0, 0.75)
THING_REACH = 5  # Sentences before an "it" or a "them" in which the thing may be named.

_OF_PART = 20  # Sentences of the ending, and of those that tell of the title, that are worded in any case.
_GROWTH = 1.2  # What counts as near is set anew when the events have grown by this factor.


@dataclass(frozen=True, slots=True)
class Shortlist:
    """Worded sentences in order, with how much each matters, its chance of being sound, and whether it has a flaw.

    `kinds` has the kinds of happening that each tells.
    """

    sentences: Indices
    wordings: list[EventWording]
    importance: Vectors
    soundness: Vectors
    flawed: Mask
    kinds: list[set[str]]


def choose_events(story: Story, limit: int) -> list[EventMention]:
    if not story.parse.tokens or limit < 1:
        return []
    voices = voices_of(story)
    if (listed := shortlist(voices, limit)) is None:
        return []
    chosen, worded = choose(story, listed, limit), dict(zip(listed.sentences.tolist(), listed.wordings, strict=True))
    return [telling_of(voices, worded[sentence], chosen[sentence]) for sentence in sorted(chosen)]


def shortlist(voices: TokenIndex, limit: int) -> Shortlist | None:
    """The most salient sentences, in the whole and of the ending. None if they have no words.

    The best of those that tell of the title matters as much as any.
    """
    sentences, probes = SentenceVectors(voices), load_salience_probes()
    signs = salience_columns(sentences, first_guesses(sentences, probes))
    salience = trees("causality/salience").predict(FeatureTable.from_columns(signs))
    salience = salience**SALIENCE_POWER * (1 + GRAVE_GAIN * np.asarray(signs["happening: grave"]))
    best = np.argsort(-salience / sentences.lengths.clip(min=SHORT) ** LENGTH_POWER, kind="stable")
    titled = tells_of_title(sentences)
    kept = {*best[: max(FEWEST_WORDED, WORDED_PER_EVENT * limit)]}
    kept.update(best[best >= _ending(voices.story)][:_OF_PART], best[titled[best]][:_OF_PART])
    worded = {number: x for number in sorted(kept) if (x := wording_of(voices, number, probes["key event"][:WIDTH]))}
    if not worded:
        return None
    numbers, wordings = np.array(list(worded)), list(worded.values())
    form = form_columns(voices, wordings)
    probe = load_probe("causality/plot_relevance", "probe", CENTRED_STATE_FEATURES)
    columns = weight_columns(voices, wordings, signs, form, probe)
    weight = trees("causality/plot_relevance").predict(FeatureTable.from_columns(columns))
    probe = load_probe("causality/acceptability", "probe", MEAN_STATE_FEATURES)
    columns = soundness_columns(voices, wordings, form, probe)
    soundness = trees("causality/acceptability").predict(FeatureTable.from_columns(columns))
    importance = salience[numbers] * weight / np.clip(form["words"], SHORT, None) ** LENGTH_POWER
    soundness *= np.array([clarity(voices, wording) for wording in wordings])
    flawed = np.array([has_flaw(voices, wording) for wording in wordings])
    importance *= np.where(form["spoken"], TALK, 1)
    for place, naming in naming_things(voices, wordings, flawed):
        importance[naming] = max(importance[naming], importance[place])
    if (fit := titled[numbers] & ~flawed & (soundness >= LEAST_SOUNDNESS[0])).any():
        titular = np.argmax(importance * soundness * fit)
        importance[titular] = importance.max() / soundness[titular]
    parse = voices.story.parse
    kinds = [{kind for i in x.tokens if (kind := kind_of(parse, parse.tokens[i]))} for x in wordings]
    return Shortlist(numbers, wordings, importance, soundness, flawed, kinds)


def naming_things(voices: TokenIndex, wordings: Sequence[EventWording], flawed: Mask) -> Iterator[tuple[int, int]]:
    """For a sentence that calls a thing only "it" or "them", the last before it that says what it is."""
    tokens, pointers = voices.story.parse.tokens, [Deictics(voices, wording) for wording in wordings]
    sentences = [tokens[wording.tokens[0]].sentence for wording in wordings]
    for place, own in enumerate(pointers):
        numbers = {own.is_plural(x) for x in own.loose_things()}
        for other in reversed(range(bisect_left(sentences, sentences[place] - THING_REACH), place)):
            if numbers and not flawed[other] and any(own.is_plural(x) in numbers for x in pointers[other].identified()):
                yield place, other
                break


def _ending(story: Story) -> int:
    """The first sentence of the ending."""
    tokens = story.parse.tokens
    return min(tokens[int(len(tokens) * (1 - ENDING))].sentence, len(story.parse.sentences) - 2)


def choose(story: Story, listed: Shortlist, limit: int) -> dict[int, float]:
    """The chosen sentences, each with its importance. They are fewer than `limit` if too few are sound."""
    sentences, soundness = listed.sentences, listed.soundness
    ranks = np.argsort(np.argsort(-listed.importance, kind="stable"))
    lenience, power = (np.interp(limit / len(story.parse.tokens), DENSITIES, x) for x in (LENIENCE, SOUNDNESS_POWERS))
    shown = ~listed.flawed & (soundness >= np.interp(ranks, RANKS, LEAST_SOUNDNESS) - lenience)
    for part in (sentences >= _ending(story), sentences >= 0):  # Neither the ending nor the whole goes untold.
        if not shown[part].any():
            shown |= part & (~listed.flawed | listed.flawed.all())
    worth = listed.importance * soundness ** float(power) * shown
    kept = np.isin(sentences, list(pick(story, sentences, worth, limit)))
    kinds = [listed.kinds[place] for place in np.flatnonzero(kept)]
    return pick(story, sentences[kept], (listed.importance * soundness)[kept], limit, kinds)


def pick(
    story: Story, sentences: Indices, worth: Vectors, limit: int, kinds: Sequence[set[str]] = ()
) -> dict[int, float]:
    """The best sentences one by one, each with its worth when it is chosen, as a share of the first's.

    Each lowers the worth of those that repeat it or lie near it. What counts as near shrinks as the book fills, so that
    the first few events are spread over the book as well as all of them. With `kinds`, those few also differ in
    what kind of thing happens.
    """
    vectors = unit(story.encoding.sentences[sentences] - story.encoding.sentences.mean(axis=0))
    places = np.array([story.parse.sentences[x].start for x in sentences]) / len(story.parse.tokens)
    left, ending = worth.astype(np.float64), sentences >= _ending(story)
    chosen: list[int] = []
    worths: list[float] = []
    crowds, stretches = np.zeros(len(places)), 5
    while len(chosen) < limit and left.any():
        added = chosen[-1:]
        if len(chosen) >= _GROWTH * stretches:
            crowds, stretches, added = np.zeros(len(places)), len(chosen), chosen
        crowds += np.exp(-2 * stretches * np.abs(places[:, None] - places[added])).sum(axis=1)
        now = left * (1 - CROWDING) ** crowds
        if kinds and len(chosen) < TURNING_POINTS:
            now *= SAME_KIND ** np.array([sum(bool(own & kinds[x]) for x in chosen) for own in kinds])
        if len(chosen) == min(limit, TURNING_POINTS) - 1 > 1 and not ending[chosen].any() and left[ending].any():
            now *= ending
        chosen.append(best := int(now.argmax()))
        worths.append(float(now[best]))
        left *= np.interp(vectors @ vectors[best], (ALIKE, 1), (1, SAME))
        left[best] = 0
    ranked = sorted(worths, reverse=True)
    return {int(sentences[x]): max(round(own / ranked[0], 3), 0.001) for x, own in zip(chosen, ranked, strict=True)}


def telling_of(voices: TokenIndex, wording: EventWording, importance: float) -> EventMention:
    parse = voices.story.parse
    span, classes = parse.span(range(wording.tokens[0], wording.tokens[-1] + 1)), word_classes(parse.language)
    mains = (x for x in within(span, voices.story.clauses) if x.role == "main" and x.asserted and not x.negated)
    return EventMention(
        span.start,
        span.end,
        wording.text,
        wording.agent,
        decision=any("decision" in classes.get(clause.verb, ()) for clause in mains),
        quoted=wording.quoted,
        statement=wording.statement,
        importance=importance,
    )
