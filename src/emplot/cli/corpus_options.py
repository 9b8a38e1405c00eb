"""The arguments that the commands over an analysed folder share."""

from pathlib import Path
from typing import Annotated

import typer

from emplot.comparison.choices import Order, Representation

Folder = Annotated[Path, typer.Argument(metavar="DIR", help="The folder that `emplot analyze` wrote.")]
By = Annotated[Representation, typer.Option(help="How a book is represented.", case_sensitive=False)]
SceneOrder = Annotated[
    Order, typer.Option(help="Take the scenes as they are told, or as they happen in the story.", case_sensitive=False)
]
Meta = Annotated[
    Path | None,
    typer.Option(
        metavar="meta.csv", help="A table with the columns file and genre. Default: the one given to analyze."
    ),
]
Column = Annotated[str, typer.Option(metavar="NAME", help="The column of meta.csv that groups the books.")]
Background = Annotated[
    Path | None,
    typer.Option(
        metavar="DIR", help="Learn topics from these analysed books, or take them from a file of `emplot topics -o`."
    ),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def print_json(value: object) -> None:
    import msgspec

    typer.echo(msgspec.json.format(msgspec.json.encode(value)).decode())
