"""An author's name as catalogues give it."""

import re

_CATALOGUED = re.compile(r"([^,]+), ([^,\d]+)(?:, [\d?–-]+)?")


def natural_order(name: str) -> str:
    """From "Fontane, Theodor (1819-1898)" to "Theodor Fontane"."""
    name = re.sub(r" ?[(\[][^()\[\]]{0,60}[)\]]", "", name[:200]).strip()
    match = _CATALOGUED.fullmatch(name)
    return f"{match[2]} {match[1]}" if match and match[2] not in ("Jr.", "Sr.") else name
