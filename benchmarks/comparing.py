"""How long comparing takes on large made-up corpora: python -m benchmarks.comparing [ROW...]

Wall time is what counts. CPU time stands beside it, because it changes less on a busy machine. The yardstick for
`pairs` is dtaidistance's parallel C code, which the `dev` extra installs on Linux for x86-64.
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.made_up_plots import GENRES, made_up_plot, write_plot
from emplot import temporal_closeness
from emplot.corpus.queries import CorpusQueries
from emplot.output.plot_json import FILE_NAME

SCENES = 100
DIFFERENT_PLOTS = 200  # Further books are links to these. No step is quicker for two books being equal.

DIRECT_CALL = """
import sys, numpy
from dtaidistance import dtw_ndim
dtw_ndim.distance_matrix(list(numpy.load(sys.argv[1])), ndim=8, compact=True, use_c=True, parallel=True)
"""


class Timing(NamedTuple):
    wall: float
    cpu: float

    def __str__(self) -> str:
        return f"{self.wall:.2f} s ({self.cpu:.2f} s CPU)"


def cost_of(work: Callable[[], object]) -> Timing:
    wall, cpu = time.perf_counter(), sum(os.times()[:4])
    work()
    return Timing(time.perf_counter() - wall, sum(os.times()[:4]) - cpu)


def process(*words: object) -> Timing:
    """A whole Python process, with no limit on its threads."""
    free = {name: value for name, value in os.environ.items() if not name.endswith("_THREADS")}
    call = [sys.executable, *map(str, words)]
    return cost_of(lambda: subprocess.run(call, env=free, check=True, stdout=subprocess.DEVNULL))


def shelve(folder: Path, count: int) -> Path:
    for number in range(count):
        if number < DIFFERENT_PLOTS:
            write_plot(folder / f"b{number}", made_up_plot(list(GENRES)[number % 2], number, SCENES, sentences=2))
        else:
            (folder / f"b{number}").mkdir()
            (folder / f"b{number}" / FILE_NAME).hardlink_to(folder / f"b{number % DIFFERENT_PLOTS}" / FILE_NAME)
    return folder


def pairs(scratch: Path) -> str:
    """The whole command on an indexed folder, against a process that only loads the series and calls dtaidistance."""
    folder = shelve(scratch / "books", 1_000)
    indexing = cost_of(lambda: np.save(scratch / "series.npy", CorpusQueries(folder).represent("series").shapes))
    direct = process("-c", DIRECT_CALL, scratch / "series.npy")
    ours = process("-m", "emplot", "compare", folder, "--by", "series", "-o", scratch / "distances.csv")
    default = process("-m", "emplot", "compare", folder, "-o", scratch / "distances.csv")
    return (
        f"all pairs of 1,000 books by series: {ours}; dtaidistance alone: {direct}; ratio {ours.wall / direct.wall:.2f}"
        f" ({ours.cpu / direct.cpu:.2f} CPU), target 1.2. Indexing, once: {indexing}. By plot, first time: {default}"
    )


def similar(scratch: Path) -> str:
    folder = shelve(scratch / "books", 10_000)
    first, *later = (process("-m", "emplot", "similar", folder, f"b{number}") for number in range(4))
    return f"similar among 10,000 books, the median of three: {sorted(later)[1]}, target 3 s. Indexing, once: {first}"


def closeness(scratch: Path) -> str:
    rng, cast = random.Random(0), [f"c{number}" for number in range(200)]
    scenes = [rng.sample(cast, rng.randint(2, 12)) for _ in range(2_000)]
    temporal_closeness(scenes[:1])  # Its imports are not measured.
    harmonic = cost_of(lambda: temporal_closeness(scenes))
    teneto = cost_of(lambda: temporal_closeness(scenes, "teneto"))
    return f"closeness of 200 characters over 2,000 scenes: harmonic {harmonic}; teneto {teneto}; target 2 s"


ROWS = {"closeness": closeness, "pairs": pairs, "similar": similar}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"any of {', '.join(ROWS)}; otherwise all")
    rows = parser.parse_args().rows or ROWS
    if unknown := set(rows) - set(ROWS):
        parser.error(f"there is no row {', '.join(sorted(unknown))}")
    for name in rows:
        with tempfile.TemporaryDirectory() as scratch:
            print(ROWS[name](Path(scratch)), flush=True)


if __name__ == "__main__":
    main()
