"""Correcting a book step by step in one process, as `emplot open` does: what each step takes, and what it changes.

    python -m benchmarks.correcting BOOK [--json FILE]

A step is timed from the changed file to the written plot.json and report.html. Its result is compared with the one
before it. The corrections add up, and are those of `sample_corrections.py`.
"""

import argparse
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import msgspec

import emplot
from benchmarks.sample_corrections import Kind, graph_edits, story_corrections
from emplot.analysis.record import CAST, EDITS
from emplot.analysis.stage_memo import StageMemo
from emplot.editing.rerun import rerun
from emplot.model.causal import Event
from emplot.model.plot import Plot
from emplot.model.text import Span, overlap


@dataclass(frozen=True, slots=True)
class Changes:
    """Counts of the earlier plot's events, links and episodes, and of new ones. An event is known by its passage.

    `reranked` events have another importance, or are no longer turning points, or have become so.
    `reordered` events follow another one in story time.
    """

    events: int
    reworded: int
    reranked: int
    reordered: int
    links: int
    episodes: int


@dataclass(frozen=True, slots=True)
class TimedCorrection:
    """One correction, the time that its rerun took, and what it changed."""

    name: str
    kind: Kind
    seconds: float
    cpu_seconds: float
    changes: Changes


def changes_between(before: Plot, after: Plot) -> Changes:
    def passage(event: Event) -> Span:
        return Span(event.start or 0, event.end or 0)

    pairs = [(old, new) for old in before.events for new in after.events if overlap(passage(old), passage(new))]
    was = {new.id: old.id for old, new in pairs}
    links = {(x.cause, x.effect, x.kind, x.score) for x in before.links}
    new_links = {(was.get(x.cause), was.get(x.effect), x.kind, x.score) for x in after.links}
    episodes = {x.events for x in before.episodes} - {tuple(map(was.get, x.events)) for x in after.episodes}
    old_order, new_order = ([old.id for old, _ in sorted(pairs, key=lambda x: x[side].order or 0)] for side in (0, 1))
    return Changes(
        len(before.events) + len(after.events) - 2 * len(pairs),
        sum((old.text, old.agent) != (new.text, new.agent) for old, new in pairs),
        sum((old.importance, old.turning) != (new.importance, new.turning) for old, new in pairs),
        len(set(zip(["", *old_order], old_order, strict=False)) - set(zip(["", *new_order], new_order, strict=False))),
        len(links ^ new_links),
        len(episodes),
    )


def correct(book: Path, folder: Path) -> Iterator[TimedCorrection]:
    reuse, plot = StageMemo(), emplot.analyze(book)
    emplot.save(plot, folder)
    rerun(folder, reuse)
    (folder / CAST).write_text("")
    for correction in [*story_corrections(plot), *graph_edits(plot)]:
        with (folder / (CAST if correction.kind == "cast" else EDITS)).open("a", encoding="utf-8") as file:
            file.write(correction.lines)
        began, cpu_began = time.perf_counter(), time.process_time()
        rerun(folder, reuse)
        seconds, cpu_seconds = time.perf_counter() - began, time.process_time() - cpu_began
        before, plot = plot, emplot.load(folder)
        if plot.warnings != before.warnings:
            raise SystemExit(f"{correction.name}: {plot.warnings[-1]}")
        yield TimedCorrection(correction.name, correction.kind, seconds, cpu_seconds, changes_between(before, plot))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("book", type=Path)
    parser.add_argument("--json", type=Path, metavar="FILE", help="also write the steps there")
    asked, steps = parser.parse_args(), []
    print("| Correction | Time | CPU time | Events lost or new | Reworded | Reranked | Reordered | Links | Episodes |")
    print("|---" * 9 + "|")
    with tempfile.TemporaryDirectory() as folder:
        for step in correct(asked.book, Path(folder)):
            counts = " | ".join(map(str, msgspec.to_builtins(step.changes).values()))
            print(f"| {step.name} | {step.seconds:.2f} s | {step.cpu_seconds:.2f} s | {counts} |", flush=True)
            steps.append(step)
    if asked.json:
        asked.json.write_bytes(msgspec.json.encode(steps))


if __name__ == "__main__":
    main()
