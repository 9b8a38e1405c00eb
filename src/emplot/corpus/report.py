"""Gathering what the corpus report shows."""

import logging
import os
from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import combinations
from pathlib import Path
from urllib.parse import quote, urlencode

from emplot.analysis.record import REPORT, BookFolder
from emplot.comparison.arc import WARPING_WINDOW, scene_at_stations
from emplot.comparison.choices import Experiment, Representation, Variant
from emplot.comparison.corpus_map import CorpusMap, map_corpus
from emplot.comparison.experiments import ExperimentResult
from emplot.comparison.motifs.motif import MotifExample, Repertoire
from emplot.comparison.neighbours import Explainer, Neighbour, reasons_of
from emplot.comparison.representations import RepresentedCorpus
from emplot.comparison.warping import warping_path
from emplot.corpus.queries import CorpusQueries
from emplot.model import progress
from emplot.output.corpus_report import corpus_html
from emplot.output.corpus_report.addresses import passage_addresses
from emplot.output.corpus_report.findings import BookEntry, BookPair, CorpusFindings
from emplot.output.report_files import is_corpus_report, withholds_all_text
from emplot.output.targets import write_targets

log = logging.getLogger(__name__)

# Up to here, every pair is explained and neighbours have their scenes, in about two megabytes. The paper has 192 books.
FULLY_EXPLAINED = 200

Spans = dict[str, set[tuple[int, int]]]

# Graph warping is left out unless it was asked for: it takes longer than all the rest together.
_SHOWN: dict[Experiment, tuple[Representation, ...]] = {
    "genre": ("plot", "series", "series+topics", "global", "tfidf"),
    "shuffle": ("plot", "series", "series+topics"),
    "reorder": ("plot", "series", "series+topics"),
}


def write_corpus_report(
    study: CorpusQueries, file: Path, *, by: Representation, column: str, with_text: bool | None
) -> None:
    """With `with_text=None`, a report that was written without passages stays so."""
    if with_text is None:
        with_text = not withholds_all_text(file)
        if not with_text:
            log.info("%s: kept from before: --no-text (--text brings the passages back).", file)
    write_targets({file: corpus_report(study, file, by=by, column=column, with_text=with_text)}, is_corpus_report)


def corpus_report(
    study: CorpusQueries, file: Path, *, by: Representation, column: str, with_text: bool, back_link: str = ""
) -> str:
    """The page, with links that hold if it is written to `file`. An experiment with too few books is left out.

    `back_link` is the address of a page to which it leads back.
    """
    outcomes: list[ExperimentResult] = []
    for experiment, shown in _SHOWN.items():
        if len(study.groups(experiment, column)) >= (2 if experiment == "genre" else 1):
            asked = [by] if experiment == "genre" and by not in shown else []
            outcomes += study.evaluate(experiment, [Variant(each) for each in (*shown, *asked)], column=column)
    space = study.represent(by)
    arcs = space if by == "plot" else study.represent("plot")
    atlas, repertoire = map_corpus(space), study.motifs(column)
    neighbours = _neighbours(study, space, atlas)
    spans = _linked_spans(study.names, neighbours, repertoire)
    groups = study.groups("genre", column)
    if len(groups) < 2:  # They are too small for an experiment, but the map still shows them apart.
        groups = study.groups("genre", column, least=2)
    findings = CorpusFindings(
        title=study.books.folder.resolve().name,
        by=by,
        column=column.lower().strip(),
        books=tuple(_entry(study, k, file, neighbours[k], spans[name]) for k, name in enumerate(study.names)),
        map=atlas,
        arcs=arcs.shapes,
        pairs=_pairs(arcs, atlas),
        groups={name: len(places) for name, places in groups.items()},
        confounds=study.confounds(groups, column),
        results=tuple(outcomes),
        repertoire=repertoire,
    )
    return corpus_html(findings, with_text=with_text, back_link=back_link)


def _neighbours(study: CorpusQueries, space: RepresentedCorpus, atlas: CorpusMap) -> list[tuple[Neighbour, ...]]:
    explainer, with_scenes = Explainer(space, study.books), len(study.books) <= FULLY_EXPLAINED
    found = []
    for place, (others, distances) in enumerate(zip(atlas.neighbours.tolist(), atlas.distances.tolist(), strict=True)):
        near = zip(others, distances, strict=True)
        found.append(tuple(explainer.neighbour(place, other, apart, with_scenes=with_scenes) for other, apart in near))
        progress.report("Explaining neighbours", place + 1, len(study.books))
    return found


def _pairs(arcs: RepresentedCorpus, atlas: CorpusMap) -> tuple[BookPair, ...]:
    """Every two books; in a large corpus, only those of which one is among the other's nearest."""
    if len(arcs.shapes) <= FULLY_EXPLAINED:
        distances = {pair: atlas.table[pair] for pair in combinations(range(len(arcs.shapes)), 2)}
    else:
        distances = {
            (min(place, other), max(place, other)): atlas.distances[place, rank]
            for place, others in enumerate(atlas.neighbours.tolist())
            for rank, other in enumerate(others)
        }
    pairs = []
    for (first, second), distance in distances.items():
        a, b = arcs.shapes[first], arcs.shapes[second]
        pairs.append(
            BookPair(
                first, second, float(distance), reasons_of(arcs.features, a, b, warping_path(a, b, WARPING_WINDOW))
            )
        )
        progress.report("Explaining pairs", len(pairs), len(distances))
    return tuple(pairs)


def _linked_spans(names: Sequence[str], neighbours: Sequence[Sequence[Neighbour]], repertoire: Repertoire) -> Spans:
    """The scenes and passages that the page links to, by the name of their book."""
    spans: Spans = defaultdict(set)
    for name, nearest in zip(names, neighbours, strict=True):
        for neighbour in nearest:
            spans[name].update((pair.own.start, pair.own.end) for pair in neighbour.scenes)
            spans[neighbour.name].update((pair.other.start, pair.other.end) for pair in neighbour.scenes)
    passages: list[MotifExample] = [passage for kind in repertoire.kinds for passage in kind.passages]
    passages += [passage for sequence in repertoire.sequences for example in sequence.examples for passage in example]
    for passage in passages:
        spans[passage.book].add((passage.start, passage.end))
    return spans


def _entry(
    study: CorpusQueries, place: int, file: Path, neighbours: tuple[Neighbour, ...], spans: Collection[tuple[int, int]]
) -> BookEntry:
    card, book, facts = study.books.entries[place], study.books[place], study.metadata[place]
    folder, title = study.books.folder / card.name, facts.get("title") or card.title
    link = _link(folder / REPORT, file, {} if title == card.title else {"title": title})
    return BookEntry(
        name=card.name,
        title=title,
        link=link,
        columns={name: cell for name, cell in facts.items() if name not in ("file", "title")},
        stations=tuple((scene, book.landmarks[scene].chapter) for scene in scene_at_stations(book)),
        neighbours=neighbours,
        addresses=passage_addresses(study.books.plot(place).text, spans) if link and spans else {},
        with_text=BookFolder(folder).with_text,
    )


def _link(report: Path, file: Path, told: dict[str, str]) -> str | None:
    """To a book's report, which is told the way back: see report/assets/way_back.js."""
    return f"{_way(file, report)}?{urlencode({'corpus': _way(report, file), **told})}" if report.exists() else None


def _way(start: Path, target: Path) -> str:
    try:
        return quote(os.fsencode(Path(os.path.relpath(target.resolve(), start.resolve().parent)).as_posix()))
    except ValueError:  # They lie on two drives.
        return target.resolve().as_uri()
