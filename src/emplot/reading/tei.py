"""TEI, as ELTeC, the Deutsches Textarchiv and TextGrid write it."""

import re

from emplot.model.errors import InputError
from emplot.reading.draft import Draft
from emplot.reading.markup import Element, Flow, Walk, find, find_all, name_of, text_of
from emplot.reading.names import natural_order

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
_NOT_TEXT = frozenset(["back", "del", "figDesc", "figure", "front", "fw", "note", "rdg", "teiHeader", "titlePage"])
_NOT_STORY = frozenset(
    {"advertisement", "contents", "copyright", "dedication", "imprint", "index", "notes", "titlepage"}
)
_SUPERSEDED = frozenset({"abbr", "orig", "sic"})
_ENTRIES = frozenset({"chapter", "diaryentry", "letter"})
_DIVISION = re.compile(r"div\d?")
_EDITION = re.compile(r" ?: ?[^:]{0,20}ELTeC[^:]{0,20}$", re.IGNORECASE)


def read_tei(root: Element, source: str) -> Draft:
    if name_of(root) not in ("TEI", "TEI.2", "teiCorpus") or find(root, "body") is None:
        raise InputError(f"{source}: this XML is not TEI with a <body>. Save the book as plain text, EPUB or HTML.")
    statement = find(root, "titleStmt")
    title = _EDITION.sub("", text_of(find(statement, "title"))[:500])
    flow = _flow(root, source)
    return Draft(tuple(flow.blocks), title or None, _author(find(statement, "author")), typeset=True)


def _author(author: Element) -> str | None:
    if surname := text_of(find(author, "surname")):
        return " ".join(
            [*(text_of(each) for name in ("forename", "nameLink") for each in find_all(author, name)), surname]
        )
    return natural_order(text_of(author)) or None


def _flow(root: Element, source: str) -> Flow:
    flow, walk = Flow(), Walk(root, source)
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
                _close(element, name, flow, is_division)
            joined = element.get("break") == "no" or _in_choice(element)
            flow.write((element.tail or "").lstrip() if joined or _is_glued(element) else element.tail)
            continue
        if _is_left_out(element, name, is_division):
            for page in find_all(element, "pb")[-1:]:
                flow.turn_page(page.get("n") or uncounted[page])
            walk.skip()
            skipped = element
            continue
        depth += is_division
        if is_division or name in _BLOCKS or (name == "head" and not _continues_head(element)):
            flow.end_block()
        if is_division and element.get("type", "").lower() in _ENTRIES and _heading_of(element) is None:
            headless += 1
            flow.level, flow.label = depth, element.get("n") or str(headless)
        elif name in ("head", "dateline") and _heading_of(_division_of(element)) is element:
            flow.level, flow.label = max(depth, 1), None
        elif name == "pb":
            flow.turn_page(element.get("n") or uncounted[element])
        elif name == "lb":
            flow.wrap(within_word=element.get("break") == "no")
        elif name == "milestone" and not in_block and not _follows_page_break(element):
            flow.divide()
        elif name in ("cell", "gap", "space"):
            flow.write(" ")
        in_block += name in _BLOCKS or name == "head"
        flow.write(element.text if name != "choice" else "")
    flow.end_block()
    return flow


def _close(element: Element, name: str, flow: Flow, is_division: bool) -> None:
    following = element.getnext()
    if (name == "head" and following is not None and _continues_head(following)) or (
        name == "l"
        and name_of(element.getparent()) != "sp"
        and following is not None
        and name_of(following) in ("l", "lb", "pb", "fw")
    ):
        flow.end_line()
    elif is_division or name in _BLOCKS or name in ("body", "head", "l"):
        flow.end_block()
        if name == "head" or is_division:
            flow.level, flow.label = 0, None


def _is_left_out(element: Element, name: str, is_division: bool) -> bool:
    if name in _SUPERSEDED:
        return _in_choice(element) and any(name_of(each) not in _SUPERSEDED for each in element.getparent())
    return name in _NOT_TEXT or (is_division and element.get("type", "").lower() in _NOT_STORY)


def _is_glued(token: Element) -> bool:
    """In a tagged edition each word stands on a line of its own, and says where no space belongs."""
    following = token.getnext()
    glued_next = following is not None and following.get("join") in ("left", "both")
    return glued_next or token.get("join") in ("right", "both")


def _in_choice(element: Element) -> bool:
    return element.getparent() is not None and name_of(element.getparent()) == "choice"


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
    """Some printers set a rule at the top of every page."""
    before = milestone.getprevious()
    return milestone.get("unit") in ("page", "line") or (before is not None and name_of(before) == "pb")
