"""From chosen ties to relations: the passage that shows each, and the stretch over which it holds."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from emplot.model.story import Relation
from emplot.model.text import Span, index_at, within
from emplot.narrative.story import Story
from emplot.world.relations.cues import FIRM, RelationCue, Tie
from emplot.world.relations.scoring import ScoredTie

BY_BIRTH = frozenset({"parent", "sibling", "kin"})
ARISING = frozenset({"lover", "enemy"})  # These begin where the book first shows them.
STRONG_CUE = 0.5  # A cue tells if it is trusted at least half as much as its tie's best.
LONG_SENTENCE = 200  # Characters. A longer one is harder to check, and so a worse piece of evidence.
NAME_BONUS = 0.3  # For each of the two whom a sentence names, since a reader cannot check a bare "his sister".
MARRIED_WEIGHT = 3  # Spouses may still speak of love, but lovers are seldom called husband and wife.


def build_relations(chosen: Sequence[ScoredTie], story: Story) -> tuple[Relation, ...]:
    """The relations for the chosen ties, sorted by start."""
    by_tie, lives = {x.tie: x for x in chosen}, _character_spans(story)
    found: dict[Tie, Relation] = {}
    for x in chosen:
        a, kind, b = x.tie
        shown = _clearest(x.cues, story)
        start, end = max(lives[a].start, lives[b].start), min(lives[a].end, lives[b].end)
        if kind in ARISING:
            start = min(cue.start for cue, _ in _strong_cues(x))
        if kind in BY_BIRTH:
            start, end = 0, len(story.text.content)
        stretch = _whole_scenes(min(start, shown.start), max(end, shown.end), story)
        found[x.tie] = Relation(stretch.start, stretch.end, a, b, kind, shown)
    for a, _, b in [tie for tie in found if tie[1] == "spouse"]:
        if courtship := found.pop((a, "lover", b), None):
            lovers, spouses = by_tie[a, "lover", b], by_tie[a, "spouse", b]
            parts = _parted_at_wedding(courtship, found[spouses.tie], lovers, spouses, story)
            found |= {(a, x.kind, b): x for x in parts}
    return tuple(sorted(found.values(), key=lambda x: (x.start, x.end, x.a, x.b, x.kind)))


def _character_spans(story: Story) -> dict[str, Span]:
    """From each character's first mention or word to their last."""
    uses: list[tuple[str | None, Span]] = [(x.character, x) for x in story.mentions]
    uses += [(who, x) for x in story.dialogue for who in (x.speaker, x.addressee)]
    uses += [(x.teller, x) for x in story.tellings]
    uses += [(who, scene) for scene in story.scenes for who in scene.present]
    lives: dict[str, Span] = {}
    for who, span in uses:
        if who:
            life = lives.get(who, span)
            lives[who] = Span(min(life.start, span.start), max(life.end, span.end))
    return lives


def _whole_scenes(start: int, end: int, story: Story) -> Span:
    first, last = index_at(start, story.scenes), index_at(end - 1, story.scenes)
    return Span(start if first is None else story.scenes[first].start, end if last is None else story.scenes[last].end)


def _strong_cues(scored: ScoredTie) -> list[tuple[RelationCue, float]]:
    return [(cue, trust) for cue, trust in scored.cues if trust >= STRONG_CUE * scored.cues[0][1]]


def _clearest(cues: Iterable[tuple[RelationCue, float]], story: Story) -> Span:
    """The sentence that best lets a reader check the tie: a trusted and firm one that is short and names the two."""

    def clarity(weighed: tuple[RelationCue, float]) -> float:
        cue, trust = weighed
        named = {x.character for x in within(cue, story.mentions) if x.kind == "name"} & {cue.bearer, cue.owner}
        brevity: float = min(1, LONG_SENTENCE / (cue.end - cue.start)) ** 0.5
        return trust * brevity * (1 + NAME_BONUS * len(named)) * (1 + (cue.source in FIRM))

    cue, _ = max(cues, key=clarity)
    return Span(cue.start, cue.end)


def _parted_at_wedding(
    courtship: Relation, marriage: Relation, lovers: ScoredTie, spouses: ScoredTie, story: Story
) -> list[Relation]:
    """Two are lovers until their wedding, and spouses from then on. If most of their love comes later, only spouses."""

    def fit(at: int) -> float:
        before = sum(trust for cue, trust in lovers.cues if cue.start < at)
        return before + MARRIED_WEIGHT * sum(trust for cue, trust in spouses.cues if cue.start >= at)

    wedding = max((cue.start for cue, _ in _strong_cues(spouses)), key=fit, default=0)
    start = _whole_scenes(wedding, wedding + 1, story).start
    before = [(cue, trust) for cue, trust in _strong_cues(lovers) if cue.end <= start]
    if len(before) * 2 < len(_strong_cues(lovers)):
        return [marriage]
    wed = _clearest(((cue, trust) for cue, trust in spouses.cues if cue.start >= start), story)
    end = max(marriage.end, _whole_scenes(wed.start, wed.end, story).end)
    return [
        replace(courtship, end=start, evidence=_clearest(before, story)),
        replace(marriage, start=start, end=end, evidence=wed),
    ]
