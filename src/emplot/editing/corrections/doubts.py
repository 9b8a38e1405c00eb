"""Answering the questions on the list of what to check first."""

from dataclasses import astuple

import msgspec

from emplot.editing.book import EditedBook, NoLongerThere
from emplot.editing.corrections.base import Correction
from emplot.editing.corrections.characters import Merge, Split
from emplot.editing.corrections.passages import teller_step
from emplot.editing.history import HistoryStep
from emplot.model.story import Doubt


class Answer(Correction, frozen=True):
    """An answer to the question with this key. After a no to a teller, `who` tells it."""

    question: str
    yes: bool
    who: str | None = None

    def step(self, book: EditedBook) -> HistoryStep:
        doubt = next((x for x in book.plot.doubts if doubt_key(x) == self.question), None)
        if doubt is None:
            raise NoLongerThere("question")
        return msgspec.structs.replace(self._step(book, doubt), answers=self.question)

    def _step(self, book: EditedBook, doubt: Doubt) -> HistoryStep:
        """An answer that agrees with emplot about a name changes no file."""
        name = book.character(doubt.character).name
        if doubt.kind == "teller":
            around = [x for x in book.plot.tellings if x.start <= doubt.start < x.end]
            return teller_step(book, max(around, key=lambda x: x.level), doubt.character if self.yes else self.who)
        if doubt.kind == "same" and self.yes:
            return Merge(doubt.other or "", doubt.character).step(book)
        if doubt.kind == "alias" and not self.yes:
            return Split(doubt.character, (doubt.alias or "",)).step(book)
        apart = f"{name} and {book.character(doubt.other).name} are two people" if doubt.other else None
        return HistoryStep(f"Confirm that {apart or f'{doubt.alias} is {name}'}", "cast.toml", ())


def doubt_key(doubt: Doubt) -> str:
    """A key for the question, which stays the same when other corrections change its passage or its order."""
    start, _, kind, character, other, alias = astuple(doubt)
    about = {"same": sorted([character, other or ""]), "alias": [character, alias], "teller": [start]}
    return "/".join(map(str, [kind, *about[kind]]))
