"""Keeping the results of one book's stages in memory, for a caller that analyses it after each correction."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from emplot.analysis.garbage_collection import reduced_garbage_collection
from emplot.analysis.warning_replay import LoggedWarning, record_warnings, replay_warnings
from emplot.storage.memo import Memo

T = TypeVar("T")


class StageMemo(Memo):
    """The stages' last results, with which `analyze_book` repeats only those whose inputs have changed.

    The plot is always that of a fresh call, and so are the warnings that are logged. It is not thread-safe.
    `preparations` are left by the last call, for `warm_up`.
    """

    preparations: Sequence[Callable[[], object]] = ()

    def warm_up(self) -> None:
        """Load and find now what otherwise the first correction would wait for. That may take ten seconds, once."""
        with reduced_garbage_collection():
            for prepare in self.preparations:
                prepare()

    def get(self, stage: str, inputs: object, compute: Callable[[], T]) -> T:
        is_new = False

        def computed() -> tuple[T, list[LoggedWarning]]:
            nonlocal is_new
            is_new = True
            return record_warnings(compute)

        result, warnings = super().get(stage, inputs, computed)
        replay_warnings(() if is_new else warnings)
        return result
