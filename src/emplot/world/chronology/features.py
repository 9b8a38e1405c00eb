"""Features of whether a segment tells of an earlier time: tense, voice and time words, in it and around it."""

from collections import defaultdict

import numpy as np
from scipy.ndimage import uniform_filter1d

from emplot.language.clause import Clause
from emplot.narrative.ranker import Indices, Mask
from emplot.narrative.story import Story
from emplot.world.chronology.cues import CUES, cue_masks
from emplot.world.chronology.segments import Segments, SegmentValues, lacks_auxiliary

SegmentColumns = dict[str, SegmentValues]

_TENSES = ("past_perfect", "past", "present_perfect", "present", "future")
_COUNTED = (
    *(*_TENSES, "finite", "main", "main past_perfect", "adverbial", "relative", "complement"),
    *("supposed", "supposed perfect", "question", "command", "modal", "negated", "bare participle", "anterior"),
)
_NEAR, _FAR = 9, 61  # Segments: about a paragraph, and about a page.


def segment_features(story: Story, segments: Segments) -> SegmentColumns:
    """The features of every segment, for the first round."""
    counts = _clause_counts(story, segments)
    masks = cue_masks(story.parse)
    cues = {name: segments.total(masks[name]) for name in CUES}
    sizes, finite = segments.sizes.astype(np.float64), counts["finite"]
    spoken, narrated = segments.spoken * 1.0, ~segments.spoken * 1.0
    columns = counts | cues
    columns |= {
        "tokens": sizes,
        "spoken": spoken,
        "inner telling": segments.inner * 1.0,
        "relayed": segments.total(story.narration.relayed) / sizes,
        "listening": segments.total(story.narration.listening) / sizes,
        "opens sentence": np.diff(segments.sentence, prepend=-1) * 1.0,
        "narrated present nearby": _nearby_share(counts["present"] * narrated, finite * narrated, 5 * _FAR),
    }
    scopes = _scopes(segments)
    for scope, (groups, applies) in scopes.items():
        shares = {"tokens": group_total(sizes, groups)}
        for name in ("anterior", "past_perfect", "main past_perfect", "past", "present"):
            shares[name] = group_share(counts[name], finite, groups)
        for name in CUES if scope != "telling" else ("second-person",):
            shares[name] = group_share(cues[name], sizes, groups)
        columns |= {f"{scope} {name}": share * applies for name, share in shares.items()}
    for name in ("main", "question", "supposed"):
        columns[f"sentence {name}"] = group_total(counts[name], scopes["sentence"][0])
    dated = counts["anterior"] * (cues["ago"] + cues["remote"] + cues["recent"] + cues["youth"])
    for name, marks in (("main past_perfect", counts["main past_perfect"]), ("dated", dated), ("now", cues["now"])):
        columns[f"nearness to {name}"] = _nearness(marks, segments.paragraph)
    for name in ("anterior", "past_perfect", "past", "present"):
        columns[f"{name} before"], columns[f"{name} after"] = neighbours(counts[name])
        columns[f"{name} nearby"] = _nearby_share(counts[name], finite, _NEAR)
    return columns


def context_features(probabilities: SegmentValues, segments: Segments) -> SegmentColumns:
    """The second round's features: the first round's probabilities, averaged around each segment."""
    sizes = segments.sizes.astype(np.float64)
    weighted = probabilities * sizes
    before, after = neighbours(probabilities)
    columns = {"estimate": probabilities, "estimate before": before, "estimate after": after}
    for scope, (groups, applies) in _scopes(segments).items():
        columns[f"{scope} estimate"] = group_share(weighted, sizes, groups) * applies
    for name, width in (("near", _NEAR), ("far", _FAR)):
        around = _nearby_share(weighted, sizes, width)
        columns[f"{name} estimate"] = around
        columns[f"{name} estimate before"], columns[f"{name} estimate after"] = neighbours(around, width // 2 + 1)
    return columns


def group_total(values: SegmentValues, groups: Indices) -> SegmentValues:
    """For each segment, the sum of the values in its group."""
    return np.bincount(groups, values).astype(np.float64)[groups]


def group_share(part: SegmentValues, whole: SegmentValues, groups: Indices) -> SegmentValues:
    """For each segment, its group's sum of `part` as a share of its sum of `whole`."""
    return np.asarray(group_total(part, groups) / group_total(whole, groups).clip(min=1))


def neighbours(values: SegmentValues, distance: int = 1) -> tuple[SegmentValues, SegmentValues]:
    """Each segment's value so many before it, and after it. Beyond the text it is 0."""
    padded = np.pad(values, distance)
    return padded[: len(values)], padded[2 * distance :]


def _nearby_share(part: SegmentValues, whole: SegmentValues, width: int) -> SegmentValues:
    above, below = (uniform_filter1d(values, width, mode="constant") for values in (part, whole))
    return np.asarray(above / below.clip(min=1 / width)).round(6)


def _nearness(marks: SegmentValues, paragraphs: Indices) -> SegmentValues:
    """1 for a marked segment, and less for each that follows it in the paragraph."""
    numbers = np.arange(len(marks))
    last = np.maximum.accumulate(np.where(marks > 0, numbers, -1))
    return np.where((last >= 0) & (paragraphs[last] == paragraphs), 1 / (1 + numbers - last), 0.0)


def _scopes(segments: Segments) -> dict[str, tuple[Indices, Mask]]:
    """The group of each segment, and whether it counts. Within a sentence or paragraph, speech and narration are apart.

    A book's own narration is no group: trees would learn to tell the training books apart by it.
    """
    every = np.ones(len(segments.firsts), np.bool_)
    return {
        "sentence": (2 * segments.sentence + segments.spoken, every),
        "paragraph": (2 * segments.paragraph + segments.spoken, every),
        "turn": (segments.turn, segments.spoken),
        "telling": (segments.telling, segments.inner),
    }


def _clause_counts(story: Story, segments: Segments) -> SegmentColumns:
    heads = defaultdict(list)
    for clause in story.clauses:
        if clause.tense:
            for name in _traits(clause, spoken=story.narration.spoken[clause.head]):
                heads[name].append(clause.head)
        elif lacks_auxiliary(clause, story.parse):
            for name in ("finite", "bare participle", "anterior"):
                heads[name].append(clause.head)
    homes = {name: np.searchsorted(segments.firsts, heads[name], side="right") - 1 for name in _COUNTED}
    return {name: np.bincount(home, minlength=len(segments.firsts)) * 1.0 for name, home in homes.items()}


def _traits(clause: Clause, *, spoken: bool) -> list[str]:
    """`anterior` is a tense that lies before the speaker's now: in speech any past, in narration a perfect."""
    perfect = clause.tense in ("past_perfect", "present_perfect")
    stated = clause.mood in ("statement", "question")
    holds = {
        "finite": True,
        str(clause.tense): stated,
        clause.role: True,
        clause.mood: True,
        "main past_perfect": stated and clause.past_perfect and clause.role == "main",
        "supposed perfect": clause.mood == "supposed" and perfect,
        "modal": clause.modal is not None,
        "negated": clause.negated,
        "anterior": stated and (perfect or (spoken and clause.tense == "past")),
    }
    return [name for name, true in holds.items() if true]
