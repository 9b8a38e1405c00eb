"""The causes or effects of an event, as a tree of plain text."""

import re
import textwrap
from collections import defaultdict, deque
from collections.abc import Iterator

from emplot.model.causal import Event, Link, LinkKind
from emplot.model.plot import Plot
from emplot.output.citation import cite_offset, quotation
from emplot.output.event_text import marked_text
from emplot.output.redaction import has_wording

WIDTH, NARROWEST, INDENT = 110, 50, "    "


def explain_event(plot: Plot, event: Event, *, effects: bool, possible: bool, depth: int) -> Iterator[str]:
    """Yield the lines of `emplot why`: the event, its causes and, on request, its effects and its `possible` links."""
    yield from _event_lines(plot, event)
    if event.statement and event.statement != event.text:
        yield wrapped(f"  As a strict statement: {event.statement}", 0)
    for span in event.retold:
        wording = quotation(plot, span.start, span.end) if has_wording(plot) else ""
        yield wrapped(f"  Also told in {cite_offset(plot, span.start)}" + (wording and f": {wording}"), 0)
    yield from _chain_lines(plot, event, effects=False, depth=depth)
    yield from _possible_lines(plot, event, effects=False, shown=possible)
    if effects:
        yield from ("", f"What [{event.id}] leads to:")
        yield from _chain_lines(plot, event, effects=True, depth=depth)
        yield from _possible_lines(plot, event, effects=True, shown=possible)


def wrapped(line: str, level: int) -> str:
    margin = INDENT * level
    width = max(WIDTH, len(margin) + NARROWEST)
    return textwrap.fill(line, width, initial_indent=margin, subsequent_indent=margin + "  ", break_on_hyphens=False)


def _event_lines(plot: Plot, event: Event, level: int = 0, opening: str = "") -> Iterator[str]:
    """The event, and below it where it is told. The passage follows unless the event already has its words."""
    yield wrapped(f"{opening}[{event.id}] {marked_text(event)}", level)
    if event.start is not None:
        wording = quotation(plot, event.start, event.end)
        repeats = event.quoted or re.findall(r"\w+", wording) in ([], re.findall(r"\w+", event.text))
        source = "Inferred from " * event.inferred + cite_offset(plot, event.start)
        yield wrapped(f"  {source}" + ("" if repeats else f": {wording}"), level)
    if event.not_chosen:
        yield wrapped(f"  Not chosen: {event.not_chosen}", level)


def _chain_lines(plot: Plot, event: Event, *, effects: bool, depth: int) -> Iterator[str]:
    """The tree of causes or effects. Each event is shown in full once, where it is nearest to `event`."""
    links = _linked_events(plot, "causal", effects=effects)
    reached_from, waiting = {event.id: ""}, deque([event.id])
    while waiting:
        for far, _ in links[near := waiting.popleft()]:
            if far.id not in reached_from:
                reached_from[far.id] = near
                waiting.append(far.id)
    opening = "so " if effects else "because "
    if not links[event.id]:
        yield wrapped(f"No {'effect' if effects else 'cause'} of it was found.", 1)
    stack = [(event.id, far, link, 1) for far, link in reversed(links[event.id])]
    while stack:
        near, far, link, level = stack.pop()
        first = reached_from[far.id] == near
        if first:
            yield from _event_lines(plot, far, level, opening)
        else:
            yield wrapped(f"{opening}[{far.id}], shown elsewhere", level)
        yield from _reason_lines(link, level)
        if first and level < depth:
            stack += [(far.id, further, step, level + 1) for further, step in reversed(links[far.id])]
        elif first and links[far.id]:
            yield wrapped("... (--depth shows more)", level + 1)


def _possible_lines(plot: Plot, event: Event, *, effects: bool, shown: bool) -> Iterator[str]:
    """The event's own `possible` links. They are not followed, since a chain of weak links is weaker still."""
    candidates, noun = _linked_events(plot, "possible", effects=effects)[event.id], "effect" if effects else "cause"
    if not shown:
        if candidates:
            yield wrapped(f"(--possible shows {len(candidates)} weaker candidate{'s' * (len(candidates) > 1)})", 1)
        return
    yield ""
    yield f"Possible {noun}s of [{event.id}], which emplot does not claim:" + ("" if candidates else " none.")
    for other, link in candidates:
        yield from _event_lines(plot, other, 1, "possibly ")
        yield from _reason_lines(link, 1)


def _linked_events(plot: Plot, kind: LinkKind, *, effects: bool) -> defaultdict[str, list[tuple[Event, Link]]]:
    """For each event's id, its causes or its effects by links of one kind, the surest first."""
    events = {event.id: event for event in plot.events}
    found: defaultdict[str, list[tuple[Event, Link]]] = defaultdict(list)
    for link in sorted(plot.links, key=lambda link: -(link.score or 0)):
        if link.kind == kind:
            near, far = (link.cause, link.effect) if effects else (link.effect, link.cause)
            found[near].append((events[far], link))
    return found


def _reason_lines(link: Link, level: int) -> Iterator[str]:
    score = "" if link.score is None else f"(score {link.score:.2f})"
    if line := f"{link.reason} {score}".strip():
        yield wrapped(f"  {line}", level)
