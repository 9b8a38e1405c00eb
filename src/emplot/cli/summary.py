"""The few lines that end the analysis of a book: who and what it is about, and where its files are."""

import shlex
from collections.abc import Iterator
from pathlib import Path

from emplot.analysis.folder import CAST, PLOT, REPORT
from emplot.corpus.order import counted
from emplot.model.plot import Plot

CHARACTERS_NAMED = 6
EVENTS_TOLD = 5
LANGUAGES = {"en": "English", "de": "German"}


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
        yield f"Next    emplot why {_quoted(folder)} {explained[-1]}"


def _who(plot: Plot) -> str:
    named = plot.characters[:CHARACTERS_NAMED]
    groups = [", ".join(x.name for x in named if x.role == role) for role in ("main", "supporting")]
    more = len(plot.characters) - len(named)
    return ("; with ".join(filter(None, groups)) or "No characters were found.") + (f" and {more} more" if more else "")


def _quoted(path: Path) -> str:
    """Double quotation marks work in every shell, Windows' included."""
    plain = path.as_posix()
    return plain if shlex.quote(plain) == plain else f'"{plain}"'
