"""`emplot affect`: valence and arousal of single words."""

from pathlib import Path
from typing import Annotated

import typer

from emplot.model.text import LanguageCode


def affect(
    words: Annotated[Path, typer.Argument(metavar="WORDS.txt", help="One word a line; - reads standard input.")],
    lang: Annotated[LanguageCode, typer.Option(help="The language of the words.", case_sensitive=False)],
    norms: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Your own list of norms, in place of emplot's.")
    ] = None,
) -> None:
    """Print each word's valence and arousal, from -1 to 1, separated by tabs. Unrated words get empty cells."""
    from emplot.files.decoding import read_text_file
    from emplot.narrative.affect.file import read_norms
    from emplot.narrative.affect.norms import Affect
    from emplot.narrative.affect.predicted import predicted_norms

    rate = read_norms(norms) if norms else predicted_norms
    listed = [" ".join(line.split()) for line in read_text_file(words).split("\n") if line.strip()]
    ratings = rate(listed, lang)
    for word in listed:
        rating = ratings.get(word, Affect())
        cells = ("" if value is None else f"{value:.4f}" for value in (rating.valence, rating.arousal))
        typer.echo("\t".join([word, *cells]))
