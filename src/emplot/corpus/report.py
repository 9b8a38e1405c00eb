"""Gathering what the corpus report shows."""

import logging
import os
from pathlib import Path
from urllib.parse import quote

from emplot.analysis.record import REPORT, BookFolder
from emplot.comparison.arc import scene_at_stations
from emplot.comparison.atlas import atlas_of
from emplot.comparison.choices import Experiment, Representation, Variant
from emplot.comparison.experiments import Outcome
from emplot.corpus.study import Study
from emplot.output.corpus_report import Entry, Findings, corpus_html
from emplot.output.targets import write_targets
from emplot.output.written_pages import is_corpus_report, withholds_all_text

log = logging.getLogger(__name__)

# Graph warping is left out unless it was asked for: it takes longer than all the rest together.
_SHOWN: dict[Experiment, tuple[Representation, ...]] = {
    "genre": ("plot", "series", "series+topics", "global", "tfidf"),
    "shuffle": ("plot", "series", "series+topics"),
    "reorder": ("plot", "series", "series+topics"),
}


def write_corpus_report(study: Study, file: Path, *, by: Representation, column: str, with_text: bool | None) -> None:
    """With `with_text=None`, a report that was written without passages stays so."""
    if with_text is None:
        with_text = not withholds_all_text(file)
        if not with_text:
            log.info("%s: kept from before: --no-text (--text brings the passages back).", file)
    write_targets({file: corpus_report(study, file, by=by, column=column, with_text=with_text)}, is_corpus_report)


def corpus_report(study: Study, file: Path, *, by: Representation, column: str, with_text: bool) -> str:
    """The page, with links that hold if it is written to `file`. An experiment with too few books is left out."""
    outcomes: list[Outcome] = []
    for experiment, shown in _SHOWN.items():
        if len(study.groups(experiment, column)) >= (2 if experiment == "genre" else 1):
            asked = [by] if experiment == "genre" and by not in shown else []
            outcomes += study.evaluate(experiment, [Variant(each) for each in (*shown, *asked)], column=column)
    findings = Findings(
        title=study.books.folder.resolve().name,
        by=by,
        column=column.lower().strip(),
        books=tuple(_entry(study, place, file) for place in range(len(study.books))),
        atlas=atlas_of(study.space(by)),
        arcs=study.space("plot").shapes,
        outcomes=tuple(outcomes),
        repertoire=study.motifs(column),
    )
    return corpus_html(findings, with_text=with_text)


def _entry(study: Study, place: int, file: Path) -> Entry:
    card, book, row = study.books.cards[place], study.books[place], study.rows[place]
    columns = {"author": card.author or "", "language": card.language, "words": str(card.words)} | dict(row)
    return Entry(
        name=card.name,
        title=row.get("title") or card.title,
        link=_link(study.books.folder / card.name / REPORT, file),
        columns={name: cell for name, cell in columns.items() if cell and name not in ("file", "title")},
        stations=tuple((scene, book.landmarks[scene].chapter) for scene in scene_at_stations(book)),
        with_text=BookFolder(study.books.folder / card.name).with_text,
    )


def _link(target: Path, file: Path) -> str | None:
    if not target.exists():
        return None
    try:
        return quote(os.fsencode(Path(os.path.relpath(target.resolve(), file.resolve().parent)).as_posix()))
    except ValueError:  # They lie on two drives.
        return target.resolve().as_uri()
