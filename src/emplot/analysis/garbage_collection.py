"""Keeping Python's garbage collector from searching a book's millions of objects again and again."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

# New objects between two searches for cycles. At Python's own few hundred, those take a quarter of a novel's rerun.
THRESHOLD = 200_000


@contextmanager
def reduced_garbage_collection() -> Iterator[None]:
    """Have the collector search for cycles less often until the block ends."""
    before = gc.get_threshold()
    if not 0 < before[0] < THRESHOLD:  # The program, or another thread, has seen to it.
        yield
        return
    gc.set_threshold(THRESHOLD)
    try:
        yield
    finally:
        gc.set_threshold(*before)
