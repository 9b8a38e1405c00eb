"""From a book to its Plot."""

import hashlib
import logging
from collections.abc import Iterable
from dataclasses import replace
from os import PathLike
from pathlib import Path

from emplot.analysis.checks import check_settings, checked_text
from emplot.analysis.edit_anchors import read_anchored_edits
from emplot.analysis.paid_graph import MARK, carried_over, paid_plot
from emplot.analysis.settings import Settings, files_of, llm_of, recorded, sha256_of
from emplot.causality.edits.order import edit_order
from emplot.causality.edits.world import edit_world
from emplot.causality.graph import edited_graph, engine_graph, event_limit
from emplot.causality.importance import with_relevance
from emplot.causality.local.engine import LocalEngine
from emplot.causality.local.selection import choose_events
from emplot.language import models
from emplot.model.arguments import checked
from emplot.model.causal import CausalGraph
from emplot.model.errors import AnswersPending, InputError
from emplot.model.plot import Plot, Provenance
from emplot.model.text import Text
from emplot.model.version import __version__
from emplot.narrative.corrections.reading import read_corrections
from emplot.narrative.scenes.file import read_scene_starts
from emplot.narrative.stages import read_story
from emplot.network.standing import with_standing
from emplot.output.notebook import display_plots_in_notebooks
from emplot.reading.book import book_name, read_book
from emplot.reading.booknlp import is_run, read_booknlp
from emplot.reading.file_title import title_from_name
from emplot.reading.foreign import language_warnings
from emplot.reading.selection import select_chapters
from emplot.world import with_world

LONGEST_PATH = 1024

log = logging.getLogger(__name__)


@checked
def analyze(book: str | PathLike[str] | Text, settings: Settings | None = None) -> Plot:
    """The plot of a book in any format that emplot reads, or of a `Text` as it stands. `save` writes it.

    Raises an `EmplotError` that names the file, the cause and what to do.
    """
    if isinstance(book, str) and ("\n" in book or len(book) > LONGEST_PATH):
        raise InputError(f'{book[:30]!r}... is a text, not a file\'s name. Give it as emplot.Text(story, "en").')
    book = checked_text(book) if isinstance(book, Text) else book
    display_plots_in_notebooks()
    settings = settings or Settings()
    check_settings(settings)
    try:
        plot = plot_of(book if isinstance(book, Text) else Path(book).expanduser(), settings)
    except AnswersPending as pending:
        settle_batch(settings, pending.requests)
        raise
    settle_batch(settings, ())
    return plot


def settle_batch(settings: Settings, requests: Iterable[str]) -> None:
    """End a run: write what its books wait for, if they use a batch folder, and then raise `AnswersPending`."""
    if source := llm_of(settings):
        from emplot.causality.llm.batch import settle

        settle(source, requests)


def plot_of(
    book: Path | Text, settings: Settings, *, may_ask: bool = True, folder: Path | None = None, anew: bool = False
) -> Plot:
    """Unless it `may_ask` the language model, an answer that is not stored raises `AnswersMissing`.

    `folder` holds the book's last result, which tells what the words of an edit mean. A graph that a language model
    made there for the first release is carried over, unless it is to be asked `anew`.
    """
    settings = with_own_run(book, settings)
    files = files_of(settings)
    corrections = read_corrections(files["cast"]) if "cast" in files else None
    edits = read_anchored_edits(files["edits"], folder) if "edits" in files else None
    if corrections is None:
        settings = replace(settings, cast=None)
    text, source_sha256 = read(book, settings)
    provenance = Provenance(source_sha256, __version__, models.versions(text.language), recorded(settings))
    if "scenes" in files and not files["scenes"].is_fifo():
        read_scene_starts(files["scenes"], text.content)  # A mistake in it should not wait for a download.
    booknlp = read_booknlp(files["booknlp"], text) if "booknlp" in files else None
    models.fetch_for(text.language)

    limit = event_limit(len(text.content.split())) if settings.events is None else settings.events
    llm, paid, reading = None, None, None
    if source := llm_of(settings):
        from emplot.causality.llm.book.reader import ModelReading
        from emplot.causality.llm.engine import LlmEngine

        llm = LlmEngine(replace(source, stored_only=not may_ask))
        if folder and not anew and (paid := paid_plot(folder, provenance)):
            log.info("%s: the graph that emplot 0.1.0 got from the model is kept (--reset --llm asks anew).", folder)
            provenance = replace(provenance, models={**provenance.models, **MARK})
        else:
            reading = ModelReading(text, llm, limit)

    story = read_story(
        text,
        narrator=settings.narrator,
        corrections=corrections,
        booknlp=booknlp,
        model=reading.cast if reading else None,
        scene_file=files.get("scenes"),
        min_scene_words=settings.min_scene_words,
        norms=files.get("norms"),
        kinds=files.get("kinds"),
    )
    characters, scenes = with_standing(story.characters, story.scenes)
    story = with_world(replace(story, characters=characters, scenes=scenes))
    story = reading.with_world(story) if reading else story
    story, misfits = edit_world(story, edits) if edits else (story, ())
    graph, scenes = CausalGraph(), story.scenes
    if settings.causal:
        engine = llm or LocalEngine()
        if paid:
            own = carried_over(paid, story)
        elif reading:
            own = reading.graph(story, bonds=settings.bonds)
        else:
            own = engine_graph(choose_events(story, limit), story, engine, bonds=settings.bonds)
        graph = edited_graph(own, story, engine, edits, bonds=settings.bonds)
        graph = edit_order(graph, edits, story) if edits else graph
        scenes = with_relevance(scenes, graph.events)
    return Plot(
        title=text.title or "Untitled",
        author=text.author,
        language=text.language,
        text=text.content,
        provenance=provenance,
        chapters=text.chapters,
        pages=text.pages,
        characters=characters,
        mentions=story.mentions,
        speech=story.speech,
        tellings=story.tellings,
        scenes=scenes,
        places=story.places,
        flashbacks=story.flashbacks,
        relations=story.relations,
        actions=story.actions,
        events=graph.events,
        links=graph.links,
        episodes=graph.episodes,
        summaries=reading.summaries(story) if reading else (),
        pruned=graph.pruned,
        dropped=reading.dropped if reading else (),
        words=story.words,
        warnings=language_warnings(text) + misfits + graph.warnings,
    )


def with_own_run(book: Path | Text, settings: Settings) -> Settings:
    """A run of BookNLP that is given as the book gives its characters too."""
    if isinstance(book, Path) and is_run(book):
        return replace(settings, booknlp=settings.booknlp or book)
    return settings


def read(book: Path | Text, settings: Settings) -> tuple[Text, str]:
    """The text under its title, and the hash of its file, or else of the text itself."""
    if isinstance(book, Text):
        text, sha256 = select_chapters(book, settings.chapters, "the text") if settings.chapters else book, None
    else:
        text = read_book(book, language=settings.language, verbatim=settings.verbatim, chapters=settings.chapters)
        title = text.title or title_from_name(book_name(book), text.content)
        text, sha256 = replace(text, title=title), sha256_of(book)
    text = replace(text, title=settings.title or text.title, author=settings.author or text.author)
    return text, sha256 or hashlib.sha256(text.content.encode(errors="replace")).hexdigest()
