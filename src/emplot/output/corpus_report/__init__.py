"""The corpus report: one HTML file that works from disk."""

import base64
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from emplot.comparison.arc import FACETS, LEEWAY, STATIONS
from emplot.comparison.arrays import Floats
from emplot.comparison.atlas import Atlas
from emplot.comparison.experiments import BOOKS_A_DRAW, DRAWS, Outcome
from emplot.comparison.motifs.motif import Repertoire
from emplot.model.version import __version__
from emplot.output import palette
from emplot.output.page import page_html
from emplot.output.wordless import chapter_number

ARC_STEPS = 20  # To a unit of a shape. A value then fits a byte, and ten thousand arcs fit a page.


@dataclass(frozen=True, slots=True)
class Entry:
    """A book. `link` leads to its own report; `stations` has the scene and the chapter at each station of its arc.

    `with_text` is false for a book whose own report leaves out its wording.
    """

    name: str
    title: str
    link: str | None
    columns: Mapping[str, str]
    stations: tuple[tuple[int, str | None], ...]
    with_text: bool = True

    def chapter(self, title: str | None) -> str | None:
        """As much of a chapter's title as may be shown."""
        return title if self.with_text else chapter_number(title)


@dataclass(frozen=True, slots=True, kw_only=True)
class Findings:
    """`atlas` is by the representation `by`, and `arcs` always by `plot`. `column` groups the books."""

    title: str
    by: str
    column: str
    books: tuple[Entry, ...]
    atlas: Atlas
    arcs: Sequence[Floats]
    outcomes: tuple[Outcome, ...]
    repertoire: Repertoire


def corpus_html(findings: Findings, *, with_text: bool = True) -> str:
    """`with_text=False` leaves out the passages of all books, and keeps where they are."""
    if not with_text:
        findings = replace(findings, books=tuple(replace(book, with_text=False) for book in findings.books))
    return page_html(
        __package__,
        "corpus.html",
        styles=("corpus",),
        scripts=("page", "map", "arcs", "start"),
        data=_data(findings),
        findings=findings,
        books={book.name: book for book in findings.books},
        with_text=with_text,
        draws=DRAWS,
        books_a_draw=BOOKS_A_DRAW,
        version=__version__,
    )


def _data(findings: Findings) -> dict[str, object]:
    atlas = findings.atlas
    arcs = np.rint(np.stack(findings.arcs) * ARC_STEPS).clip(-127, 127).astype(np.int8)
    books = [
        {
            "name": book.name,
            "title": book.title,
            "link": book.link,
            "columns": list(book.columns.items()),
            "stations": [(scene, book.chapter(title)) for scene, title in book.stations],
            "point": [float(f"{value:.5g}") for value in atlas.points[place]],
            "neighbours": [
                [int(other), f"{distance:.3g}" if distance < 1000 else f"{distance:.0f}"]
                for other, distance in zip(atlas.neighbours[place], atlas.distances[place], strict=True)
            ],
        }
        for place, book in enumerate(findings.books)
    ]
    return {
        "books": books,
        "column": findings.column,
        "colours": len(palette.CAST),
        "facets": list(FACETS.items()),
        "stations": STATIONS,
        "leeway": LEEWAY,
        "steps": ARC_STEPS,
        "arcs": base64.b64encode(arcs.tobytes()).decode(),
    }
