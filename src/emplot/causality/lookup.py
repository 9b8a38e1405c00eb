"""Finding the event that a user means by a few words."""

import re
from collections import Counter
from math import log

from emplot.language.encoder import embed
from emplot.model.causal import Event
from emplot.model.errors import InputError
from emplot.model.plot import Plot

STEM = 5  # Words count as the same if they begin with the same letters, this many.
SHORTLIST = 30
PASSAGE_WEIGHT = 0.5


def matching_events(plot: Plot, query: str, source: str) -> list[Event]:
    """The event with this id, or those that share words with the query, the closest in wording and meaning first."""
    if not plot.events:
        raise InputError(f"{source}: has no events. If it was analysed with --no-causal, analyse it again without.")
    if re.fullmatch(r"e?\d+", wanted := query.strip().lower()):
        if found := [event for event in plot.events if event.id == f"e{wanted.lstrip('e')}"]:
            return found
        raise InputError(f"{source}: has no event {wanted}. Its events are e1 to {plot.events[-1].id}.")
    asked = _stems(query)
    told = [(_stems(x.text) & asked, _stems(plot.text[x.start or 0 : x.end or 0]) & asked) for x in plot.events]
    spread = Counter(stem for own, passage in told for stem in own | passage)
    weight = {stem: log(1 + len(told) / count) for stem, count in spread.items()}
    shared = {
        event: sum(weight[stem] * (1 if stem in own else PASSAGE_WEIGHT) for stem in sorted(own | passage))
        for event, (own, passage) in zip(plot.events, told, strict=True)
        if own | passage
    }
    if not shared:
        raise InputError(f"{source}: no event has any of the words {query!r}. The report lists the events.")
    shortlist = sorted(shared, key=lambda event: -shared[event])[:SHORTLIST]
    vectors = embed([query, *(event.text for event in shortlist)])
    closeness = dict(zip(shortlist, (vectors[1:] @ vectors[0]).tolist(), strict=True))
    return sorted(shortlist, key=lambda event: -(shared[event] / sum(weight.values()) + closeness[event]))


def _stems(text: str) -> set[str]:
    return {word[:STEM] for word in re.findall(r"\w{2,}", text.casefold())}
