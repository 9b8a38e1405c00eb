"""How long emplot takes and how much memory it needs, against a bare parse in the same run.

    python -m benchmarks.speed [ROW...] --data FOLDER [--repeat N]

Ours is the whole `emplot analyze` process on two cores, with the models fetched and nothing else cached. The baseline
is one process that loads the same spaCy pipeline and parses the same paragraphs. Time is wall time, and memory is the
peak of the resident sizes summed over all processes. Run it on a machine that is doing nothing else. CPU time, which
is summed over both cores, depends less on that.
"""

import argparse
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

import msgspec
import psutil

import emplot
from benchmarks.correcting import TimedCorrection
from benchmarks.sample_corrections import story_corrections
from emplot.language import get_language, models
from emplot.reading.book import read_book

NOVELS = {"en": "novels-en/dell_the-way-of-an-eagle.txt.gz", "de": "novels-de/marlitt_goldelse.txt.gz"}
LONG = "long/tolstoy_war-and-peace.txt.gz"
STORY = "stories-en/o-henry_the-gift-of-the-magi.txt"
TINY_BOOKS, TINY_WORDS = (20, 200), 150
CORES = 2
SAMPLE_SECONDS = 0.1

BARE_PARSE = """
import json, sys, spacy
nlp = spacy.load(sys.argv[1], exclude=["senter"])
for doc in nlp.pipe(json.load(open(sys.argv[2]))):
    pass
"""


@dataclass(frozen=True)
class Cost:
    """The wall time, CPU time and peak memory of one command."""

    seconds: float
    cpu_seconds: float
    gigabytes: float


@dataclass(frozen=True)
class Row:
    """`ratio` is ours over what it is held against. A target that is None is not set."""

    work: str
    ours: Cost
    against: str = ""
    ratio: float | None = None
    most_ratio: float | None = None
    most_gigabytes: float | None = None
    most_seconds: float | None = None

    def line(self) -> str:
        limits = [
            (self.ratio, self.most_ratio, "×"),
            (self.ours.gigabytes, self.most_gigabytes, " GB"),
            (self.ours.seconds, self.most_seconds, " s"),
        ]
        targets = [f"{most:.3g}{unit} {'met' if got <= most else 'MISSED'}" for got, most, unit in limits if most]
        ratio = f"{self.ratio:.3g}" if self.ratio else ""
        times = [f"{seconds:.2f} s" for seconds in (self.ours.seconds, self.ours.cpu_seconds)]
        cells = [self.work, *times, f"{self.ours.gigabytes:.2f} GB", self.against, ratio]
        return f"| {' | '.join([*cells, ', '.join(targets)])} |"


@dataclass
class Bench:
    """Runs and measures commands in a scratch folder, and keeps the first runs that several rows share."""

    data: Path
    scratch: Path
    repeat: int
    first_runs: dict[tuple[object, ...], tuple[Cost, Path]] = field(default_factory=dict)

    def python(self, *words: object, folder: Path | None = None) -> Cost:
        """One Python process and its children, with the user's own limits on threads and the cache lifted."""
        kept = {k: v for k, v in os.environ.items() if not re.match(r"EMPLOT_|PYTHONDONTWRITE|\w+_NUM_THREADS", k)}
        environment = kept | {"EMPLOT_HOME": str((folder or self.scratch) / "home")}
        call, peak, began = [sys.executable, *map(str, words)], 0, time.perf_counter()
        cpu_began = _cpu_of_children()
        with (
            tempfile.TemporaryFile() as said,
            subprocess.Popen(call, env=environment, stdout=said, stderr=said) as child,
            ThreadPoolExecutor(1) as pool,
        ):
            ended = pool.submit(lambda: (child.wait(), time.perf_counter()))
            while not wait([ended], SAMPLE_SECONDS).done:
                with suppress(psutil.Error):
                    top = psutil.Process(child.pid)
                    peak = max(peak, sum(process.memory_info().rss for process in [top, *top.children(recursive=True)]))
            if child.returncode:
                said.seek(0)
                sys.exit(f"{' '.join(call)} failed:\n{said.read().decode(errors='replace')}")
        return Cost(ended.result()[1] - began, _cpu_of_children() - cpu_began, peak / 1e9)

    def median(self, measure: Callable[[], Cost], least: int = 1) -> Cost:
        costs = [measure() for _ in range(max(self.repeat, least))]
        seconds, cpu_seconds = (
            statistics.median(x) for x in zip(*((x.seconds, x.cpu_seconds) for x in costs), strict=True)
        )
        return Cost(seconds, cpu_seconds, max(cost.gigabytes for cost in costs))

    def new_folder(self) -> Path:
        """A folder for results, with a home that holds the models and nothing else."""
        folder = Path(tempfile.mkdtemp(dir=self.scratch))
        (folder / "home/models").mkdir(parents=True)
        for model in models.MODELS.values():
            (folder / "home/models" / model.folder_name).symlink_to(models.ensure_installed(model).resolve())
        return folder

    def analyze(self, folder: Path, *words: object) -> Cost:
        return self.python("-m", "emplot", "analyze", *words, "-o", folder / "out", folder=folder)

    def first_run(self, *words: object) -> tuple[Cost, Path]:
        """The cost with nothing cached, and where one such run left its results. Rows that need it share it."""
        if words not in self.first_runs:
            folders = [self.new_folder() for _ in range(self.repeat)]
            unused = iter(folders)
            self.first_runs[words] = self.median(lambda: self.analyze(next(unused), *words)), folders[0]
        return self.first_runs[words]

    def baseline(self, book: Path) -> Cost:
        text, paragraphs = read_book(book), self.scratch / "paragraphs.json"
        paragraphs.write_text(json.dumps(text.content.split("\n\n")))
        pipeline = models.pipeline_folder(get_language(text.language).pipeline.name)
        return self.median(lambda: self.python("-c", BARE_PARSE, pipeline, paragraphs))

    def written(self, name: str, content: str) -> Path:
        (self.scratch / name).parent.mkdir(exist_ok=True)
        (self.scratch / name).write_text(content, encoding="utf-8")
        return self.scratch / name


def _cpu_of_children() -> float:
    times = os.times()
    return times.children_user + times.children_system


def words_in(book: Path) -> int:
    return len(read_book(book).content.split())


def against_parse(bench: Bench, file: str, most_ratio: float, most_gigabytes: float | None = None) -> Iterator[Row]:
    book = bench.data / file
    bare, ours = bench.baseline(book), bench.first_run(book)[0]
    work, against = f"{book.name}, {words_in(book):,} words", f"bare parse, {bare.seconds:.1f} s"
    yield Row(work, ours, against, ours.seconds / bare.seconds, most_ratio, most_gigabytes)


def long_book(bench: Bench) -> Iterator[Row]:
    book = bench.data / LONG
    content = read_book(book).content
    tenth = bench.written("tenth.txt", content[: content.index("\n\n", len(content) // 10)])
    part, whole, words = bench.first_run(tenth)[0], bench.first_run(book)[0], len(content.split())
    ratio = (whole.seconds / words) / (part.seconds / words_in(tenth))
    yield Row(f"{book.name}, {words:,} words", whole, f"first tenth, {part.seconds:.1f} s, per word", ratio, 1, 2.5)


def rerun(bench: Bench, file: str, most_ratio: float | None) -> Iterator[Row]:
    """The command in a new process, after each of the sample corrections of the cast. They add up."""
    book = bench.data / file
    first, folder = bench.first_run(book)
    [cast] = folder.glob("out/*/cast.toml")
    corrections = [x for x in story_corrections(emplot.load(cast.parent)) if x.kind == "cast"]
    costs = {}
    for count, correction in enumerate(corrections, start=1):
        cast.write_text("".join(x.lines for x in corrections[:count]), "utf-8")
        costs[correction.name] = bench.analyze(folder, book)
    yield from _median_and_slowest(f"{book.name}, the command after a change of cast", costs, first, most_ratio)


def correcting(bench: Bench, file: str) -> Iterator[Row]:
    """One process that stays open, as that of `emplot open` does."""
    book, written = bench.data / file, bench.scratch / "steps.json"
    first, folder = bench.first_run(book)
    whole = bench.python("-m", "benchmarks.correcting", book, "--json", written, folder=folder)
    steps = msgspec.json.decode(written.read_bytes(), type=list[TimedCorrection])
    of_story, of_graph = (
        {x.name: Cost(x.seconds, x.cpu_seconds, whole.gigabytes) for x in steps if x.kind in kinds}
        for kinds in (("cast", "scenes"), ("world", "graph"))
    )
    yield from _median_and_slowest(f"{book.name}, open, a change of cast or scenes", of_story, first, 0.1)
    for row in _median_and_slowest(f"{book.name}, open, any other edit", of_graph, first, None):
        yield replace(row, most_seconds=1)


def _median_and_slowest(work: str, costs: dict[str, Cost], first: Cost, most_ratio: float | None) -> Iterator[Row]:
    ranked = sorted(costs, key=lambda name: costs[name].seconds)
    against = f"first run, {first.seconds:.1f} s (CPU {first.cpu_seconds:.1f} s)"
    for which, name in ((f"median of {len(ranked)}", ranked[len(ranked) // 2]), (f"slowest, {ranked[-1]}", ranked[-1])):
        yield Row(f"{work}: {which}", costs[name], against, costs[name].seconds / first.seconds, most_ratio)


def shapeless(bench: Bench) -> Iterator[Row]:
    book = bench.data / NOVELS["en"]
    usual, content = bench.first_run(book)[0], read_book(book).content
    for shape, text in {"on one line": content, "without punctuation": re.sub(r"[^\w\s]", " ", content)}.items():
        ours = bench.first_run(bench.written(f"{shape}.txt", " ".join(text.split())))[0]
        against = f"as printed, {usual.seconds:.1f} s"
        yield Row(f"{book.name}, {shape}", ours, against, ours.seconds / usual.seconds, 2, 2 * usual.gigabytes)


def tiny_books(bench: Bench) -> Iterator[Row]:
    """Workers must be started only where they pay, so the default is held against the quicker of the two choices."""
    words = read_book(bench.data / NOVELS["en"]).content.split(" ")
    for count in TINY_BOOKS:
        for number in range(count):
            book = bench.written(f"tiny{count}/{number}.txt", " ".join(words[number * TINY_WORDS :][:TINY_WORDS]))
        chosen, one, two = (bench.first_run(book.parent, *jobs)[0] for jobs in ([], ["--jobs", 1], ["--jobs", 2]))
        against = f"--jobs 1, {one.seconds:.1f} s; --jobs 2, {two.seconds:.1f} s"
        ratio = chosen.seconds / min(one.seconds, two.seconds)
        yield Row(f"{count} books of {TINY_WORDS} words", chosen, against, ratio)


def start(bench: Bench) -> Iterator[Row]:
    bare = bench.median(partial(bench.python, "-c", "pass"), least=5)
    for work, words in {"emplot --help": ["-m", "emplot", "--help"], "import emplot": ["-c", "import emplot"]}.items():
        ours = bench.median(partial(bench.python, *words), least=5)
        yield Row(f"`{work}`", ours, f"Python alone, {bare.seconds:.2f} s", most_seconds=0.3)


ROWS: dict[str, Callable[[Bench], Iterator[Row]]] = {
    "start": start,
    "story": partial(against_parse, file=STORY, most_ratio=1.5),
    "novel-en": partial(against_parse, file=NOVELS["en"], most_ratio=1.8, most_gigabytes=1.5),
    "novel-de": partial(against_parse, file=NOVELS["de"], most_ratio=2, most_gigabytes=1.5),
    "rerun": partial(rerun, file=NOVELS["en"], most_ratio=0.1),
    "open": partial(correcting, file=NOVELS["en"]),
    "shapeless": shapeless,
    "tiny": tiny_books,
    "long": long_book,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"any of {', '.join(ROWS)}; otherwise all")
    parser.add_argument("--data", type=Path, default=os.environ.get("EMPLOT_DATA"), help="otherwise EMPLOT_DATA")
    parser.add_argument("--repeat", type=int, default=1, metavar="N", help="take the median of N runs")
    asked = parser.parse_args()
    if unknown := set(asked.rows) - set(ROWS):
        parser.error(f"there is no row {', '.join(sorted(unknown))}")
    if asked.data is None or asked.repeat < 1:
        parser.error("give the data folder with --data, and a --repeat of 1 or more")
    with suppress(AttributeError):  # macOS cannot keep a process to some cores.
        psutil.Process().cpu_affinity(psutil.Process().cpu_affinity()[:CORES])
    bench = Bench(asked.data, Path(tempfile.mkdtemp(prefix="emplot-speed-")), asked.repeat)
    try:
        # Unmeasured: Python compiles its modules, and the system reads the models from disk.
        bench.analyze(bench.new_folder(), bench.data / STORY)
        print("| Work | Time | CPU time | Memory | Against | Ratio | Target |\n|---|---|---|---|---|---|---|")
        for name in asked.rows or ROWS:
            for row in ROWS[name](bench):
                print(row.line(), flush=True)
    finally:
        shutil.rmtree(bench.scratch, ignore_errors=True)


if __name__ == "__main__":
    main()
