"""An inner tale as a whole. Its dialogue and its teller's remarks look like the present, and are part of the past."""

import numpy as np

from emplot.model.text import Span, index_at
from emplot.narrative.ranker import Mask
from emplot.narrative.story import Story
from emplot.world.chronology.cues import is_cued
from emplot.world.chronology.segments import Segments

# In the training novels, tales of the past are mostly marked by more than this, and diaries and reports by less.
_MOSTLY = 0.7
_HEADING = 500  # Characters: a chapter's title and its motto.


def with_whole_tales(story: Story, segments: Segments, marked: Mask) -> Mask:
    """Closes the gaps in a tale that is mostly marked, or that its chapter's title calls a confession.

    What the listeners say and do between its parts stays as it is.
    """
    told = segments.total(story.narration.listening) * 2 <= segments.sizes
    whole = marked.copy()
    for telling in (x for x in story.tellings if x.level > 1):
        confession = _confession(story, telling)
        tale = confession or telling
        own = np.flatnonzero(told & (segments.starts >= tale.start) & (segments.starts < tale.end))
        earlier = own[marked[own]]
        if len(earlier) and (confession or segments.sizes[earlier].sum() >= _MOSTLY * segments.sizes[own].sum()):
            whole[own[(own >= earlier[0]) & (own <= earlier[-1])]] = True
    return whole


def _confession(story: Story, telling: Span) -> Span | None:
    """The telling up to the end of its chapter, if it opens one with such a title."""
    number = index_at(telling.start, story.text.chapters)
    if number is None:
        return None
    chapter = story.text.chapters[number]
    if telling.start - chapter.start < _HEADING and is_cued(story.parse.language, chapter.title or "", "confession"):
        return Span(telling.start, min(telling.end, chapter.end))
    return None
