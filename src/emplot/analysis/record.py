"""What a book's folder knows of itself: which book it holds, and how that was analysed.

`.book.json` says so. Where that is missing, as in a folder of the first release, plot.json and the report do.
"""

import json
import logging
import os
import re
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path

import msgspec

from emplot.analysis.fingerprint import LEAST_SHARE, Fingerprint, fingerprint_of
from emplot.model.plot import Provenance, SettingValue
from emplot.output import plot_json
from emplot.output.report_files import is_book_report, read_shown_text

PLOT, REPORT, CAST, EDITS, META = plot_json.FILE_NAME, "report.html", "cast.toml", "edits.toml", "meta.json"
RECORD, MANIFEST, ANCHORS, PAID_PLOT = ".book.json", ".receipt.json", ".anchors.json", "plot-0.1.0.json"
ENOUGH_SHINGLES = 64  # In a smaller sample, chance moves a share by more than 0.06.
LEAST_LENGTH = 2 / 3  # Of the longer of two texts.

_LINE_OF_PLOT = re.compile(rb'^"(text|provenance)": (.+),\r?$', re.MULTILINE)

log = logging.getLogger(__name__)


class BookRecord(msgspec.Struct, frozen=True):
    """The content of .book.json: which book a folder holds, and its settings.

    `settings` are as in plot.json, where a file is given by its hash. `paths` lead from the folder to those files.
    `fingerprint` is a sample of the whole book, even if only some chapters were analysed.
    """

    source_sha256: str = ""
    settings: dict[str, SettingValue] = {}
    paths: dict[str, str] = {}
    with_text: bool = True
    fingerprint: Fingerprint | None = None


class _Origin(msgspec.Struct, frozen=True):
    """The fields of a plot.json that identify its book."""

    text: str = ""
    provenance: Provenance = Provenance()


class BookFolder:
    """A view of a book's folder, which need not exist. `stamp` changes whenever a run writes there."""

    def __init__(self, path: Path) -> None:
        self.path, self.stamp = path, _bytes_of(path / RECORD)

    @cached_property
    def stored(self) -> BookRecord | None:
        with suppress(ValueError, msgspec.ValidationError):
            return msgspec.convert(json.loads(self.stamp), BookRecord)
        return None

    @cached_property
    def record(self) -> BookRecord:
        if self.stored:
            return self.stored
        return BookRecord(self._provenance.source_sha256, self.settings_of_result)

    @cached_property
    def is_of_first_release(self) -> bool:
        """Whether release 0.1.0 wrote the plot.json, if there is one."""
        return b'"tellings":' not in _bytes_of(self.path / PLOT)

    @cached_property
    def settings_of_result(self) -> dict[str, SettingValue]:
        """The settings with which plot.json was made.

        The first release recorded `bonds` merely as its default. That holds on only with a language model, whose graph
        is carried over as it was made.
        """
        settings = dict(self._provenance.settings)
        if settings.get("bonds") and not settings.get("llm") and self.is_of_first_release:
            settings["bonds"] = False
        return settings

    @property
    def models_of_result(self) -> Mapping[str, str]:
        return self._provenance.models

    @cached_property
    def with_text(self) -> bool:
        """False if the report was made without the text, by whichever command, or if that is no longer known."""
        if self.stored and not self.stored.with_text:
            return False
        shown = read_shown_text(self.path / REPORT)
        if not (shown or self.stored) and (self.path / MANIFEST).exists() and (self.path / PLOT).exists():
            log.warning(
                "%s: its report is gone or damaged, and only that told whether it was made with --no-text. "
                "To be safe, the text is left out until you analyse the book with --text.",
                self.path,
            )
            return False
        return not (shown and shown.is_withheld)

    @cached_property
    def has_results(self) -> bool:
        """Whether emplot has written here."""
        if self.stamp or os.path.lexists(self.path / MANIFEST) or is_book_report(self.path / REPORT):
            return True
        return plot_json.FORMAT.encode() in _bytes_of(self.path / PLOT, 200)

    def foreign_file(self) -> Path | None:
        """A file of somebody else's that results would replace."""
        files = () if self.has_results else (self.path / name for name in (PLOT, REPORT, META))
        return next((file for file in files if _bytes_of(file, 1)), None)

    @property
    def knows_its_text(self) -> bool:
        return self._fingerprint is not None

    def likeness(self, text: Fingerprint, *, throughout: bool = False) -> float:
        """How much a text overlaps with this folder's book: 0 for another book, and 2 for the same text.

        The text may have grown or been cut, unless the two must agree `throughout`. That keeps a tale apart from a
        collection that holds it.
        """
        if self._fingerprint is None:
            return 0.0
        own, other = self._fingerprint.shares(text)
        is_part = self._fingerprint is not self.record.fingerprint and self.record.settings.get("chapters")
        share = max(own, other) if not throughout else own if is_part else min(own, other)
        return own + other if share >= LEAST_SHARE else 0.0

    def is_as_long_as(self, text: Fingerprint) -> bool:
        """Whether the lengths roughly agree, as those of two drafts do, but not a volume's and a whole novel's."""
        shares = self._fingerprint.shares(text) if self._fingerprint else (0.0, 0.0)
        return min(shares) > LEAST_LENGTH * max(shares)

    @cached_property
    def _fingerprint(self) -> Fingerprint | None:
        sample = self.stored.fingerprint if self.stored else None
        if sample and len(sample.hashes) >= ENOUGH_SHINGLES:
            return sample
        text = self._origin().text.strip() or ((shown := read_shown_text(self.path / REPORT)) and shown.text)
        return fingerprint_of(text) if text else sample if sample and sample.hashes else None

    @cached_property
    def _provenance(self) -> Provenance:
        """The text is not kept with it, since all folders of a corpus may be held at once."""
        return self._origin().provenance

    def _origin(self) -> _Origin:
        """The text and provenance in plot.json. Each key has its own line there, so most damage spares these."""
        content = _bytes_of(self.path / PLOT).removeprefix(b"\xef\xbb\xbf")
        with suppress(ValueError, RecursionError, msgspec.DecodeError):
            return msgspec.json.decode(content, type=_Origin)
        spared = b",".join(b'"%b":%b' % line for line in _LINE_OF_PLOT.findall(content))
        with suppress(ValueError, RecursionError, msgspec.DecodeError):
            return msgspec.json.decode(b"{%b}" % spared, type=_Origin)
        return _Origin()


def relative_path(target: Path, folder: Path) -> str:
    """The path from the folder to the target.

    It lets a corpus and its results move together, and says little about their owner's disk.
    """
    try:
        return Path(os.path.relpath(target.resolve(), folder.resolve())).as_posix()
    except ValueError:  # They lie on two drives.
        return target.resolve().as_posix()


def resolve_path(relative: str, folder: Path) -> Path:
    """The inverse of `relative_path`."""
    return (folder.resolve() / relative).resolve()


def _bytes_of(file: Path, most: int = -1) -> bytes:
    with suppress(OSError), file.open("rb") as opened:
        return opened.read(most)
    return b""
