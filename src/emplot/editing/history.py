"""The corrections that were made in the page, kept in the book's folder, for undo and redo.

A text editor that has an older copy of a file open will save over them. The history tells which are gone.
"""

from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec

from emplot.analysis.folder import lock_folder, write_result
from emplot.editing.changes import Change
from emplot.editing.files import FileName, read_file, rewrite
from emplot.editing.toml_file import TomlFile
from emplot.model.errors import InputError

HISTORY = ".history.json"


class HistoryStep(msgspec.Struct, frozen=True):
    """One correction. `label` says what it does, and `answers` names the question that it settles."""

    label: str
    file: FileName
    changes: tuple[Change, ...]
    answers: str = ""


class History(msgspec.Struct):
    """The steps that are done, and those that are undone. `undone` has the next step to redo last."""

    done: list[HistoryStep] = []
    undone: list[HistoryStep] = []


def read_history(folder: Path) -> History:
    """The folder's history, empty if it is damaged. That costs only undo: the corrections are in the TOML files."""
    with suppress(OSError, ValueError, RecursionError, msgspec.DecodeError):
        return msgspec.json.decode((folder / HISTORY).read_bytes(), type=History)
    return History()


@contextmanager
def locked_history(folder: Path) -> Iterator[History]:
    """Lock the folder and yield its history, which is saved afterwards, after the files that it tells of."""
    with lock_folder(folder):
        history = read_history(folder)
        yield history
        write_result(folder / HISTORY, msgspec.json.encode(history))


def apply_step(folder: Path, history: History, step: HistoryStep) -> None:
    """Make the step's changes and record it. Only what it has in fact changed is kept, so that undo takes no more."""
    made = _make_changes(folder, step.file, step.changes)
    if not (made or step.answers):
        raise InputError(f"{step.file} says so already, so nothing was changed.")
    history.done.append(msgspec.structs.replace(step, changes=made))
    history.undone.clear()


def undo(folder: Path, label: str) -> None:
    """Take back the last step, which must have this `label`. What has been changed by hand since then stays."""
    with locked_history(folder) as history:
        step = _last_step(history.done, label)

        def take_back(file: TomlFile) -> None:
            for change in reversed(step.changes):
                if change.holds_in(file) and not change.inverse().holds_in(file):
                    change.inverse().make(file)

        if step.changes:
            rewrite(folder, step.file, take_back)
        history.undone.append(history.done.pop())


def redo(folder: Path, label: str) -> None:
    """Make the last undone step again, which must have this `label`."""
    with locked_history(folder) as history:
        step = _last_step(history.undone, label)
        _make_changes(folder, step.file, step.changes)
        history.done.append(history.undone.pop())


def overwritten_steps(folder: Path, history: History) -> list[HistoryStep]:
    """The steps that are no longer in their file, though no later step took them back."""
    files = {name: read_file(folder, name) for name in {step.file for step in history.done if step.changes}}
    superseded: set[Hashable] = set()
    lost = []
    for step in reversed(history.done):
        is_lost = False
        for change in reversed(step.changes):
            is_lost |= superseded.isdisjoint(change.subjects) and not change.holds_in(files[step.file])
            superseded |= change.subjects
        lost += [step] * is_lost
    return lost[::-1]


def restore_overwritten(folder: Path) -> None:
    """Make the overwritten steps again. One whose character is no longer in the file stays overwritten."""
    with locked_history(folder) as history:
        for step in overwritten_steps(folder, history):
            _make_changes(folder, step.file, step.changes)


def forget_overwritten(folder: Path) -> None:
    """Forget the overwritten steps, and any that only they had superseded: the user has deleted them."""
    with locked_history(folder) as history:
        while lost := overwritten_steps(folder, history):
            history.done = [step for step in history.done if all(step is not other for other in lost)]


def _make_changes(folder: Path, name: FileName, changes: Sequence[Change]) -> tuple[Change, ...]:
    """Write the changes into the file, and return those that it did not have yet."""
    made: list[Change] = []

    def edit(file: TomlFile) -> None:
        made.clear()
        for change in changes:
            if not change.holds_in(file):
                change.make(file)
                made.append(change)

    if changes:
        rewrite(folder, name, edit)
    return tuple(made)


def _last_step(steps: list[HistoryStep], label: str) -> HistoryStep:
    if not steps or steps[-1].label != label:
        raise InputError("The book has just been corrected in another tab, so nothing was changed. Look again.")
    return steps[-1]
