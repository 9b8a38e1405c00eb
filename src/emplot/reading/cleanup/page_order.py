"""Restores the order of pages that were printed two to a sheet, either in sequence or imposed as a booklet."""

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
    """What the top and bottom of a page show about its neighbours. The default is a blank page."""

    numbers: frozenset[int] = frozenset()
    chapter: int | None = None
    begins_new: bool = True
    runs_in: bool = False
    runs_out: bool = False


def in_reading_order(pages: Sequence[PrintedPage]) -> list[PrintedPage]:
    """The pages in the order in which their numbers count up and their sentences continue.

    `pages` has the left and the right half of each sheet in turn.
    """
    size, leading = size_and_leading(pages)
    edges_of_pages = [_page_edges(page, size, leading) for page in pages]
    best = max(
        _candidate_orders(len(pages)), key=lambda order: _order_score([edges_of_pages[index] for index in order])
    )
    return [pages[index] for index in best]


def _candidate_orders(count: int) -> Iterator[list[int]]:
    """The order as printed, and then that of a booklet for each size of gathering.

    A blank last side may be missing from the file.
    """
    yield list(range(count))
    padded = count + -count % 4
    for size in dict.fromkeys([padded, *range(4, min(padded, THICKEST_GATHERING + 1), 4)]):
        order = [
            start + offset for start in range(0, padded, size) for offset in _booklet_order(min(size, padded - start))
        ]
        yield [index for index in order if index < count]


def _booklet_order(count: int) -> list[int]:
    """The position at which each page of a gathering is printed.

    With eight pages, the sides have 8|1, 2|7, 6|3, 4|5.
    """
    first_half = [2 * side + 1 - side % 2 for side in range(count // 2)]
    return first_half + [index ^ 1 for index in reversed(first_half)]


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


def _order_score(edges_of_pages: Sequence[_PageEdges]) -> int:
    """Rewards consecutive page and chapter numbers, and penalises sentences that a page break tears apart."""
    consecutive = sum(any(number + 1 in b.numbers for number in a.numbers) for a, b in pairwise(edges_of_pages))
    consecutive += sum(a + 1 == b for a, b in pairwise(page.chapter for page in edges_of_pages if page.chapter))
    # A sentence may run on with a capital, but neither from a full stop nor onto a blank page or a heading.
    torn = sum(
        b.begins_new if a.runs_out else b.runs_in for a, b in pairwise([_PageEdges(), *edges_of_pages, _PageEdges()])
    )
    return NUMBER_WEIGHT * consecutive - torn
