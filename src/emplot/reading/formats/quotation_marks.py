"""Quotation marks for speech that the markup tags in place of printing them: `<q>`, and TEI's `<said>`."""

from emplot.reading.detection import word_counts
from emplot.reading.formats.markup import Element, name_of
from emplot.storage.word_lists import word_rows

_OPENING = tuple("\"'“‘„‚»«›‹—–―")
_CLOSING = tuple('"”“»«›‹')
_PARAGRAPHS = frozenset({"p", "lg", "ab"})
_NOT_SPOKEN = frozenset({"note", "fw", "figure", "del", "rdg"})

_Slot = tuple[Element, str]  # An element, and "text" or "tail".


def add_quotation_marks(root: Element) -> None:
    """Writes the quotation marks of the text's language around each tagged speech that has none."""
    tagged = [each for each in root.iter("{*}q", "{*}said") if each.get("direct") != "false"]
    bare = [each for each in tagged if not (_only_wraps(each) or _has_marks(each))]
    if not bare:
        return
    language = word_counts(" ".join(root.itertext())).likeliest
    pairs = word_rows(language, "quotation-marks")
    quotations = {each for each in tagged if not _only_wraps(each)}
    for element in bare:
        depth = sum(above in quotations for above in element.iterancestors())
        opening, closing = pairs[depth % len(pairs)]
        # Each paragraph of a longer speech opens anew.
        for part in [element, *[child for child in element if name_of(child) in _PARAGRAPHS][1:]]:
            for owner, side in _text_slots(part)[:1]:
                text = getattr(owner, side)
                setattr(owner, side, text.replace(text.lstrip(), opening + text.lstrip(), 1))
        for owner, side in _text_slots(element)[-1:]:
            text = getattr(owner, side)
            setattr(owner, side, text.replace(text.rstrip(), text.rstrip() + closing, 1))


def _has_marks(element: Element) -> bool:
    """Whether the speech has quotation marks already, inside the element or just outside."""
    slots = _text_slots(element)
    if not slots:
        return True
    first, last = getattr(*slots[0]).lstrip(), getattr(*slots[-1]).rstrip()
    previous = element.getprevious()
    before = (element.getparent().text if previous is None else previous.tail) or ""
    elided = first[0] in "'‘" and not any(mark in "".join(element.itertext()).lstrip()[1:] for mark in "'’")
    inside = (first.startswith(_OPENING) and not elided) or (last.endswith(_CLOSING) and not _pairs_up(element))
    outside = before.endswith(_OPENING[:-3]) or before.strip() in _OPENING or (element.tail or "").startswith(_CLOSING)
    return inside or outside


def _only_wraps(element: Element) -> bool:
    """Whether the element holds nothing but another tag for the same speech, as in `<said><q>`."""
    is_filled = len(element) == 1 and not f"{element.text or ''}{element[0].tail or ''}".strip()
    return is_filled and name_of(element[0]) in ("q", "said") and name_of(element[0]) != name_of(element)


def _pairs_up(element: Element) -> bool:
    """Whether the mark at its end closes a quotation that also opens within it."""
    return sum(letter in '"“”„»«›‹' for letter in "".join(element.itertext())) % 2 == 0


def _text_slots(element: Element) -> list[_Slot]:
    """The places in the tree that hold the element's words, in order."""
    found: list[_Slot] = []
    waiting: list[_Slot] = [(element, "text")]
    while waiting:
        owner, side = slot = waiting.pop()
        if side == "text" and owner is not element and name_of(owner) in _NOT_SPOKEN:
            continue
        if (getattr(owner, side) or "").strip():
            found.append(slot)
        if side == "text":
            waiting += [(child, each) for child in reversed(owner) for each in ("tail", "text")]
    return found
