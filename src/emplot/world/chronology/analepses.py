"""Which passages tell of an earlier time, by the trained classifier of docs/models/flashbacks.md.

Boosted trees judge each segment by its grammar and by a linear probe of the encoder's states. Further trees judge it
again, knowing the first estimates around it, so that a tale carries its own dialogue along. In a long text the
marks are smoothed, because among thousands of clauses that glance back a reader looks for the passages.
"""

from itertools import groupby

import numpy as np
from scipy.special import expit, logit

from emplot.language.encoder import STATE_SCALE, WIDTH, Vectors
from emplot.model.text import Span
from emplot.narrative.mentions import SHORT_STORY
from emplot.narrative.ranker import Mask
from emplot.narrative.story import Story
from emplot.storage.features import FeatureTable, dimension_names
from emplot.storage.weights import load_probe, trees
from emplot.world.chronology.features import SegmentColumns, context_features, segment_features
from emplot.world.chronology.segments import Segments, SegmentValues, split_into_segments
from emplot.world.chronology.tales import with_whole_tales

PROBE_FEATURES = (*dimension_names("mean token state", WIDTH), "bias")

EARLIER = 0.5  # The probability from which a segment is marked: more likely than not.
EARLIER_BY_TENSE = 0.2  # Enough for narration in a perfect tense, which grammar already puts earlier; chosen on dev.
EARLIER_AGAINST_TENSE = 0.85  # Needed for speech outside a tale that has no past tense; chosen on dev.
EARLIER_IF_SMOOTHED = 0.35  # In place of the first, since beginning and ending a passage then cost something too.
# That cost in log-odds: at a paragraph, at a sentence, and within one. Chosen on the dev novels.
_CHANGE_COSTS = (0.6, 2.0, 1.4)


def find_analepses(story: Story) -> list[Span]:
    """The passages that tell of an earlier time, in order and without overlap."""
    if not story.parse.tokens:
        return []
    segments = split_into_segments(story)
    marked = with_whole_tales(story, segments, _mark_segments(story, segments)).tolist()
    runs = [list(run) for earlier, run in groupby(range(len(marked)), marked.__getitem__) if earlier]
    return [segments.span(run[0], run[-1]) for run in runs]


def _mark_segments(story: Story, segments: Segments) -> Mask:
    """Which segments are earlier. In a short story, one between two marked ones of a paragraph is marked too."""
    columns = segment_features(story, segments)
    reported_past = (columns["supposed perfect"] > 0) & (columns["relayed"] > 0.5)
    by_tense = ((columns["anterior"] > 0) | reported_past) & ~segments.spoken
    talk = segments.spoken & ~segments.inner & (columns["finite"] > 0) & (columns["anterior"] == 0)
    short, probabilities = len(story.parse.tokens) <= SHORT_STORY, _probabilities(story, segments, columns)
    usual = EARLIER if short else EARLIER_IF_SMOOTHED
    needed = np.select([by_tense, talk], [EARLIER_BY_TENSE, EARLIER_AGAINST_TENSE], usual)
    if not short:
        return viterbi_smooth(logit(probabilities.clip(0.01, 0.99)) - logit(needed), _change_costs(segments))
    marked = probabilities >= needed
    marked[1:-1] |= marked[:-2] & marked[2:] & (segments.paragraph[:-2] == segments.paragraph[2:])
    return marked


def _change_costs(segments: Segments) -> SegmentValues:
    opens = [np.diff(numbers, prepend=-1) > 0 for numbers in (segments.paragraph, segments.sentence)]
    return np.select(opens, _CHANGE_COSTS[:2], _CHANGE_COSTS[2])


def viterbi_smooth(gains: SegmentValues, costs: SegmentValues) -> Mask:
    """The marks with the largest sum of `gains`, less the cost of each segment that differs from the one before.

    This is the Viterbi algorithm for two states. `leads` has by how much the best marked path beats the best other.
    """
    leads = [0.0]
    for gain, cost in zip(gains.tolist(), costs.tolist(), strict=True):
        leads.append(gain + max(-cost, min(cost, leads[-1])))
    marked = [leads[-1] > 0]
    for lead, cost in zip(leads[-2:0:-1], costs[:0:-1].tolist(), strict=True):
        marked.append(lead > (-cost if marked[-1] else cost))
    return np.array(marked[::-1], np.bool_)


def _probabilities(story: Story, segments: Segments, features: SegmentColumns) -> SegmentValues:
    probe, columns = load_probe("chronology/probe", "weights", PROBE_FEATURES), dict(features)
    columns["probe"] = expit(segment_states(story, segments) @ probe[:-1] + probe[-1])
    first = trees("chronology/flashbacks-1").predict(FeatureTable.from_columns(columns))
    columns |= context_features(first.astype(np.float64), segments)
    return trees("chronology/flashbacks-2").predict(FeatureTable.from_columns(columns)).astype(np.float64)


def segment_states(story: Story, segments: Segments) -> Vectors:
    """The mean of the encoder's states over each segment, scaled for the probe."""
    states, stops = story.encoding.packed_states, segments.firsts + segments.sizes
    means = [
        states[first:stop].mean(axis=0, dtype=np.float32) for first, stop in zip(segments.firsts, stops, strict=True)
    ]
    return np.array(np.divide(means, STATE_SCALE), np.float32)
