"""The cast of German novels, against model-labelled lists of their leading characters."""

import tomllib
from pathlib import Path

from evaluation.datasets.files import Record, read
from evaluation.measures.bench import Bench
from evaluation.measures.cast import cast_figures

LABELS = Path(__file__).parents[1] / "labels" / "cast" / "novels-de.toml"


def measure(bench: Bench) -> dict[str, float]:
    """The measures of `cast`, on the books that the rules were tuned on and on the others."""
    figures = {}
    for part, books in labelled().items():
        texts = [read(bench.data / "novels-de" / f"{name}.txt.gz") for name in books]
        plots = bench.analyze(f"cast-de-{part}", texts, "de", "--no-causal")
        scores = cast_figures(zip(books.values(), plots, strict=True))
        figures |= {f"{part} {name}": value for name, value in scores.items()}
    return figures


def labelled() -> dict[str, dict[str, list[Record]]]:
    """For each part and book, its people in the form that PDNC gives them."""
    parts = tomllib.loads(LABELS.read_text(encoding="utf-8"))
    return {part: {name: list(map(_person, lines)) for name, lines in books.items()} for part, books in parts.items()}


def _person(line: str) -> Record:
    gender, name, *aliases = line.split(" | ")
    return {"name": name, "aliases": aliases, "gender": gender.upper(), "category": "major"}
