"""`emplot topics`: what a corpus talks and tells about."""

from pathlib import Path
from typing import Annotated

import typer

from emplot.cli.corpus_options import AsJson, Background, Folder, print_json
from emplot.cli.terminal import printable


def topics(
    folder: Folder,
    background: Background = None,
    count: Annotated[
        int | None,
        typer.Option("-n", "--count", min=2, max=1000, metavar="N", help="Default: follows the size of the corpus."),
    ] = None,
    out: Annotated[
        Path | None, typer.Option("-o", "--out", metavar="topics.npz", help="Save the topics, for --background.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Learn topics, and show those of narration and those of speech with their top words."""
    from emplot.corpus.archives import holds_topics, pack_topics
    from emplot.corpus.queries import CorpusQueries
    from emplot.output.targets import write_targets

    queries = CorpusQueries(folder, background=background)
    survey = queries.topics(count)
    if out:
        write_targets({out: pack_topics(queries.topic_model(count))}, holds_topics)
    if as_json:
        print_json(survey)
        return
    narrated = sorted((topic for topic in survey.topics if topic.narration >= topic.speech), key=lambda t: -t.narration)
    spoken = sorted((topic for topic in survey.topics if topic.narration < topic.speech), key=lambda t: -t.speech)
    for heading, listed in (("Mostly in narration", narrated), ("Mostly in speech", spoken)):
        typer.echo(f"{heading}\ntopic  narration  speech  words")
        for topic in listed:
            typer.echo(
                printable(f"{topic.number:5}  {topic.narration:9.1%}  {topic.speech:6.1%}  {', '.join(topic.words)}")
            )
        typer.echo()
    if survey.accuracy is None:
        typer.echo("There are too few books with both speech and narration to test whether topics tell them apart.")
    else:
        typer.echo(
            f"Topics alone tell speech from narration with an accuracy of {survey.accuracy:.3f} "
            f"(± {survey.deviation:.3f} over folds of books; {survey.documents:,} documents; chance is 0.5)."
        )
