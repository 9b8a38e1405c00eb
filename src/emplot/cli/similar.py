"""`emplot similar`: the books nearest to one book, and why."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from emplot.cli.corpus_options import AsJson, Background, By, Folder, SceneOrder, print_json
from emplot.cli.terminal import printable
from emplot.comparison.choices import Variant

if TYPE_CHECKING:
    from emplot.comparison.neighbours import Neighbour, SceneReference


def similar(
    folder: Folder,
    name: Annotated[str, typer.Argument(metavar="NAME", help="The book's name, as its folder has it, or its title.")],
    by: By = "plot",
    order: SceneOrder = "told",
    count: Annotated[int, typer.Option("-n", "--count", min=1, metavar="N", help="How many books.")] = 5,
    background: Background = None,
    as_json: AsJson = False,
) -> None:
    """Show the books nearest to one book, with the features that make them close and the scenes that align."""
    from emplot.corpus.queries import CorpusQueries

    queries = CorpusQueries(folder, background=background)
    neighbours = queries.similar(name, by, count, order)
    entry = queries.books.entries[queries.find_book(name)]
    if as_json:
        print_json({"name": entry.name, "by": by, "order": order, "neighbours": neighbours})
        return
    typer.echo(printable(f"Nearest to {entry.title} ({entry.name}), by {Variant(by, order=order).label}:"))
    for rank, neighbour in enumerate(neighbours, start=1):
        typer.echo("\n" + "\n".join(map(printable, _lines(rank, neighbour))))


def _lines(rank: int, neighbour: "Neighbour") -> Iterator[str]:
    yield f"{rank}. {neighbour.title} ({neighbour.name}), distance {neighbour.distance:.4g}"
    yield f"   Alike: {'; '.join(neighbour.alike) or 'nothing stands out in both'}"
    if neighbour.unlike:
        yield f"   Differs: {'; '.join(neighbour.unlike)}"
    for pair in neighbour.scenes:
        yield f"   Scenes that align, both high in {', '.join(pair.shared)}"
        yield f"     here,  {_scene(pair.own)}"
        yield f"     there, {_scene(pair.other)}"


def _scene(scene: "SceneReference") -> str:
    return f"scene {scene.scene + 1}{f' ({scene.chapter})' if scene.chapter else ''}: {scene.opening}"
