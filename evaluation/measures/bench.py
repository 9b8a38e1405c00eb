"""What the tasks share: the data folder, calling emplot, and F1."""

import csv
import json
import re
import subprocess
import sys
from bisect import bisect_left
from collections.abc import Callable, Sequence, Set
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from evaluation.datasets.files import Record, json_lines, read, records

EMPLOT = (sys.executable, "-c", "from emplot.cli import main; main()")


@dataclass(frozen=True)
class Bench:
    """`data` holds the labelled sets, and `work` emplot's results. A result that is already there is used again."""

    data: Path
    work: Path
    split: str = "dev"
    llm: str | None = None

    def call(self, *words: object) -> str:
        """Run the emplot command and give its standard output. Its failure ends the benchmark, with its status."""
        done = subprocess.run([*EMPLOT, *map(str, words)], stdout=subprocess.PIPE, encoding="utf-8", check=False)
        if done.returncode:
            sys.exit(done.returncode)
        return done.stdout

    def records(self, name: str) -> list[Record]:
        """The records of a labelled set, in the chosen split."""
        return records(name, self.split)

    def analyze(self, job: str, texts: Sequence[str], lang: str, *flags: object) -> list[Record]:
        """The plot.json of each text, analysed verbatim as `work/<job>/b0`, `b1` and so on."""
        books, out = self.work / f"{job}-in", self.work / job
        results = [out / f"b{i}" / "plot.json" for i in range(len(texts))]
        if not all(path.exists() for path in results):
            books.mkdir(parents=True, exist_ok=True)
            for i, text in enumerate(texts):
                (books / f"b{i}.txt").write_bytes(text.encode())
            self.call("analyze", books, "-o", out, "--lang", lang, "--verbatim", *flags, *self._engine())
        plots = [json.loads(read(path)) for path in results]
        if [plot["text"] for plot in plots] != list(texts):
            sys.exit(f"{out}: holds results for other texts. Delete it.")
        return plots

    def annotated(
        self, name: str, lang: str, keep: Callable[[Record], bool] = lambda record: True
    ) -> list[tuple[Record, Record]]:
        """Each record of a labelled set, with emplot's plot of its text, less the causal graph."""
        gold = [record for record in self.records(name) if keep(record)]
        return list(
            zip(gold, self.analyze(name, [record["text"] for record in gold], lang, "--no-causal"), strict=True)
        )

    def novels(self, lang: str) -> list[tuple[Record, Record]]:
        """Each horror novel's and romance's row of meta.csv, with its plot."""
        folder = self.data / f"novels-{lang}"
        rows = [
            x for x in csv.DictReader(read(folder / "meta.csv").splitlines()) if x["genre"] in ("horror", "romance")
        ]
        return list(zip(rows, self.analyze(folder.name, [read(folder / x["file"]) for x in rows], lang), strict=True))

    def causal(self, job: str, stories: Sequence[tuple[str, Sequence[str]]]) -> list[Record]:
        """What `emplot causal` makes of each story, given as its language and its events."""
        source, out = self.work / f"{job}-events.jsonl", self.work / f"{job}-graphs.jsonl"
        if not out.exists():
            lines = [json.dumps({"id": str(i), "lang": lang, "events": x}) for i, (lang, x) in enumerate(stories)]
            source.write_text("\n".join(lines) + "\n", encoding="utf-8")
            self.call("causal", source, "-o", out, *self._engine())
        graphs = {graph["id"]: graph for graph in json_lines(out)}
        return [graphs[str(i)] for i in range(len(stories))]

    def _engine(self) -> list[str]:
        return ["--llm", self.llm] if self.llm else []


def f1(hits: int, predicted: int, gold: int) -> float:
    return 2 * hits / (predicted + gold) if hits else 0.0


def set_f1(predicted: Set[Any], gold: Set[Any]) -> float:
    return f1(len(predicted & gold), len(predicted), len(gold))


def word_starts(text: str) -> list[int]:
    return [match.start() for match in re.finditer(r"\w+", text)]


def words_in(starts: list[int], span: Record) -> range:
    """The numbers of the words that start in the span."""
    return range(bisect_left(starts, span["start"]), bisect_left(starts, span["end"]))
