"""Choosing the sentences that tell a story. They are chosen first, and worded afterwards."""

import numpy as np

from emplot.causality.engine import Telling
from emplot.causality.importance import TURNING_POINTS
from emplot.causality.local.columns import predicted
from emplot.causality.local.salience import Sentences, first_guesses, salience_columns
from emplot.causality.local.soundness import soundness_columns
from emplot.causality.local.voices import Voices, voices_of
from emplot.causality.local.wording import Wording, wording_of
from emplot.causality.sentences import word_classes
from emplot.language.encoder import WIDTH, Vectors, unit
from emplot.model.text import within
from emplot.narrative.ranker import Indices
from emplot.narrative.story import Story
from emplot.storage.weights import arrays

WORDED_PER_EVENT, FEWEST_WORDED = 6, 200  # Only the most salient sentences are worded.
ENDING = 0.04  # The last share of the text, or its last two sentences, has one of the first ten events.

# Set by cross-validation. Soundness costs key events: without it a twentieth more are found, and half are unclear.
CROWDING = 0.3  # What an event takes from the worth of those in its stretch of the book.
ALIKE, SAME = 0.55, 0.01  # From this likeness on a sentence loses worth, down to this share if it is the same.
SOUNDNESS_POWER, SOUNDNESS_IN_IMPORTANCE, LEAST_SOUNDNESS = 2.0, 0.5, 0.3


def choose_events(story: Story, limit: int) -> list[Telling]:
    if not story.parse.tokens or limit < 1:
        return []
    voices, probes = voices_of(story), arrays("causality/salience")
    sentences = Sentences(voices)
    signs = salience_columns(sentences, first_guesses(sentences, probes))
    salience = predicted("salience", signs)
    worded = shortlist(voices, salience, limit, probes["key event"][:WIDTH])
    if not worded:
        return []
    columns = soundness_columns(voices, list(worded.values()), arrays("causality/soundness")["probe"])
    soundness = predicted("soundness", columns)
    # The weight was learned among salient sentences, where it tells a step of the plot from what only sounds like one.
    salience *= predicted("weight", signs)
    chosen = choose(story, np.array(list(worded)), salience[list(worded)], soundness, limit)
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


def choose(story: Story, sentences: Indices, salience: Vectors, soundness: Vectors, limit: int) -> dict[int, float]:
    """The chosen sentences, each with its importance. Soundness decides what may be shown, but hardly what matters."""
    sound = (soundness >= LEAST_SOUNDNESS) | (sentences >= _ending(story))
    worth = salience * soundness**SOUNDNESS_POWER * sound
    kept = np.isin(sentences, list(pick(story, sentences, worth, limit)))
    return pick(story, sentences[kept], salience[kept] * soundness[kept] ** SOUNDNESS_IN_IMPORTANCE, limit)


def pick(story: Story, sentences: Indices, worth: Vectors, limit: int) -> dict[int, float]:
    """The best sentences one by one, each with its worth when it is chosen, as a share of the first's.

    Each lowers the worth of those that repeat it or lie near it. What counts as near shrinks as the book fills, so that
    the first few events are spread over the book as well as all of them.
    """
    vectors = unit(story.encoding.sentences[sentences] - story.encoding.sentences.mean(axis=0))
    places = np.array([story.parse.sentences[x].start for x in sentences]) / len(story.parse.tokens)
    left, ending = worth.astype(np.float64), sentences >= _ending(story)
    chosen: list[int] = []
    worths: list[float] = []
    while len(chosen) < limit and left.any():
        stretch = 0.5 / max(len(chosen), 5)
        now = left * (1 - CROWDING) ** np.exp(-np.abs(places[:, None] - places[chosen]) / stretch).sum(axis=1)
        if len(chosen) == min(limit, TURNING_POINTS) - 1 > 1 and not ending[chosen].any() and left[ending].any():
            now *= ending
        chosen.append(best := int(now.argmax()))
        worths.append(float(now[best]))
        left *= np.interp(vectors @ vectors[best], (ALIKE, 1), (1, SAME))
        left[best] = 0
    ranked = sorted(worths, reverse=True)
    return {int(sentences[x]): max(round(own / ranked[0], 3), 0.001) for x, own in zip(chosen, ranked, strict=True)}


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
