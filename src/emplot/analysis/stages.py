"""From a book to its Plot."""

import hashlib
import logging
from collections.abc import Iterable
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from emplot.analysis.checks import check_settings, checked_text
from emplot.analysis.doubts import first_to_check
from emplot.analysis.edit_anchors import read_anchored_edits
from emplot.analysis.garbage_collection import seldom_collecting
from emplot.analysis.graph_stages import GraphStages
from emplot.analysis.logged import Logged, warn_again, with_warnings
from emplot.analysis.paid_graph import MARK, paid_plot
from emplot.analysis.reuse import Reuse
from emplot.analysis.settings import Settings, files_of, llm_of, recorded, sha256_of
from emplot.analysis.story_stages import StoryStages, read_given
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
from emplot.narrative.annotated import annotated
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


class ReadBook(NamedTuple):
    """The chosen chapters under the book's title, and the hash of its file, or else of the text itself."""

    text: Text
    source_sha256: str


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
        from emplot.causality.llm.batch import write_pending_requests

        write_pending_requests(source, requests)


@seldom_collecting()
def plot_of(
    book: Path | Text | ReadBook,
    settings: Settings,
    *,
    may_ask: bool = True,
    folder: Path | None = None,
    anew: bool = False,
    reuse: Reuse | None = None,
) -> Plot:
    """Unless it `may_ask` the language model, an answer that is not stored raises `AnswersMissing`.

    `folder` holds the book's last result, which tells what the words of an edit mean. A graph that a language model
    made there for the first release is carried over, unless it is to be asked `anew`. What an earlier call has left
    in `reuse` saves time, and never changes the result.
    """
    settings = with_own_run(book, settings)
    files = files_of(settings)
    corrections = read_corrections(files["cast"]) if "cast" in files else None
    edits = read_anchored_edits(files["edits"], folder) if "edits" in files else AnchoredEdits()
    if corrections is None:
        settings = replace(settings, cast=None)
    chosen = recorded(settings)
    fixed = {name: value for name, value in chosen.items() if name not in ("cast", "edits")}
    # A pipe has no hash, so what was read from one is like nothing else.
    source = (book, sha256_of(book) or object()) if isinstance(book, Path) else book
    given_inputs = fixed, [path if fixed[name] else object() for name, path in files.items() if name in fixed]

    of_book = reuse or Memo()
    text, source_sha256 = of_book.get("text", (source, fixed), lambda: read(book, settings))
    provenance = Provenance(source_sha256, __version__, models.versions(text.language), chosen)
    # The user's files come first, so that a mistake in one does not wait for a download or the parser.
    given = of_book.get("given", (text, given_inputs), lambda: read_given(text, settings))
    models.fetch_for(text.language)
    annotation = of_book.get("annotation", text, lambda: annotated(text))

    llm = llm_of(settings)
    paid = paid_plot(folder, provenance) if llm and folder and not anew else None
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
        doubts=first_to_check(story),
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


def with_own_run(book: Path | Text | ReadBook, settings: Settings) -> Settings:
    """A run of BookNLP that is given as the book gives its characters too."""
    if isinstance(book, Path) and is_run(book):
        return replace(settings, booknlp=settings.booknlp or book)
    return settings


def read(book: Path | Text | ReadBook, settings: Settings) -> ReadBook:
    if isinstance(book, ReadBook):
        return book
    if isinstance(book, Text):
        text, sha256 = select_chapters(book, settings.chapters, "the text") if settings.chapters else book, None
    else:
        sha256 = sha256_of(book)
        text = _text_in(book, sha256, settings)
        text = replace(text, title=text.title or title_from_name(book_name(book), text.content))
    text = replace(text, title=settings.title or text.title, author=settings.author or text.author)
    return ReadBook(text, sha256 or hashlib.sha256(text.content.encode(errors="replace")).hexdigest())


def _text_in(file: Path, sha256: str | None, settings: Settings) -> Text:
    """Only the text of a large file is kept in the cache, together with the warnings of its reader."""

    def read_file() -> Text:
        return read_book(file, language=settings.language, verbatim=settings.verbatim, chapters=settings.chapters)

    if sha256 is None or not file.is_file() or file.stat().st_size < CACHED_FROM_BYTES:
        return read_file()
    fresh: list[Text] = []

    def read_anew() -> tuple[Text, list[Logged]]:
        text, warnings = with_warnings(read_file)
        fresh.append(text)
        return text, warnings

    key = code_fingerprint(*_READERS), str(file), sha256, settings.language, settings.verbatim, settings.chapters
    text, warnings = cached_value("text", repr(key), tuple[Text, list[Logged]], read_anew)
    warn_again(() if fresh else warnings)
    return text
