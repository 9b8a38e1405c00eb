"""What every step needs while a language model is asked about a book."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from emplot.causality.llm.runner import RequestRunner
from emplot.language.clause import Clause
from emplot.language.parse import Parse
from emplot.model.text import Span, Text


@dataclass(frozen=True, slots=True)
class BookContext:
    """A parsed book, and the runner of its requests. It has no cast and no scenes: the model is not told emplot's."""

    text: Text
    parse: Parse
    clauses: Sequence[Clause]
    runner: RequestRunner
    warn: Callable[[str], None]

    @property
    def room(self) -> int:
        """How many characters of notes fit into one request."""
        return self.runner.source.book_room

    def words(self, span: Span) -> str:
        return self.text.content[span.start : span.end]
