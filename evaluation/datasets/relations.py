"""The model-labelled ties of `labels/relations.toml`, and the warmth of the passages in `labels/warmth.tsv`."""

import tomllib
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, product

from emplot.model.story import Mention
from emplot.model.text import Span
from emplot.world.relations.cues import Tie, tie_of
from emplot.world.relations.kinship_inference import FAMILY, infer_ties
from emplot.world.relations.passages import PairPassage
from evaluation.datasets.files import LABELS, read, table
from evaluation.datasets.matching import Coverage, match_spans


@dataclass(frozen=True, slots=True)
class RatedWarmth(Span):
    """How warmly one character treats another in a passage, from -2 to 2.

    `source` and `target` are the offsets at which the passage mentions the two. Where it does not, the offset is None,
    and `channel` says who is meant: in `said_to`, for example, the speaker and the addressee.
    """

    channel: str
    source: int | None
    target: int | None
    warmth: int


def labelled_ties() -> dict[str, set[Tie]]:
    """The ties of each book of `labels/novels`, with the ties of family that follow from the listed ones."""
    books = tomllib.loads(read(LABELS / "relations.toml"))
    return {name: _with_inferred(set(_listed_ties(kinds))) for name, kinds in books.items()}


def _listed_ties(kinds: Mapping[str, list[str]]) -> Iterator[Tie]:
    for kind, groups in kinds.items():
        for group in groups:
            left, _, right = (side.split() for side in group.partition(">"))
            for a, b in product(left, right) if right else combinations(left, 2):
                yield tie_of(a, kind, b)


def _with_inferred(ties: set[Tie]) -> set[Tie]:
    for wanted in ("sibling", "kin", "kin"):
        related = {frozenset((a, b)) for a, kind, b in ties if kind in FAMILY}
        inferred = (inference.tie for inference in infer_ties(ties))
        ties = ties | {(a, kind, b) for a, kind, b in inferred if kind == wanted and frozenset((a, b)) not in related}
    return ties


def labelled_warmth() -> dict[str, list[RatedWarmth]]:
    """The rated passages of each book of `labels/novels`."""
    ratings = defaultdict(list)
    for row in table(LABELS / "warmth.tsv"):
        source, target = (None if row[role] == "-" else int(row[role]) for role in ("source", "target"))
        rating = RatedWarmth(int(row["start"]), int(row["end"]), row["channel"], source, target, int(row["warmth"]))
        ratings[row["book"]].append(rating)
    return dict(ratings)


def match_warmth(
    ratings: Sequence[RatedWarmth], passages: Sequence[PairPassage], mentions: Sequence[Mention], coverage: Coverage
) -> dict[int, int]:
    """For the index of each rating, that of the overlapping passage which concerns the same two in the same roles."""
    offsets = sorted({offset for rating in ratings for offset in (rating.source, rating.target) if offset is not None})
    mentioned = match_spans([Span(offset, offset + 1) for offset in offsets], mentions)
    character_at = {offsets[index]: mentions[mention].character for index, mention in mentioned.items()}

    def has_same_roles(label: int, unit: int) -> bool:
        rating, passage = ratings[label], passages[unit]
        return all(
            passage.channel == rating.channel if offset is None else character_at.get(offset) == character
            for offset, character in ((rating.source, passage.source), (rating.target, passage.target))
        )

    return coverage.match("warmth", ratings, passages, has_same_roles)
