"""What `emplot analyze` says of its results: who and what a book is about, and where its files are."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from emplot.analysis.record import CAST, PLOT, REPORT
from emplot.cli.terminal import complain, printable
from emplot.corpus.order import Outcome, counted
from emplot.model import progress
from emplot.model.plot import Plot
from emplot.output.plot_json import load
from emplot.output.shell import shell_word

CHARACTERS_NAMED = 6
EVENTS_TOLD = 5
LANGUAGES = {"en": "English", "de": "German"}
STATES = {"done": "analysed", "unchanged": "unchanged", "waiting": "waiting for answers", "failed": "failed"}


def tell_of_one(outcome: Outcome, out: Path) -> None:
    if outcome.state == "failed":
        complain(f"error: {outcome.message}")
    if outcome.state == "unchanged" and not outcome.message:
        complain("Nothing has changed since the last run; --force analyses the book again.")
    if outcome.state in ("done", "unchanged"):
        print(*map(printable, summary(load(out / outcome.name), out / outcome.name)), sep="\n", flush=True)


def tell_of_many(settled: Sequence[Outcome], running: Iterable[Outcome], total: int, out: Path) -> list[Outcome]:
    """A line for each book as it ends, and then the count. Failures are named again there, where they are seen."""
    outcomes = list(settled)
    for outcome in settled:
        _tell_briefly(outcome)
    progress.report(counted(total, "book"), 0, total)
    for done, outcome in enumerate(running, 1):
        outcomes.append(outcome)
        progress.report(counted(total, "book"), done, total)
        _tell_briefly(outcome)
    counts = {word: sum(outcome.state == state for outcome in outcomes) for state, word in STATES.items()}
    print(f"{len(outcomes)} books: {', '.join(f'{count} {word}' for word, count in counts.items() if count)}.")
    if counts["analysed"] or counts["unchanged"]:
        print(printable(f"Each book's report is {out / '<name>' / REPORT}"), flush=True)
    if failed := sorted(outcome.name for outcome in outcomes if outcome.state == "failed"):
        complain(f"Failed: {', '.join(failed)}. Run the same command again once they are mended.")
    return outcomes


def _tell_briefly(outcome: Outcome) -> None:
    if outcome.state == "done":
        print(printable(f"{outcome.name}: {outcome.message}"), flush=True)
    elif outcome.state == "failed":
        complain(f"error: {outcome.message}")


def summary(plot: Plot, folder: Path) -> Iterator[str]:
    yield plot.title + (f", by {plot.author}" if plot.author else "")
    counts = {
        "word": len(plot.text.split()),
        "chapter": len(plot.chapters),
        "scene": len(plot.scenes),
        "character": len(plot.characters),
        "event": len(plot.events),
        "causal link": sum(link.kind == "causal" for link in plot.links),
    }
    yield ", ".join([LANGUAGES[plot.language], *(counted(n, thing) for thing, n in counts.items() if n)])
    yield ""
    yield f"Who     {_who(plot)}"
    weightiest = sorted(range(len(plot.events)), key=lambda place: -plot.events[place].importance)[:EVENTS_TOLD]
    for number, place in enumerate(sorted(weightiest)):
        yield f"{'' if number else 'What':8}{plot.events[place].text}"
    yield ""
    yield f"Report  {folder / REPORT}"
    yield f"Data    {folder / PLOT}"
    yield f"Cast    {folder / CAST} (correct it and run again)"
    effects = {link.effect for link in plot.links if link.kind == "causal"}
    if explained := [plot.events[place].id for place in sorted(weightiest) if plot.events[place].id in effects]:
        yield f"Next    emplot why {shell_word(folder)} {explained[-1]}"


def _who(plot: Plot) -> str:
    named = plot.characters[:CHARACTERS_NAMED]
    groups = [", ".join(x.name for x in named if x.role == role) for role in ("main", "supporting")]
    more = len(plot.characters) - len(named)
    return ("; with ".join(filter(None, groups)) or "No characters were found.") + (f" and {more} more" if more else "")
