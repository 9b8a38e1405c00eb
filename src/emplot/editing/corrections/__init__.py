"""Every correction that the page can send, and making one."""

from pathlib import Path

from emplot.editing import history
from emplot.editing.book import EditedBook
from emplot.editing.corrections.characters import (
    AddCharacter,
    DropCharacter,
    Merge,
    Rename,
    SetGender,
    SetNarrator,
    Split,
)
from emplot.editing.corrections.doubts import Answer
from emplot.editing.corrections.graph import AddEvent, DropEvent, RewordEvent, SetLink, SetTurning
from emplot.editing.corrections.passages import MarkTale, SetMention, SetPresence, SetSpeaker, SetTeller
from emplot.editing.corrections.scenes import BeginScene, JoinScene
from emplot.editing.corrections.world import RenamePlace, SetFlashback, SetRelation, SetScene
from emplot.editing.quoting import Quoter
from emplot.editing.rerun import SETTING_OF, files_elsewhere
from emplot.model.errors import InputError
from emplot.model.plot import Plot

OfCharacter = AddCharacter | DropCharacter | Merge | Rename | SetGender | SetNarrator | Split | Answer
OfPassage = MarkTale | SetMention | SetPresence | SetSpeaker | SetTeller
OfGraph = AddEvent | DropEvent | RewordEvent | SetLink | SetTurning
OfWorld = BeginScene | JoinScene | RenamePlace | SetFlashback | SetRelation | SetScene
AnyCorrection = OfCharacter | OfPassage | OfGraph | OfWorld


def apply_correction(folder: Path, plot: Plot, quoter: Quoter, correction: AnyCorrection) -> None:
    """Write it into the folder's cast.toml or edits.toml. `plot` is the folder's result, and `quoter` of its text."""
    with history.locked_history(folder) as steps:
        step = correction.step(EditedBook(folder, plot, quoter))
        if step.changes and step.file in files_elsewhere(folder):
            flag = f"--{SETTING_OF[step.file]}"
            raise InputError(
                f"This book takes such corrections from the file that was given with {flag}. Edit that file, or "
                f"copy it into the book's folder as {step.file} and run emplot analyze with {flag} and that copy."
            )
        history.apply_step(folder, steps, step)
