"""`emplot compare`: the distance between every two books."""

import csv
import io
from pathlib import Path
from typing import Annotated

import typer

from emplot.cli.corpus_options import Background, By, Folder, SceneOrder


def compare(
    folder: Folder,
    by: By = "plot",
    order: SceneOrder = "told",
    out: Annotated[
        Path | None, typer.Option("-o", "--out", metavar="distances.csv", help="Default: standard output.")
    ] = None,
    background: Background = None,
) -> None:
    """Write the distance between every two books, as a square table."""
    from emplot.corpus.queries import CorpusQueries
    from emplot.output.export.csv_table import escape_formula
    from emplot.output.targets import write_targets

    queries = CorpusQueries(folder, background=background)
    table = io.StringIO()
    rows = csv.writer(table, lineterminator="\n")
    names = [escape_formula(name) for name in queries.names]
    rows.writerow(["name", *names])
    for name, distances in zip(names, queries.distances(by, order), strict=True):
        rows.writerow([name, *map("{:.7g}".format, distances.tolist())])
    if out is None or str(out) == "-":
        typer.echo(table.getvalue(), nl=False)
    else:
        write_targets({out: table.getvalue()})
