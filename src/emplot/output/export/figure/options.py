"""What a user may choose about a figure."""

import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from difflib import get_close_matches
from math import isfinite
from typing import Literal

from emplot.model.arguments import ArgumentError
from emplot.model.plot import Plot
from emplot.output.graphs import GraphName

FigureName = Literal[GraphName, "order"]

FIGURE_FORMATS = ("svg", "pdf")
_ONLY_FOR: dict[str, tuple[FigureName, ...]] = {
    "panels": ("scenes",),
    "smooth": ("scenes",),
    "characters": ("scenes", "characters"),
    "top": ("scenes", "characters", "causal"),
    "possible": ("causal",),
}
_NAMES_OFFERED = 8


@dataclass(frozen=True, slots=True)
class FigureOptions:
    """The arguments of `export` that only a figure takes. The figure's scripts check their values."""

    panels: Sequence[str] | None = None
    characters: Sequence[str] | None = None
    chapters: str | None = None
    scenes: str | None = None
    smooth: float | None = None
    title: str | None = None
    size: str | None = None
    font_size: float | None = None
    key: bool = True


def check_figure_options(
    to: str,
    graph: str | None,
    options: FigureOptions,
    *,
    top: int | None,
    possible: bool,
    option_name: Callable[[str], str],
) -> None:
    """Refuse an option that would have no effect. `option_name` gives an option's name as the user writes it."""
    given = [field.name for field in fields(options) if getattr(options, field.name) != field.default]
    if to not in FIGURE_FORMATS:
        if graph == "order":
            raise ArgumentError(f"Story order is drawn as svg or pdf, not as {to}. As data, it is the events' `order`.")
        if given:
            raise ArgumentError(f"{option_name(given[0])} goes with the formats svg and pdf, not with {to}.")
        return
    given += ["top"] * (top is not None) + ["possible"] * possible
    graph = graph or "scenes"
    for name in given:
        if graph not in (graphs := _ONLY_FOR.get(name, (graph,))):
            raise ArgumentError(
                f"{option_name(name)} goes with {option_name('graph')} {' or '.join(graphs)}, not with {graph}."
            )
    for one, other in (("characters", "top"), ("chapters", "scenes")):
        if one in given and other in given:
            raise ArgumentError(f"Give {option_name(one)} or {option_name(other)}, but not both.")
    if options.panels is not None and not options.panels:
        raise ArgumentError(f"Name at least one panel, or leave out {option_name('panels')}.")
    for name, number in (("smooth", options.smooth), ("font_size", options.font_size)):
        if number is not None and not isfinite(number):
            raise ArgumentError(f"{option_name(name)} must be a number, not {number}.")


def character_ids(plot: Plot, wanted: Sequence[str]) -> list[str]:
    """The characters with these ids, names or aliases, in the order given. An entry may list several, with commas."""
    names = [name for entry in wanted for name in ([entry] if _ids_matching(plot, entry) else entry.split(","))]
    ids = [_character_id(plot, name.strip()) for name in names if name.strip()]
    if not ids:
        raise ArgumentError("Name at least one character, or leave the choice to emplot.")
    return list(dict.fromkeys(ids))


def _character_id(plot: Plot, name: str) -> str:
    found = _ids_matching(plot, name)
    if len(found) == 1:
        return found[0]
    labels = {who.id: f"{who.name} ({who.id})" for who in plot.characters}
    if found:
        raise ArgumentError(f'"{name}" may be {" or ".join(labels[who] for who in found)}. Give the id in brackets.')
    owners = {_normalised(x): who.id for who in reversed(plot.characters) for x in (*who.aliases, who.name, who.id)}
    partly = [who.id for who in plot.characters if _normalised(name) in _normalised(who.name)]
    close = dict.fromkeys(
        [*partly, *(owners[match] for match in get_close_matches(_normalised(name), owners, cutoff=0.7))]
    )
    offered = [labels[who] for who in close or labels][:_NAMES_OFFERED]
    advice = f"Did you mean {' or '.join(offered)}?" if close else f"Its cast begins: {', '.join(offered)}."
    raise ArgumentError(f'{plot.title} has no character "{name}". {advice if offered else "It has none at all."}')


def _ids_matching(plot: Plot, name: str) -> list[str]:
    """An id outranks a name, and a name an alias."""
    plain = _normalised(name)
    return (
        [who.id for who in plot.characters if who.id == name]
        or [who.id for who in plot.characters if _normalised(who.name) == plain]
        or [who.id for who in plot.characters if plain in map(_normalised, (who.id, *who.aliases))]
    )


def _normalised(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).casefold().replace("’", "'").split())
