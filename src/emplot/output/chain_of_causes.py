"""The causes or effects of an event, as a tree of plain text."""

import textwrap
from collections import defaultdict, deque
from collections.abc import Iterator

from emplot.model.causal import Event, Link
from emplot.model.plot import Plot
from emplot.output.citation import chapter_at, page_at, passage

WIDTH, NARROWEST, INDENT = 110, 50, "    "


def cited(plot: Plot, event: Event, level: int = 0, opening: str = "") -> Iterator[str]:
    """The event, and below it the passage that tells it."""
    yield _wrapped(f"{opening}[{event.id}] {event.text}", level)
    if event.start is not None:
        chapter, page = chapter_at(plot, event.start), page_at(plot, event.start)
        where = [chapter, page and f"page {page}", event.scene is not None and f"scene {event.scene + 1}"]
        yield _wrapped(
            f'  {", ".join(part for part in where if part)}: "{passage(plot, event.start, event.end)}"', level
        )


def chain_lines(plot: Plot, event: Event, *, effects: bool, depth: int) -> Iterator[str]:
    """Each event is shown in full once, where it is nearest to `event`. `sequence` links are left out."""
    events = {other.id: other for other in plot.events}
    links: defaultdict[str, list[tuple[str, Link]]] = defaultdict(list)
    for link in sorted(plot.links, key=lambda link: -(link.score or 0)):
        if link.kind == "causal":
            near, far = (link.cause, link.effect) if effects else (link.effect, link.cause)
            links[near].append((far, link))
    reached_from, waiting = {event.id: ""}, deque([event.id])
    while waiting:
        for far, _ in links[near := waiting.popleft()]:
            if far not in reached_from:
                reached_from[far] = near
                waiting.append(far)
    opening = "so " if effects else "because "
    if not links[event.id]:
        yield _wrapped(f"No {'effect' if effects else 'cause'} of it was found.", 1)
    stack = [(event.id, far, link, 1) for far, link in reversed(links[event.id])]
    while stack:
        near, far, link, level = stack.pop()
        first = reached_from[far] == near
        yield from (
            cited(plot, events[far], level, opening)
            if first
            else [_wrapped(f"{opening}[{far}], shown elsewhere", level)]
        )
        yield _wrapped(f"  {link.reason}" + ("" if link.score is None else f" (score {link.score:.2f})"), level)
        if first and level < depth:
            stack += [(far, further, step, level + 1) for further, step in reversed(links[far])]
        elif first and links[far]:
            yield _wrapped("... (--depth shows more)", level + 1)


def _wrapped(line: str, level: int) -> str:
    margin = INDENT * level
    width = max(WIDTH, len(margin) + NARROWEST)
    return textwrap.fill(line, width, initial_indent=margin, subsequent_indent=margin + "  ")
