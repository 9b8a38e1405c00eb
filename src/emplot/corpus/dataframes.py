"""A corpus in Python: what the commands print, as DataFrames."""

from collections.abc import Sequence
from dataclasses import asdict
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from emplot.comparison.alterations import arranged
from emplot.comparison.arc import ARC_FEATURES, arc_of
from emplot.comparison.choices import KEPT_SCENES, Cut, Experiment, Order, Representation, Variant, variants_for
from emplot.corpus.queries import CorpusQueries
from emplot.corpus.report import write_corpus_report
from emplot.model.arguments import ArgumentError, checked

Place = str | PathLike[str]

_KIND_COLUMNS = ["of", "language", "name", "words", "count", "books", "shares", "passages"]
_SEQUENCE_COLUMNS = [
    "of",
    "language",
    "steps",
    "genre",
    "count",
    "expected",
    "backwards",
    "books",
    "q_value",
    "examples",
]


class Corpus:
    """The books that `emplot analyze` wrote into a folder.

    `meta` is a table with a `file` column; without it, the one that `analyze` was given holds. `background` is a folder
    of analysed books to learn topics from, or a file that `emplot topics -o` wrote.
    """

    @checked
    def __init__(self, folder: Place, *, meta: Place | None = None, background: Place | None = None) -> None:
        self._study = CorpusQueries(
            _path(folder), _path(meta) if meta else None, _path(background) if background else None
        )

    def __repr__(self) -> str:
        return f"<Corpus {str(self._study.books.folder)!r}: {len(self._study.books)} books>"

    def books(self) -> pd.DataFrame:
        """A row a book, by name: its title and counts, and its columns of meta.csv, which take precedence."""
        fields = ("title", "author", "language", "words", "scenes", "characters", "events")
        rows = [
            {name: getattr(card, name) for name in fields} | {k: v for k, v in row.items() if k not in fields[2:]}
            for card, row in zip(self._study.books.cards, self._study.rows, strict=True)
        ]
        return pd.DataFrame(rows, index=pd.Index(self._study.names, name="name"))

    @checked
    def distances(self, by: Representation = "plot", *, order: Order = "told") -> pd.DataFrame:
        """The square table of `emplot compare`. With `order="story"`, scenes are taken in story time."""
        return pd.DataFrame(self._study.distances(by, order), index=self._study.names, columns=self._study.names)

    @checked
    def arc(self, name: str, *, order: Order = "told") -> pd.DataFrame:
        """The book's `plot` representation before standardising: a row a station, a column a feature."""
        self._study.check_order(order)
        arc = arc_of(arranged(self._study.books[self._study.place_of(name)], order))
        return pd.DataFrame(arc, columns=ARC_FEATURES).rename_axis("station")

    @checked
    def similar(self, name: str, by: Representation = "plot", count: int = 5, *, order: Order = "told") -> pd.DataFrame:
        """The nearest books, with the features that are `alike` and `unlike`, and the `scenes` that align."""
        neighbours = self._study.similar(name, by, count, order)
        return _frame(neighbours, ["name", "title", "distance", "alike", "unlike", "scenes"])

    @checked
    def topics(self, count: int | None = None) -> pd.DataFrame:
        """Each topic's words, and its share of narration and of speech.

        `attrs["accuracy"]` is how well the topics tell those two apart.
        """
        survey = self._study.topics(count)
        frame = _frame(survey.topics, ["number", "words", "narration", "speech"]).set_index("number")
        frame.attrs.update(accuracy=survey.accuracy, deviation=survey.deviation, documents=survey.documents)
        return frame

    @checked
    def motifs(self, column: str = "genre") -> tuple[pd.DataFrame, pd.DataFrame]:
        """The kinds of character, speech and event; and the recurring sequences of scenes. Each is of one language."""
        repertoire = self._study.motifs(column)
        return _frame(repertoire.kinds, _KIND_COLUMNS), _frame(repertoire.sequences, _SEQUENCE_COLUMNS)

    @checked
    def evaluate(
        self,
        experiment: Experiment,
        by: Representation = "plot",
        *,
        order: Order = "told",
        keep: Cut | None = None,
        scenes: int = KEPT_SCENES,
        variants: bool = False,
        column: str = "genre",
        genres: str | Sequence[str] = (),
        seed: int = 0,
    ) -> pd.DataFrame:
        """A row for the variant, or with `variants` for each, with the columns of `emplot evaluate --json`."""
        if variants and (keep or by != "plot"):
            raise ArgumentError("`variants` tries every `by` and `keep`, so leave those out.")
        tried = variants_for(experiment, scenes, order) if variants else [Variant(by, keep, scenes, order)]
        wanted = [genres] if isinstance(genres, str) else genres
        outcomes = self._study.evaluate(experiment, tried, column=column, genres=wanted, seed=seed)
        return pd.DataFrame([outcome.record() for outcome in outcomes])

    @checked
    def report(
        self, file: Place, by: Representation = "plot", *, column: str = "genre", with_text: bool | None = None
    ) -> None:
        """Write the corpus report. Its links to the books' reports are relative to the file.

        `with_text=False` leaves out the passages, now and until it is True.
        """
        write_corpus_report(self._study, _path(file), by=by, column=column, with_text=with_text)


def _path(place: Place) -> Path:
    return Path(place).expanduser()


def _frame(records: Sequence[Any], columns: list[str]) -> pd.DataFrame:
    return pd.DataFrame([asdict(record) for record in records], columns=columns)
