"""What the corrections share."""

from typing import Annotated

import msgspec

from emplot.editing.book import EditedBook
from emplot.editing.history import HistoryStep
from emplot.model.errors import InputError

TypedText = Annotated[str, msgspec.Meta(max_length=1000)]
"""What a user types into a field."""


class Correction(msgspec.Struct, frozen=True, tag_field="do", tag=True, forbid_unknown_fields=True):
    """A correction as the page sends it. Characters are given by their ids in the result."""

    def step(self, book: EditedBook) -> HistoryStep:
        """The changes to cast.toml or edits.toml that make the correction. An `InputError` says why there are none."""
        raise NotImplementedError


def clean_typed(typed: str) -> str:
    return " ".join("".join(letter if letter.isprintable() else " " for letter in typed).split())


def required_text(typed: str, what: str) -> str:
    if not any(map(str.isalnum, typed)):
        raise InputError(f"Type {what}.")
    return clean_typed(typed)
