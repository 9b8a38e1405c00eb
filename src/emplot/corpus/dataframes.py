"""A corpus in Python: what the commands print, as DataFrames."""

from collections.abc import Sequence
from dataclasses import asdict
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from emplot.comparison.alterations import in_order
from emplot.comparison.arc import ARC_FEATURES, arc_of
from emplot.comparison.choices import KEPT_SCENES, Cut, Experiment, Order, Representation, Variant, variants_for
from emplot.corpus.queries import CorpusQueries
from emplot.corpus.report import write_corpus_report
from emplot.model.arguments import ArgumentError, checked

PathArgument = str | PathLike[str]

_MOTIF_COLUMNS = ["of", "language", "name", "words", "count", "books", "shares", "passages"]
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
    """A folder of analysed books, to be compared. The methods return what the commands print, as pandas DataFrames.

    The methods' `by` chooses how a book is represented: "plot" and "graph+attributes" are emplot's own, and "tfidf",
    "global", "series", "series+topics" and "graph" follow Konle and Jannidis (2022). Their `order` takes the scenes as
    they are "told", or as they happen in the "story". Features are standardised over the folder, so a distance holds
    within one corpus only.

    Args:
        folder: The folder that `emplot analyze` or `analyze_many` wrote.
        meta: A table with a `file` column. By default, the one that the analysis was given.
        background: A folder of analysed books to learn topics from, or a file that `emplot topics -o` wrote.
    """

    @checked
    def __init__(
        self, folder: PathArgument, *, meta: PathArgument | None = None, background: PathArgument | None = None
    ) -> None:
        self._queries = CorpusQueries(
            _path(folder), _path(meta) if meta else None, _path(background) if background else None
        )

    def __repr__(self) -> str:
        return f"<Corpus {str(self._queries.books.folder)!r}: {len(self._queries.books)} books>"

    def books(self) -> pd.DataFrame:
        """Return a row for each book, by name: its title, its counts, and its cells of meta.csv."""
        fields = ("title", "author", "language", "words", "scenes", "characters", "events")
        rows = [
            {name: getattr(entry, name) for name in fields} | {k: v for k, v in row.items() if k not in fields[2:]}
            for entry, row in zip(self._queries.books.entries, self._queries.rows, strict=True)
        ]
        return pd.DataFrame(rows, index=pd.Index(self._queries.names, name="name"))

    @checked
    def distances(self, by: Representation = "plot", *, order: Order = "told") -> pd.DataFrame:
        """Return the square table of the distances between every two books, as `emplot compare` does."""
        return pd.DataFrame(self._queries.distances(by, order), index=self._queries.names, columns=self._queries.names)

    @checked
    def arc(self, name: str, *, order: Order = "told") -> pd.DataFrame:
        """Return a book's `plot` representation before it is standardised.

        It has a row for each of 16 evenly spaced points of the text (stations), and a column for each feature.
        """
        self._queries.check_order(order)
        arc = arc_of(in_order(self._queries.books[self._queries.find_book(name)], order))
        return pd.DataFrame(arc, columns=ARC_FEATURES).rename_axis("station")

    @checked
    def similar(self, name: str, by: Representation = "plot", count: int = 5, *, order: Order = "told") -> pd.DataFrame:
        """Return the `count` books nearest to the book with this name or title, the nearest first.

        The columns are `name`, `title`, `distance`, the features that are `alike` and `unlike`, and the `scenes` that
        align.
        """
        neighbours = self._queries.similar(name, by, count, order)
        return _dataframe(neighbours, ["name", "title", "distance", "alike", "unlike", "scenes"])

    @checked
    def topics(self, count: int | None = None) -> pd.DataFrame:
        """Learn `count` topics by latent Dirichlet allocation. By default their number follows the size of the corpus.

        Returns a row for each topic: its top `words`, and its share of `narration` and of `speech`. `attrs["accuracy"]`
        is how well the topics tell those two apart.
        """
        survey = self._queries.topics(count)
        frame = _dataframe(survey.topics, ["number", "words", "narration", "speech"]).set_index("number")
        frame.attrs.update(accuracy=survey.accuracy, deviation=survey.deviation, documents=survey.documents)
        return frame

    @checked
    def motifs(self, column: str = "genre") -> tuple[pd.DataFrame, pd.DataFrame]:
        """Find what recurs in the corpus, in each language apart. `column` of meta.csv groups the books.

        Returns two tables: the kinds of character, speech and event, and the recurring sequences of scenes.
        """
        repertoire = self._queries.motifs(column)
        return _dataframe(repertoire.kinds, _MOTIF_COLUMNS), _dataframe(repertoire.sequences, _SEQUENCE_COLUMNS)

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
        """Test a representation with one of the three experiments of Konle and Jannidis (2022).

        Args:
            experiment: "genre" asks whether books lie closer to their own genre than to others. "shuffle" and
                "reorder" ask whether they lie closer to it than copies with shuffled scenes or moved thirds do.
            by, order: The representation.
            keep: Cut each book to the scenes that rank highest by "relevance" or "arousal", or to "random" ones.
            scenes: How many scenes such a cut keeps.
            variants: Try every representation with every cut.
            column: The column of meta.csv that groups the books.
            genres: Only these groups.
            seed: For the draws, shuffles and permutations.

        Returns:
            A row for each variant, with the columns of `emplot evaluate --json`.
        """
        if variants and (keep or by != "plot"):
            raise ArgumentError("`variants` tries every `by` and `keep`, so leave those out.")
        tried = variants_for(experiment, scenes, order) if variants else [Variant(by, keep, scenes, order)]
        wanted = [genres] if isinstance(genres, str) else genres
        results = self._queries.evaluate(experiment, tried, column=column, genres=wanted, seed=seed)
        return pd.DataFrame([result.record() for result in results])

    @checked
    def report(
        self, file: PathArgument, by: Representation = "plot", *, column: str = "genre", with_text: bool | None = None
    ) -> None:
        """Write the corpus report as one HTML file. Its links to the books' reports are relative to that file.

        `column` of meta.csv groups the books. `with_text=False` leaves out the passages, now and until it is True.
        """
        write_corpus_report(self._queries, _path(file), by=by, column=column, with_text=with_text)


def _path(path: PathArgument) -> Path:
    return Path(path).expanduser()


def _dataframe(records: Sequence[Any], columns: list[str]) -> pd.DataFrame:
    return pd.DataFrame([asdict(record) for record in records], columns=columns)
