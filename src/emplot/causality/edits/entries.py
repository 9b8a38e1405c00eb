"""The entries of `edits.toml`, one class for each kind of table.

`passage`, `from` and `until` quote the book, and `a` and `b` name characters.
"""

from typing import get_args

import msgspec

from emplot.model.story import RelationKind

MOST_PLACE_WORDS = 4  # Words of a place's name, as plot.json promises.


class _Entry(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    pass


class EventEdit(_Entry, frozen=True):
    """`find` with `drop` or `text` changes an event; `passage` with `text` adds one.

    `turning` marks or unmarks a turning point, and may stand alone with `find`.
    """

    find: str = ""
    passage: str = ""
    text: str = ""
    drop: bool = False
    turning: bool | None = None

    @property
    def only_marks(self) -> bool:
        return not self.text and not self.drop


class LinkEdit(_Entry, frozen=True):
    """Drops a link, or else adds it or rewords its reason."""

    cause: str
    effect: str
    reason: str = ""
    drop: bool = False


class BoundaryEdit(_Entry, frozen=True):
    """Begins a scene at the sentence of `passage`. A drop joins the passage's scene to the one before."""

    passage: str
    drop: bool = False


class SceneEdit(_Entry, frozen=True):
    """For the scene of `passage`, and each up to that of `until`. None leaves a field alone, and "" clears it."""

    passage: str
    until: str = ""
    place: str | None = None
    time: str | None = None
    gap: str | None = None

    def __post_init__(self) -> None:
        if self.place is None and self.time is None and self.gap is None:
            raise ValueError("a scene needs place, time or gap")
        _check_name(self.place or "")


class PlaceEdit(_Entry, frozen=True):
    """Renames or drops the place that has this `name`, or else that of the passage's scene."""

    name: str = ""
    passage: str = ""
    rename: str = ""
    drop: bool = False

    def __post_init__(self) -> None:
        if bool(self.name) == bool(self.passage) or self.drop == bool(self.rename.strip()):
            raise ValueError("a place needs either name or passage, and either rename or drop = true")
        _check_name(self.rename)


class FlashbackEdit(_Entry, frozen=True):
    """Adds or drops the sentences from `passage` to `until`. Without `until`, a drop takes the whole flashback."""

    passage: str
    until: str = ""
    drop: bool = False


class RelationEdit(_Entry, frozen=True):
    """Sets a relation, with `passage` as its evidence. Without a `kind`, a drop takes all between the two."""

    a: str
    b: str
    kind: str = ""
    passage: str = ""
    since: str = msgspec.field(default="", name="from")
    until: str = ""
    drop: bool = False

    def __post_init__(self) -> None:
        if self.kind not in get_args(RelationKind) and (self.kind or not self.drop):
            raise ValueError(f"a relation's kind is one of {', '.join(get_args(RelationKind))}")
        if self.drop and (self.passage or self.since or self.until):
            raise ValueError("a relation is dropped whole. To bound it, give from or until without drop")


class WarmthEdit(_Entry, frozen=True):
    """Sets or drops the warmth between two characters, in the same scenes as a `SceneEdit`."""

    a: str
    b: str
    passage: str
    until: str = ""
    value: float | None = None
    drop: bool = False

    def __post_init__(self) -> None:
        if self.drop == (self.value is not None) or not -1 <= (self.value or 0) <= 1:
            raise ValueError("a warmth needs either a value from -1 to 1, or drop = true")


class OrderEdit(_Entry, frozen=True):
    """Moves the event of `find`, and each that is told up to `until`, in story time. Its words name events."""

    find: str
    until: str = ""
    before: str = ""
    after: str = ""
    first: bool = False
    last: bool = False

    def __post_init__(self) -> None:
        if sum(map(bool, (self.before, self.after, self.first, self.last))) != 1:
            raise ValueError("an order needs one of before, after, first = true and last = true")

    @property
    def words(self) -> list[str]:
        return [words for words in (self.find, self.until, self.before, self.after) if words]


WorldEdit = SceneEdit | PlaceEdit | FlashbackEdit | RelationEdit | WarmthEdit


def _check_name(name: str) -> None:
    if len(name.split()) > MOST_PLACE_WORDS:
        raise ValueError(f"a place's name has at most {MOST_PLACE_WORDS} words")
