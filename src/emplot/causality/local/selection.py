"""Choosing the sentences that tell a story. They are chosen first, and worded afterwards."""

from collections.abc import Sequence

import numpy as np

from emplot.causality.engine import Telling
from emplot.causality.local.columns import predicted
from emplot.causality.local.salience import Sentences, first_guesses, salience_columns
from emplot.causality.local.soundness import soundness_columns
from emplot.causality.local.voices import Voices, voices_of
from emplot.causality.local.wording import Wording, wording_of
from emplot.causality.sentences import word_classes
from emplot.language.encoder import WIDTH, Vectors, unit
from emplot.model.text import within
from emplot.narrative.story import Story
from emplot.storage.weights import arrays

WORDED_PER_EVENT, FEWEST_WORDED = 6, 200  # Only the most salient sentences are worded.
ENDING = 0.04  # The last share of the text, or its last two sentences, always has an event.

# Set by cross-validation. Soundness costs key events: without it a twentieth more are found, and half are unclear.
CROWDING = 0.3  # What an event takes from the worth of those in its stretch of the book.
ALIKE = 0.55  # From this likeness on, a sentence more and more repeats another.
SOUNDNESS_POWER, LEAST_SOUNDNESS = 2.0, 0.3


def choose_events(story: Story, limit: int) -> list[Telling]:
    if not story.parse.tokens or limit < 1:
        return []
    voices, probes = voices_of(story), arrays("causality/salience")
    sentences = Sentences(voices)
    salience = predicted("salience", salience_columns(sentences, first_guesses(sentences, probes)))
    worded = shortlist(voices, salience, limit, probes["key event"][:WIDTH])
    if not worded:
        return []
    columns = soundness_columns(voices, list(worded.values()), arrays("causality/soundness")["probe"])
    chosen = pick(story, list(worded), salience[list(worded)], predicted("soundness", columns), limit)
    return [telling_of(voices, worded[sentence], chosen[sentence]) for sentence in sorted(chosen)]


def shortlist(voices: Voices, salience: Vectors, limit: int, probe: Vectors) -> dict[int, Wording]:
    """The wordings of the most salient sentences, in the whole and of the ending, by sentence and in order."""
    best, ending = np.argsort(-salience, kind="stable"), _ending(voices.story)
    kept = {*best[: max(FEWEST_WORDED, WORDED_PER_EVENT * limit)], *best[best >= ending][:WORDED_PER_EVENT]}
    return {int(number): wording for number in sorted(kept) if (wording := wording_of(voices, number, probe))}


def _ending(story: Story) -> int:
    """The first sentence of the ending."""
    tokens = story.parse.tokens
    return min(tokens[int(len(tokens) * (1 - ENDING))].sentence, len(story.parse.sentences) - 2)


def pick(story: Story, sentences: Sequence[int], salience: Vectors, soundness: Vectors, limit: int) -> dict[int, float]:
    """The best sentences one by one, each with its importance: its worth when it is chosen, as a share of the first's.

    Each lowers the worth of those that repeat it or lie near it. What counts as near shrinks as the book fills, so that
    the first few events are spread over the book as well as all of them.
    """
    numbers, vectors = np.array(sentences), story.encoding.sentences
    vectors = unit(vectors[numbers] - vectors.mean(axis=0))
    places = np.array([story.parse.sentences[x].start for x in sentences]) / len(story.parse.tokens)
    worth = salience * soundness**SOUNDNESS_POWER
    left, ending = worth.astype(np.float64), numbers >= _ending(story)
    chosen: list[int] = []
    worths: list[float] = []
    while len(chosen) < limit and left.any():
        stretch = 0.5 / max(len(chosen), 5)
        crowded = np.exp(-np.abs(places[:, None] - places[chosen]) / stretch).sum(axis=1)
        now = left * (1 - CROWDING) ** crowded
        # The ending has a place among the first ten, at the latest.
        if len(chosen) == min(limit, 10) - 1 > 1 and not ending[chosen].any() and left[ending].any():
            now = now * ending
        elif not (now := now * (soundness >= LEAST_SOUNDNESS)).any():
            break
        chosen.append(best := int(now.argmax()))
        worths.append(float(now[best]))
        left *= np.interp(vectors @ vectors[best], (ALIKE, 0.95), (1, 0))
        left[best] = 0
    ranked = sorted(worths, reverse=True)
    return {int(numbers[place]): round(x / ranked[0], 3) for place, x in zip(chosen, ranked, strict=True)}


def telling_of(voices: Voices, wording: Wording, importance: float) -> Telling:
    parse = voices.story.parse
    span, classes = parse.span(range(wording.tokens[0], wording.tokens[-1] + 1)), word_classes(parse.language)
    mains = (x for x in within(span, voices.story.clauses) if x.role == "main" and x.asserted and not x.negated)
    return Telling(
        span.start,
        span.end,
        wording.text,
        wording.agent,
        decision=any("decision" in classes.get(clause.verb, ()) for clause in mains),
        quoted=wording.quoted,
        statement=wording.statement,
        importance=importance,
    )
