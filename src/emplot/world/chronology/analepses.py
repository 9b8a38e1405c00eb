"""Which passages tell of an earlier time, by the trained classifier of docs/models/flashbacks.md.

Boosted trees judge each segment by its grammar and by a linear probe of the encoder's states. Further trees judge it
again, knowing the first estimates around it, so that a tale carries its own dialogue along.
"""

from itertools import groupby

import numpy as np
from scipy.special import expit

from emplot.language.encoder import STATE_SCALE, Vectors
from emplot.model.text import Span
from emplot.narrative.story import Story
from emplot.storage.weights import arrays
from emplot.world.chronology.boosted import predicted
from emplot.world.chronology.features import Columns, context_features, segment_features
from emplot.world.chronology.segments import Floats, Mask, Segments, segments_of

EARLIER = 0.5  # The probability from which a segment is marked: more likely than not.
EARLIER_BY_TENSE = 0.2  # Enough for narration in a perfect tense, which grammar already puts earlier; chosen on dev.
EARLIER_AGAINST_TENSE = 0.85  # Needed for speech outside a tale that has no past tense; chosen on dev.


def find_analepses(story: Story) -> list[Span]:
    """In order, and without overlap."""
    if not story.parse.tokens:
        return []
    segments = segments_of(story)
    marked = _marked(story, segments).tolist()
    runs = [list(run) for earlier, run in groupby(range(len(marked)), marked.__getitem__) if earlier]
    return [segments.span(run[0], run[-1]) for run in runs]


def _marked(story: Story, segments: Segments) -> Mask:
    """One segment between two marked ones of its paragraph, such as a speech tag, is marked with them."""
    columns = segment_features(story, segments)
    reported_past = (columns["supposed perfect"] > 0) & (columns["relayed"] > 0.5)
    by_tense = ((columns["anterior"] > 0) | reported_past) & ~segments.spoken
    talk = segments.spoken & ~segments.inner & (columns["finite"] > 0) & (columns["anterior"] == 0)
    needed = np.select([by_tense, talk], [EARLIER_BY_TENSE, EARLIER_AGAINST_TENSE], EARLIER)
    marked = _probabilities(story, segments, columns) >= needed
    marked[1:-1] |= marked[:-2] & marked[2:] & (segments.paragraph[:-2] == segments.paragraph[2:])
    return marked


def _probabilities(story: Story, segments: Segments, features: Columns) -> Floats:
    probe, columns = arrays("chronology/probe"), dict(features)
    columns["probe"] = expit(mean_states(story, segments) @ probe["weights"] + probe["bias"])
    columns |= context_features(predicted("flashbacks-1", columns), segments)
    return predicted("flashbacks-2", columns)


def mean_states(story: Story, segments: Segments) -> Vectors:
    states, stops = story.encoding.packed_states, segments.firsts + segments.sizes
    means = [
        states[first:stop].mean(axis=0, dtype=np.float32) for first, stop in zip(segments.firsts, stops, strict=True)
    ]
    return np.array(np.divide(means, STATE_SCALE), np.float32)
