"""`emplot analyze`."""

import os
from collections.abc import Iterable, Sequence
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from emplot.cli.terminal import complain, printable
from emplot.model import progress

if TYPE_CHECKING:
    from emplot.corpus.order import Outcome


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
    if llm and no_causal:
        raise typer.BadParameter(
            "a language model only makes the causal graph, which --no-causal leaves out.", param_hint="--llm"
        )
    if jobs and scheduler:
        raise typer.BadParameter("with --scheduler, the cluster's size decides.", param_hint="--jobs")
    if name is not None and (not name.strip(". ") or "/" in name or "\\" in name):
        raise typer.BadParameter("give a plain name, and choose the place with -o.", param_hint="--name")
    if device:
        os.environ["EMPLOT_DEVICE"] = device.value

    from emplot.analysis.folder import check_writable
    from emplot.analysis.settings import Settings, files_of
    from emplot.corpus.meta import read_meta
    from emplot.corpus.run import plan, run
    from emplot.corpus.shelf import find_books, name_books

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
        cast=cast,
        edits=edits,
        scenes=scenes,
        norms=norms,
        kinds=kinds,
        booknlp=booknlp,
    )
    check_writable(out)
    found = find_books(books, out, [*files_of(settings).values(), *filter(None, [meta])])
    for flag, given in {"--name": name, "--scenes": scenes, "--edits": edits, "--booknlp": booknlp}.items():
        if given and len(found) > 1:
            raise typer.BadParameter(f"it is for one book, and there are {len(found)}.", param_hint=flag)
    named = {name: found[0]} if name else name_books(found, out)
    rows = read_meta(meta, named) if meta else {}
    orders, settled = plan(named, out, settings, rows, with_text=not no_text, force=force)
    running = run(orders, jobs=jobs, scheduler=scheduler)
    outcomes = (
        _tell_of_one([*settled, *running][0], out)
        if len(named) == 1
        else _tell_of_many(settled, running, len(orders), out)
    )
    if waiting := {outcome.message: None for outcome in outcomes if outcome.state == "waiting"}:
        complain(list(waiting)[-1])
    if any(outcome.state == "failed" for outcome in outcomes):
        raise typer.Exit(3 if waiting else 1)
    raise typer.Exit(3 if waiting else 0)


def _tell_of_one(outcome: "Outcome", out: Path) -> list["Outcome"]:
    from emplot.cli.summary import summary
    from emplot.output.plot_json import load

    if outcome.state == "failed":
        complain(f"error: {outcome.message}")
    if outcome.state == "unchanged":
        complain("Nothing has changed since the last run; --force analyses the book again.")
    if outcome.state in ("done", "unchanged"):
        print(*map(printable, summary(load(out / outcome.name), out / outcome.name)), sep="\n")
    return [outcome]


def _tell_of_many(settled: Sequence["Outcome"], running: Iterable["Outcome"], total: int, out: Path) -> list["Outcome"]:
    """A line for each book as it ends, and then the count. Failures are named again there, where they are seen."""
    outcomes = list(settled)
    for outcome in settled:
        if outcome.state == "failed":
            complain(f"error: {outcome.message}")
    progress.report(f"{total} books", 0, total)
    for done, outcome in enumerate(running, 1):
        outcomes.append(outcome)
        progress.report(f"{total} books", done, total)
        if outcome.state == "done":
            print(printable(f"{outcome.name}: {outcome.message}"), flush=True)
        elif outcome.state == "failed":
            complain(f"error: {outcome.message}")
    words = {"done": "analysed", "unchanged": "unchanged", "waiting": "waiting for answers", "failed": "failed"}
    counts = {word: sum(outcome.state == state for outcome in outcomes) for state, word in words.items()}
    print(f"{len(outcomes)} books: {', '.join(f'{count} {word}' for word, count in counts.items() if count)}.")
    if counts["analysed"] or counts["unchanged"]:
        print(printable(f"Each book's report is {out / '<name>' / 'report.html'}"), flush=True)
    if failed := sorted(outcome.name for outcome in outcomes if outcome.state == "failed"):
        complain(f"Failed: {', '.join(failed)}. Run the same command again once they are mended.")
    return outcomes
