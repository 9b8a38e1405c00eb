"""Reads Word documents. Notes, comments, headers and footers are other files of the archive, and so are never read."""

import re
from dataclasses import replace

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

_PICTURES = frozenset({"drawing", "pict", "object", "AlternateContent"})
# Pictures with their text boxes, tracked deletions and field codes.
_NOT_TEXT = _PICTURES | {"del", "moveFrom", "instrText", "pPr", "rPr"}
_NOT_STORY = re.compile(r"toc ?(?:\d|heading)|(?:image |table )?caption|(?:foot|end)note text|header|footer")
_HEADING = re.compile(r"heading ?(\d)")
_CHARACTERS = {"tab": " ", "noBreakHyphen": "-"}
_MOST_ANCESTORS = 10  # Styles may be based on each other in a circle.


def main_part(archive: Archive) -> str | None:
    """The name of the member with the document's text, or None if the archive is not a Word document."""
    return next((name for name in archive.names() if re.fullmatch(r"word/document\d?\.xml", name)), None)


def read_docx(archive: Archive, part: str) -> Draft:
    """The paragraphs of the member `part`, with their heading levels and the pages as last laid out."""
    styles = find_all(archive.xml("word/styles.xml"), "style") if "word/styles.xml" in archive else []
    by_id = {attribute(style, "styleId"): style for style in styles}
    core = archive.xml("docProps/core.xml") if "docProps/core.xml" in archive else None
    root = archive.xml(part)
    writer, walk = BlockWriter(), TreeWalk(root, archive.source)
    pages = label_page_breaks(find_all(root, "lastRenderedPageBreak"), writer)
    styled: dict[int, str] = {}
    for opens, element in walk:
        name = name_of(element)
        if not opens:
            if name == "p" and not _is_initial(element):
                first = len(writer.blocks)
                writer.end_block()
                if (style := _style(_child(element, "pPr"), by_id)[0]) in TITLE_PAGE_STYLES:
                    styled |= dict.fromkeys(range(first, len(writer.blocks)), style)
        elif name == "p":
            style, writer.level = _style(_child(element, "pPr"), by_id)
            if _NOT_STORY.fullmatch(style):
                walk.skip()
        elif name in _NOT_TEXT or (name == "r" and _is_hidden(element, by_id)) or _is_contents(element, name):
            if name in _PICTURES and (picture := find(element, "docPr")) is not None:
                writer.write_picture(
                    initial_of_picture(picture.get("descr") or picture.get("title", ""), picture.get("name", ""))
                )
            walk.skip()
        elif element in pages:
            writer.begin_page(pages[element])
        elif name in ("br", "cr"):
            writer.break_line()
        elif name == "t":
            is_raised = _value(_child(element.getparent(), "rPr"), "vertAlign") == "superscript"
            writer.write(as_superscript(element.text or "") if is_raised else element.text)
        else:
            writer.write(_CHARACTERS.get(name))
    draft = styled_draft(writer.blocks, styled)
    draft = remove_boilerplate(replace(draft, title=draft.title or text_of(find(core, "title")) or None))
    return replace(draft, file_author=format_authors([text_of(find(core, "creator"))]))


def _child(element: Element, name: str) -> Element:
    return None if element is None else element.find(f"{{*}}{name}")


def _value(element: Element, name: str) -> str:
    child = _child(element, name)
    return "" if child is None else attribute(child, "val")


def _style(properties: Element, styles: dict[str, Element]) -> tuple[str, int]:
    """The style's name, which is English in every language of Word, and its level as a heading or 0."""
    style_id = _value(properties, "pStyle")
    own_name = name = (_value(styles.get(style_id), "name") or style_id).lower()
    for _ in range(_MOST_ANCESTORS):
        if re.fullmatch("[0-9]", outline := _value(properties, "outlineLvl")):
            return own_name, (int(outline) + 1) % 10  # Level 9 is body text.
        if heading := _HEADING.fullmatch(name):
            return own_name, int(heading[1])
        if (style := styles.get(style_id)) is None:
            break
        properties, name, style_id = _child(style, "pPr"), _value(style, "name").lower(), _value(style, "basedOn")
    return own_name, 0


def _is_initial(paragraph: Element) -> bool:
    """Whether the paragraph is a drop capital, which Word keeps apart from the rest of its word."""
    frame = _child(_child(paragraph, "pPr"), "framePr")
    return frame is not None and attribute(frame, "dropCap") in ("drop", "margin")


def _is_hidden(run: Element, styles: dict[str, Element]) -> bool:
    """Whether the run is hidden by its own format, or else by its style or its paragraph's."""
    properties = _child(run, "rPr")
    paragraph = next(run.iterancestors("{*}p"), None)
    formats = [properties]
    for style_id in (_value(properties, "rStyle"), _value(_child(paragraph, "pPr"), "pStyle")):
        for _ in range(_MOST_ANCESTORS):
            if (style := styles.get(style_id)) is None:
                break
            formats.append(_child(style, "rPr"))
            style_id = _value(style, "basedOn")
    vanish = next((found for each in formats if (found := _child(each, "vanish")) is not None), None)
    return vanish is not None and attribute(vanish, "val") not in ("0", "false", "off")


def _is_contents(element: Element, name: str) -> bool:
    gallery = find(_child(element, "sdtPr"), "docPartGallery") if name == "sdt" else None
    return gallery is not None and attribute(gallery, "val") == "Table of Contents"
