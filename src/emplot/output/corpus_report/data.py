"""What the page's script needs. It computes no distance and no reason, so that it cannot disagree with the commands."""

import base64
from dataclasses import asdict

import numpy as np

from emplot.comparison.arc import ARC_FEATURES, FACETS, STATIONS, WARPING_WINDOW
from emplot.comparison.arrays import Floats
from emplot.comparison.experiments import ExperimentResult
from emplot.comparison.neighbours import SceneReference
from emplot.output import palette
from emplot.output.corpus_report.colouring import colouring_of
from emplot.output.corpus_report.findings import BookEntry, CorpusFindings
from emplot.output.corpus_report.meanings import feature_meanings

ARC_STEPS = 20  # To a unit of a shape. A value then fits a byte, and ten thousand arcs fit a page.
MOST_BINS = 30

CorpusReportData = dict[str, object]


def page_data(findings: CorpusFindings) -> CorpusReportData:
    arcs = np.rint(np.stack(findings.arcs) * ARC_STEPS).clip(-127, 127).astype(np.int8)
    columns = dict.fromkeys(name for book in findings.books for name in book.columns)
    table = findings.map.table
    distances = np.sort(table[np.triu_indices(len(table), 1)])
    return {
        "title": findings.title,
        "by": findings.by,
        "column": findings.column,
        "books": _books(findings),
        "colourings": [(name, colouring_of([book.columns.get(name) for book in findings.books])) for name in columns],
        "colours": len(palette.CAST),
        "fidelity": findings.map.fidelity,
        "scale": _scale(distances, len(table)),
        **_pairs(findings, distances),
        "facets": list(FACETS.items()),
        "meanings": feature_meanings(findings.repertoire.books),
        "stations": STATIONS,
        "leeway": WARPING_WINDOW,
        "steps": ARC_STEPS,
        "arcs": base64.b64encode(arcs.tobytes()).decode(),
        "confounds": [each.trait for each in findings.confounds if each.coincides],
        "outcomes": [_result(result) for result in findings.results],
        "kinds": [
            (motif.language, motif.of, motif.name, list(motif.shares.items())) for motif in findings.repertoire.kinds
        ],
    }


def chart_name(result: ExperimentResult) -> str:
    """Part of an element's id, and of a saved file's name."""
    return f"{result.experiment}-{result.variant.by.replace('+', '-')}"


def _books(findings: CorpusFindings) -> list[CorpusReportData]:
    indices = {book.name: index for index, book in enumerate(findings.books)}

    def neighbours(book: BookEntry) -> list[CorpusReportData]:
        found: list[CorpusReportData] = []
        for near in book.neighbours:
            other = findings.books[indices[near.name]]
            scenes = [(pair.shared, _scene(book, pair.own), _scene(other, pair.other)) for pair in near.scenes]
            found.append({"index": indices[near.name], "alike": near.alike, "scenes": scenes})
        return found

    return [
        {
            "name": book.name,
            "title": book.title,
            "link": book.link,
            "columns": list(book.columns.items()),
            "stations": [(scene, book.chapter(title)) for scene, title in book.stations],
            "point": [float(f"{value:.5g}") for value in point],
            "neighbours": neighbours(book),
        }
        for book, point in zip(findings.books, findings.map.points, strict=True)
    ]


def _scene(book: BookEntry, scene: SceneReference) -> CorpusReportData:
    return {
        "scene": scene.scene,
        "chapter": book.chapter(scene.chapter),
        "opening": scene.opening if book.with_text else None,
        "address": book.address(scene.start, scene.end, scene.scene),
    }


def _pairs(findings: CorpusFindings, distances: Floats) -> CorpusReportData:
    """A row a pair: its books, its distance, the percentage of all pairs that lie farther apart, and its reasons."""
    reasons: dict[tuple[str, str], int] = {}
    rows = []
    for pair in findings.pairs:
        farther = len(distances) - int(np.searchsorted(distances, pair.distance * (1 + 1e-9), side="right"))
        alike = [reasons.setdefault(reason, len(reasons)) for reason in pair.reasons.alike]
        more = [[ARC_FEATURES.index(f) for f, second in pair.reasons.unlike if second == side] for side in (0, 1)]
        rows.append((pair.first, pair.second, _distance(pair.distance), 100 * farther // len(distances), alike, more))
    return {"pairs": rows, "reasons": list(reasons)}


def _scale(distances: Floats, books: int) -> CorpusReportData | None:
    """How the distances of all pairs of that many books are spread. One pair is no scale."""
    if len(distances) < 2:
        return None
    counts, edges = np.histogram(distances, min(MOST_BINS, round(2 * len(distances) ** (1 / 3)) + 2))
    least, median, most = map(_distance, np.percentile(distances, [0, 50, 100]))
    bins = {"counts": counts.tolist(), "edges": edges.tolist()}
    return {"books": books, "pairs": len(distances), "least": least, "median": median, "most": most, **bins}


def _distance(value: float) -> str:
    """To four digits, as `emplot similar` prints it."""
    return f"{value:.4g}" if value < 1000 else f"{value:.0f}"


def _result(result: ExperimentResult) -> CorpusReportData:
    return {
        "name": chart_name(result),
        "experiment": result.experiment,
        "by": result.variant.label,
        "books": sum(result.books.values()),
        "score": result.score,
        "interval": result.interval,
        "verdict": result.verdict,
        "boxes": [asdict(box) for box in result.boxes],
    }
