"""Our labelled stories as the narrative stages read them, and the matching of found events to labelled ones."""

from collections.abc import Iterator, Sequence
from typing import Any

from benchmarks.accuracy.story import match_events
from emplot.model.text import Span, Text
from emplot.narrative.stages import read_story
from emplot.narrative.story import Story
from training import story_labels


def labelled_stories() -> Iterator[tuple[dict[str, Any], Story]]:
    for gold in story_labels.labelled():
        yield gold, read_story(Text(gold["text"], gold["lang"]))


def matched(gold: dict[str, Any], found: Sequence[Span]) -> dict[int, int]:
    """For each found event that tells a labelled one, the place of that one."""
    return match_events(gold["events"], [{"start": span.start, "end": span.end} for span in found])
