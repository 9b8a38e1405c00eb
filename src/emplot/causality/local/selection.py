"""Event selection: choosing the sentences that tell a story, as extractive summarisation does."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from emplot.causality.engine import EventMention
from emplot.causality.importance import TURNING_POINTS
from emplot.causality.local.acceptability import MEAN_STATE_FEATURES, acceptability_features, form_features
from emplot.causality.local.deixis import Deictics
from emplot.causality.local.flaws import clarity, has_flaw
from emplot.causality.local.plot_relevance import CENTRED_STATE_FEATURES, plot_relevance_features
from emplot.causality.local.plot_words import plot_word_kind
from emplot.causality.local.salience import SentenceVectors, load_salience_probes, probe_scores, salience_features
from emplot.causality.local.title import tells_of_title
from emplot.causality.local.token_index import TokenIndex, index_tokens
from emplot.causality.local.wording import EventWording, word_event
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
CROWDING = 0.2  # What an event takes from the score of those in its stretch of the book.
ALIKE, SAME = 0.5, 0.01  # From this likeness on a sentence loses score, down to this share if it is the same.
SALIENCE_POWER, GRAVE_GAIN = 0.5, 0.5
TALK = 0.75  # Speech comes back to an event many times, and narration tells it once.
SAME_KIND = 0.7  # Scales a turning point's score for each other one of its kind, such as a death or a wedding.
# A long sentence holds a key event more often than a short one, but tells it no more plainly.
LENGTH_POWER, SHORT = 0.3, 15
# Acceptability costs key events, so the less an event matters, the surer it must be: between these ranks, from and to.
RANKS, LEAST_ACCEPTABILITY = (25, 120), (0.5, 0.85)
# With so many events to a token, as in a short story, each explains the next and may be that much less sure.
DENSITIES, LENIENCE = (1 / 220, 1 / 140), (0.0, 0.5)
ACCEPTABILITY_POWERS = (3.0, 0.75)
THING_REACH = 5  # Sentences before an "it" or a "them" in which the thing may be named.

_OF_PART = 20  # Sentences of the ending, and of those that tell of the title, that are worded in any case.
_GROWTH = 1.2  # What counts as near is set anew when the events have grown by this factor.


@dataclass(frozen=True, slots=True)
class Shortlist:
    """The candidates for events: worded sentences in order, each with its importance and acceptability.

    `flawed` marks those that a rule rejects, and `kinds` has the kinds of plot word in each, such as death or wedding.
    """

    sentences: Indices
    wordings: list[EventWording]
    importance: Vectors
    acceptability: Vectors
    flawed: Mask
    kinds: list[set[str]]


def choose_events(story: Story, limit: int) -> list[EventMention]:
    """At most `limit` events of the story, in the order told."""
    if not story.parse.tokens or limit < 1:
        return []
    token_index = index_tokens(story)
    if (shortlist := shortlist_sentences(token_index, limit)) is None:
        return []
    chosen, worded = (
        select_sentences(story, shortlist, limit),
        dict(zip(shortlist.sentences.tolist(), shortlist.wordings, strict=True)),
    )
    return [build_event_mention(token_index, worded[sentence], chosen[sentence]) for sentence in sorted(chosen)]


def shortlist_sentences(token_index: TokenIndex, limit: int) -> Shortlist | None:
    """Word and score the most salient sentences of the book and of its ending. None if they have no words.

    The best of those that tell of the title gets the highest importance.
    """
    sentences, probes = SentenceVectors(token_index), load_salience_probes()
    sentence_features = salience_features(sentences, probe_scores(sentences, probes))
    salience = trees("causality/salience").predict(FeatureTable.from_columns(sentence_features))
    salience = salience**SALIENCE_POWER * (1 + GRAVE_GAIN * np.asarray(sentence_features["happening: grave"]))
    best = np.argsort(-salience / sentences.lengths.clip(min=SHORT) ** LENGTH_POWER, kind="stable")
    titled = tells_of_title(sentences)
    kept = {*best[: max(FEWEST_WORDED, WORDED_PER_EVENT * limit)]}
    kept.update(best[best >= _ending(token_index.story)][:_OF_PART], best[titled[best]][:_OF_PART])
    worded = {
        number: x for number in sorted(kept) if (x := word_event(token_index, number, probes["key event"][:WIDTH]))
    }
    if not worded:
        return None
    numbers, wordings = np.array(list(worded)), list(worded.values())
    form = form_features(token_index, wordings)
    probe = load_probe("causality/plot_relevance", "probe", CENTRED_STATE_FEATURES)
    columns = plot_relevance_features(token_index, wordings, sentence_features, form, probe)
    relevance = trees("causality/plot_relevance").predict(FeatureTable.from_columns(columns))
    probe = load_probe("causality/acceptability", "probe", MEAN_STATE_FEATURES)
    columns = acceptability_features(token_index, wordings, form, probe)
    acceptability = trees("causality/acceptability").predict(FeatureTable.from_columns(columns))
    importance = salience[numbers] * relevance / np.clip(form["words"], SHORT, None) ** LENGTH_POWER
    acceptability *= np.array([clarity(token_index, wording) for wording in wordings])
    flawed = np.array([has_flaw(token_index, wording) for wording in wordings])
    importance *= np.where(form["spoken"], TALK, 1)
    for index, antecedent in antecedent_sentences(token_index, wordings, flawed):
        importance[antecedent] = max(importance[antecedent], importance[index])
    if (fit := titled[numbers] & ~flawed & (acceptability >= LEAST_ACCEPTABILITY[0])).any():
        titular = np.argmax(importance * acceptability * fit)
        importance[titular] = importance.max() / acceptability[titular]
    parse = token_index.story.parse
    kinds = [{kind for i in x.tokens if (kind := plot_word_kind(parse, parse.tokens[i]))} for x in wordings]
    return Shortlist(numbers, wordings, importance, acceptability, flawed, kinds)


def antecedent_sentences(
    token_index: TokenIndex, wordings: Sequence[EventWording], flawed: Mask
) -> Iterator[tuple[int, int]]:
    """Pairs of indices: a sentence that calls a thing only "it" or "them", and the last before it that names it."""
    tokens, deictics = token_index.story.parse.tokens, [Deictics(token_index, wording) for wording in wordings]
    sentences = [tokens[wording.tokens[0]].sentence for wording in wordings]
    for index, own in enumerate(deictics):
        numbers = {own.is_plural(x) for x in own.loose_things()}
        for other in reversed(range(bisect_left(sentences, sentences[index] - THING_REACH), index)):
            if numbers and not flawed[other] and any(own.is_plural(x) in numbers for x in deictics[other].identified()):
                yield index, other
                break


def _ending(story: Story) -> int:
    """The first sentence of the ending."""
    tokens = story.parse.tokens
    return min(tokens[int(len(tokens) * (1 - ENDING))].sentence, len(story.parse.sentences) - 2)


def select_sentences(story: Story, shortlist: Shortlist, limit: int) -> dict[int, float]:
    """The chosen sentences, each with its importance. They are fewer than `limit` if too few are acceptable."""
    sentences, acceptability = shortlist.sentences, shortlist.acceptability
    ranks = np.argsort(np.argsort(-shortlist.importance, kind="stable"))
    lenience, power = (
        np.interp(limit / len(story.parse.tokens), DENSITIES, x) for x in (LENIENCE, ACCEPTABILITY_POWERS)
    )
    shown = ~shortlist.flawed & (acceptability >= np.interp(ranks, RANKS, LEAST_ACCEPTABILITY) - lenience)
    for part in (sentences >= _ending(story), sentences >= 0):  # Neither the ending nor the whole goes untold.
        if not shown[part].any():
            shown |= part & (~shortlist.flawed | shortlist.flawed.all())
    score = shortlist.importance * acceptability ** float(power) * shown
    kept = np.isin(sentences, list(select_greedily(story, sentences, score, limit)))
    kinds = [shortlist.kinds[index] for index in np.flatnonzero(kept)]
    return select_greedily(story, sentences[kept], (shortlist.importance * acceptability)[kept], limit, kinds)


def select_greedily(
    story: Story, sentences: Indices, score: Vectors, limit: int, kinds: Sequence[set[str]] = ()
) -> dict[int, float]:
    """Choose sentences one by one, as in maximal marginal relevance. Each gets its score as a share of the best.

    A chosen sentence lowers the score of those that repeat it or lie near it. What counts as near shrinks as the book
    fills, so that the first few events are spread over the book as well as all of them. With `kinds`, those few also
    differ in what kind of thing happens.
    """
    vectors = unit(story.encoding.sentences[sentences] - story.encoding.sentences.mean(axis=0))
    positions = np.array([story.parse.sentences[x].start for x in sentences]) / len(story.parse.tokens)
    left, ending = score.astype(np.float64), sentences >= _ending(story)
    chosen: list[int] = []
    scores: list[float] = []
    crowds, stretches = np.zeros(len(positions)), 5
    while len(chosen) < limit and left.any():
        added = chosen[-1:]
        if len(chosen) >= _GROWTH * stretches:
            crowds, stretches, added = np.zeros(len(positions)), len(chosen), chosen
        crowds += np.exp(-2 * stretches * np.abs(positions[:, None] - positions[added])).sum(axis=1)
        now = left * (1 - CROWDING) ** crowds
        if kinds and len(chosen) < TURNING_POINTS:
            now *= SAME_KIND ** np.array([sum(bool(own & kinds[x]) for x in chosen) for own in kinds])
        if len(chosen) == min(limit, TURNING_POINTS) - 1 > 1 and not ending[chosen].any() and left[ending].any():
            now *= ending
        chosen.append(best := int(now.argmax()))
        scores.append(float(now[best]))
        left *= np.interp(vectors @ vectors[best], (ALIKE, 1), (1, SAME))
        left[best] = 0
    ranked = sorted(scores, reverse=True)
    return {int(sentences[x]): max(round(own / ranked[0], 3), 0.001) for x, own in zip(chosen, ranked, strict=True)}


def build_event_mention(token_index: TokenIndex, wording: EventWording, importance: float) -> EventMention:
    """The event that a worded sentence tells, with its span, and whether it is a decision."""
    parse = token_index.story.parse
    span, classes = parse.span(range(wording.tokens[0], wording.tokens[-1] + 1)), word_classes(parse.language)
    mains = (x for x in within(span, token_index.story.clauses) if x.role == "main" and x.asserted and not x.negated)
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
