"""Where passages lie in story time. The scale is that of offsets: what is told in order lies where it is told."""

from collections.abc import Sequence

import numpy as np

from emplot.model.text import Span, index_at, within
from emplot.narrative.story import Story
from emplot.storage.features import FeatureTable
from emplot.storage.weights import trees
from emplot.world.chronology.analepses import find_analepses
from emplot.world.chronology.cues import has_cue
from emplot.world.chronology.frame_narrative import find_prologue
from emplot.world.chronology.reach import inner_telling, reach_features
from emplot.world.chronology.retold import find_retold_tale, is_about_strangers
from emplot.world.chronology.segments import SegmentValues

_ASIDE = 200  # Characters. A speech tag or a listener's question does not end an account.
_TALE, _CHAPTER = 1500, 20_000  # Characters: about the shortest telling, and a long chapter.
# Most flashbacks reach back either a moment or to before the book begins. So a short one goes to the beginning if its
# estimate is above the first of these, and otherwise stays. A tale's estimates between the other two are spread over
# the whole range. All three were chosen by cross-validation on the training novels.
_BACKSTORY, _RECENT, _REMOTE = 0.55, 0.3, 0.7
_FARTHEST = 0.98  # This leaves room for a life story to begin earlier still.


def estimate_story_times(story: Story, spans: Sequence[Span]) -> list[float]:
    """A time for each span, by `story.flashbacks`. The spans are in the order told, and ties keep that order."""
    length = len(story.text.content)
    framed = next((x for x in story.flashbacks if 2 * (x.end - x.start) > length), None)
    passages = find_analepses(story) if framed else story.flashbacks
    starts = np.array([span.start for span in spans], np.float64)
    times = starts.copy()
    tales = {number: tale for number, tale in enumerate(tales_of(story, passages, spans)) if tale}
    if tales:
        columns = reach_features(story, passages, [spans[number] for number in tales], list(tales.values()))
        estimates = np.zeros(len(spans))
        estimates[list(tales)] = trees("chronology/reach").predict(FeatureTable.from_columns(columns))
        for tale in set(tales.values()):
            own = [number for number in tales if tales[number] == tale]
            times[own] = _times_in(story, tale, starts[own], estimates[own])
    retold = None if framed else find_retold_tale(story)
    if retold and retold in story.flashbacks and is_about_strangers(story, retold):
        inside = (starts >= retold.start) & (starts < retold.end)
        times[inside] = starts[inside] - length
    if framed:
        times[(starts < framed.start) | (starts >= framed.end)] += 2 * length
    elif opening := find_prologue(story):
        # What the opening itself looks back on, such as how the account's teller came there, stays at the beginning.
        times[[span.start < opening.end and number not in tales for number, span in enumerate(spans)]] += 2 * length
    return [float(time) for time in times]


def tales_of(story: Story, passages: Sequence[Span], spans: Sequence[Span]) -> list[Span | None]:
    """For each span that lies mostly in the passages, the account that holds it: a telling or a run of passages."""
    runs: list[Span] = []
    for passage in passages:
        goes_on = runs and passage.start - runs[-1].end < _ASIDE
        runs.append(Span(runs.pop().start if goes_on else passage.start, passage.end))

    def is_earlier(span: Span) -> bool:
        first = index_at(span.start, passages)
        touching = {*within(span, passages), *(() if first is None else [passages[first]])}
        return 2 * sum(min(x.end, span.end) - max(x.start, span.start) for x in touching) > span.end - span.start

    def tale_of(span: Span) -> Span | None:
        telling = inner_telling(story, span)
        if telling and is_earlier(telling):
            return Span(telling.start, telling.end) if is_earlier(span) else None
        run = index_at((span.start + span.end) // 2, runs)
        return runs[run] if run is not None and is_earlier(span) else None

    return list(map(tale_of, spans))


def _times_in(story: Story, tale: Span, starts: SegmentValues, estimates: SegmentValues) -> SegmentValues:
    """The times of a tale's spans, which keep their order. A tale ends before the scene in which it is told."""
    length = tale.end - tale.start
    if length < _TALE:
        return starts * (1 - _FARTHEST) if estimates.mean() > _BACKSTORY else starts
    reaches = np.sort(np.interp(estimates, (_RECENT, _REMOTE), (0, _FARTHEST)))[::-1]
    if length < _CHAPTER:
        reaches = np.full(len(reaches), reaches.mean())
    if has_cue(story.parse, Span(tale.start, tale.start + _TALE), "birth"):
        # The story of a life begins before everything else, and runs on to where its end is estimated to be.
        reaches = np.maximum(reaches, np.interp(starts, (tale.start, tale.end), (1, reaches[-1])))
    told_in = story.scenes[index_at(max(0, tale.start - 1), story.scenes) or 0]
    return told_in.start * (1 - reaches) - 1
