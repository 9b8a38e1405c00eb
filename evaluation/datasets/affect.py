"""Ratings of words by valence and arousal."""

from collections.abc import Iterator

from emplot.model.text import LanguageCode
from evaluation.datasets.files import LABELS, read, table

RatedWord = tuple[str, float, float]


def model_labelled_words(language: LanguageCode) -> Iterator[RatedWord]:
    """The words of `labels/affect`, each with its valence and arousal from 1 to 9."""
    for line in read(LABELS / "affect" / f"{language}.txt").splitlines():
        if not line.startswith("#"):
            valence, arousal, *words = line.split()
            yield from ((word.replace("_", " "), int(valence), int(arousal)) for word in words)


def published_words(name: str) -> list[RatedWord]:
    """The words of `affect/<name>.tsv.gz` in the data folder, each with its valence and arousal on the list's scale."""
    return [(row["word"], float(row["valence"]), float(row["arousal"])) for row in table(f"affect/{name}.tsv.gz")]
