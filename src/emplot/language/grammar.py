"""The way from a language's code to its grammar."""

from collections.abc import Callable, Iterator

from emplot.language.clause import Clause
from emplot.language.english import clauses as english_clauses
from emplot.language.german import clauses as german_clauses
from emplot.language.parse import Parse
from emplot.model.text import Language

_CLAUSES: dict[Language, Callable[[Parse], Iterator[Clause]]] = {
    "en": english_clauses.clauses,
    "de": german_clauses.clauses,
}


def clauses_of(parse: Parse) -> tuple[Clause, ...]:
    """Every clause of the text, sorted by start."""
    return tuple(sorted(_CLAUSES[parse.language](parse), key=lambda clause: (clause.start, clause.head)))
