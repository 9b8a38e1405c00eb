"""Moving the boundaries of scenes."""

from bisect import bisect_right
from collections.abc import Sequence

from emplot.causality.edits.entries import BoundaryEdit
from emplot.causality.edits.search import QuotationSearch
from emplot.causality.edits.targets import NoTarget, find_passage, find_scenes, unapplied_warning
from emplot.model.text import Span
from emplot.narrative.corrections.concordance import folded_words


def edit_boundaries(
    starts: Sequence[int], edits: Sequence[tuple[str, BoundaryEdit]], search: QuotationSearch
) -> tuple[tuple[int, ...], tuple[str, ...]]:
    """Where the scenes begin now, and a warning for each edit that does not fit. Each sees what those above it did."""
    warnings = []
    for where, edit in edits:
        try:
            starts = (_join_scene if edit.drop else _split_scene)(starts, edit.passage, search)
        except NoTarget as error:
            warnings.append(unapplied_warning(where, error))
    return tuple(starts), tuple(warnings)


def _join_scene(starts: Sequence[int], words: str, search: QuotationSearch) -> Sequence[int]:
    scenes = list(map(Span, starts, [*starts[1:], len(search.text.content)]))
    [number] = find_scenes(words, "", scenes, search)
    if number == 0:
        raise NoTarget(f"the passage {words!r} is in the first scene, which has none before it")
    return [*starts[:number], *starts[number + 1 :]]


def _split_scene(starts: Sequence[int], words: str, search: QuotationSearch) -> Sequence[int]:
    """Begin a scene at the words, unless one begins there already, if only with a divider or its chapter's heading."""
    passage, text = find_passage(words, search), search.text
    start, later = search.whole_sentences(passage).start, bisect_right(starts, passage.start)
    before = folded_words(text.content[starts[later - 1] : start])
    headings = (folded_words(chapter.title) for chapter in text.chapters if chapter.start == starts[later - 1])
    return starts if not before or before in headings else [*starts[:later], start, *starts[later:]]
