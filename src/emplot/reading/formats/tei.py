"""Reads TEI, as ELTeC, the Deutsches Textarchiv and TextGrid write it."""

import re

from emplot.model.errors import InputError
from emplot.reading.cleanup.initials import initial_of_picture
from emplot.reading.draft import Draft, as_superscript
from emplot.reading.formats.markup import BlockWriter, Element, TreeWalk, find, find_all, name_of, text_of
from emplot.reading.formats.quotation_marks import add_quotation_marks
from emplot.reading.structure.authors import format_authors
from emplot.reading.structure.headings import is_term, is_unnumbered_heading

_BLOCKS = frozenset(
    [
        "ab",
        "argument",
        "byline",
        "closer",
        "dateline",
        "epigraph",
        "item",
        "label",
        "lg",
        "opener",
        "p",
        "postscript",
        "row",
        "salute",
        "signed",
        "sp",
        "speaker",
        "trailer",
    ]
)
_NOT_TEXT = frozenset(["del", "figDesc", "figure", "fw", "note", "standOff", "teiHeader", "titlePage", "witDetail"])
_NOT_STORY = frozenset(
    {"advertisement", "appendix", "contents", "copyright", "dedication", "imprint", "index", "notes", "titlepage"}
)
_SUPERSEDED = frozenset({"abbr", "orig", "sic"})
_ENTRIES = frozenset({"chapter", "diaryentry", "letter"})
_NOTE_MARK = re.compile(r"[\[(]?(?:\d{1,3}|[*†‡]{1,3})[\])]?")
_DIVISION = re.compile(r"div\d?")
_EDITION = re.compile(r" ?: ?[^:]{0,20}ELTeC[^:]{0,20}$", re.IGNORECASE)


def read_tei(root: Element, source: str) -> Draft:
    """The blocks of the body, with one reading of each variant, and the title and author from the header."""
    if name_of(root) not in ("TEI", "TEI.2", "teiCorpus") or find(root, "body") is None:
        raise InputError(f"{source}: this XML is not TEI with a <body>. Save the book as plain text, EPUB or HTML.")
    statement = find(root, "titleStmt")
    title = _EDITION.sub("", text_of(find(statement, "title"))[:500])
    author = format_authors(map(_author, find_all(statement, "author")))
    _choose_readings(root)
    add_quotation_marks(root)
    return Draft(tuple(_write_blocks(root, source).blocks), title or None, author, typeset=True)


def _author(author: Element) -> str:
    """The author's name. Of a real name and a pseudonym, the one that is given first."""
    name = next(author.iter("{*}persName", "{*}name"), author)
    if surnames := [text_of(each) for each in find_all(name, "surname")]:
        given = (text_of(each) for part in ("forename", "nameLink") for each in find_all(name, part))
        return " ".join([*given, *surnames])
    for aside in list(name.iter("{*}idno", "{*}note", "{*}date")):
        aside.clear(keep_tail=True)
    return text_of(name)


def _choose_readings(root: Element) -> None:
    """Leaves one reading where the edition offers several: the editor's own, or else the first that has words."""
    for offer in reversed(list(root.iter("{*}app", "{*}rdgGrp", "{*}choice", "{*}subst"))):
        if name_of(offer) == "subst":
            chosen = [each for each in offer if name_of(each) != "del"]
        elif name_of(offer) == "choice":
            chosen = sorted(offer, key=lambda each: name_of(each) in _SUPERSEDED)[:1]
        else:
            readings = [each for each in offer if name_of(each) in ("lem", "rdg", "rdgGrp")]
            lemmas = [each for each in readings if "lem" in (name_of(each), *map(name_of, each))]
            chosen = (lemmas or [each for each in readings if text_of(each)])[:1]
        offer.text, offer[:] = None, chosen
        for each in chosen:
            each.tail = None


def _write_blocks(root: Element, source: str) -> BlockWriter:
    writer, walk = BlockWriter(), TreeWalk(root, source)
    uncounted = {page: f"[{count}]" for count, page in enumerate(find_all(root, "pb"), 1)}
    depth = in_block = headless = 0
    skipped = None
    for opens, element in walk:
        name = name_of(element)
        name = "hi" if name == "label" and next(element.iterancestors("{*}p"), None) is not None else name
        is_division = bool(_DIVISION.fullmatch(name))
        if not opens:
            if element is not skipped:
                depth -= is_division
                in_block -= name in _BLOCKS or name == "head"
                _close(element, name, writer, is_division)
            joined = element.get("break") == "no"
            writer.write((element.tail or "").lstrip() if joined or _joins_next(element) else element.tail)
            continue
        if _is_left_out(element, name, is_division):
            for page in find_all(element, "pb")[-1:]:
                writer.begin_page(page.get("n") or uncounted[page])
            if name == "figure" and (description := text_of(find(element, "figDesc"))):
                writer.write_picture(initial_of_picture(description))
            walk.skip()
            skipped = element
            continue
        depth += is_division
        if is_division or name in _BLOCKS or (name == "head" and not _continues_head(element)):
            writer.end_block()
        if is_division and element.get("type", "").lower() in _ENTRIES and _heading_of(element) is None:
            headless += 1
            writer.level, writer.label = depth, element.get("n") or str(headless)
        elif name in ("head", "dateline") and _heading_of(_division_of(element)) is element:
            writer.level, writer.label = max(depth, 1), None
        elif name == "pb":
            writer.begin_page(element.get("n") or uncounted[element])
        elif name == "lb":
            writer.wrap(within_word=element.get("break") == "no")
        elif name == "milestone" and not in_block and not _follows_page_break(element):
            writer.write_divider()
        elif name in ("cell", "gap", "space"):
            writer.write(" ")
        in_block += name in _BLOCKS or name == "head"
        is_raised = name == "hi" and "sup" in f"{element.get('rend')} {element.get('rendition')}"
        writer.write(as_superscript(element.text or "") if is_raised else element.text)
    writer.end_block()
    return writer


def _close(element: Element, name: str, writer: BlockWriter, is_division: bool) -> None:
    following = element.getnext()
    if (name == "head" and following is not None and _continues_head(following)) or (
        name == "l"
        and name_of(element.getparent()) != "sp"
        and following is not None
        and name_of(following) in ("l", "lb", "pb", "fw")
    ):
        writer.end_line()
    elif is_division or name in _BLOCKS or name in ("body", "head", "l"):
        writer.end_block()
        if name == "head" or is_division:
            writer.level, writer.label = 0, None


def _is_left_out(element: Element, name: str, is_division: bool) -> bool:
    parent = element.getparent()
    if name_of(parent) in ("front", "back"):
        return not _belongs_to_story(element, parent)
    if name == "ref":
        return bool(_NOTE_MARK.fullmatch(text_of(element))) and name_of(parent) != "head"
    if name == "num":
        return name_of(parent) == "l" and text_of(element) == parent.get("n")
    if name == "rdg":
        return name_of(parent) not in ("app", "rdgGrp")
    return name in _NOT_TEXT or (is_division and element.get("type", "").lower() in _NOT_STORY)


def _belongs_to_story(element: Element, matter: Element) -> bool:
    """Whether a part of the front or back matter is a prologue or an epilogue, or belongs to an inner text."""
    if name_of(matter.getparent()) == "floatingText":
        return True
    if name_of(element) == "head":
        return name_of(matter.getparent().getparent()) == "group"
    heading = text_of(_heading_of(element)) or element.get("type", "").capitalize()
    return bool(heading) and is_unnumbered_heading(heading) and not is_term("preface", heading)


def _joins_next(token: Element) -> bool:
    """Whether no space follows the token. A tagged edition has each word on its own line, and says so with `join`."""
    following = token.getnext()
    glued_next = following is not None and following.get("join") in ("left", "both")
    return glued_next or token.get("join") in ("right", "both")


def _continues_head(element: Element) -> bool:
    before = element.getprevious()
    return name_of(element) == "head" and before is not None and name_of(before) == "head"


def _division_of(element: Element) -> Element:
    parent = element.getparent()
    parent = parent.getparent() if name_of(parent) == "opener" else parent
    return parent if parent is not None and _DIVISION.fullmatch(name_of(parent)) else None


def _heading_of(division: Element) -> Element:
    """The division's head; for an entry of a diary or a letter, its date will do."""
    for child in () if division is None else division:
        name = name_of(child)
        if name == "head" or (name == "dateline" and division.get("type", "").lower() in _ENTRIES):
            return child
        if name not in ("pb", "lb", "fw", "milestone", "figure", "epigraph"):
            break
    return None


def _follows_page_break(milestone: Element) -> bool:
    """Whether the milestone only marks a page or a line. Some printers set a rule at the top of every page."""
    before = milestone.getprevious()
    return milestone.get("unit") in ("page", "line") or (before is not None and name_of(before) == "pb")
