"""From chosen ties to relations: the passage that shows each, and the stretch over which it holds."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from emplot.model.story import Relation
from emplot.model.text import Span, place_of
from emplot.narrative.story import Story
from emplot.world.relations.cues import FIRM, Cue, Tie
from emplot.world.relations.scoring import Scored

BY_BIRTH = frozenset({"parent", "sibling", "kin"})
ARISING = frozenset({"lover", "enemy"})  # These begin where the book first shows them.
TELLING = 0.5  # A cue tells if it is trusted at least half as much as its tie's best.


def relations_of(chosen: Sequence[Scored], scored: Sequence[Scored], story: Story) -> tuple[Relation, ...]:
    """Sorted by start. `scored` holds the premises of what is only inferred."""
    by_tie, lives = {x.tie: x for x in scored}, _lives(story)
    found: dict[Tie, Relation] = {}
    for x in chosen:
        a, kind, b = x.tie
        if shown := _evidence(x, by_tie):
            start, end = max(lives[a].start, lives[b].start), min(lives[a].end, lives[b].end)
            if kind in ARISING and x.cues:
                start = min(cue.start for cue in _telling(x))
            stretch = _whole_scenes(min(start, shown.start), max(end, shown.end), story)
            stretch = Span(0, len(story.text.content)) if kind in BY_BIRTH else stretch
            found[x.tie] = Relation(stretch.start, stretch.end, a, b, kind, Span(shown.start, shown.end))
    for a, _, b in [tie for tie in found if tie[1] == "spouse"]:
        if (a, "lover", b) in by_tie:
            _marry(found, by_tie[a, "lover", b], by_tie[a, "spouse", b], story)
    return tuple(sorted(found.values(), key=lambda x: (x.start, x.end, x.a, x.b, x.kind)))


def _lives(story: Story) -> dict[str, Span]:
    """From each character's first mention or word to their last."""
    lives: dict[str, Span] = {}
    spoken = [(x.speaker, x) for x in story.dialogue] + [(x.addressee, x) for x in story.dialogue]
    for who, span in [*((x.character, x) for x in story.mentions), *spoken, *((x.teller, x) for x in story.tellings)]:
        if who:
            life = lives.get(who, span)
            lives[who] = Span(min(life.start, span.start), max(life.end, span.end))
    return lives


def _whole_scenes(start: int, end: int, story: Story) -> Span:
    first, last = place_of(start, story.scenes), place_of(end - 1, story.scenes)
    return Span(start if first is None else story.scenes[first].start, end if last is None else story.scenes[last].end)


def _telling(scored: Scored) -> list[Cue]:
    return [cue for cue, trust in scored.cues if trust >= TELLING * scored.cues[0][1]]


def _evidence(scored: Scored, by_tie: Mapping[Tie, Scored]) -> Span | None:
    """The most trusted cue. For a tie that rests on others, that of the less certain one."""
    if scored.cues and (scored.inference is None or scored.cues[0][0].source in FIRM):
        return scored.cues[0][0]
    premises = [by_tie[x] for x in scored.inference.premises if x in by_tie] if scored.inference else []
    weaker = min((x for x in premises if x.cues), key=lambda x: x.probability, default=None)
    return weaker.cues[0][0] if weaker else None


def _marry(found: dict[Tie, Relation], lovers: Scored, spouses: Scored, story: Story) -> None:
    """Two are lovers until their wedding, and spouses from then on. Without a courtship they are spouses only."""
    courtship, marriage = found.pop(lovers.tie, None), found[spouses.tie]

    def fit(at: int) -> float:
        before = sum(trust for cue, trust in lovers.cues if cue.start < at)
        return before + 3 * sum(trust for cue, trust in spouses.cues if cue.start >= at)

    if not spouses.cues or courtship is None:
        return
    wedding = max((cue.start for cue in _telling(spouses)), key=fit)
    start = _whole_scenes(wedding, wedding + 1, story).start
    before = [cue for cue in _telling(lovers) if cue.end <= start]
    if len(before) * 2 >= len(_telling(lovers)):
        after = next(cue for cue, _ in spouses.cues if cue.start >= start)
        found[lovers.tie] = replace(courtship, end=start, evidence=Span(before[0].start, before[0].end))
        found[spouses.tie] = replace(
            marriage, start=start, end=max(marriage.end, after.end), evidence=Span(after.start, after.end)
        )
