"""Frame narratives: a book's opening and close, between which its main story is told or remembered."""

from collections import Counter
from collections.abc import Set

import numpy as np
from scipy.sparse import csr_array

from emplot.model.story import Scene
from emplot.model.text import Span
from emplot.narrative.story import Story
from emplot.narrative.tellings.cues import cues_in
from emplot.narrative.tellings.narrators import FRAME_SHARE
from emplot.world.chronology.cues import has_cue
from emplot.world.chronology.segments import SegmentValues

_HANDOVER = 300  # Characters before the framed story, which is two or three sentences.


def find_framed_story(story: Story) -> Span | None:
    """The story inside a frame, which it precedes in story time. An opening that is not returned to is no frame."""
    return _told_story(story) or _remembered_story(story)


def find_prologue(story: Story) -> Span | None:
    """An opening in which one teller finds or hears the account of another, who tells all the rest.

    The book does not return to it, so the account is its main story and no flashback. But the opening happens later.
    """
    outer = [x for x in story.tellings if x.level == 1]
    if len(outer) != 2 or outer[0].end > FRAME_SHARE * len(story.text.content):
        return None
    last_words = story.parse.covering(Span(max(outer[0].end - _HANDOVER, 0), outer[0].end))
    hands_over = cues_in(story.parse, last_words) & {"reading", "manuscript", "tale"}
    return Span(0, outer[0].end) if hands_over else None


def _told_story(story: Story) -> Span | None:
    """What another tells between the first teller's opening and close, as a manuscript that is found and read."""
    outer, length = [x for x in story.tellings if x.level == 1], len(story.text.content)
    if len(outer) < 3 or outer[0].teller != outer[-1].teller:
        return None
    tellers = Counter[str | None]()
    for telling in outer[1:-1]:
        tellers[telling.teller] += telling.end - telling.start
    # Where the first teller comes back in between, or no one tells most of the book, narrators merely take turns.
    if outer[0].teller in tellers or max(tellers.values()) < (1 - 2 * FRAME_SHARE) * length:
        return None
    return Span(outer[0].end, outer[-1].start)


def _remembered_story(story: Story) -> Span | None:
    """A frame without a change of teller. It takes three signs, since a mistake would misplace a whole book.

    The opening ends with words that hand over to the past. One of the book's two most present people is not in it. And
    the book closes, without that person, in scenes that are more like the opening than like anything since.
    """
    scenes, length = story.scenes, len(story.text.content)
    leads = {who for who, _ in Counter(who for scene in scenes for who in scene.present).most_common(2)}
    for first in range(1, len(scenes) - 2):
        leads -= set(scenes[first - 1].present)
        if not leads or scenes[first].start > FRAME_SHARE * length:
            break
        last_words = Span(scenes[first].start - _HANDOVER, scenes[first].start)
        if has_cue(story.parse, last_words, "handover") and (close := _close(story, first, leads)):
            return Span(scenes[first].start, close.start)
    return None


def _close(story: Story, opening: int, absent: Set[str]) -> Scene | None:
    """The first of the last scenes that lack one of those people, and are most like one of the `opening` scenes."""
    likeness, close = _scene_likeness(story), None
    for number, scene in reversed(list(enumerate(story.scenes))[opening + 1 :]):
        late = scene.start > (1 - FRAME_SHARE) * len(story.text.content)
        earlier = likeness[number, :number]
        if not late or absent <= set(scene.present) or earlier[:opening].max() <= earlier[opening:].max():
            break
        close = scene
    return close


def _scene_likeness(story: Story) -> SegmentValues:
    """Scenes by scenes: the cosine of the words that they use, each weighted by its inverse document frequency."""
    vocabulary: dict[str, int] = {}
    cells = [
        (number, vocabulary.setdefault(word, len(vocabulary)))
        for number, words in enumerate(story.words)
        for word in sorted({*words.narration, *words.speech})
    ]
    rows, columns = np.array(cells, np.int64).reshape(-1, 2).T
    rarity = np.log(len(story.words) / np.bincount(columns))
    weighted = csr_array((rarity[columns], (rows, columns)), shape=(len(story.words), len(vocabulary) or 1))
    products = (weighted @ weighted.T).toarray()
    lengths = np.sqrt(products.diagonal()).clip(min=1)
    return np.asarray(products / np.outer(lengths, lengths))
