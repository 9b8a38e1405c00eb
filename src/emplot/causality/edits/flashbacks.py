"""Adding and dropping flashbacks."""

from dataclasses import replace

from emplot.causality.edits.entries import FlashbackEdit
from emplot.causality.edits.search import PassageSearch
from emplot.causality.edits.targets import find_stretch
from emplot.model.text import Span, overlap
from emplot.narrative.story import Story


def edit_flashback(story: Story, edit: FlashbackEdit, search: PassageSearch) -> Story:
    """The story with a flashback added or dropped. A new flashback takes in those that it overlaps."""
    quoted = find_stretch(edit.passage, edit.until, search)
    span = search.whole_sentences(quoted)
    touched = [x for x in story.flashbacks if overlap(x, quoted if edit.drop and not edit.until else span)]
    flashbacks = [x for x in story.flashbacks if x not in touched]
    if not edit.drop:
        flashbacks.append(Span(min(x.start for x in (span, *touched)), max(x.end for x in (span, *touched))))
    elif edit.until:
        rests = (rest for x in touched for rest in (Span(x.start, span.start), Span(span.end, x.end)))
        flashbacks += [x for x in rests if any(map(str.isalnum, story.text.content[x.start : x.end]))]
    return replace(story, flashbacks=tuple(sorted(flashbacks, key=lambda x: x.start)))
