"""Normalizes authors' names, as catalogues and title pages give them."""

import re
from collections.abc import Iterable

from emplot.reading.words import any_term, terms

_BRACKETED = re.compile(r" ?[(\[][^()\[\]]{0,80}[)\]]")
_BETWEEN_PEOPLE = re.compile(rf" ?; ?|,? (?:&|{any_term('and')}) ", re.IGNORECASE)
_FINAL_STOP = re.compile(r"(?<=[^\W\d_]{4})\.$|(?<=[.,])\.$")  # Not that of an initial, or of "Mrs."


def format_authors(names: Iterable[str]) -> str | None:
    """Turns "Grimm, Jacob (1785-1863)" and "Grimm, Wilhelm" into "Jacob Grimm and Wilhelm Grimm"."""
    people = [person for name in names for person in _people(name)]
    return " and ".join(dict.fromkeys(person for person in people if person and person != "Unknown")) or None


def _people(entry: str) -> list[str]:
    entry = " ".join(entry[:500].split())
    entry = _FINAL_STOP.sub("", _BRACKETED.sub("", _BRACKETED.sub("", entry)).strip())
    if not re.search("[,;]", entry):
        return [entry]
    return [person for name in _BETWEEN_PEOPLE.split(entry) for person in _natural_order(name)]


def _natural_order(name: str) -> list[str]:
    """The people in one entry, given name first.

    A comma may follow a surname, come before dates, a title or "Jr.", or separate two people.
    """
    parts = [part.strip() for part in name.split(",") if re.search(r"\w", part) and not re.search(r"\d", part)]
    parts = [part for part in parts if not re.fullmatch(any_term("pseudonym"), part, re.IGNORECASE)]
    suffixes = [part for part in parts[1:] if re.fullmatch(any_term("suffix"), part, re.IGNORECASE)]
    parts = [part for part in parts if part not in suffixes]
    if len(parts) > 1 and all(map(_is_full_name, parts)):
        return [*parts[:-1], ", ".join([parts[-1], *suffixes])]
    return [", ".join([" ".join(reversed(parts)), *suffixes])]


def _is_full_name(part: str) -> bool:
    """Whether it has both a given name and a surname, unlike "Le Fanu", "Arthur C." or "Johann Wolfgang von"."""
    words = [word for word in part.split() if word.lower() not in terms("particle")]
    return len(words) > 1 and part.endswith(words[-1]) and not part.endswith(".")
