"""`emplot analyze`."""

import os
from collections.abc import Mapping
from contextlib import closing
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from emplot.causality.llm.source import CONCURRENCY
from emplot.cli.terminal import complain
from emplot.model.errors import InputError

if TYPE_CHECKING:
    from emplot.analysis.settings import Settings


class Device(StrEnum):
    cpu = "cpu"
    cuda = "cuda"


def _file(text: str, metavar: str = "FILE") -> Any:
    return typer.Option(help=text, metavar=metavar, readable=False)


def analyze(
    books: Annotated[
        list[Path],
        typer.Argument(
            metavar="BOOK_OR_FOLDER...", readable=False, help="Books, folders of books, or - for standard input."
        ),
    ],
    out: Annotated[
        Path, typer.Option("--out", "-o", metavar="DIR", readable=False, help="Each book gets a folder in this one.")
    ] = Path("out"),
    name: Annotated[
        str | None, typer.Option("--name", metavar="NAME", help="The name of the book's folder, if not its file's.")
    ] = None,
    lang: Annotated[str | None, typer.Option(metavar="en|de", help="The language; otherwise it is detected.")] = None,
    meta: Annotated[
        Path | None, _file("A table with the column `file`, and any of title, author, narrator, genre.")
    ] = None,
    chapters: Annotated[str | None, typer.Option(metavar="3-5", help="Only these chapters.")] = None,
    verbatim: Annotated[
        bool, typer.Option("--verbatim", help="Keep the text exactly as it is, so that outside offsets hold.")
    ] = False,
    narrator: Annotated[str | None, typer.Option(metavar="NAME", help='Who says "I" in the narration.')] = None,
    cast: Annotated[
        Path | None, _file("A corrected cast; otherwise cast.toml in the book's folder, if edited.")
    ] = None,
    booknlp: Annotated[Path | None, _file("Take characters and speakers from BookNLP's output.", "PATH")] = None,
    scenes: Annotated[Path | None, _file("Your own scene boundaries.")] = None,
    min_scene_words: Annotated[
        int | None, typer.Option(min=0, metavar="N", help="A shorter scene joins the next.")
    ] = None,
    norms: Annotated[Path | None, _file("Your own list of words with valence and arousal.")] = None,
    kinds: Annotated[Path | None, _file("Your own kinds of interaction, beside fight and erotic.")] = None,
    events: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="At most N events a book; otherwise it follows the length.")
    ] = None,
    edits: Annotated[
        Path | None, _file("Changes to events and links; otherwise edits.toml in the book's folder.")
    ] = None,
    no_causal: Annotated[bool, typer.Option("--no-causal", help="Leave out the causal graph.")] = False,
    no_bonds: Annotated[bool, typer.Option("--no-bonds", help="Allow a link between any two kinds of event.")] = False,
    llm: Annotated[
        str | None,
        typer.Option(metavar="PROVIDER:MODEL|batch:DIR", help="Let a language model make the causal graph."),
    ] = None,
    concurrency: Annotated[
        int, typer.Option(min=1, metavar="N", help="Requests to the language model at once.")
    ] = CONCURRENCY,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Only say how many requests and tokens --llm would take.")
    ] = False,
    no_text: Annotated[bool, typer.Option("--no-text", help="Leave the book's wording out of the report.")] = False,
    force: Annotated[bool, typer.Option("--force", help="Analyse unchanged books again.")] = False,
    jobs: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Books at once; otherwise it follows cores and memory.")
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask scheduler's workers.")
    ] = None,
    device: Annotated[Device | None, typer.Option(help="Where the encoder runs.  [default: cpu]")] = None,
) -> None:
    """Find the plot of a book, or of many.

    Writes DIR/<name>/ with report.html to read, plot.json to compute with, and cast.toml to correct.
    A book whose text, settings and corrections have not changed is skipped.
    """
    if dry_run and not llm:
        raise typer.BadParameter("it counts the requests of --llm, which is not given.", param_hint="--dry-run")
    if jobs and scheduler:
        raise typer.BadParameter("with --scheduler, the cluster's size decides.", param_hint="--jobs")
    if name is not None and (not name.strip(". ") or "/" in name or "\\" in name):
        raise typer.BadParameter("give a plain name, and choose the place with -o.", param_hint="--name")
    if device:
        os.environ["EMPLOT_DEVICE"] = device.value

    from emplot.analysis.checks import check_settings
    from emplot.analysis.folder import check_writable
    from emplot.analysis.settings import Settings, files_of
    from emplot.analysis.stages import settle_batch
    from emplot.cli.summary import tell_of_many, tell_of_one
    from emplot.corpus.meta import read_meta
    from emplot.corpus.run import plan, run
    from emplot.corpus.shelf import find_books, name_books

    try:
        settings = Settings(
            language=lang,  # type: ignore[arg-type]  # Settings checks it.
            narrator=narrator,
            verbatim=verbatim,
            chapters=chapters,
            min_scene_words=min_scene_words,
            causal=not no_causal,
            events=events,
            bonds=not no_bonds,
            llm=llm,
            concurrency=concurrency,
            cast=cast,
            edits=edits,
            scenes=scenes,
            norms=norms,
            kinds=kinds,
            booknlp=booknlp,
        )
    except InputError as error:
        complain(f"error: {error}")
        raise typer.Exit(2) from None
    found = find_books(books, out, [*files_of(settings).values(), *filter(None, [meta])])
    for flag, given in {"--name": name, "--scenes": scenes, "--edits": edits, "--booknlp": booknlp}.items():
        if given and len(found) > 1:
            raise typer.BadParameter(f"it is for one book, and there are {len(found)}.", param_hint=flag)
    named = {name: found[0]} if name else name_books(found, out)
    if dry_run:
        raise typer.Exit(_estimate(named, settings))
    check_writable(out)
    check_settings(settings)
    rows = read_meta(meta, named) if meta else {}
    orders, settled = plan(named, out, settings, rows, with_text=not no_text, force=force)
    with closing(run(orders, jobs=jobs, scheduler=scheduler)) as running:
        if len(named) == 1:
            outcomes = [*settled, *running]
            tell_of_one(outcomes[0], out)
        else:
            outcomes = tell_of_many(settled, running, len(orders), out)
    settle_batch(settings, (request for outcome in outcomes for request in outcome.requests))
    raise typer.Exit(int(any(outcome.state == "failed" for outcome in outcomes)))


def _estimate(books: Mapping[str, Path], settings: "Settings") -> int:
    """Print what a language model would be asked, and give the exit status."""
    from emplot.analysis.stages import read
    from emplot.causality.graph import event_limit
    from emplot.causality.llm.estimate import estimate, table

    estimates = {}
    for name, book in books.items():
        try:
            content = read(book, settings)[0].content
            estimates[name] = estimate(content, settings.events or event_limit(len(content.split())))
        except InputError as error:
            complain(f"error: {error}")
    if estimates:
        print(table(estimates))
    return int(len(estimates) < len(books))
