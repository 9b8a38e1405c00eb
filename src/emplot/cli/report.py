"""`emplot report`: one page about a whole corpus."""

from pathlib import Path
from typing import Annotated

import typer

from emplot.cli.corpus_options import Background, By, Column, Folder, Meta
from emplot.cli.terminal import printable


def report(
    folder: Folder,
    out: Annotated[Path | None, typer.Option("-o", "--out", metavar="FILE", help="Default: DIR/corpus.html.")] = None,
    meta: Meta = None,
    by: By = "plot",
    column: Column = "genre",
    background: Background = None,
    text: Annotated[
        bool | None,
        typer.Option("--text/--no-text", help="Whether it quotes passages. Default: as the report that it replaces."),
    ] = None,
) -> None:
    """Write the corpus report: a map of the books, their arcs, the experiments and the motifs, in one HTML file."""
    from emplot.corpus.queries import CorpusQueries
    from emplot.corpus.report import write_corpus_report

    file = out or folder / "corpus.html"
    write_corpus_report(CorpusQueries(folder, meta, background), file, by=by, column=column, with_text=text)
    typer.echo(printable(str(file)))
