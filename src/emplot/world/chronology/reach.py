"""How far back a flashback goes, which Genette calls its reach: the share of the story so far that comes after it."""

from collections.abc import Sequence

import numpy as np

from emplot.model.story import Telling
from emplot.model.text import Span, within
from emplot.narrative.story import Story
from emplot.world.chronology.cues import CUES, cue_masks
from emplot.world.chronology.features import SegmentColumns
from emplot.world.chronology.segments import SegmentValues

_PARAGRAPH, _PAGE = 500, 2500  # Characters.


def reach_features(
    story: Story, passages: Sequence[Span], spans: Sequence[Span], tales: Sequence[Span]
) -> SegmentColumns:
    """The features of spans that lie in `passages` of flashback. `tales` has the whole account that holds each."""
    starts, ends = np.array([(span.start, span.end) for span in spans], np.float64).T
    tale_starts, tale_ends = np.array([(tale.start, tale.end) for tale in tales], np.float64).T
    columns = {
        "position": starts / len(story.text.content),
        "characters before": starts,
        "tale length": tale_ends - tale_starts,
        "into the tale": starts - tale_starts,
        "share of the tale": (starts - tale_starts) / (tale_ends - tale_starts).clip(min=1),
        "inner telling": np.array([inner_telling(story, span) is not None for span in spans], np.float64),
    }
    token_starts = np.array([token.start for token in story.parse.tokens])
    scopes = {
        "own": (starts, ends),
        "near": (starts - _PARAGRAPH, ends + _PARAGRAPH),
        "far": (starts - _PAGE, ends + _PAGE),
    }
    for name, marks in _token_marks(story, passages).items():
        totals = np.concatenate([[0], np.cumsum(marks)])
        for scope, bounds in scopes.items():
            first, stop = np.searchsorted(token_starts, bounds)
            columns[f"{scope} {name}"] = (totals[stop] - totals[first]) / (stop - first).clip(min=1)
    return columns


def inner_telling(story: Story, span: Span) -> Telling | None:
    """The outermost tale or letter in which the span begins."""
    return next((x for x in story.tellings if x.level == 2 and x.start <= span.start < x.end), None)


def _token_marks(story: Story, passages: Sequence[Span]) -> dict[str, SegmentValues]:
    masks = cue_masks(story.parse)
    marks = {name: masks[name] * 1.0 for name in CUES} | {"spoken": story.narration.spoken * 1.0}
    for name in ("earlier", "past_perfect", "past", "present_perfect", "present", "offstage", "onstage"):
        marks[name] = np.zeros(len(story.parse.tokens))
    for passage in passages:
        tokens = story.parse.covering(passage)
        marks["earlier"][tokens.start : tokens.stop] = 1
    for clause in story.clauses:
        if clause.tense in marks:
            marks[str(clause.tense)][clause.head] = 1
    # Whoever has not yet been in a scene of the main story most likely belongs to the time before it.
    seen: set[str] = set()
    for scene in story.scenes:
        tokens = story.parse.covering(scene)
        if 2 * marks["earlier"][tokens.start : tokens.stop].sum() < len(tokens):
            seen.update(scene.present)
        for mention in within(scene, story.mentions):
            first = story.parse.covering(mention).start
            marks["onstage" if mention.character in seen else "offstage"][first : first + 1] = 1
    return marks
