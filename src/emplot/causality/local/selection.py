"""Choosing the events that tell a story."""

from collections.abc import Sequence

import numpy as np

from emplot.causality.engine import Telling
from emplot.causality.local.moment import moment, moment_table
from emplot.causality.local.salience import Option, meaning_table, options_in, salience_table, sections_of
from emplot.causality.local.setting import setting_of
from emplot.causality.local.soundness import soundness, soundness_table
from emplot.causality.sentences import word_classes
from emplot.language.encoder import Vectors, embed
from emplot.narrative.story import Story
from emplot.storage.weights import arrays, trees

SENTENCES_PER_EVENT = 12  # In a long book only the weightiest sentences are retold, this many for each event wanted.
EMBEDDED_PER_EVENT, FEWEST_EMBEDDED = 3, 150  # The whole encoder is slow, so it reads only the best retellings.
# The next four were set by cross-validation on our labelled stories.
SOUNDNESS_POWER, MOMENT_GAIN = 1.5, 1.2  # How much these two count beside salience, in an option's worth.
BESIDE = np.array([0.2, 0.7, 0.8, 0.9, 1])  # What is left of that so many sentences from a chosen event,
REPEAT = 0.6  # and what is lost for having all the same words.
LEAST_WORTH = 0.005  # Below this, fewer events are better than more.


def choose_events(story: Story, limit: int) -> list[Telling]:
    if not story.parse.tokens or limit < 1:
        return []
    setting, probes = setting_of(story), arrays("causality/probes")
    weighty = story.encoding.sentences @ probes["sentence"]
    options = options_in(story, setting, shortlist(story, weighty, limit * SENTENCES_PER_EVENT))
    if not options:
        return []
    table = salience_table(story, setting, options, meaning_table(story, options) @ probes["clause"], weighty)
    salience = trees("causality/salience").predict(table)
    sound = soundness(soundness_table(setting, options), probes["soundness"])
    best = np.sort(np.argsort(-worth_of(salience, sound))[: max(FEWEST_EMBEDDED, EMBEDDED_PER_EVENT * limit)])
    options = [options[place] for place in best]
    embedded = embed([option.retelling.text for option in options])
    worth = worth_of(
        salience[best], sound[best], moment(moment_table(options, table[best], embedded), probes["moment"])
    )
    return [telling_of(story, options[place]) for place in pick(options, worth, limit)]


def worth_of(salience: Vectors, sound: Vectors, momentous: Vectors | float = 1.0) -> Vectors:
    worth: Vectors = salience * sound**SOUNDNESS_POWER * np.exp(MOMENT_GAIN * (momentous - 1))
    return worth


def shortlist(story: Story, weighty: Vectors, count: int) -> list[int]:
    """About `count` sentences, the weightiest of each section."""
    share = count / len(story.parse.sentences)
    chosen = (sorted(run, key=lambda i: -weighty[i])[: round(share * len(run)) + 1] for run in sections_of(story))
    return sorted(sentence for run in chosen for sentence in run)


def pick(options: Sequence[Option], worth: Vectors, limit: int) -> list[int]:
    """The best options one by one, each lowering the worth of those that repeat it or stand beside it."""
    left = worth.astype(np.float64)
    chosen: list[int] = []
    sentences = np.array([option.sentence for option in options])
    holding: dict[str, list[int]] = {}
    for place, option in enumerate(options):
        for lemma in option.lemmas:
            holding.setdefault(lemma, []).append(place)
    sizes = np.array([max(1, len(option.lemmas)) for option in options])
    while len(chosen) < limit and left.max() >= LEAST_WORTH:
        chosen.append(best := int(left.argmax()))
        option, shared = options[best], np.zeros(len(options))
        for lemma in option.lemmas:
            shared[holding[lemma]] += 1
        gap = np.abs(sentences - option.sentence)
        left *= BESIDE[np.minimum(gap, len(BESIDE) - 1)]
        left *= 1 - REPEAT * (shared / np.maximum(sizes, sizes[best])) ** 2
        for place in np.flatnonzero(gap == 0).tolist():
            other = options[place]
            if other.clause.head in option.retelling.tokens or option.clause.head in other.retelling.tokens:
                left[place] = 0
        for place in np.flatnonzero(shared == len(option.lemmas)).tolist() if option.lemmas else range(len(options)):
            left[place] *= options[place].retelling.text != option.retelling.text
        left[best] = 0
    return sorted(chosen, key=lambda place: (options[place].retelling.start, options[place].clause.head))


def telling_of(story: Story, option: Option) -> Telling:
    retelling, classes = option.retelling, word_classes(story.parse.language).get(option.clause.verb, ())
    return Telling(retelling.start, retelling.end, retelling.text, retelling.agent, decision="decision" in classes)
