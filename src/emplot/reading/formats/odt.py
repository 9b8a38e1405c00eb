"""Reads OpenDocument text, as LibreOffice saves it."""

import re
from dataclasses import replace

from emplot.model.errors import InputError
from emplot.reading.cleanup.gutenberg import remove_boilerplate
from emplot.reading.cleanup.initials import initial_of_picture
from emplot.reading.draft import Draft, as_superscript
from emplot.reading.formats.archive import Archive
from emplot.reading.formats.markup import (
    BlockWriter,
    Element,
    TreeWalk,
    attribute,
    find,
    find_all,
    label_page_breaks,
    name_of,
    text_of,
)
from emplot.reading.formats.styles import TITLE_PAGE_STYLES, styled_draft
from emplot.reading.structure.authors import format_authors

_NOT_TEXT = re.compile(
    r"annotation|frame|note|number|ruby-text|table-of-content|tracked-changes|bibliography|\w+-index"
)
_NOT_STORY = frozenset({"caption", "figurecaption", "tablecaption"})
_MOST_ANCESTORS = 10  # Styles may be based on each other in a circle.
_FAMILIES = {"p": "paragraph", "h": "paragraph", "span": "text"}

_Styles = dict[tuple[str, str], Element]  # By family and name.


def is_odt(archive: Archive) -> bool:
    return "mimetype" in archive and archive.read("mimetype").strip().endswith(b"opendocument.text")


def read_odt(archive: Archive) -> Draft:
    """The document's paragraphs, with their heading levels and the pages as they were last laid out."""
    if "META-INF/manifest.xml" in archive and b"encryption-data" in archive.read("META-INF/manifest.xml"):
        raise InputError(f"{archive.source}: the document is locked with a password. Use a copy without one.")
    root = archive.xml("content.xml")
    if (body := find(root, "body")) is None:
        raise archive.broken("it has no text")
    common = find_all(archive.xml("styles.xml"), "style") if "styles.xml" in archive else []
    automatic = find_all(root, "style")
    styles = {(attribute(each, "family"), attribute(each, "name")): each for each in common + automatic}
    # A paragraph that was formatted by hand has a style of its own, whose parent is the one that the writer chose.
    chosen = {attribute(style, "name"): attribute(style, "parent-style-name") for style in automatic}
    styled: dict[int, str] = {}
    writer, walk = BlockWriter(), TreeWalk(body, archive.source)
    pages = label_page_breaks(find_all(body, "soft-page-break"), writer)
    for opens, element in walk:
        name, style_name = name_of(element), attribute(element, "style-name")
        style = (chosen.get(style_name) or style_name).lower() if name == "p" else ""
        if not opens:
            if name in ("p", "h"):
                first = len(writer.blocks)
                writer.end_block()
                styled |= dict.fromkeys(range(first, len(writer.blocks)) if style in TITLE_PAGE_STYLES else (), style)
            writer.write(element.tail)
        elif _NOT_TEXT.fullmatch(name) or style in _NOT_STORY or _is_hidden(element, styles):
            if name == "frame":
                description = text_of(find(element, "title")) or text_of(find(element, "desc"))
                writer.write_picture(initial_of_picture(description or text_of(find(element, "text-box"))))
            walk.skip()
        elif name == "line-break":
            writer.break_line()
        elif element in pages:
            writer.begin_page(pages[element])
        elif name == "span" and re.match(r"super|[1-9]", _text_property(element, "text-position", styles)):
            writer.write(as_superscript(element.text or ""))
        else:
            if name in ("p", "h"):
                level = attribute(element, "outline-level")
                writer.level = 0 if name == "p" else int(level) if re.fullmatch("[1-9]", level) else 1
            writer.write(" " if name in ("s", "tab") else element.text)
    meta = archive.xml("meta.xml") if "meta.xml" in archive else None
    draft = styled_draft(writer.blocks, styled)
    draft = remove_boilerplate(replace(draft, title=draft.title or text_of(find(meta, "title")) or None))
    return replace(draft, file_author=format_authors([text_of(find(meta, "initial-creator"))]))


def _is_hidden(element: Element, styles: _Styles) -> bool:
    """Whether the element is hidden. Where a condition decides, `is-hidden` is its result when the file was saved."""
    name = name_of(element)
    fields = [element, *(element.iter("{*}hidden-paragraph") if name in ("p", "h") else ())]
    if name != "hidden-paragraph" and any(attribute(each, "is-hidden") == "true" for each in fields):
        return True
    display = attribute(element, "display") if name == "section" else _text_property(element, "display", styles)
    return display == "none"


def _text_property(element: Element, name: str, styles: _Styles) -> str:
    """The property's value in the element's style, or in the nearest of that style's parents."""
    family, style_name = _FAMILIES.get(name_of(element), ""), attribute(element, "style-name")
    for _ in range(_MOST_ANCESTORS):
        if (style := styles.get((family, style_name))) is None:
            break
        properties = find(style, "text-properties")
        if properties is not None and (value := attribute(properties, name)):
            return value
        style_name = attribute(style, "parent-style-name")
    return ""
