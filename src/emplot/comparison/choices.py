"""The options of the comparison. The command line imports this, so it imports nothing heavy."""

from dataclasses import dataclass
from typing import Literal, get_args

from emplot.model.errors import InputError

Representation = Literal["plot", "tfidf", "global", "series", "series+topics", "graph", "graph+attributes"]
Experiment = Literal["genre", "shuffle", "reorder"]
Order = Literal["told", "story"]
Cut = Literal["relevance", "arousal", "random"]

KEPT_SCENES = 10  # As many as Konle and Jannidis keep.
LEAST_BOOKS = 4  # In a group of an experiment. Two groups of three can be dealt out in ten ways, so p is at least 0.1.


@dataclass(frozen=True, slots=True)
class Variant:
    """A representation, over all scenes or over the `scenes` that `keep` ranks highest, in the `order` given."""

    by: Representation = "plot"
    keep: Cut | None = None
    scenes: int = KEPT_SCENES
    order: Order = "told"

    def __post_init__(self) -> None:
        check_choice("representation", self.by, Representation)
        check_choice("order", self.order, Order)
        if self.keep is not None:
            check_choice("way to choose scenes", self.keep, Cut)
        if self.scenes < 1:
            raise InputError(f"A cut cannot keep {self.scenes} scenes. Keep at least one.")

    @property
    def label(self) -> str:
        name = self.by if self.order == "told" else f"{self.by} in story order"
        return name if self.keep is None else f"{name}, {self.scenes} scenes by {self.keep}"


def variants_for(experiment: Experiment, scenes: int = KEPT_SCENES, order: Order = "told") -> list[Variant]:
    """The paper's variants and ours. Representations that ignore the order of scenes are tried on genre only."""
    genre_only: list[Representation] = ["tfidf", "global", "graph", "graph+attributes"] if experiment == "genre" else []
    ordered: list[Representation] = ["series", "series+topics", "plot"]
    cuts: list[Cut | None] = [None, "arousal", "relevance", "random"]
    uncut = [Variant(by, order=order) for by in genre_only]
    return uncut + [Variant(by, keep, scenes, order) for by in ordered for keep in cuts]


def check_choice(what: str, given: str, choices: object) -> None:
    if given not in get_args(choices):
        raise InputError(f'"{given}" is no {what}. Choose one of {", ".join(get_args(choices))}.')
