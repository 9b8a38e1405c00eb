"""plot.json: a Plot written so that it loads back equal, and the same Plot always gives the same bytes."""

from collections.abc import Iterator
from dataclasses import fields
from os import PathLike
from pathlib import Path

import msgspec

from emplot.model.arguments import ArgumentError, checked
from emplot.model.errors import InputError
from emplot.model.plot import Plot

FORMAT = "emplot-plot"
VERSION = 1
FILE_NAME = "plot.json"

_ANALYSE_AGAIN = "Run `emplot analyze` on the book again."
_SPANS = (
    *("chapters", "mentions", "speech", "tellings", "scenes", "actions", "events"),
    *("flashbacks", "relations", "summaries", "doubts"),
)


class _Header(msgspec.Struct):
    format: object = None
    version: object = None


def plain_number(value: object) -> object:
    """An encoding hook for msgspec that turns NumPy's scalars into Python's."""
    if hasattr(value, "item"):  # NumPy's scalars
        return value.item()
    raise NotImplementedError(f"{type(value).__name__} has no form in JSON")


_encode = msgspec.json.Encoder(enc_hook=plain_number, order="deterministic").encode


def dumps(plot: Plot) -> bytes:
    """The plot as UTF-8 JSON with exact floats. Each record has a line to itself, so that two runs can be diffed."""
    entries = {"format": FORMAT, "version": VERSION} | {field.name: getattr(plot, field.name) for field in fields(plot)}
    return b"{\n" + b",\n".join(_encode(key) + b": " + _lines(value) for key, value in entries.items()) + b"\n}\n"


def _lines(value: object) -> bytes:
    if isinstance(value, tuple) and value:
        return b"[\n  " + b",\n  ".join(map(_encode, value)) + b"\n]"
    return _encode(value)


def check_loadable(plot: Plot) -> None:
    """Raise if `load` would call the plot's file damaged, as it may for one that was changed or made by hand."""
    try:
        fault = next(_faults(msgspec.json.decode(dumps(plot), type=Plot)), None)
    except (msgspec.MsgspecError, NotImplementedError, TypeError, ValueError) as error:
        fault = str(error)
    if fault:
        raise ArgumentError(f"`plot` is not sound ({fault}). Mend that field.")


@checked
def load(path: str | PathLike[str]) -> Plot:
    """Read the `Plot` that `emplot analyze` or `save` wrote. Fields that this version does not know are ignored.

    Args:
        path: A book's folder, or its plot.json.

    Raises:
        InputError: The file is missing, damaged, or from a newer emplot.
    """
    path = Path(path).expanduser()
    try:
        file = path / FILE_NAME if path.is_dir() else path
        content = file.read_bytes()
    except FileNotFoundError:
        raise InputError(_missing_file_message(path)) from None
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}). Check its permissions.") from None
    return _decode(content.removeprefix(b"\xef\xbb\xbf"), file)


def _missing_file_message(path: Path) -> str:
    if not path.is_dir():
        return f"{path}: no such file or folder. Give a book's folder that `emplot analyze` wrote."
    if books := sorted(path.glob(f"*/{FILE_NAME}")):
        return f"{path}: holds no {FILE_NAME} of its own. Give one book's folder, such as {books[0].parent}."
    return f"{path}: holds no {FILE_NAME}. Give a book's folder that `emplot analyze` wrote."


def _decode(content: bytes, file: Path) -> Plot:
    foreign = InputError(f"{file}: is not a {FILE_NAME} of emplot's. Give a book's folder that `emplot analyze` wrote.")
    try:
        header = msgspec.json.decode(content, type=_Header)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        if file.name == FILE_NAME or FORMAT.encode() in content[:200]:
            raise InputError(f"{file}: is damaged (it is not complete JSON). {_ANALYSE_AGAIN}") from None
        raise foreign from None
    if header.format != FORMAT:
        raise foreign
    if not isinstance(header.version, int) or header.version < 1:
        raise InputError(f"{file}: is damaged (it names no version). {_ANALYSE_AGAIN}")
    if header.version > VERSION:
        raise InputError(
            f"{file}: was written by a newer emplot (format {header.version}; this one reads {VERSION}). "
            "Upgrade emplot."
        )
    try:
        plot = msgspec.json.decode(content, type=Plot)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise InputError(f"{file}: is damaged ({error}). {_ANALYSE_AGAIN}") from None
    if fault := next(_faults(plot), None):
        raise InputError(f"{file}: is damaged ({fault}). {_ANALYSE_AGAIN}")
    return plot


def _faults(plot: Plot) -> Iterator[str]:
    """Describe each offset, index or id that points nowhere. All that reads a Plot relies on there being none."""
    spans = {name: getattr(plot, name) for name in _SPANS}
    spans["evidence"] = [relation.evidence for relation in plot.relations if relation.evidence]
    spans["retold"] = [span for event in plot.events for span in event.retold]
    for name, items in spans.items():
        for item in items:
            if item.start is not None and not 0 <= item.start <= (item.end or 0) <= len(plot.text):
                yield f"a span in `{name}` lies outside the text"
    for telling in plot.tellings:
        if telling.level < 1:
            yield f"a telling has the level {telling.level}"
    for number in [action.scene for action in plot.actions] + [event.scene for event in plot.events]:
        if number is not None and not 0 <= number < len(plot.scenes):
            yield f"there is no scene {number}"
    named = {mention.character for mention in plot.mentions}.union(*(scene.present for scene in plot.scenes))
    named.update(telling.teller for telling in plot.tellings if telling.teller is not None)
    named.update(who for doubt in plot.doubts for who in (doubt.character, doubt.other) if who is not None)
    named.update(who for relation in plot.relations for who in (relation.a, relation.b))
    named.update(who for scene in plot.scenes for pair in scene.interactions for who in pair.characters)
    for unknown in sorted(named - {character.id for character in plot.characters}):
        yield f"the character {unknown!r} is not in the cast"
    located = {scene.place for scene in plot.scenes if scene.place is not None}
    for unknown in sorted(located - {place.id for place in plot.places}):
        yield f"there is no place {unknown!r}"
    ranks = [event.order for event in plot.events if event.order is not None]
    if min(ranks, default=0) < 0:
        yield f"an event has the order {min(ranks)}"
    linked = {end for link in plot.links for end in (link.cause, link.effect)}
    for unknown in sorted(linked.union(*(episode.events for episode in plot.episodes)) - {e.id for e in plot.events}):
        yield f"there is no event {unknown!r}"
