"""From a book's story to its causal graph.

Events are chosen, ranked and linked in the story as it is before any correction, and only worded in the corrected one.
So a correction changes no event but those that it bears on, and the result needs no earlier one.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from emplot.analysis.paid_graph import migrate_graph
from emplot.analysis.result_cache import cached_result
from emplot.analysis.settings import Settings
from emplot.analysis.story_stages import CorrectedStory
from emplot.causality.edits.anchors import AnchoredEdits
from emplot.causality.edits.graph import GraphEditor
from emplot.causality.edits.search import PassageSearch
from emplot.causality.graph import EngineGraph, build_engine_graph
from emplot.causality.llm.source import LlmSource
from emplot.causality.local.engine import LocalEngine
from emplot.causality.local.rewording import reword_graph
from emplot.causality.local.selection import choose_events
from emplot.model.causal import CausalGraph
from emplot.model.plot import Plot
from emplot.narrative.annotated import AnnotatedText
from emplot.narrative.story import Story
from emplot.storage.memo import Memo

if TYPE_CHECKING:
    from emplot.causality.llm.book.reader import ModelReading
    from emplot.causality.llm.engine import LlmEngine

T = TypeVar("T")


class GraphStages:
    """The stages that build one book's causal graph, each run at most once.

    `memo` must be empty, or have served only the same book and settings. With a language model, the constructor asks
    it about the whole book, unless there is a `paid` plot of the first release to migrate.
    """

    def __init__(
        self, book: AnnotatedText, settings: Settings, limit: int, memo: Memo, llm: LlmSource | None, paid: Plot | None
    ) -> None:
        self._book, self._settings, self._limit, self._memo, self._paid = book, settings, limit, memo, paid
        self._llm: LlmEngine | None = None
        self.preparations: list[Callable[[], object]] = []
        self.reading: ModelReading | None = None
        if llm:
            from emplot.causality.llm import engine
            from emplot.causality.llm.book import reader

            self._llm = model = engine.LlmEngine(llm)
            if not paid:
                found = self._run_stage(memo, "understanding", lambda: reader.read_with_model(model, book, limit))
                self.reading = reader.ModelReading(book, model, limit, found)

    def graph(self, corrected: CorrectedStory, uncorrected: Callable[[], Story], edits: AnchoredEdits) -> CausalGraph:
        """The engine's graph, worded for the corrected cast, with the edits applied."""
        story = corrected.story
        if self._paid:
            own = migrate_graph(self._paid, story)
        else:
            found = self._run_stage(self._memo, "graph", lambda: self._find_graph(uncorrected))
            own = self._run_stage(corrected.memo, "wording", lambda: self._reword(found, corrected))
        search = corrected.memo.get("search", (), lambda: PassageSearch(story))
        editor = GraphEditor(own, story, uncorrected, self._memo.part("edits", ()))
        self.preparations = [editor.prepare]
        return editor.apply(edits, search, self._llm or LocalEngine(), bonds=self._settings.bonds)

    def _find_graph(self, story: Callable[[], Story]) -> EngineGraph:
        bonds = self._settings.bonds
        if self.reading:
            return self.reading.graph(story(), bonds=bonds)

        def find() -> EngineGraph:
            return build_engine_graph(choose_events(story(), self._limit), story(), LocalEngine(), bonds=bonds)

        return cached_result("graph", self._book.text, self._settings, EngineGraph, find)

    def _reword(self, graph: EngineGraph, corrected: CorrectedStory) -> EngineGraph:
        graph = reword_graph(graph, corrected.story, corrected.vouched) if corrected.has_corrected_cast else graph
        return self.reading.reworded(graph, corrected.story) if self.reading else graph

    def _run_stage(self, memo: Memo, stage: str, compute: Callable[[], T]) -> T:
        """A stage's result. The language model's engine gives the stage's warnings also where it is not repeated."""
        llm = self._llm
        result, warnings = memo.get(stage, (), lambda: (compute(), llm.warnings() if llm else ()))
        if llm:
            for warning in warnings:
                llm.warn(warning)
        return result
