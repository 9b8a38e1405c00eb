"""`emplot analyze`."""

import os
from collections.abc import Callable
from contextlib import ExitStack, closing
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from emplot.analysis.garbage_collection import reduced_garbage_collection
from emplot.causality.llm.source import CONCURRENCY
from emplot.cli.terminal import print_stderr
from emplot.model.errors import InputError
from emplot.model.text import LANGUAGE_NAMES


class Device(StrEnum):
    """The values of `--device`."""

    cpu = "cpu"
    cuda = "cuda"


def _section(title: str) -> Callable[..., Any]:
    """Makes the options that `--help` lists under this title."""

    def option(text: str, metavar: str | None = None, *names: str, least: int | None = None) -> Any:
        return typer.Option(*names, help=text, metavar=metavar, min=least, readable=False, rich_help_panel=title)

    return option


_results, _book, _story, _causes, _work = map(
    _section, ["Results", "The book", "Cast and scenes", "The causal graph", "Running"]
)


@reduced_garbage_collection()
def analyze(
    books: Annotated[
        list[Path],
        typer.Argument(metavar="BOOK_OR_FOLDER", readable=False, help="Books, folders, or - for standard input."),
    ],
    out: Annotated[Path, _results("Each book gets a folder in this one.", "DIR", "--out", "-o")] = Path("out"),
    name: Annotated[str | None, _results("The name of the book's folder, if not its file's.", "NAME", "--name")] = None,
    text: Annotated[
        bool | None, _results("Whether the report holds the book's wording.", None, "--text/--no-text")
    ] = None,
    reset: Annotated[bool, _results("Forget the settings that the book's folder remembers.", None, "--reset")] = False,
    lang: Annotated[str | None, _book("The language; otherwise it is detected.", "|".join(LANGUAGE_NAMES))] = None,
    title: Annotated[str | None, _book("The title, in place of what the file says.", "TEXT")] = None,
    author: Annotated[str | None, _book("The author, in place of what the file says.", "NAME")] = None,
    meta: Annotated[
        Path | None, _book("A table with the column file, and any of title, author, narrator, language, genre.", "FILE")
    ] = None,
    chapters: Annotated[str | None, _book("Only these chapters, counted from 1.", "3-5")] = None,
    verbatim: Annotated[
        bool | None,
        _book("Keep the text exactly as it is, so that outside offsets hold.", None, "--verbatim/--no-verbatim"),
    ] = None,
    narrator: Annotated[str | None, _story('Who says "I" in the narration.', "NAME")] = None,
    cast: Annotated[
        Path | None, _story("A corrected cast; otherwise cast.toml in the book's folder, if edited.", "FILE")
    ] = None,
    booknlp: Annotated[Path | None, _story("Take characters and speakers from BookNLP's output.", "PATH")] = None,
    scenes: Annotated[Path | None, _story("Your own scene boundaries.", "FILE")] = None,
    min_scene_words: Annotated[int | None, _story("Join a shorter scene to its neighbour.", "N", least=0)] = None,
    norms: Annotated[Path | None, _story("Your own list of words with valence and arousal.", "FILE")] = None,
    kinds: Annotated[Path | None, _story("Your own kinds of interaction, beside fight and erotic.", "FILE")] = None,
    events: Annotated[
        int | None, _causes("At most N events a book; otherwise it follows the length.", "N", least=1)
    ] = None,
    edits: Annotated[
        Path | None,
        _causes("Changes to events, places, times and relations; otherwise edits.toml in the book's folder.", "FILE"),
    ] = None,
    causal: Annotated[bool | None, _causes("Whether to make the causal graph.", None, "--causal/--no-causal")] = None,
    bonds: Annotated[
        bool | None, _causes("Forbid a link between kinds of event that have no bond.", None, "--bonds/--no-bonds")
    ] = None,
    llm: Annotated[
        str | None, _causes("Let a language model read the book; batch:DIR asks through files.", "PROVIDER:MODEL")
    ] = None,
    concurrency: Annotated[int, _causes("Requests to the language model at once.", "N", least=1)] = CONCURRENCY,
    dry_run: Annotated[
        bool, _causes("Only say how many requests and tokens --llm would take.", None, "--dry-run")
    ] = False,
    force: Annotated[bool, _work("Analyse unchanged books again.", None, "--force")] = False,
    jobs: Annotated[int | None, _work("Books at once; otherwise it follows cores and memory.", "N", least=1)] = None,
    scheduler: Annotated[str | None, _work("Run on this Dask scheduler's workers.", "ADDRESS")] = None,
    device: Annotated[Device | None, _work("cuda runs the sentence encoder on an NVIDIA GPU.", "cpu|cuda")] = None,
) -> None:
    """Find the plot of a book, or of many.

    Reads plain text, EPUB, HTML, TEI, Markdown, DOCX, ODT and PDF. Writes DIR/<name>/ with report.html to read,
    plot.json to compute with, and cast.toml to correct. A book whose text, settings and corrections have not changed is
    skipped.

    A book's folder remembers its settings, all but --chapters. A language model is only asked while --llm is given.
    """
    if dry_run and not llm:
        raise typer.BadParameter("it counts the requests of --llm, which is not given.", param_hint="--dry-run")
    if jobs and scheduler:
        raise typer.BadParameter("with --scheduler, the cluster's size decides.", param_hint="--jobs")
    if name is not None and (not name.strip(". ") or "/" in name or "\\" in name):
        raise typer.BadParameter("give a plain name, and choose the place with -o.", param_hint="--name")
    if device:
        os.environ["EMPLOT_DEVICE"] = device.value

    from emplot.analysis.settings import Settings, llm_source, single_book_setting
    from emplot.analysis.stages import settle_batch
    from emplot.cli.outcomes import print_outcome, print_outcomes
    from emplot.corpus.discovery import find_books
    from emplot.corpus.planning import RunOptions
    from emplot.corpus.run import Run
    from emplot.corpus.source_book import open_books

    try:
        settings = Settings(
            language=lang,  # type: ignore[arg-type]  # Settings checks it.
            title=title,
            author=author,
            narrator=narrator,
            verbatim=bool(verbatim),
            chapters=chapters,
            min_scene_words=min_scene_words,
            causal=causal is not False,
            events=events,
            bonds=bool(bonds),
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
        print_stderr(f"error: {error}")
        raise typer.Exit(2) from None
    switches = {"verbatim": verbatim, "causal": causal, "bonds": bonds}
    stated = frozenset(switch for switch, value in switches.items() if value is not None)
    options = RunOptions(
        out=out, settings=settings, stated=stated, with_text=text, name=name, meta=meta, reset=reset, force=force
    )
    found = find_books(books, out, options.files)
    if len(found) > 1 and (flag := "name" if name else single_book_setting(settings)):
        raise typer.BadParameter(f"it is for one book, and there are {len(found)}.", param_hint=f"--{flag}")
    with open_books(found) as opened_books, ExitStack() as stack:
        if source := llm_source(settings):
            from emplot.cli.cost import announce_cost, print_estimates  # It brings in all the code for language models.

            if dry_run:
                raise typer.Exit(print_estimates(opened_books, options, source))
        run = Run(opened_books, options)
        if source:
            maybe_on_workers = bool(scheduler) or (len(run.jobs) > 1 and jobs != 1)
            stack.enter_context(announce_cost(run.jobs, source, maybe_on_workers=maybe_on_workers))
        running = stack.enter_context(closing(run.outcomes(max_workers=jobs, scheduler=scheduler)))
        if len(opened_books) == 1:
            outcomes = [*run.finished, *running]
            print_outcome(outcomes[0], out)
        else:
            outcomes = print_outcomes(run.finished, running, len(run.jobs), out)
        settle_batch(settings, (request for outcome in outcomes for request in outcome.requests))
    raise typer.Exit(int(any(outcome.state == "failed" for outcome in outcomes)))
