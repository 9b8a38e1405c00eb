"""What `emplot analyze` says of its results: who and what a book is about, and where its files are."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from emplot.analysis.record import CAST, PLOT, REPORT
from emplot.cli.terminal import hanging_indent, print_stderr, printable
from emplot.corpus.job import Outcome, counted
from emplot.model import progress
from emplot.model.plot import Plot
from emplot.model.text import LANGUAGE_NAMES
from emplot.output.event_text import marked_text
from emplot.output.plot_json import load
from emplot.output.shell import shell_word
from emplot.output.summary import main_events, main_events_heading

CHARACTERS_NAMED = 6
STATES = {"done": "analysed", "unchanged": "unchanged", "waiting": "waiting for answers", "failed": "failed"}


def print_outcome(outcome: Outcome, out: Path) -> None:
    """For a run over one book: print its cast, main events and files, or why it failed."""
    if outcome.state == "failed":
        print_stderr(f"error: {outcome.message}")
    if outcome.state == "unchanged" and not outcome.message:
        print_stderr("Nothing has changed since the last run; --force analyses the book again.")
    if outcome.state in ("done", "unchanged"):
        _print_first_screen(load(out / outcome.name), out / outcome.name)


def print_outcomes(finished: Sequence[Outcome], running: Iterable[Outcome], total: int, out: Path) -> list[Outcome]:
    """For a run over many: print a line for each book as it ends, then the counts and the failures. Return all."""
    outcomes = list(finished)
    for outcome in finished:
        _print_line(outcome)
    progress.report(counted(total, "book"), 0, total)
    for done, outcome in enumerate(running, 1):
        outcomes.append(outcome)
        progress.report(counted(total, "book"), done, total)
        _print_line(outcome)
    counts = {word: sum(outcome.state == state for outcome in outcomes) for state, word in STATES.items()}
    print(f"{len(outcomes)} books: {', '.join(f'{count} {word}' for word, count in counts.items() if count)}.")
    if counts["analysed"] or counts["unchanged"]:
        print(printable(f"Each book's report is {out / '<name>' / REPORT}"), flush=True)
    if failed := sorted(outcome.name for outcome in outcomes if outcome.state == "failed"):
        print_stderr(f"Failed: {', '.join(failed)}. Run the same command again once they are mended.")
    return outcomes


def _print_line(outcome: Outcome) -> None:
    if outcome.state == "done":
        print(printable(f"{outcome.name}: {outcome.message}"), flush=True)
    elif outcome.state == "failed":
        print_stderr(f"error: {outcome.message}")


def _print_first_screen(plot: Plot, folder: Path) -> None:
    print(*map(printable, _about_book(plot)), sep="\n")
    if plot.events:
        print(f"\n{main_events_heading(plot)}")
    for event in main_events(plot):
        print(hanging_indent(f"  {event.id:5} ", marked_text(event)))
    print("", *map(printable, _next_steps(plot, folder)), sep="\n", flush=True)


def _about_book(plot: Plot) -> Iterator[str]:
    yield plot.title + (f", by {plot.author}" if plot.author else "")
    counts = {
        "word": len(plot.text.split()),
        "chapter": len(plot.chapters),
        "scene": len(plot.scenes),
        "character": len(plot.characters),
        "event": len(plot.events),
        "causal link": sum(link.kind == "causal" for link in plot.links),
    }
    yield ", ".join([LANGUAGE_NAMES[plot.language], *(counted(n, thing) for thing, n in counts.items() if n)])
    yield ""
    yield f"Who     {_cast_line(plot)}"


def _next_steps(plot: Plot, folder: Path) -> Iterator[str]:
    yield f"Report  {folder / REPORT}"
    yield f"Data    {folder / PLOT}"
    yield f"Cast    {folder / CAST}"
    yield f"Correct emplot open {shell_word(folder)}"
    if plot.events:
        yield f"Next    emplot summary {shell_word(folder)}"
    effects = {link.effect for link in plot.links if link.kind == "causal"}
    if explained := [event.id for event in main_events(plot) if event.id in effects]:
        yield f"        emplot why {shell_word(folder)} {explained[-1]}"


def _cast_line(plot: Plot) -> str:
    named = plot.characters[:CHARACTERS_NAMED]
    groups = [", ".join(x.name for x in named if x.role == role) for role in ("main", "supporting")]
    more = len(plot.characters) - len(named)
    return ("; with ".join(filter(None, groups)) or "No characters were found.") + (f" and {more} more" if more else "")
