"""The passages that a book's folder remembers for its edits, since a rerun replaces the events that they name."""

from codecs import BOM_UTF8
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import msgspec

from emplot.analysis.record import ANCHORS, PLOT
from emplot.analysis.settings import sha256_of
from emplot.causality.edits.anchors import AnchoredEdits, Applied, EditAnchors, find_anchors
from emplot.causality.edits.file import Edits, read_edits
from emplot.model.causal import Event
from emplot.model.errors import InputError
from emplot.model.plot import Plot, Provenance

_NO_PLOT = Plot(title="", language="en", text="")


class _Shown(msgspec.Struct):
    text: str
    events: tuple[Event, ...] = ()
    provenance: Provenance = Provenance()


def read_anchored_edits(file: Path, folder: Path | None) -> AnchoredEdits:
    """Read an edits file, and tie its entries to passages by the results in the book's folder and beside the file."""
    edits = read_edits(file)
    folders = dict.fromkeys(path.resolve() for path in (file.parent, folder) if path)
    stored = (folder and _stored_in(folder)) or EditAnchors()
    anchors = find_anchors(_NO_PLOT, edits, stored, "no")
    for path in folders:
        anchors = anchors.completed_by(_known_in(path, file, edits))
    return AnchoredEdits(
        edits.events, edits.links, anchors, world=edits.world, order=edits.order, boundaries=edits.boundaries
    )


def anchors_to_store(folder: Path, files: Iterable[Path]) -> bytes | None:
    """The content of the folder's file of anchors, for these edits files. None if it is to be left as it is."""
    readable = [file for file in dict.fromkeys(files) if file.is_file()]
    anchors = EditAnchors()
    for file in readable:
        try:
            anchors = anchors.completed_by(read_anchored_edits(file, folder).anchors)
        except InputError:
            anchors = anchors.completed_by(_stored_in(folder) or EditAnchors())
    return msgspec.json.format(msgspec.json.encode(anchors, order="deterministic")) + b"\n" if readable else None


def _known_in(folder: Path, file: Path, edits: Edits) -> EditAnchors:
    stored, plot = _stored_in(folder), _events_in(folder)
    made_with = plot.provenance.settings.get("edits")
    applied: Applied = "no"
    if made_with and made_with == sha256_of(file):
        applied = "yes"
    elif made_with and stored is None:
        applied = "perhaps"
    return find_anchors(plot, edits, stored or EditAnchors(), applied)


def _events_in(folder: Path) -> Plot:
    """The text and events of a folder's result. Reading only these takes a tenth of the time."""
    with suppress(OSError, ValueError, RecursionError, msgspec.DecodeError):
        shown = msgspec.json.decode((folder / PLOT).read_bytes().removeprefix(BOM_UTF8), type=_Shown)
        return replace(_NO_PLOT, text=shown.text, events=shown.events, provenance=shown.provenance)
    return _NO_PLOT


def _stored_in(folder: Path) -> EditAnchors | None:
    with suppress(OSError, ValueError, RecursionError, msgspec.DecodeError):
        return msgspec.json.decode((folder / ANCHORS).read_bytes(), type=EditAnchors)
    return None
