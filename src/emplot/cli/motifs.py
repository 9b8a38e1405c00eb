"""`emplot motifs`: what recurs in a corpus."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from emplot.cli.corpus_options import AsJson, Column, Folder, Meta, print_json
from emplot.cli.terminal import printable
from emplot.model.text import LANGUAGE_NAMES

if TYPE_CHECKING:
    from emplot.comparison.motifs.motif import Motif, MotifExample, Repertoire, SceneSequence


def motifs(
    folder: Folder,
    meta: Meta = None,
    column: Column = "genre",
    passages: Annotated[int, typer.Option(min=0, max=3, metavar="N", help="Passages shown for each motif.")] = 1,
    as_json: AsJson = False,
) -> None:
    """Show the kinds of character, speech and event in a corpus, and the sequences of scenes that recur."""
    from emplot.corpus.queries import CorpusQueries

    repertoire = CorpusQueries(folder, meta).motifs(column)
    if as_json:
        print_json(repertoire)
    else:
        typer.echo("\n".join(map(printable, _lines(repertoire, passages))))


def _lines(repertoire: "Repertoire", passages: int) -> Iterator[str]:
    for language, books in repertoire.books.items():
        if len(repertoire.books) > 1:
            yield from (f"In {LANGUAGE_NAMES[language]} (books: {books})", "")
        yield from _motif_section([motif for motif in repertoire.kinds if motif.language == language], passages)
        yield from _sequence_section([each for each in repertoire.sequences if each.language == language], passages)
    if any(motif.shares for motif in repertoire.kinds):
        yield "A percentage is the kind's share of that group's characters, of its speech or of its narration."


def _motif_section(found: "list[Motif]", passages: int) -> Iterator[str]:
    for of in ("character", "speech", "event"):
        kinds = [motif for motif in found if motif.of == of]
        yield f"Kinds of {of}" + ("" if kinds else ": too little text to learn any.")
        for motif in kinds:
            yield from _motif_lines(motif, passages)
        yield ""


def _sequence_section(found: "list[SceneSequence]", passages: int) -> Iterator[str]:
    if not found:
        yield from ("No sequence of scenes recurs in three books or more, and more often than chance.", "")
    for genre in dict.fromkeys(sequence.genre for sequence in found):
        yield f"Sequences of scenes in {genre or 'all books'}"
        for sequence in found:
            if sequence.genre == genre:
                yield from _sequence_lines(sequence, passages)
        yield ""


def _motif_lines(motif: "Motif", passages: int) -> Iterator[str]:
    shares = "".join(f"; {genre} {share:.1%}" for genre, share in motif.shares.items())
    unit = "characters" if motif.of == "character" else "scenes"
    yield f"  {', '.join([motif.name, *motif.words[3:]])}"
    yield f"    {unit}: {motif.count}; books: {motif.books}{shares}"
    yield from map(_passage_line, motif.passages[:passages])


def _sequence_lines(sequence: "SceneSequence", passages: int) -> Iterator[str]:
    yield f"  {' → '.join(sequence.steps)}"
    yield (
        f"    {sequence.count} times in {sequence.books} books; by chance {sequence.expected:.1f}, "
        f"backwards {sequence.backwards}; q = {sequence.q_value:.2g}"
    )
    for example in sequence.examples[:passages]:
        yield from map(_passage_line, example)


def _passage_line(passage: "MotifExample") -> str:
    where = [passage.character, passage.title, passage.chapter, f"scene {passage.scene + 1}"]
    return f"    > {passage.text} [{', '.join(filter(None, where))}]"
