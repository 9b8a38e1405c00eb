"""The report: one HTML file that works from disk, with no network."""

from collections.abc import Mapping

from emplot.model.plot import Plot
from emplot.output.page import page_html
from emplot.output.palette import printed_colours
from emplot.output.redaction import without_wording
from emplot.output.report.data import report_data
from emplot.output.summary import main_events_heading

# These also run without a browser, in `export.figure`.
FIGURE_SCRIPTS = tuple(
    f"figure/{name}"
    for name in ("lettering", "paper", "axis", "bands", "courses", "storyline", "network", "causal", "order", "compose")
)
# They run as one module, in this order. A browser refuses imports between files on disk.
_SCRIPTS = (
    *("dom", "book", "way_back", "selection", "sharing", "chart", "saving", "series"),
    *("spans", "overview", "summary", "tellers", "chronology", "places", "storyline"),
    *("relations", "warmth", "network", "character", "causal_layout", "causal", "causal_map"),
    *(*FIGURE_SCRIPTS, "figure/dialog"),
    *("reader", "details", "printing"),
)
_EDITING = tuple(
    f"editing/{name}" for name in ("requests", "status", "preview", "forms", "marking", "linking", "tools", "questions")
)


def report_html(plot: Plot, *, with_text: bool = True, editing: Mapping[str, object] | None = None) -> str:
    """Render a book's report. With `editing`, the state of the server, it is the editable page of `emplot open`."""
    last = (*_EDITING, "start", "editing/view") if editing else ("correcting", "start")
    shown = plot if with_text else without_wording(plot)
    return page_html(
        __name__,
        "report.html",
        styles=("page", "charts", "side", "figure", *(["editing/editing"] if editing else [])),
        scripts=(*_SCRIPTS, *last),
        data=report_data(shown, plot.text) | {"editing": editing},
        editing=editing,
        plot=shown,
        figure_palette=printed_colours(),
        main_heading=main_events_heading(shown),
        words=len(plot.text.split()),
    )
