"""The settings that a book's folder remembers from one run to the next."""

import os
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

from emplot.analysis.folder import is_edited
from emplot.analysis.record import CAST, EDITS, PLOT, REPORT, BookFolder, relative_path, resolve_path
from emplot.analysis.settings import FILES, Settings, llm_source, setting_files
from emplot.model.errors import InputError
from emplot.model.plot import SettingValue
from emplot.output.shell import shell_word

_OWN_FILES = {"cast": CAST, "edits": EDITS}
_NEVER = ("chapters", "concurrency")


@dataclass(frozen=True, slots=True)
class RememberedSettings:
    """A folder's settings. `values` are fields of `Settings`, and `lost` has those whose file is not found."""

    values: Mapping[str, Any] = field(default_factory=dict)
    lost: Mapping[str, SettingValue] = field(default_factory=dict)

    def without(self, names: Collection[str]) -> "RememberedSettings":
        values, lost = ({k: v for k, v in part.items() if k not in names} for part in (self.values, self.lost))
        return RememberedSettings(values, lost)


def read_remembered_settings(folder: BookFolder) -> RememberedSettings:
    """The folder's settings that differ from the defaults. Its own cast.toml and edits.toml do not count."""
    record, values, lost = folder.record, dict[str, Any](), {}
    for setting in fields(Settings):
        name, value = setting.name, record.settings.get(setting.name)
        if name in _NEVER or value in (None, "", setting.default) or _is_part_of(folder, name):
            continue
        if name not in FILES and (name, value) != ("llm", "batch"):
            values[name] = value
        elif name in record.paths and os.path.lexists(file := resolve_path(record.paths[name], folder.path)):
            values[name] = f"batch:{file}" if name == "llm" else file
        else:
            lost[name] = value
    return RememberedSettings({name: value for name, value in values.items() if _is_valid(name, value)}, lost)


def holds_work_of_user(folder: BookFolder) -> bool:
    """Whether it has settings, corrections, a row of meta.csv or any other file that is more than a plain result."""
    others = {file.name for file in folder.path.glob("[!.]*")} - {PLOT, REPORT, CAST}
    return (
        bool(others)
        or is_edited(folder.path / CAST)
        or not folder.with_text
        or read_remembered_settings(folder) != RememberedSettings()
    )


def relative_paths(settings: Settings, folder: Path) -> dict[str, str]:
    """The path from the folder to each file and batch folder that the settings name. A pipe has none."""
    paths = {name: path for name, path in setting_files(settings).items() if not path.is_fifo()}
    if (source := llm_source(settings)) and source.folder:
        paths["llm"] = source.folder
    return {name: relative_path(path, folder) for name, path in paths.items()}


def format_flag(name: str, value: object = None) -> str:
    """A setting as the command line has it."""
    flag = "lang" if name == "language" else name.replace("_", "-")
    if value is None or isinstance(value, bool):
        return f"--no-{flag}" if value is False else f"--{flag}"
    return f"--{flag} {shell_word(value if isinstance(value, Path) else str(value))}"


def _is_part_of(folder: BookFolder, name: str) -> bool:
    """Whether the recorded file is one of the folder's own, or the book itself, as a run of BookNLP can be."""
    record = folder.record
    if name not in _OWN_FILES:
        return name == "booknlp" and record.settings[name] == record.source_sha256
    own = folder.path / _OWN_FILES[name]
    if name in record.paths:
        return resolve_path(record.paths[name], folder.path) == own.resolve()
    # Its path is unknown. A cast.toml that is gone was deleted to take the corrections back.
    return own.exists() if name == "edits" else is_edited(own) or not own.exists()


def _is_valid(name: str, value: Any) -> bool:
    try:
        Settings(**{name: value})
    except InputError:
        return name == "llm"  # The fault may lie in the environment, and a paid graph must not be forgotten.
    return True
