"""Results that are kept in memory for as long as their inputs stay the same."""

from collections.abc import Callable
from typing import Any, TypeVar

T = TypeVar("T")


class Memo:
    """The last result of each named stage, with the inputs that it was computed from. One thread uses it at a time."""

    def __init__(self) -> None:
        self._last: dict[str, tuple[object, Any]] = {}

    def get(self, stage: str, inputs: object, compute: Callable[[], T]) -> T:
        """The stage's last result if its `inputs` were equal, or else a new one. `inputs` must hold all that varies."""
        if stage not in self._last or self._last[stage][0] != inputs:
            self._last[stage] = inputs, compute()
        result: T = self._last[stage][1]
        return result

    def part(self, name: str, inputs: object) -> "Memo":
        """A memo for stages that have these inputs in common. It is emptied when they change."""
        return self.get(name, inputs, type(self))
