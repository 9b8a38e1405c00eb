"""The three shelves of novels, each of two genres, on which comparing is measured."""

from pathlib import Path
from typing import NamedTuple

from evaluation.datasets.files import Record, table
from evaluation.datasets.texts import read_text
from evaluation.measures.runner import Runner


class Shelf(NamedTuple):
    job: str
    language: str
    genres: tuple[str, str]

    def novels(self) -> list[Record]:
        """Each novel's row of meta.csv, with its `text` and `lang`."""
        folder = f"novels-{self.language}"
        rows = [row for row in table(f"{folder}/meta.csv") if row["genre"] in self.genres]
        return [row | {"text": read_text(f"{folder}/{row['file']}"), "lang": self.language} for row in rows]

    def analyze(self, runner: Runner) -> tuple[Path, dict[str, Record]]:
        """The folder of the results, and the novels by their names in it."""
        novels = self.novels()
        folder = runner.analyze_corpus(self.job, [novel["text"] for novel in novels], self.language)
        return folder, {f"b{number}": novel for number, novel in enumerate(novels)}


SHELVES = {
    "english": Shelf("novels", "en", ("horror", "romance")),
    "detective": Shelf("detective", "en", ("detective", "adventure")),
    "german": Shelf("novels", "de", ("horror", "romance")),
}
