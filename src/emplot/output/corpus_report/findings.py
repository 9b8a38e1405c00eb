"""What the corpus report shows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from emplot.comparison.arrays import Floats
from emplot.comparison.confounds import Confound
from emplot.comparison.corpus_map import CorpusMap
from emplot.comparison.experiments import ExperimentResult
from emplot.comparison.motifs.motif import Repertoire
from emplot.comparison.neighbours import Neighbour, Reasons
from emplot.output.corpus_report.addresses import PassageAddress
from emplot.output.redaction import chapter_number


@dataclass(frozen=True, slots=True, kw_only=True)
class BookEntry:
    """What the corpus report shows of one book.

    `link` leads to its own report, and `addresses` has each span of it that the page links to. `stations` has the scene
    and the chapter at each station of its arc. `with_text` is false if its own report leaves out its wording.
    """

    name: str
    title: str
    link: str | None
    columns: Mapping[str, str]
    stations: tuple[tuple[int, str | None], ...]
    neighbours: tuple[Neighbour, ...]
    addresses: Mapping[tuple[int, int], PassageAddress]
    with_text: bool = True

    def chapter(self, title: str | None) -> str | None:
        """As much of a chapter's title as may be shown."""
        return title if self.with_text else chapter_number(title)

    def address(self, start: int, end: int, scene: int | None = None) -> str:
        return self.addresses[start, end].address(scene, with_text=self.with_text) if self.link else ""


@dataclass(frozen=True, slots=True)
class BookPair:
    """Two books by their indices, the lower first, with the one distance that the page gives for them."""

    first: int
    second: int
    distance: float
    reasons: Reasons


@dataclass(frozen=True, slots=True, kw_only=True)
class CorpusFindings:
    """All that the corpus report shows.

    The `map`, neighbours and distances are by the representation `by`; `arcs` and the reasons of `pairs` by `plot`.
    `column` groups the books, and `groups` counts those of each group that `confounds` is about.
    """

    title: str
    by: str
    column: str
    books: tuple[BookEntry, ...]
    map: CorpusMap
    arcs: Sequence[Floats]
    pairs: tuple[BookPair, ...]
    groups: Mapping[str, int]
    confounds: tuple[Confound, ...]
    results: tuple[ExperimentResult, ...]
    repertoire: Repertoire
