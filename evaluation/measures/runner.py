"""Running the emplot command on labelled texts, and reusing its results."""

import json
import subprocess
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from evaluation.datasets.files import Record, json_lines, read, records

Pair = tuple[Record, Record]  # A labelled record, and emplot's result for it.


@dataclass(frozen=True)
class Runner:
    """Keeps emplot's results in the folder `work`. `jobs` is the number of books that are analysed at once.

    The books of a job are `<job>-<language>-in/b0.txt`, `b1.txt` and so on, and their results `<job>-<language>/b0`.
    """

    work: Path
    jobs: int | None = None
    llm: str | None = None

    def call(self, *arguments: object) -> str:
        """Run the emplot command and return its standard output. If it fails, exit with its status."""
        command = [sys.executable, "-m", "emplot", *map(str, arguments)]
        done = subprocess.run(command, stdout=subprocess.PIPE, encoding="utf-8", check=False)
        if done.returncode:
            sys.exit(done.returncode)
        return done.stdout

    def analyze(self, job: str, books: Sequence[Record], events: int | None = None, causal: bool = True) -> list[Pair]:
        """Each book, which has a `text` and a `lang`, with its plot.json. A result of any earlier job is reused."""
        plots = [self._kept_plot(book["text"], events, causal) for book in books]
        for language in dict.fromkeys(book["lang"] for book in books):
            indices = [i for i, book in enumerate(books) if book["lang"] == language]
            missing = {number: books[i]["text"] for number, i in enumerate(indices) if plots[i] is None}
            if missing:
                self._analyze(f"{job}-{language}", missing, language, events, causal)
        return [
            (book, plot or self._kept_plot(book["text"], events, causal) or self._stop(job))
            for book, plot in zip(books, plots, strict=True)
        ]

    def analyze_set(self, name: str, language: str) -> list[Pair]:
        """The `dev` records of a labelled set, each with its plot.json, which may lack the causal graph."""
        books = [record | {"lang": language} for record in records(name, "dev")]
        return self.analyze(name.removesuffix(f"-{language}"), books, causal=False)

    def analyze_corpus(self, job: str, texts: Sequence[str], language: str) -> Path:
        """The folder that holds the results of all these texts and no others, as the comparing commands need it."""
        name = f"{job}-{language}"
        if not all((self.work / name / f"b{i}" / "plot.json").exists() for i in range(len(texts))):
            self._analyze(name, dict(enumerate(texts)), language, events=None, causal=True)
        return self.work / name

    def link_events(self, job: str, stories: Sequence[tuple[str, Sequence[str]]], *flags: str) -> list[Record]:
        """The graph that `emplot causal` makes of each story, which is given as its language and its events."""
        source, target = self.work / f"{job}-events.jsonl", self.work / f"{job}-graphs.jsonl"
        if not target.exists():
            lines = [{"id": str(i), "lang": language, "events": events} for i, (language, events) in enumerate(stories)]
            source.write_text("".join(json.dumps(line) + "\n" for line in lines), encoding="utf-8")
            self.call("causal", source, "-o", target, *flags)
        graphs = {graph["id"]: graph for graph in json_lines(target)}
        return [graphs[str(i)] for i in range(len(stories))]

    def _analyze(self, name: str, texts: dict[int, str], language: str, events: int | None, causal: bool) -> None:
        sources = self.work / f"{name}-in"
        sources.mkdir(parents=True, exist_ok=True)
        for number, text in texts.items():
            (sources / f"b{number}.txt").write_bytes(text.encode())
        options = {"--lang": language, "--events": events, "--jobs": self.jobs, "--llm": self.llm}
        flags = [word for option in options.items() if option[1] is not None for word in option]
        self.call(
            "analyze", sources, "-o", self.work / name, "--verbatim", "--causal" if causal else "--no-causal", *flags
        )

    def _kept_plot(self, text: str, events: int | None, causal: bool) -> Record | None:
        for plot in self._plots_of(text):
            settings = plot["provenance"]["settings"]
            has_graph = settings["causal"] and settings["events"] == events
            if plot["text"] == text and (has_graph or not causal):
                return plot
        return None

    def _plots_of(self, text: str) -> Iterator[Record]:
        content = text.encode()
        for source in sorted(self.work.glob("*-in/*.txt")):
            result = self.work / source.parent.name.removesuffix("-in") / source.stem / "plot.json"
            if source.stat().st_size == len(content) and source.read_bytes() == content and result.exists():
                yield json.loads(read(result))

    def _stop(self, job: str) -> Record:
        raise SystemExit(f"{self.work}: the results of {job} are for other texts or settings. Empty this folder.")
