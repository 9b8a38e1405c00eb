"""Model-labelled ratings of passages from 0 to 3: how eventful a clause sounds, and how much it matters to its plot."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Literal

from emplot.model.text import Span
from evaluation.datasets.files import LABELS, table

RatingScale = Literal["eventfulness", "plot-relevance"]


@dataclass(frozen=True, slots=True)
class RatedSpan(Span):
    """A passage with its rating from 0 to 3."""

    rating: int


def rated_spans(scale: RatingScale) -> dict[str, list[RatedSpan]]:
    """The ratings of `labels/<scale>.tsv`, by the id of the work in `plots.labelled_works`."""
    ratings = defaultdict(list)
    for row in table(LABELS / f"{scale}.tsv"):
        ratings[row["story"]].append(RatedSpan(int(row["start"]), int(row["end"]), int(row["rating"])))
    return dict(ratings)
