"""The corpus report: one HTML file that works from disk."""

from dataclasses import replace

from emplot.comparison.choices import LEAST_BOOKS
from emplot.comparison.confounds import describe_confound, describe_other_traits
from emplot.comparison.experiments import BOOKS_PER_DRAW, DRAWS
from emplot.comparison.significance import PERMUTATIONS
from emplot.model.text import LANGUAGE_NAMES
from emplot.model.version import __version__
from emplot.output.corpus_report.data import chart_name, page_data
from emplot.output.corpus_report.findings import CorpusFindings
from emplot.output.corpus_report.meanings import representation_meanings
from emplot.output.page import page_html

_REPORT = "emplot.output.report"
# They run as one module, in this order. The book report lends what draws and saves a chart.
_SCRIPTS = (
    *(f"{_REPORT}:dom", "corpus"),
    *(f"{_REPORT}:{name}" for name in ("chart", "saving")),
    *("state", "axes", "map", "pair", "arcs", "experiments", "search", "start"),
)


def corpus_html(findings: CorpusFindings, *, with_text: bool = True, back_link: str = "") -> str:
    """Render the corpus report. `with_text=False` leaves out the passages of all books, and keeps where they are."""
    if not with_text:
        findings = replace(findings, books=tuple(replace(book, with_text=False) for book in findings.books))
    return page_html(
        __package__,
        "corpus.html",
        styles=(f"{_REPORT}:charts", "corpus"),
        scripts=_SCRIPTS,
        data=page_data(findings),
        findings=findings,
        books={book.name: book for book in findings.books},
        with_text=with_text,
        back_link=back_link,
        cautions=[describe_confound(each, len(findings.groups)) for each in findings.confounds if each.coincides],
        all_clear=describe_other_traits(findings.confounds),
        representations=representation_meanings(),
        languages=LANGUAGE_NAMES,
        chart_name=chart_name,
        least_books=LEAST_BOOKS,
        draws=DRAWS,
        books_per_draw=BOOKS_PER_DRAW,
        permutations=PERMUTATIONS,
        version=__version__,
    )
