"""The corpus report: one HTML file that works from disk."""

import base64
import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from emplot.comparison.arc import FACETS, LEEWAY, STATIONS
from emplot.comparison.arrays import Floats
from emplot.comparison.atlas import Atlas
from emplot.comparison.experiments import BOOKS_A_DRAW, DRAWS, Outcome
from emplot.comparison.motifs.motif import Repertoire
from emplot.model.version import __version__
from emplot.output import palette

ARC_STEPS = 20  # To a standard deviation. A value then fits a byte, and ten thousand arcs fit a page.

_HERE = Path(__file__).parent
_SCRIPTS = ("page.js", "map.js", "arcs.js", "start.js")


@dataclass(frozen=True, slots=True)
class Entry:
    """A book. `link` leads to its own report; `stations` has the scene and the chapter at each station of its arc."""

    name: str
    title: str
    link: str | None
    columns: Mapping[str, str]
    stations: tuple[tuple[int, str | None], ...]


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
    """`with_text=False` leaves out the passages, and keeps where they are."""
    pages = Environment(
        loader=FileSystemLoader(_HERE / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    script = "\n".join(map(_asset, _SCRIPTS))
    return pages.get_template("corpus.html").render(
        findings=findings,
        books={book.name: book for book in findings.books},
        data=_data(findings),
        with_text=with_text,
        colours=(*palette.CAST, palette.MINOR),
        style=Markup(_asset("corpus.css")),
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        draws=DRAWS,
        books_a_draw=BOOKS_A_DRAW,
        version=__version__,
    )


def _asset(name: str) -> str:
    return (_HERE / "assets" / name).read_text(encoding="utf-8")


def _data(findings: Findings) -> dict[str, object]:
    atlas = findings.atlas
    arcs = np.rint(np.stack(findings.arcs) * ARC_STEPS).clip(-127, 127).astype(np.int8)
    books = [
        {
            "name": book.name,
            "title": book.title,
            "link": book.link,
            "columns": list(book.columns.items()),
            "stations": book.stations,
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
