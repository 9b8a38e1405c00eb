"""The way from a language's code to its grammar."""

from collections.abc import Callable, Iterator

from emplot.language.clause import Clause
from emplot.language.english import clauses as english_clauses
from emplot.language.english import retelling as english_retelling
from emplot.language.german import clauses as german_clauses
from emplot.language.german import retelling as german_retelling
from emplot.language.parse import Parse
from emplot.language.retelling import Retelling, Setting
from emplot.model.text import Language

_CLAUSES: dict[Language, Callable[[Parse], Iterator[Clause]]] = {
    "en": english_clauses.clauses,
    "de": german_clauses.clauses,
}
_RETELLINGS: dict[Language, Callable[[Setting, Clause], Iterator[Retelling]]] = {
    "en": english_retelling.retellings,
    "de": german_retelling.retellings,
}


def retellings_of(setting: Setting, clause: Clause) -> Iterator[Retelling]:
    """The ways in which the clause can be told as an event that stands on its own. There may be none."""
    return _RETELLINGS[setting.parse.language](setting, clause)


def clauses_of(parse: Parse) -> tuple[Clause, ...]:
    """Every clause of the text, sorted by start."""
    return tuple(sorted(_CLAUSES[parse.language](parse), key=lambda clause: (clause.start, clause.head)))
