"""The analysis of one book: all stages in order, from its file to its `Plot`."""

import hashlib
import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from threadpoolctl import threadpool_limits

from emplot.analysis.checks import check_settings, validate_text
from emplot.analysis.doubts import select_doubts
from emplot.analysis.edit_anchors import read_anchored_edits
from emplot.analysis.garbage_collection import reduced_garbage_collection
from emplot.analysis.graph_stages import GraphStages
from emplot.analysis.paid_graph import MARK, load_paid_plot
from emplot.analysis.settings import Settings, llm_source, recorded_settings, setting_files, sha256_of
from emplot.analysis.stage_memo import StageMemo
from emplot.analysis.story_stages import StoryStages, read_user_inputs
from emplot.analysis.warning_replay import LoggedWarning, record_warnings, replay_warnings
from emplot.causality.edits.anchors import AnchoredEdits
from emplot.causality.graph import event_limit
from emplot.causality.importance import with_relevance
from emplot.language import models
from emplot.model.arguments import checked
from emplot.model.causal import CausalGraph
from emplot.model.errors import AnswersPending, InputError
from emplot.model.plot import Plot, Provenance
from emplot.model.text import Text
from emplot.model.version import __version__
from emplot.narrative.annotated import annotate_text
from emplot.narrative.corrections.concordance import concordance_of
from emplot.narrative.corrections.reading import read_corrections
from emplot.output.notebook import display_plots_in_notebooks
from emplot.reading.book import book_name, read_book
from emplot.reading.foreign import language_warnings
from emplot.reading.formats.booknlp import is_run
from emplot.reading.structure.chapter_selection import select_chapters
from emplot.reading.structure.file_title import title_from_name
from emplot.storage.cache import cached_value, code_fingerprint
from emplot.storage.memo import Memo

LONGEST_PATH = 1024
CACHED_FROM_BYTES = 50_000  # A smaller file is read in under a tenth of a second.
_READERS = ("files/*.py", "reading/**/*.py", "reading/**/*.txt", "language/*/words/reading/*.txt", "model/text.py")

log = logging.getLogger(__name__)


class LoadedBook(NamedTuple):
    """A book that has been read: the text of the chosen chapters, and the hash of its file, or else of the text."""

    text: Text
    source_sha256: str


@checked
def analyze(book: str | PathLike[str] | Text, settings: Settings | None = None) -> Plot:
    """Analyse one book: its characters, scenes and events, and the causal links between those.

    The first call downloads the pretrained models. Nothing is written but the cache: `save` writes the result.

    Args:
        book: The path of a file in any format that emplot reads, or a `Text`, which is analysed as it stands.
        settings: The options of `emplot analyze`.

    Returns:
        The book's `Plot`.

    Raises:
        EmplotError: With a message that names the file, the cause and what to do.
    """
    if isinstance(book, str) and ("\n" in book or len(book) > LONGEST_PATH):
        raise InputError(f'{book[:30]!r}... is a text, not a file\'s name. Give it as emplot.Text(story, "en").')
    book = validate_text(book) if isinstance(book, Text) else book
    display_plots_in_notebooks()
    settings = settings or Settings()
    check_settings(settings)
    try:
        plot = analyze_book(book if isinstance(book, Text) else Path(book).expanduser(), settings)
    except AnswersPending as pending:
        settle_batch(settings, pending.requests)
        raise
    settle_batch(settings, ())
    return plot


def settle_batch(settings: Settings, requests: Iterable[str]) -> None:
    """With a batch folder, write the requests that still need answers, and then raise `AnswersPending`."""
    if source := llm_source(settings):
        from emplot.causality.llm.batch import write_pending_requests

        write_pending_requests(source, requests)


@contextmanager
def _one_blas_thread() -> Iterator[None]:
    """The matrices are too small to gain from more threads, which would only keep other cores busy with waiting."""
    with threadpool_limits(1, "blas"):
        yield


@_one_blas_thread()
@reduced_garbage_collection()
def analyze_book(
    book: Path | Text | LoadedBook,
    settings: Settings,
    *,
    may_ask: bool = True,
    folder: Path | None = None,
    anew: bool = False,
    reuse: StageMemo | None = None,
) -> Plot:
    """Run all stages on a book, with settings that have been checked.

    Args:
        may_ask: If False, a language model is not asked, and an answer that is not stored raises `AnswersMissing`.
        folder: Holds the book's last result, which tells which events the words of an edit mean.
        anew: Ask the language model again, even if the folder holds a graph that it made for the first release.
        reuse: The results of an earlier call's stages. They save time, and never change the result.
    """
    settings = with_booknlp_run(book, settings)
    files = setting_files(settings)
    corrections = read_corrections(files["cast"]) if "cast" in files else None
    edits = read_anchored_edits(files["edits"], folder) if "edits" in files else AnchoredEdits()
    if corrections is None:
        settings = replace(settings, cast=None)
    chosen = recorded_settings(settings)
    fixed = {name: value for name, value in chosen.items() if name not in ("cast", "edits")}
    # A pipe has no hash, so what was read from one is like nothing else.
    source = (book, sha256_of(book) or object()) if isinstance(book, Path) else book
    given_inputs = fixed, [path if fixed[name] else object() for name, path in files.items() if name in fixed]

    of_book = reuse or Memo()
    text, source_sha256 = of_book.get("text", (source, fixed), lambda: load_book(book, settings))
    provenance = Provenance(source_sha256, __version__, models.versions(text.language), chosen)
    # The user's files come first, so that a mistake in one does not wait for a download or the parser.
    given = of_book.get("given", (text, given_inputs), lambda: read_user_inputs(text, settings))
    models.fetch_for(text.language)
    annotation = of_book.get("annotation", text, lambda: annotate_text(text))

    llm = llm_source(settings)
    paid = load_paid_plot(folder, provenance) if llm and folder and not anew else None
    if paid:
        log.info("%s: the graph that emplot 0.1.0 got from the model is kept (--reset --llm asks anew).", folder)
        provenance = replace(provenance, models={**provenance.models, **MARK})
    memo = of_book.part("analysis", (text, given_inputs, settings.llm, paid))
    limit = event_limit(len(text.content.split())) if settings.events is None else settings.events
    graphs = GraphStages(annotation, settings, limit, memo, llm and replace(llm, stored_only=not may_ask), paid)
    reading = graphs.reading
    stories = StoryStages(annotation, settings, given, reading, memo)
    corrected = stories.corrected(corrections, edits)
    story = corrected.story
    graph = graphs.graph(corrected, stories.uncorrected, edits) if settings.causal else CausalGraph()
    if reuse:
        reuse.preparations = [lambda: annotation.document, lambda: concordance_of(text.content), *graphs.preparations]
    return Plot(
        title=text.title or "Untitled",
        author=text.author,
        language=text.language,
        text=text.content,
        provenance=provenance,
        chapters=text.chapters,
        pages=text.pages,
        characters=story.characters,
        mentions=story.mentions,
        speech=story.speech,
        tellings=story.tellings,
        doubts=select_doubts(story),
        scenes=with_relevance(story.scenes, graph.events),
        places=story.places,
        flashbacks=story.flashbacks,
        relations=story.relations,
        actions=story.actions,
        events=graph.events,
        links=graph.links,
        episodes=graph.episodes,
        summaries=corrected.memo.get("summaries", (), lambda: reading.summaries(story)) if reading else (),
        pruned=graph.pruned,
        dropped=reading.dropped if reading else (),
        words=story.words,
        warnings=language_warnings(text) + corrected.warnings + graph.warnings,
    )


def with_booknlp_run(book: Path | Text | LoadedBook, settings: Settings) -> Settings:
    """The settings with `booknlp` set, if the book is itself the output of BookNLP."""
    if isinstance(book, Path) and is_run(book):
        return replace(settings, booknlp=settings.booknlp or book)
    return settings


def load_book(book: Path | Text | LoadedBook, settings: Settings) -> LoadedBook:
    """Read the book, select its chapters, and give it the title and author that the settings name."""
    if isinstance(book, LoadedBook):
        return book
    if isinstance(book, Text):
        text, sha256 = select_chapters(book, settings.chapters, "the text") if settings.chapters else book, None
    else:
        sha256 = sha256_of(book)
        text = _text_in(book, sha256, settings)
        text = replace(text, title=text.title or title_from_name(book_name(book), text.content))
    text = replace(text, title=settings.title or text.title, author=settings.author or text.author)
    return LoadedBook(text, sha256 or hashlib.sha256(text.content.encode(errors="replace")).hexdigest())


def _text_in(file: Path, sha256: str | None, settings: Settings) -> Text:
    """Read a book's file. A large file's text is cached, together with the reader's warnings."""

    def read_file() -> Text:
        return read_book(file, language=settings.language, verbatim=settings.verbatim, chapters=settings.chapters)

    if sha256 is None or not file.is_file() or file.stat().st_size < CACHED_FROM_BYTES:
        return read_file()
    fresh: list[Text] = []

    def read_anew() -> tuple[Text, list[LoggedWarning]]:
        text, warnings = record_warnings(read_file)
        fresh.append(text)
        return text, warnings

    key = code_fingerprint(*_READERS), str(file), sha256, settings.language, settings.verbatim, settings.chapters
    text, warnings = cached_value("text", repr(key), tuple[Text, list[LoggedWarning]], read_anew)
    replay_warnings(() if fresh else warnings)
    return text
