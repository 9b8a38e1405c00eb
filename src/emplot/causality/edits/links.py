"""Applying the `[[link]]` edits to an engine's links."""

from collections.abc import Sequence

from emplot.causality.edits.events import EditedEvents
from emplot.causality.passes import LinkSet
from emplot.causality.phrases import stock_phrase
from emplot.model.causal import Event, Link
from emplot.model.text import LanguageCode


def edit_links(found: LinkSet, edited: EditedEvents, events: Sequence[Event], language: LanguageCode) -> LinkSet:
    """The links with those that the edits add, and without those that they drop. `events` are those of `edited`."""
    links, pruned = {(link.cause, link.effect): link for link in found.links}, list(found.pruned)
    for cause_index, effect_index, edit in edited.links:
        cause, effect = events[cause_index].id, events[effect_index].id
        if edit.drop and (cause, effect) not in links:
            continue
        reason = edit.reason or stock_phrase(language, "user")
        pruned = [link for link in pruned if (link.cause, link.effect) != (cause, effect)]
        if edit.drop:
            pruned.append(links.pop((cause, effect)).pruned("user", reason))
        else:
            links[cause, effect] = Link(
                cause=cause, effect=effect, score=1.0, reason=reason, step="user", origin="user"
            )
    return LinkSet(tuple(links.values()), tuple(pruned))
