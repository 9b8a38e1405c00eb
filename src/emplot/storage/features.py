"""The table in which named features are handed to a trained model."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from emplot.model.errors import ModelError

Columns = dict[str, ArrayLike]
"""The values of each feature, by its name."""


@dataclass(frozen=True, slots=True, eq=False)
class FeatureTable:
    """Values with a name for each column. The columns are the last axis, so the rows may span several axes."""

    names: tuple[str, ...]
    values: NDArray[np.float32]

    def __post_init__(self) -> None:
        if self.values.shape[-1] != len(self.names):
            raise ValueError(f"{len(self.names)} names were given for {self.values.shape[-1]} columns.")

    @classmethod
    def from_columns(
        cls, columns: Mapping[str, ArrayLike], rows: int | tuple[int, ...] | None = None
    ) -> "FeatureTable":
        """Each column is broadcast to the shape `rows`, which is otherwise that of the first column."""
        shape = np.shape(next(iter(columns.values()))) if rows is None else np.atleast_1d(rows)
        values = np.empty((len(columns), *shape), np.float32)
        for index, column in enumerate(columns.values()):
            values[index] = column
        return cls(tuple(columns), np.moveaxis(values, 0, -1))

    @classmethod
    def from_rows(cls, rows: Sequence[Mapping[str, float]]) -> "FeatureTable":
        """All rows must have the same features in the same order."""
        names = tuple(rows[0]) if rows else ()
        return cls(names, np.array([[*row.values()] for row in rows], np.float32).reshape(len(rows), len(names)))

    @classmethod
    def from_vectors(cls, name: str, vectors: ArrayLike) -> "FeatureTable":
        """A block of columns for the dimensions of an embedding."""
        values = np.asarray(vectors, np.float32)
        return cls(dimension_names(name, values.shape[-1]), values)

    @classmethod
    def side_by_side(cls, *tables: "FeatureTable") -> "FeatureTable":
        """The columns of all the tables, which have the same rows."""
        names = tuple(name for table in tables for name in table.names)
        return cls(names, np.concatenate([table.values for table in tables], axis=-1))

    @classmethod
    def concatenate(cls, tables: Iterable["FeatureTable"]) -> "FeatureTable":
        """The rows of all the tables, which have the same columns."""
        first, *others = tables
        return cls(first.names, np.concatenate([first.values, *(table.values_for(first.names) for table in others)]))

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, rows: Any) -> "FeatureTable":
        return FeatureTable(self.names, self.values[rows])

    def column(self, name: str) -> NDArray[np.float32]:
        return self.values[..., self.names.index(name)]

    def prefixed(self, prefix: str) -> "FeatureTable":
        return FeatureTable(tuple(f"{prefix} {name}" for name in self.names), self.values)

    def values_for(self, trained_on: Sequence[str]) -> NDArray[np.float32]:
        """The values, if the columns are those that a model was trained on."""
        check_features(self.names, trained_on)
        return self.values


@cache
def dimension_names(name: str, width: int) -> tuple[str, ...]:
    """The names of an embedding's columns: `name 0`, `name 1` and so on."""
    return tuple(f"{name} {dimension}" for dimension in range(width))


def check_features(given: Sequence[str], trained_on: Sequence[str]) -> None:
    """Raises a ModelError unless the features are those that the weights were trained on, in the same order."""
    if tuple(given) != tuple(trained_on):
        changed = sorted({*given} ^ {*trained_on})
        listed = ", ".join(changed[:6]) + (", ..." if len(changed) > 6 else "") if changed else "their order"
        raise ModelError(f"emplot's weights were trained on other features ({listed}). Install emplot again.")
