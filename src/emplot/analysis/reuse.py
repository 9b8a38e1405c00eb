"""Keeping the results of one book's stages in memory, for a caller that analyses it after each correction."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from emplot.analysis.garbage_collection import seldom_collecting
from emplot.analysis.logged import Logged, warn_again, with_warnings
from emplot.storage.memo import Memo

T = TypeVar("T")


class Reuse(Memo):
    """Given to `plot_of` again and again, it lets that repeat only the stages whose inputs have changed.

    The plot is always that of a fresh call, and so are the warnings that are logged. It is not thread-safe.
    `preparations` are left by the last call, for `warm_up`.
    """

    preparations: Sequence[Callable[[], object]] = ()

    def warm_up(self) -> None:
        """Load and find now what otherwise the first correction would wait for. That may take ten seconds, once."""
        with seldom_collecting():
            for prepare in self.preparations:
                prepare()

    def get(self, stage: str, inputs: object, compute: Callable[[], T]) -> T:
        is_new = False

        def computed() -> tuple[T, list[Logged]]:
            nonlocal is_new
            is_new = True
            return with_warnings(compute)

        result, warnings = super().get(stage, inputs, computed)
        warn_again(() if is_new else warnings)
        return result
