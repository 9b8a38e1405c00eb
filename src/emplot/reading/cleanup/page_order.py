"""The order of pages that were printed two to a sheet: as they come, or folded into a booklet."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from emplot.reading.cleanup.margins import LARGER, SMALLER, PrintedPage, edge_lines, page_numbers, size_and_leading
from emplot.reading.draft import in_title_case
from emplot.reading.structure.headings import parse_numbered_heading

THICKEST_GATHERING = 64  # Pages. A thicker booklet is folded as one.
FEWEST_LINES = 3  # A page with fewer is a title page or a chapter's last, and no sentence runs on from it.
NUMBER_WEIGHT = 3  # Two pages or chapters that are numbered in a row weigh this many sentences that run on.


@dataclass(frozen=True, slots=True)
class _PageEdges:
    """What a page shows of its neighbours. The default is a blank page."""

    numbers: frozenset[int] = frozenset()
    chapter: int | None = None
    begins_new: bool = True
    runs_in: bool = False
    runs_out: bool = False


def in_reading_order(pages: Sequence[PrintedPage]) -> list[PrintedPage]:
    """The order in which the page numbers count up and the sentences run on. `pages` has each sheet's two halves."""
    size, leading = size_and_leading(pages)
    seams = [_page_edges(page, size, leading) for page in pages]
    best = max(_candidate_orders(len(pages)), key=lambda order: _order_score([seams[place] for place in order]))
    return [pages[place] for place in best]


def _candidate_orders(count: int) -> Iterator[list[int]]:
    """As they come, and then as a booklet in gatherings of each size. A blank last side may not have been saved."""
    yield list(range(count))
    whole = count + -count % 4
    for size in dict.fromkeys([whole, *range(4, min(whole, THICKEST_GATHERING + 1), 4)]):
        order = [start + x for start in range(0, whole, size) for x in _booklet_order(min(size, whole - start))]
        yield [place for place in order if place < count]


def _booklet_order(count: int) -> list[int]:
    """Where each page of a gathering is printed. Of eight, the sides have 8|1, 2|7, 6|3 and 4|5."""
    first_half = [2 * side + 1 - side % 2 for side in range(count // 2)]
    return first_half + [place ^ 1 for place in reversed(first_half)]


def _page_edges(page: PrintedPage, size: float, leading: float) -> _PageEdges:
    headings = [line.text for line in page.lines if line.size > size * LARGER]
    edges = [line for line in edge_lines(page, leading) if line.text not in headings]
    numbers = frozenset(number for line in edges for number in page_numbers(line))
    margins = [line for line in edges if page_numbers(line) or line.text.isupper() or in_title_case(line.text)]
    texts = [line.text for line in page.lines if line not in margins and line.size >= size * SMALLER]
    if not texts:
        return _PageEdges(numbers)
    chapter = next(
        (entry.number for entry in map(parse_numbered_heading, headings) if entry and entry.kind == "chapter"), None
    )
    runs_out = len(texts) >= FEWEST_LINES and texts[-1].rstrip("\"'“”‘’«»)]0123456789")[-1:] not in ".!?…*"
    return _PageEdges(numbers, chapter, texts[0] in headings, texts[0][0].islower(), runs_out)


def _order_score(seams: Sequence[_PageEdges]) -> int:
    counted = sum(any(number + 1 in b.numbers for number in a.numbers) for a, b in pairwise(seams))
    counted += sum(a + 1 == b for a, b in pairwise(page.chapter for page in seams if page.chapter))
    # A sentence may run on with a capital, but neither from a full stop nor onto a blank page or a heading.
    torn = sum(b.begins_new if a.runs_out else b.runs_in for a, b in pairwise([_PageEdges(), *seams, _PageEdges()]))
    return NUMBER_WEIGHT * counted - torn
