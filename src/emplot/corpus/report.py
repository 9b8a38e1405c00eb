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

SpansByBook = dict[str, set[tuple[int, int]]]

# Graph warping is left out unless it was asked for: it takes longer than all the rest together.
_SHOWN: dict[Experiment, tuple[Representation, ...]] = {
    "genre": ("plot", "series", "series+topics", "global", "tfidf"),
    "shuffle": ("plot", "series", "series+topics"),
    "reorder": ("plot", "series", "series+topics"),
}


def write_corpus_report(
    queries: CorpusQueries, file: Path, *, by: Representation, column: str, with_text: bool | None
) -> None:
    """Write the corpus report to the file. With `with_text=None`, one that was written without passages stays so."""
    if with_text is None:
        with_text = not withholds_all_text(file)
        if not with_text:
            log.info("%s: kept from before: --no-text (--text brings the passages back).", file)
    write_targets({file: corpus_report(queries, file, by=by, column=column, with_text=with_text)}, is_corpus_report)


def corpus_report(
    queries: CorpusQueries, file: Path, *, by: Representation, column: str, with_text: bool, back_link: str = ""
) -> str:
    """The page, with links that hold if it is written to `file`. An experiment with too few books is left out.

    `back_link` is the address of a page to which it leads back.
    """
    results: list[ExperimentResult] = []
    for experiment, shown in _SHOWN.items():
        if len(queries.groups(experiment, column)) >= (2 if experiment == "genre" else 1):
            asked = [by] if experiment == "genre" and by not in shown else []
            results += queries.evaluate(experiment, [Variant(each) for each in (*shown, *asked)], column=column)
    corpus = queries.represent(by)
    arcs = corpus if by == "plot" else queries.represent("plot")
    corpus_map, repertoire = map_corpus(corpus), queries.motifs(column)
    neighbours = _neighbours(queries, corpus, corpus_map)
    spans = _linked_spans(queries.names, neighbours, repertoire)
    groups = queries.groups("genre", column)
    if len(groups) < 2:  # They are too small for an experiment, but the map still shows them apart.
        groups = queries.groups("genre", column, least=2)
    findings = CorpusFindings(
        title=queries.books.folder.resolve().name,
        by=by,
        column=column.lower().strip(),
        books=tuple(_book_entry(queries, k, file, neighbours[k], spans[name]) for k, name in enumerate(queries.names)),
        map=corpus_map,
        arcs=arcs.shapes,
        pairs=_pairs(arcs, corpus_map),
        groups={name: len(indices) for name, indices in groups.items()},
        confounds=queries.confounds(groups, column),
        results=tuple(results),
        repertoire=repertoire,
    )
    return corpus_html(findings, with_text=with_text, back_link=back_link)


def _neighbours(
    queries: CorpusQueries, corpus: RepresentedCorpus, corpus_map: CorpusMap
) -> list[tuple[Neighbour, ...]]:
    explainer, with_scenes = Explainer(corpus, queries.books), len(queries.books) <= FULLY_EXPLAINED
    found = []
    for index, (others, distances) in enumerate(
        zip(corpus_map.neighbours.tolist(), corpus_map.distances.tolist(), strict=True)
    ):
        near = zip(others, distances, strict=True)
        found.append(
            tuple(explainer.neighbour(index, other, distance, with_scenes=with_scenes) for other, distance in near)
        )
        progress.report("Explaining neighbours", index + 1, len(queries.books))
    return found


def _pairs(arcs: RepresentedCorpus, corpus_map: CorpusMap) -> tuple[BookPair, ...]:
    """Every two books; in a large corpus, only those of which one is among the other's nearest."""
    if len(arcs.shapes) <= FULLY_EXPLAINED:
        distances = {pair: corpus_map.table[pair] for pair in combinations(range(len(arcs.shapes)), 2)}
    else:
        distances = {
            (min(index, other), max(index, other)): corpus_map.distances[index, rank]
            for index, others in enumerate(corpus_map.neighbours.tolist())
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


def _linked_spans(
    names: Sequence[str], neighbours: Sequence[Sequence[Neighbour]], repertoire: Repertoire
) -> SpansByBook:
    """The scenes and passages that the page links to, by the name of their book."""
    spans: SpansByBook = defaultdict(set)
    for name, nearest in zip(names, neighbours, strict=True):
        for neighbour in nearest:
            spans[name].update((pair.own.start, pair.own.end) for pair in neighbour.scenes)
            spans[neighbour.name].update((pair.other.start, pair.other.end) for pair in neighbour.scenes)
    passages: list[MotifExample] = [passage for motif in repertoire.kinds for passage in motif.passages]
    passages += [passage for sequence in repertoire.sequences for example in sequence.examples for passage in example]
    for passage in passages:
        spans[passage.book].add((passage.start, passage.end))
    return spans


def _book_entry(
    queries: CorpusQueries,
    index: int,
    file: Path,
    neighbours: tuple[Neighbour, ...],
    spans: Collection[tuple[int, int]],
) -> BookEntry:
    entry, book, metadata = queries.books.entries[index], queries.books[index], queries.metadata[index]
    folder, title = queries.books.folder / entry.name, metadata.get("title") or entry.title
    link = _link(folder / REPORT, file, {} if title == entry.title else {"title": title})
    return BookEntry(
        name=entry.name,
        title=title,
        link=link,
        columns={name: cell for name, cell in metadata.items() if name not in ("file", "title")},
        stations=tuple((scene, book.landmarks[scene].chapter) for scene in scene_at_stations(book)),
        neighbours=neighbours,
        addresses=passage_addresses(queries.books.plot(index).text, spans) if link and spans else {},
        with_text=BookFolder(folder).with_text,
    )


def _link(report: Path, file: Path, parameters: dict[str, str]) -> str | None:
    """The URL of a book's report, with the way back as a parameter: see report/assets/way_back.js."""
    return (
        f"{_relative_url(file, report)}?{urlencode({'corpus': _relative_url(report, file), **parameters})}"
        if report.exists()
        else None
    )


def _relative_url(start: Path, target: Path) -> str:
    try:
        return quote(os.fsencode(Path(os.path.relpath(target.resolve(), start.resolve().parent)).as_posix()))
    except ValueError:  # They lie on two drives.
        return target.resolve().as_uri()
