"""A clause, in terms that hold for every language."""

from dataclasses import dataclass
from typing import Literal

from emplot.language.parse import Parse
from emplot.model.text import Span

ClauseRole = Literal["main", "adverbial", "relative", "complement"]
Mood = Literal["statement", "question", "command", "supposed"]
Tense = Literal["past", "past_perfect", "present", "present_perfect", "future"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Clause(Span):
    """One verb with what belongs to it. The numbers are token indices; a noun phrase is given by its head.

    `head` is the verb that carries the meaning, and `verb` its lemma with any particle ("give up", "aufstehen").
    `subjects` are the grammatical subjects, carried into coordinated clauses and from a relative pronoun to its noun.
    `agents` and `patients` are who acts and who or what is acted on, with a passive resolved.
    `complement` is what a copula says of its subject. `marker` is the subordinating conjunction, and `parent` the head
    of the clause that this one depends on. A coordinated clause has the role, marker and parent of the first.
    `tense` is None where the verb is not finite. `supposed` covers conditions, the subjunctive and "would".
    """

    head: int
    verb: str
    subjects: tuple[int, ...] = ()
    agents: tuple[int, ...] = ()
    patients: tuple[int, ...] = ()
    complement: int | None = None
    role: ClauseRole = "main"
    marker: str | None = None
    parent: int | None = None
    tense: Tense | None = None
    mood: Mood = "statement"
    modal: str | None = None
    negated: bool = False
    passive: bool = False

    @property
    def past_perfect(self) -> bool:
        return self.tense == "past_perfect"

    @property
    def asserted(self) -> bool:
        """Whether the clause says that something did or did not happen, as opposed to asking, ordering or supposing."""
        return self.mood == "statement" and self.modal is None and self.tense not in (None, "future")


def clauses_of(parse: Parse) -> tuple[Clause, ...]:
    """Every clause of the text, sorted by start."""
    return tuple(sorted(parse.language.find_clauses(parse), key=lambda clause: (clause.start, clause.head)))
