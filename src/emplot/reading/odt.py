"""OpenDocument text, as LibreOffice saves it."""

import re
from dataclasses import replace

from emplot.model.errors import InputError
from emplot.reading.archive import Archive
from emplot.reading.draft import Draft
from emplot.reading.gutenberg import unframed
from emplot.reading.markup import Flow, Walk, attribute, counted_pages, find, find_all, name_of, text_of

_NOT_TEXT = frozenset({"annotation", "frame", "note", "table-of-content", "tracked-changes"})
_NOT_STORY = frozenset({"title", "author", "subtitle", "caption"})


def is_odt(archive: Archive) -> bool:
    return "mimetype" in archive and archive.read("mimetype").strip().endswith(b"opendocument.text")


def read_odt(archive: Archive) -> Draft:
    if "META-INF/manifest.xml" in archive and b"encryption-data" in archive.read("META-INF/manifest.xml"):
        raise InputError(f"{archive.source}: the document is locked with a password. Use a copy without one.")
    root = archive.xml("content.xml")
    if (body := find(root, "body")) is None:
        raise archive.broken("it has no text")
    # A paragraph that was formatted by hand has a style of its own, whose parent is the one that the writer chose.
    chosen = {attribute(style, "name"): attribute(style, "parent-style-name") for style in find_all(root, "style")}
    shown: dict[str, str] = {}
    flow, walk = Flow(), Walk(body, archive.source)
    pages = counted_pages(find_all(body, "soft-page-break"), flow)
    for opens, element in walk:
        name, own = name_of(element), attribute(element, "style-name")
        if not opens:
            if name in ("p", "h"):
                flow.end_block()
            flow.write(element.tail)
        elif name in _NOT_TEXT:
            walk.skip()
        elif name == "p" and (style := (chosen.get(own) or own).lower()) in _NOT_STORY:
            shown.setdefault(style, text_of(element))
            walk.skip()
        elif name == "line-break":
            flow.break_line()
        elif element in pages:
            flow.turn_page(pages[element])
        else:
            if name in ("p", "h"):
                level = attribute(element, "outline-level")
                flow.level = 0 if name == "p" else int(level) if re.fullmatch("[1-9]", level) else 1
            flow.write(" " if name in ("s", "tab") else element.text)
    meta = archive.xml("meta.xml") if "meta.xml" in archive else None
    title = shown.get("title") or text_of(find(meta, "title")) or None
    draft = unframed(Draft(tuple(flow.blocks), title, shown.get("author")))
    return replace(draft, maker=text_of(find(meta, "initial-creator")) or None)
